// Machines, and one machine with its entities.

import { all, get, path, post } from "../lib/api.js";
import { hasRole } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { count, when } from "../lib/format.js";
import { liveBox } from "../lib/live.js";
import { sourceView } from "../parts/code.js";
import { ask, field, input } from "../parts/forms.js";
import { filter, pagedList } from "../parts/lists.js";
import { machineDiagram } from "../parts/machine-diagram.js";
import { versionList } from "../parts/versions.js";
import { badge, button, card, empty, entityLink, heading, icon, link, notice, table, tabs, tag } from "../parts/widgets.js";

const MOST_IN_DOUBT = 20;
const TABS = new Map([
  ["", ["States", states]],
  ["rules", ["Rules", rules]],
  ["versions", ["Versions", (page, { name }) => versionList(page, path`machines/${name}/versions`, hasRole("keeper") && path`#/machines/${name}/edit`)]],
]);

const total = (machine) => Object.values(machine.counts).reduce((sum, each) => sum + each, 0);
const inDoubt = async (name) => (await get(path`entities/${name}`, { hold: "in_doubt", limit: MOST_IN_DOUBT })).items;

export async function machinesPage(page) {
  const machines = await all("machines");
  const doubts = new Map(await Promise.all(machines.map(async (each) => [each, await inDoubt(each.name)])));
  const columns = {
    Machine: (each) => h("div.row", h("strong", link(path`#/machines/${each.name}`, each.name)), doubts.get(each).length > 0 && badge("in_doubt", "needs a keeper")),
    Size: (each) => `${count(each.states.length, "state")}, ${count(each.transitions.length, "transition")}`,
    Entities: (each) => total(each).toLocaleString(),
    Version: (each) => each.version,
  };
  const about = "What can happen to an order, a payment or a ticket. No workflow can take another way.";
  const create = hasRole("keeper") && h("a.button.primary", { href: "#/new-machine" }, icon("plus"), "New machine");
  const nothing = empty("machine", "No machines yet", "A keeper writes one here, or applies a folder that holds one.");
  return h("div.page", heading(page, "Machines", { about, actions: create }), machines.length ? table("Machines", columns, machines) : nothing);
}

export async function machinePage(page, name, tab = "") {
  if (!TABS.has(tab)) throw new URIError();
  const machine = await get(path`machines/${name}`);
  const actions = [
    button([icon("plus"), `New ${name}`], () => newEntity(name)),
    hasRole("keeper") && h("a.button.primary", { href: path`#/machines/${name}/edit` }, "Edit"),
  ];
  const entries = [...TABS].map(([key, [title]]) => [title, path`#/machines/${name}` + (key && `/${key}`), key === tab]);
  const top = heading(page, name, { crumbs: [link("#/machines", "Machines")], beside: tag(`version ${machine.version}`), actions });
  return h("div.page.wide", top, tabs("Machine", entries), await TABS.get(tab)[1](page, machine));
}

function newEntity(machine) {
  ask(`New ${machine}`, field("Id", input("id", { required: true })), "Create", async ({ id }) => {
    await post(path`entities/${machine}`, { id });
    location.hash = path`#/machines/${machine}/entities/${id}`;
  });
}

async function states(page, { name, states: known }) {
  const { state } = page.query;
  const hrefOf = (each) => page.href({ state: each === state ? null : each, after: null });
  const draw = (machine) => machineDiagram(machine, { counts: machine.counts, hrefOf, current: state });
  const warn = (held) => held.length > 0 && notice("bad", h("strong", "In doubt, until a keeper says what happened: "), held.map((each, at) => [at > 0 && ", ", entityLink(name, each.id)]));
  const columns = {
    Id: (each) => entityLink(name, each.id),
    State: (each) => h("div.row", each.state, each.hold && badge(each.hold)),
    Changed: (each) => when(each.updated_at),
  };
  const nothing = empty("list", state ? `No ${name} is “${state}”` : `No ${name} yet`, !state && "A workflow, the API or the button above creates one.");
  const [list, picture, doubts] = await Promise.all([
    pagedList(page, path`entities/${name}`, { state }, (items) => table("Entities", columns, items), nothing),
    liveBox(page, h("div"), () => get(path`machines/${name}`), draw, 5000),
    liveBox(page, h("div"), () => inDoubt(name), warn, 5000),
  ]);
  const open = (event) => {
    event.preventDefault();
    location.hash = path`#/machines/${name}/entities/${new FormData(event.target).get("id")}`;
  };
  const find = h("form.grow", { role: "search", onsubmit: open }, input("id", { type: "search", required: true, placeholder: "Open by id", "aria-label": "Open by id" }));
  const choices = filter(page, "state", "State", [["", "Every state"], ...known.map((each) => [each, each])]);
  return h("div.stack", doubts, h("div.halves.lopsided", card(null, picture), h("div.stack", h("div.row", find, choices), list)));
}

async function rules(page, machine) {
  const { uncovered } = await get(path`machines/${machine.name}/coverage`);
  const isUnused = (each) => uncovered.some(({ event, from }) => event === each.event && from === each.from);
  const columns = {
    Event: (each) => h("strong", each.event),
    From: (each) => each.from,
    To: (each) => each.to,
    By: (each) => each.actors.join(", ") || "anyone",
    Workflows: (each) => (isUnused(each) ? h("span.muted", "none takes it") : "in use"),
  };
  return h("div.halves", table("Transitions", columns, machine.transitions), card("Source", sourceView(machine.source)));
}
