// The versions of a workflow or a machine, each with what it changed.

import { latest } from "../lib/api.js";
import { memberName } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { diffView } from "./code.js";
import { pageLink } from "./lists.js";
import { tag } from "./widgets.js";

const PAGE = 10;

export async function versionList(page, route, editHref) {
  // One more than is shown, to compare the last with.
  const { items } = await latest(route, PAGE + 1, { after: page.query.after });
  const entry = (version, at) =>
    h(
      "section.card.stack",
      h(
        "div.row",
        h("h2", `Version ${version.version}`),
        version.forced && tag("forced"),
        h("span.muted.grow", memberName(version.author), " · ", when(version.created_at)),
        editHref && h("a", { href: `${editHref}?version=${version.version}` }, "Open in the editor"),
      ),
      diffView(items[at + 1]?.source ?? "", version.source),
    );
  const older = items.length > PAGE && pageLink(page, items[PAGE - 1].version, "Older");
  return h("div.stack", items.slice(0, PAGE).map(entry), h("div.row.end", older));
}
