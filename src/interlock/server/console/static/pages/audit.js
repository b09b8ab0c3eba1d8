// Who did what, and whether the entities' log is whole.

import { post } from "../lib/api.js";
import { directory, knownName, loadWorkflowNames, memberName } from "../lib/directory.js";
import { fill, h } from "../lib/dom.js";
import { count, exact, shortId } from "../lib/format.js";
import { filter, pagedList } from "../parts/lists.js";
import { button, empty, entityLink, heading, link, notice, table } from "../parts/widgets.js";

export async function auditPage(page) {
  const { action, actor, subject } = page.query;
  const workflows = await loadWorkflowNames();
  const shown = (value) => described(value, workflows);
  const only = (name, value, text) => link(page.href({ [name]: value, after: null }), text);
  const columns = {
    When: (each) => h("time", { datetime: each.at }, exact(each.at)),
    Who: (each) => memberName(each.actor),
    Action: (each) => only("action", each.action, each.action),
    Subject: (each) => only("subject", each.subject, each.detail.name ?? shown(each.subject)),
    Detail: (each) => h("small", Object.entries(each.detail).filter(([, value]) => value !== null).map(([name, value]) => `${name}: ${shown(value)}`).join(" · ")),
  };
  const report = h("div", { role: "status" });
  const actions = [
    (action || subject) && link(page.href({ action: null, subject: null, after: null }), "Clear the filter"),
    filter(page, "actor", "Who", [["", "Anyone"], ...directory.members.map((each) => [each.id, each.name])]),
    button("Verify the entity log", async () => fill(report, verdict(await post("audit/verify")))),
  ];
  const list = await pagedList(page, "audit", { action, actor, subject }, (items) => table("Audit log", columns, items), empty("list", "Nothing matches"));
  return h("div.page", heading(page, "Audit log", { about: "Choose an action or a subject to see only its entries.", actions }), report, list);
}

function described(value, workflows) {
  if (Array.isArray(value)) return value.map((each) => described(each, workflows)).join(", ") || "none";
  if (typeof value !== "string" || !value) return JSON.stringify(value);
  return knownName(value) ?? workflows.get(value) ?? (/^[0-9a-f-]{36,64}$/.test(value) ? shortId(value) : value);
}

function verdict({ ok, entities, events, problems }) {
  if (ok) return notice("good", `The log is whole: ${count(events, "event")} of ${count(entities, "entity", "entities")}.`);
  const line = (each) => h("li", `${each.machine} `, entityLink(each.machine, each.entity), `: ${each.message}`);
  return notice("bad", h("strong", "The log has been tampered with or damaged."), h("ul.notes", problems.map(line)));
}
