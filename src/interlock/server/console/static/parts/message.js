// One chat message, with its reactions and what can be done to it.

import { path, post } from "../lib/api.js";
import { memberName } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { changed } from "../lib/live.js";
import { answerButtons, answerList, approvalStatus } from "./approval.js";
import { avatar } from "./avatar.js";
import { patchView } from "./code.js";
import { dialog, field, form, input } from "./forms.js";
import { icon } from "./icons.js";
import { button, runLink } from "./widgets.js";

const COMMON_EMOJI = ["👍", "👎", "✅", "❌", "👀", "🚀", "🎉", "🔥"];
const MARKUP = /(```[^]*?```|`[^`\n]+`|https?:\/\/[^\s<>"]*[^\s<>".,;:!?)'])/;

/** A message may carry `workflow_name`, `approval` and `can_answer`. Without `onReply` it is read only. */
export function messageView(message, onReply) {
  const { id, author, author_name: authorName, workflow, run, approval } = message;
  const tool = (symbol, label, action) => button(icon(symbol), action, ".plain", { "aria-label": label, title: label });
  return h(
    "article.message",
    { class: message.reply_to && "reply" },
    workflow ? h("span.avatar.bot", icon("bolt")) : avatar(author, authorName),
    h(
      "div.said",
      h(
        "header",
        h("strong", workflow ? message.workflow_name ?? "A workflow" : authorName),
        workflow && h("span.tag", { title: `Acts as ${authorName}` }, "workflow"),
        when(message.created_at),
        run && runLink(run, "View run"),
      ),
      message.is_orphan && h("small", "In reply to an earlier message"),
      message.kind === "diff" ? [h("small", h("a", { href: message.repo, rel: "noreferrer" }, message.repo), ` @ ${message.commit}`), patchView(message.text)] : h("p", richText(message)),
      approval && h("div.request", h("div.row", approvalStatus(approval), message.can_answer && h("div.row", answerButtons(approval))), answerList(approval)),
      reactions(message),
    ),
    onReply && h("div.tools", tool("smile", "React", () => pickEmoji(id)), tool("reply", "Reply", () => onReply(message))),
  );
}

function richText({ text, mentions }) {
  return text.split(MARKUP).map((piece, at) => {
    if (at % 2 === 0) return withMentions(piece, mentions.map(memberName));
    if (piece.startsWith("```")) return h("code.block", piece.slice(3, -3).replace(/^\w*\n|\n$/g, ""));
    return piece[0] === "`" ? h("code", piece.slice(1, -1)) : h("a", { href: piece, rel: "noreferrer", target: "_blank" }, piece);
  });
}

function withMentions(text, names) {
  if (!names.length) return text;
  const literal = (name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(`(@(?:${names.toSorted((a, b) => b.length - a.length).map(literal).join("|")}))`, "i");
  return text.split(pattern).map((piece, at) => (at % 2 ? h("span.mention", piece) : piece));
}

async function react(id, emoji) {
  await post(path`messages/${id}/reactions`, { emoji });
  changed();
}

function reactions({ id, reactions: given }) {
  const chip = ([emoji, same]) => {
    const who = `${emoji} by ${same.map((each) => memberName(each.author)).join(", ")}`;
    return button(`${emoji} ${same.length}`, () => react(id, emoji), ".chip", { title: who, "aria-label": who });
  };
  return given.length > 0 && h("div.row.tight", [...Map.groupBy(given, (each) => each.emoji)].map(chip));
}

function pickEmoji(id) {
  dialog("React", (close) => {
    const choose = (emoji) => react(id, emoji).then(close);
    const common = h("div.row.emoji", COMMON_EMOJI.map((emoji) => button(emoji, () => choose(emoji), ".plain")));
    return form([common, field("Another emoji", input("emoji", { required: true }))], [button("Cancel", close), h("button.primary", "React")], ({ emoji }) => choose(emoji));
  });
}
