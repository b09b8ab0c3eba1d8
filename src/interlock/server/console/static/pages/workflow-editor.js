// Writing a workflow: diagnostics as you type, its steps drawn, and a dry run.

import { get, optional, path, post, send } from "../lib/api.js";
import { directory, memberName } from "../lib/directory.js";
import { fill, h } from "../lib/dom.js";
import { diffView } from "../parts/code.js";
import { dryRunPanel } from "../parts/dry-run.js";
import { editor } from "../parts/editor.js";
import { reveal, select } from "../parts/forms.js";
import { machineDiagram } from "../parts/machine-diagram.js";
import { panes } from "../parts/panes.js";
import { allSteps, stepsDiagram } from "../parts/steps-diagram.js";
import { chosenSource } from "../parts/versions.js";
import { button, card, done, empty, heading, link, notice, workflowLink } from "../parts/widgets.js";

const STARTER = `name: Greeter
trigger:
  on: message_posted
  filter: str_contains(trigger.text, "hello")
steps:
  - id: greet
    action: send_message
    reply_in_thread: true
    text: Hello, {{trigger.author_name}}!
`;

export async function workflowEditorPage(page, id) {
  const workflow = id && (await get(path`workflows/${id}`));
  const channels = workflow ? [] : directory.channels.filter((each) => !each.archived).map((each) => [each.id, `#${each.name}`]);
  if (!workflow && !channels.length) return empty("hash", "A workflow needs a channel", "Create one, or ask to be added to one.");
  const where = select("channel", channels, { "aria-label": "Channel", value: channels.find(([each]) => each === page.query.channel)?.[0], onchange: () => sheet.recheck() });
  const channel = () => workflow?.channel ?? where.value;
  const [steps, failing, changes] = [h("div"), h("div"), h("div")];
  const dryRun = dryRunPanel(workflow, () => ({ channel: channel(), source: sheet.text() }));

  async function save() {
    const answer = workflow
      ? await send("PUT", path`workflows/${id}`, sheet.text(), { expected_version: workflow.version })
      : await post(path`channels/${channel()}/workflows`, sheet.text());
    page.unsaved = () => false;
    done(`Saved version ${answer.version}`);
    location.hash = path`#/workflows/${answer.id}`;
    if (answer.webhook_secret) reveal("Its webhook secret", answer.webhook_secret);
  }
  async function onChecked({ outline, diagnostics }) {
    if (workflow) fill(changes, diffView(workflow.source, sheet.text()));
    steps.classList.toggle("outdated", !outline);
    if (outline) fill(steps, stepsDiagram(outline, { toneOf: blame(outline, diagnostics), onPick: sheet.goTo }));
    await Promise.all([outline && dryRun.follow(outline), showFailingPath(failing, diagnostics)]);
  }
  const saveButton = button("Save", save, ".primary");
  const sheet = editor(page, {
    text: (workflow && (await chosenSource(page, path`workflows/${id}/versions`))) ?? workflow?.source ?? STARTER,
    saved: workflow?.source,
    check: (source) => post(path`channels/${channel()}/drafts/check`, { source, workflow: id }),
    onChecked,
    onSave: () => saveButton.click(),
  });
  await sheet.recheck();
  const crumbs = [link("#/workflows", "Workflows"), workflow && workflowLink(id, workflow.name)];
  const isOthers = workflow && workflow.owner !== directory.me.id;
  return h(
    "div.page.wide",
    heading(page, workflow ? `Edit ${workflow.name}` : "New workflow", { crumbs, actions: [!workflow && where, saveButton] }),
    isOthers && notice("wait", `Only its owner, ${memberName(workflow.owner)}, can save it. You can still try changes in a dry run.`),
    workflow?.file && notice("wait", `It belongs to the file ${workflow.file}. An edit here is kept until that file changes.`),
    h("div.halves", sheet.element, h("div.stack", failing, card(null, panes("Views of the draft", { Steps: steps, "Dry run": dryRun.element, Changes: workflow && changes })))),
  );
}

// A diagnostic belongs to the last step that begins at or above its line.
function blame(outline, diagnostics) {
  const steps = allSteps([...outline.steps, ...outline.on_failure]).toSorted((a, b) => a.line - b.line);
  const levels = Map.groupBy(diagnostics, ({ line }) => steps.findLast((step) => step.line <= line));
  return (step) => levels.has(step) && (levels.get(step).some((each) => each.level === "error") ? "bad" : "wait");
}

async function showFailingPath(box, diagnostics) {
  const { path: failing, code } = diagnostics.find((each) => each.path) ?? {};
  const mine = (box.wanted = JSON.stringify([failing, code]));
  const machine = failing && (await optional(get(path`machines/${failing.machine}`)));
  if (box.wanted !== mine) return;
  const fault = code === "approval-missing" ? "has no approval" : "is refused";
  const story = machine && h("p.muted", `The ${machine.name} is “${failing.states.join("”, then “")}”, where the step “${failing.step}” ${fault}.`);
  fill(box, machine && card("The path that fails", story, machineDiagram(machine, { failing })));
}
