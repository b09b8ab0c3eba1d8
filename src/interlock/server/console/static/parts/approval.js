// A request for approval: who has answered, and the buttons.

import { latest, path, post } from "../lib/api.js";
import { memberName } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { sentence, when } from "../lib/format.js";
import { badge, button, channelLink, done, entityLink, facts, icon, runLink, statusMark, workflowLink } from "./widgets.js";

const SEARCHED = 200;

/** The ids of the approvals to offer buttons for. Old ones all get buttons, and the API may then refuse. */
export async function answerable(approvals) {
  const open = approvals.filter((approval) => approval.status === "pending");
  if (!open.length) return [];
  const { items, next } = await latest("approvals", SEARCHED, { mine: true });
  const isOlder = (approval) => next && (!items.length || approval.created_at <= items.at(-1).created_at);
  return open.filter((approval) => items.some(({ id }) => id === approval.id) || isOlder(approval)).map(({ id }) => id);
}

export function approvalStatus({ status, answers, quorum }) {
  const approved = answers.filter((answer) => answer.approved).length;
  return status === "pending" ? badge("waiting_approval", `${approved} of ${quorum} approved`) : badge(status);
}

export function answerButtons(approval, note) {
  const answer = (verb, said) => async () => {
    await post(path`approvals/${approval.id}/${verb}`, { note: note?.value });
    done(said);
  };
  return [
    button([icon("check"), "Approve"], answer("approve", "Approved"), ".approve"),
    button([icon("cross"), "Deny"], answer("deny", "Denied"), ".danger"),
  ];
}

export function answerList({ answers }) {
  const line = ({ approved, name, note, at }) =>
    h("li", statusMark(approved ? "approved" : "denied"), h("span", h("strong", name), approved ? " approved " : " denied ", when(at), note && h("q", note)));
  return answers.length > 0 && h("ul.answers", { "aria-label": "Answers" }, answers.map(line));
}

export function approvalCard(approval, canAnswer, workflowName) {
  const isOpen = approval.status === "pending";
  const note = h("input", { placeholder: "Add a note (optional)", "aria-label": "Note", maxlength: 4000, "data-key": `note-${approval.id}` });
  const allows = approval.for && [h("code", approval.for.event), ` on ${approval.for.machine} `, entityLink(approval.for.machine, approval.for.entity)];
  return h(
    "article.card.stack.approval",
    { "data-key": approval.id },
    h("div.row", approvalStatus(approval), h("span.muted", "Asked ", when(approval.created_at), isOpen && [" · expires ", when(approval.expires_at)])),
    h("p.question", approval.message),
    facts({
      Allows: allows,
      Approvers: sentence(approval.approvers.map(memberName).join(", ")),
      Workflow: workflowName && workflowLink(approval.workflow, workflowName),
      Channel: channelLink(approval.channel),
      Run: runLink(approval.run),
    }),
    answerList(approval),
    canAnswer && h("div.answer", note, answerButtons(approval, note)),
    isOpen && !canAnswer && h("small", "You have answered this, or it is for others to answer."),
  );
}
