// What workflows and Interlock have sent to this member alone.

import { loadWorkflowNames } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { pagedList } from "../parts/lists.js";
import { messageView } from "../parts/message.js";
import { card, empty, heading } from "../parts/widgets.js";

export async function directMessagesPage(page) {
  const names = await loadWorkflowNames();
  const render = (messages) => card(null, messages.map((each) => messageView({ ...each, workflow_name: names.get(each.workflow) })));
  const nothing = empty("mail", "No direct messages", "Requests for your approval, and word that a workflow of yours is failing, arrive here.");
  return h("div.page.narrow", heading(page, "Direct messages", { about: "Newest first." }), await pagedList(page, "dms", {}, render, nothing));
}
