// Line icons on a 24 by 24 grid.

import { svg } from "../lib/dom.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";
const PATHS = {
  bolt: "M13 3 5 14h6l-1 7 8-11h-6z",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: `${RING}M12 7v5l3 2`,
  cross: "M6 6l12 12M18 6 6 18",
  flow: "M4 4h7v6H4zM13 14h7v6h-7zM7.5 10v7H13",
  hash: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  key: "M8 11a4 4 0 1 0 0 8a4 4 0 0 0 0-8M11 12l8-8M16 7l3 3",
  list: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  machine: "M6 3a3 3 0 1 0 0 6a3 3 0 0 0 0-6M18 15a3 3 0 1 0 0 6a3 3 0 0 0 0-6M9 6h5a4 4 0 0 1 4 4v5M6 9v5a4 4 0 0 0 4 4h5",
  mail: "M3 6h18v12H3zM3 7l9 6 9-6",
  menu: "M4 7h16M4 12h16M4 17h16",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4a8.5 8.5 0 1 0 10.5 10.5",
  out: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  people: "M9 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M2 20c1-4 4-5 7-5s6 1 7 5M17 5a3.5 3.5 0 0 1 0 6.5M19 15c1.5 1 2.5 2.5 3 5",
  play: "M7 4.5v15l12-7.5z",
  plus: "M12 5v14M5 12h14",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  reply: "M9 6 4 11l5 5M4 11h10a6 6 0 0 1 6 6v1",
  shield: "M12 3 5 6v6c0 4 3 7 7 9 4-2 7-5 7-9V6zM9 12l2 2 4-4",
  skip: "M6 12h12",
  smile: `${RING}M8.5 14a4.5 4.5 0 0 0 7 0M9 9.5v.5M15 9.5v.5`,
  stop: `${RING}M6 6l12 12`,
  warning: "M12 4 2.5 20h19zM12 10v4M12 17v.2",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
