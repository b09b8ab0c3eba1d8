// The editor of a machine, which shows what the change would break.

import { all, get, path, post, Problem, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { editor } from "../parts/editor.js";
import { ask, field, select } from "../parts/forms.js";
import { machineDiagram } from "../parts/machine-diagram.js";
import { heading, link, notice, runLink, workflowLink } from "../parts/widgets.js";

const RUNS_NAMED = 5;
const STARTER = `machine: ticket
initial: open
final: [closed]
transitions:
  start: {from: open, to: in_progress}
  close: {from: [open, in_progress], to: closed}
`;

export async function machineEditorPage(page, name) {
  const route = path`machines/${name}`;
  const machine = name && (await get(route));
  const verdict = h("div", { role: "region", "aria-label": "What it would break" });
  const check = (source) => post("drafts/machine", { source });

  async function save(source) {
    const { outline, impact } = await check(source);
    if (!impact) throw new Problem({ status: 422, detail: "mend the errors first" });
    if (!name && (await all("machines")).some((each) => each.name === outline.name)) {
      throw new Problem({ status: 409, detail: `there is a machine called "${outline.name}" already; edit that one` });
    }
    async function put(query) {
      const saved = await send("PUT", path`machines/${name ?? outline.name}`, source, { ...query, expected_version: machine ? machine.version : 0 });
      sheet.leaveSaved(saved, path`#/machines/${saved.name}`);
    }
    if (breaksNothing(impact)) return put();
    const targets = outline.states.map((state) => [state, state]);
    const mappings = impact.entities.map(({ state }) => field(`Move those in “${state}” to`, select(state, targets)));
    const force = (values) => put({ force: true, map: Object.entries(values).map((pair) => pair.join("=")) });
    ask("Force this change?", [damage(impact), mappings], "Force it", force, ".danger");
  }
  const draw = ({ outline }) => machineDiagram(outline, { counts: machine?.counts });
  const onChecked = ({ impact }) =>
    fill(verdict, impact && (breaksNothing(impact) ? notice("good", "It breaks no workflow or run, and strands no entity.") : damage(impact)));
  const sheet = await editor(page, { saved: machine, route, starter: STARTER, check, draw, onChecked, save });
  await sheet.recheck();
  const crumbs = [link("#/machines", "Machines"), name && link(path`#/machines/${name}`, name)];
  return h(
    "div.page.wide",
    heading(page, name ? `Edit ${name}` : "New machine", { crumbs, actions: sheet.saveButton }),
    sheet.beside(verdict, { States: sheet.picture }),
  );
}

const breaksNothing = (impact) => Object.values(impact).every((list) => !list.length);

function damage({ workflows, runs, entities }) {
  const someRuns = runs.slice(0, RUNS_NAMED).map((run) => [" ", runLink(run.id)]);
  return notice(
    "bad",
    h("strong", "This change would break:"),
    h(
      "ul.notes",
      workflows.map((each) => h("li", workflowLink(each.id, each.name), `, which would be switched off. ${sentence(each.message)}`)),
      runs.length > 0 && h("li", `${count(runs.length, "unfinished run")}, which would be cancelled:`, someRuns),
      entities.map((each) => h("li", `${count(each.count, "entity", "entities")} in “${each.state}”, which would have to move.`)),
    ),
  );
}
