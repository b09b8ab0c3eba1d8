// A machine's states and transitions, with a history or a failing path on top.

import { svg } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { clipped, diagram, drawLabel, labelOf, textWidth } from "./diagram.js";

const FONT = "600 13px";
const HEIGHT = 36;
// No state has an empty name.
const START = "";
const pairKey = (from, to) => JSON.stringify([from, to]);

/**
 * `counts` and `hrefOf` are by state. `trail` is an entity's changes, which are numbered, and
 * `current` its state. `failing` is a diagnostic's `path`.
 */
export function machineDiagram(machine, { counts, hrefOf, trail = [], current, failing } = {}) {
  const marks = failing ? failingMarks(machine, failing) : trailMarks(trail);
  const edges = edgesOf(machine, marks);
  const node = (state) => {
    const loop = edges.find((edge) => edge.from === state && edge.to === state);
    const tone = state === current ? "current" : marks.states.has(state) && marks.tone;
    return stateNode(state, { number: counts?.[state], href: hrefOf?.(state), isFinal: machine.final.includes(state), tone, loop });
  };
  const start = { id: START, width: 12, height: 12, draw: () => svg("circle.start", { r: 6 }) };
  const between = [{ from: START, to: machine.initial }, ...edges.filter((edge) => edge.from !== edge.to)];
  return diagram(`The states of ${machine.name}`, [start, ...machine.states.map(node)], between);
}

function trailMarks(trail) {
  const moves = trail.map((change, at) => ({ ...change, number: at + 1 })).filter((change) => change.from);
  return { tone: "trail", states: new Set(trail.map((change) => change.to)), moves };
}

function failingMarks(machine, { states, event, to }) {
  const moves = states.slice(1).flatMap((state, at) => shortestWay(machine, states[at], state));
  const aims = machine.transitions.filter((each) => (event ? each.event === event : each.to === to));
  const refused = aims.length > 0 && { from: states.at(-1), to: aims[0].to, event: aims[0].event };
  return { tone: "bad", states: new Set([...states, ...moves.map((move) => move.to)]), moves, refused };
}

// Others can move an entity several states on while a run waits.
function shortestWay(machine, from, to) {
  const ways = new Map([[from, []]]);
  for (const [state, way] of ways) {
    for (const each of machine.transitions) {
      const isNew = !ways.has(each.to) || (state === from && each.to === to && from === to);
      if (each.from === state && isNew) ways.set(each.to, [...way, each]);
    }
  }
  return ways.get(to) ?? [];
}

function edgesOf(machine, { tone, moves, refused }) {
  const byPair = (list) => Map.groupBy(list, (each) => pairKey(each.from, each.to));
  const taken = byPair(moves);
  const others = machine.transitions.filter((each) => each.from !== refused?.from || each.event !== refused.event);
  const edges = [...byPair(others)].map(([key, same]) => {
    const [{ from, to }] = same;
    const events = same.map((each) => each.event);
    const numbered = (event) => {
      const numbers = moves.filter((move) => move.number && move.event === event && move.to === to).map((move) => move.number);
      return numbers.length ? `${numbers.length > 3 ? "…" : ""}${numbers.slice(-3).join(", ")} · ${event}` : event;
    };
    // The plain text decides the trunks, so a history does not redraw the machine.
    const label = { ...labelOf(taken.has(key) ? events.map(numbered) : events), text: events.join("\n") };
    return { from, to, label, tone: taken.has(key) ? tone : undefined };
  });
  return refused ? [{ ...refused, label: labelOf([`✕ ${refused.event}`]), tone: "refused" }, ...edges] : edges;
}

function stateNode(state, { number, href, isFinal, tone, loop }) {
  const name = clipped(state, FONT, 240);
  const figure = number ? number.toLocaleString() : "";
  const pill = figure ? textWidth(figure, FONT) + 12 : 0;
  const width = Math.max(textWidth(name, FONT) + 32 + pill, 84);
  const box = (inset) => ({ x: inset - width / 2, y: inset - HEIGHT / 2, width: width - 2 * inset, height: HEIGHT - 2 * inset, rx: 10 - inset });
  const said = [state, isFinal && "final", number !== undefined && count(number, "entity", "entities")].filter(Boolean).join(", ");
  const draw = (arrow) => [
    loop && arrow(`M${width / 2} -9c30 -14 30 32 1 18`, loop.tone),
    loop && drawLabel(loop.label, width / 2 + 26 + loop.label.width / 2, 0, loop.tone),
    svg(
      href ? "a.state" : "g.state",
      { class: tone, href, "aria-label": said, role: href ? null : "img" },
      svg("title", said),
      svg("rect", box(0)),
      isFinal && svg("rect.inner", box(3)),
      svg("text", { x: -pill / 2 - (pill ? 1 : 0) }, name),
      figure && svg("rect.pill", { x: width / 2 - pill - 9, y: -10, width: pill, height: 20, rx: 10 }),
      figure && svg("text.figure", { x: width / 2 - pill / 2 - 9 }, figure),
    ),
  ];
  return { id: state, width, height: HEIGHT, aside: loop ? loop.label.width + 26 : 0, draw };
}
