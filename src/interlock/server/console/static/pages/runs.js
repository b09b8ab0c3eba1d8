// Every run, newest first.

import { all } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { filter } from "../parts/paging.js";
import { runList, statusFilter } from "../parts/run-list.js";
import { heading } from "../parts/widgets.js";

export async function runsPage(page) {
  const [workflows, list] = await Promise.all([all("workflows"), runList(page, page.query.workflow)]);
  const names = [["", "Every workflow"], ...workflows.map((each) => [each.id, each.name])];
  return h("div.page", heading(page, "Runs", { actions: [filter(page, "workflow", "Workflow", names), statusFilter(page)] }), list);
}
