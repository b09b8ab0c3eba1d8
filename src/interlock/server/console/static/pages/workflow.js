// One workflow: its steps, runs and versions, and why it did not fire.

import { get, latest, optional, path, post, send } from "../lib/api.js";
import { directory, mayManage, memberName } from "../lib/directory.js";
import { fill, h } from "../lib/dom.js";
import { count, exact, sentence, when, words } from "../lib/format.js";
import { live } from "../lib/live.js";
import { sourceView } from "../parts/code.js";
import { problemOf } from "../parts/editor.js";
import { ask, confirm, field, input, reveal } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { askToRun } from "../parts/inputs.js";
import { pagedList } from "../parts/paging.js";
import { runList, statusFilter } from "../parts/run-list.js";
import { stepsDiagram } from "../parts/steps-diagram.js";
import { versionList } from "../parts/versions.js";
import { button, card, channelLink, done, empty, facts, heading, link, notice, runLink, statusMark, table, tabs } from "../parts/widgets.js";
import { workflowSwitch } from "../parts/workflow-switch.js";

const TABS = new Map([
  ["", ["Overview", overview]],
  ["runs", ["Runs", runs]],
  ["why", ["Why didn't it fire?", decisions]],
  ["versions", ["Versions", (page, { id }) => versionList(page, path`workflows/${id}/versions`, path`#/workflows/${id}/edit`)]],
]);

export async function workflowPage(page, id, tab = "") {
  if (!TABS.has(tab)) throw new URIError();
  const top = h("div.stack");
  let workflow;
  await live(page.signal, () => get(path`workflows/${id}`), (loaded) => fill(top, topOf(page, (workflow = loaded))), 5000);
  const entries = [...TABS].map(([name, [title]]) => [title, path`#/workflows/${id}` + (name && `/${name}`), name === tab]);
  return h("div.page", top, tabs("Workflow", entries), await TABS.get(tab)[1](page, workflow));
}

function topOf(page, workflow) {
  const isMine = workflow.owner === directory.me.id;
  const actions = [
    (isMine || workflow.trigger === "manual") && button([icon("play"), "Run"], () => askToRun(workflow)),
    h("a.button.primary", { href: path`#/workflows/${workflow.id}/edit` }, isMine ? "Edit" : "Open in the editor"),
  ];
  return [
    heading(page, workflow.name, { crumbs: [link("#/workflows", "Workflows")], beside: workflowSwitch(workflow), actions }),
    !workflow.enabled && notice("wait", "It is switched off, so nothing starts it. ", sentence(workflow.disabled_reason ?? "")),
    workflow.differs_from_file && notice("wait", `It has been edited since ${workflow.file} was applied. The edit is kept until that file changes.`),
    facts({
      Trigger: sentence(words(workflow.trigger)),
      "Next firing": workflow.next_run_at && [exact(workflow.next_run_at), " (", when(workflow.next_run_at), ")"],
      Channel: channelLink(workflow.channel),
      Owner: memberName(workflow.owner),
      File: workflow.file && h("code", workflow.file),
      Version: [workflow.version, ", ", when(workflow.updated_at)],
      Webhook: workflow.webhook_url && h("code", workflow.webhook_url),
    }),
    workflow.diagnostics.length > 0 && h("ul.problems.card", { "aria-label": "Problems" }, workflow.diagnostics.map((each) => problemOf(each))),
  ];
}

async function overview(page, workflow) {
  const route = path`workflows/${workflow.id}`;
  const recent = h("div.stack");
  const load = () => Promise.all([undefined, "failed"].map((status) => latest(`${route}/runs`, 5, { status, steps: false })));
  const line = (run) => h("li", statusMark(run.status), h("span.clip.grow", runLink(run.id, sentence(run.error?.message ?? words(run.status)))), when(run.created_at));
  const list = (title, { items }) => items.length > 0 && card(title, h("ul.people", items.map(line)));
  const [outline] = await Promise.all([
    optional(get(`${route}/outline`)),
    live(page.signal, load, ([any, failed]) => fill(recent, list("Recent failures", failed), list("Latest runs", any)), 5000),
  ]);
  const steps = outline && card("Steps", outline.description && h("p.muted", outline.description), stepsDiagram(outline));
  return h("div.halves", steps, h("div.stack", recent, card("Source", sourceView(workflow.source)), mayManage(workflow) && card("Manage", h("div.row", management(workflow, route)))));
}

function management(workflow, route) {
  const saved = (text) => (answer) => {
    done(text);
    if (answer.webhook_secret) reveal("The new webhook secret", answer.webhook_secret);
  };
  const takeOver = () => post(`${route}/takeover`).then(saved("It is yours now"));
  const rotate = ({ grace }) => post(`${route}/webhook-secret`, { grace: grace || null }).then(saved("Secret replaced"));
  const cancelRuns = async () => done(`${count((await send("PATCH", route, { cancel_runs: true })).cancelled_runs, "run")} cancelled`);
  const remove = () => send("DELETE", route).then(() => (location.hash = "#/workflows"));
  const returns = workflow.file ? ` It comes back if ${workflow.file} changes.` : "";
  const grace = () => field("The old one goes on working for", input("grace", { placeholder: "1h" }), "Leave it empty to end it at once.");
  return [
    workflow.owner !== directory.me.id && button("Take over", () => confirm("Take it over?", "It will act with your authority, and only you can edit it.", "Take over", takeOver)),
    workflow.webhook_url && !workflow.verify && workflow.owner === directory.me.id && button("Replace webhook secret", () => ask("Replace the webhook secret", grace(), "Replace", rotate)),
    button("Cancel its runs", () => confirm("Cancel its runs?", "Every run that is under way ends where it stands.", "Cancel runs", cancelRuns)),
    button("Delete", () => confirm(`Delete ${workflow.name}?`, `Its unfinished runs are cancelled. Finished ones stay readable.${returns}`, "Delete", remove), ".danger"),
  ];
}

async function runs(page, workflow) {
  return h("div.stack", h("div.row", statusFilter(page)), await runList(page, workflow.id));
}

function decisions(page, workflow) {
  const columns = {
    When: (each) => when(each.at),
    Reason: (each) => h("code", each.reason),
    Why: (each) => sentence(each.message),
    Event: (each) => h("span.muted", { title: each.cause }, each.cause.replace(/^(event|webhook|manual):.*/, (_, kind) => (kind === "event" ? "in the channel" : kind))),
  };
  const nothing = empty(
    "bolt",
    "It has turned nothing down",
    [`Each ${words(workflow.trigger)} event that starts no run leaves its reason here. If you expected one, check that it happened in `, channelLink(workflow.channel), "."],
    workflow.webhook_url ? "A request with a wrong secret or signature leaves no reason: its sender gets 401." : "What a workflow posts sets nothing off.",
  );
  return pagedList(page, path`workflows/${workflow.id}/decisions`, {}, (items) => table("Reasons", columns, items), nothing);
}
