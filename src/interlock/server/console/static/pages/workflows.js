// Every workflow at a glance.

import { all, path } from "../lib/api.js";
import { directory, memberName } from "../lib/directory.js";
import { fill, h } from "../lib/dom.js";
import { sentence, when, words } from "../lib/format.js";
import { live } from "../lib/live.js";
import { icon } from "../parts/icons.js";
import { filter } from "../parts/paging.js";
import { runStrip } from "../parts/run-list.js";
import { badge, channelLink, empty, heading, link, runLink, table, workflowLink } from "../parts/widgets.js";
import { workflowSwitch } from "../parts/workflow-switch.js";

const MOST_SHOWN = 200;
const COLUMNS = {
  On: workflowSwitch,
  Workflow: (each) => [
    h("div.row", h("strong", workflowLink(each.id, each.name)), each.failing && badge("failed", "failing")),
    h("small", channelLink(each.channel), ` · ${memberName(each.owner)}`),
    each.disabled_reason && h("small.clip", sentence(each.disabled_reason)),
  ],
  Trigger: (each) => [sentence(words(each.trigger)), each.next_run_at && h("small", "Next ", when(each.next_run_at))],
  "Recent runs": (each) => [runStrip(each.recent_runs), lastFailure(each.recent_runs)],
  "Last run": (each) => when(each.recent_runs[0]?.created_at),
  Actions: (each) => link(path`#/workflows/${each.id}/why`, "Why didn't it fire?"),
};

function lastFailure(runs) {
  const failed = runs.find((run) => run.status === "failed");
  return failed && h("small.clip", runLink(failed.id, sentence(failed.error.message)));
}

export async function workflowsPage(page) {
  const list = h("div.stack");
  const search = h("input", { type: "search", placeholder: "Find by name", "aria-label": "Find by name", oninput: () => show(workflows) });
  let workflows;
  function show(loaded) {
    workflows = loaded;
    const found = workflows.filter((each) => each.name.toLowerCase().includes(search.value.toLowerCase()));
    const nothing = workflows.length
      ? empty("flow", "No workflow has that name")
      : empty("flow", "No workflows yet", ["Write one here, or apply a folder of them with ", h("code", "interlock apply"), "."]);
    fill(list, found.length ? table("Workflows", COLUMNS, found.slice(0, MOST_SHOWN)) : nothing, found.length > MOST_SHOWN && h("small", `The first ${MOST_SHOWN} of ${found.length}. Search to find the others.`));
  }
  await live(page.signal, () => all("overview", { channel: page.query.channel }), show, (loaded) => 4000 + loaded.length * 50);
  const channels = [["", "Every channel"], ...directory.channels.map((each) => [each.id, `#${each.name}`])];
  const create = h("a.button.primary", { href: path`#/workflows/new?channel=${page.query.channel ?? ""}` }, icon("plus"), "New workflow");
  return h("div.page", heading(page, "Workflows", { actions: [search, filter(page, "channel", "Channel", channels), create] }), list);
}
