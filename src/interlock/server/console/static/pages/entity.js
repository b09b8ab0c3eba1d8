// One entity: its history on its machine, its log, and what can happen to it next.

import { get, latest, path, post } from "../lib/api.js";
import { hasRole, memberName } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { sentence, when, words } from "../lib/format.js";
import { changed, liveBox } from "../lib/live.js";
import { ask, confirm, field, parseJson, textarea } from "../parts/forms.js";
import { machineDiagram } from "../parts/machine-diagram.js";
import { badge, button, card, done, heading, link, notice, runLink, table, tag, toast } from "../parts/widgets.js";

const LOG_SHOWN = 200;
const OUTCOMES = [
  ["happened", "It happened", "The transition is recorded as made."],
  ["did_not_happen", "It did not happen", "The entity is released in its present state."],
  ["retry", "Call again", "The call is repeated with the same Idempotency-Key."],
];

export async function entityPage(page, name, id) {
  const route = path`entities/${name}/${id}`;
  const machine = await get(path`machines/${name}`);
  const render = ([entity, log]) => {
    const moves = entity.hold ? [] : machine.transitions.filter((each) => each.from === entity.state);
    const crumbs = [link("#/machines", "Machines"), link(path`#/machines/${name}`, name)];
    const actions = moves.map((move) => button(move.event, () => askToMove(route, entity, move)));
    return [
      heading(page, id, { crumbs, beside: [tag(entity.state), entity.hold && badge(entity.hold)], actions }),
      entity.in_doubt && doubt(route, log.items[0]),
      h("div.halves.lopsided", card(null, machineDiagram(machine, { trail: entity.events, current: entity.state })), logTable(entity, log)),
    ];
  };
  return liveBox(page, h("div.page.wide"), () => Promise.all([get(route), latest(`${route}/events`, LOG_SHOWN)]), render);
}

function askToMove(route, entity, { event, to }) {
  const fields = [h("p", `It goes from “${entity.state}” to “${to}”. The log cannot be undone.`), field("Data", textarea("data", { rows: 2, placeholder: "{}" }), "JSON, optional")];
  ask(`${event}: ${entity.id}`, fields, "Make the transition", ({ data }) =>
    settle(post(`${route}/events`, { event, data: parseJson(data, "the data"), expected_seq: entity.seq })),
  );
}

// A refusal can change the entity too, by leaving it in doubt.
async function settle(request) {
  const entity = await request.finally(changed);
  if (entity.hold) toast("The call is still under way");
  else done(`It is “${entity.state}”`);
}

function doubt(route, last) {
  const choice = ([outcome, label, consequence]) =>
    button(label, () => confirm(`${label}?`, consequence, "Confirm", () => settle(post(`${route}/resolve`, { outcome }))));
  return notice(
    "bad",
    h(
      "div.stack",
      h("p", h("strong", `“${last.event}” may or may not have happened. `), sentence(last.data.reason ?? ""), ". Find out from the other service; it is held until a keeper says."),
      hasRole("keeper") && h("div.row", OUTCOMES.map(choice)),
    ),
  );
}

function logTable(entity, { items, next }) {
  const numbers = new Map(entity.events.map((change, at) => [change.seq, at + 1]));
  const columns = {
    "No.": (each) => numbers.get(each.seq),
    Event: (each) => [
      h("div.row", h("strong", each.event), !numbers.has(each.seq) && tag(words(each.kind))),
      h("small", each.from ? `${each.from} → ${each.to}` : each.to),
      Object.keys(each.data).length > 0 && h("small", h("code", JSON.stringify(each.data))),
    ],
    By: (each) => [memberName(each.actor), h("small", when(each.at), each.run && [" · ", runLink(each.run, "run")])],
  };
  return h("div.stack", next && h("small", `The latest ${LOG_SHOWN} entries.`), table("History", columns, items.toReversed()));
}
