// Keeps part of a page up to date by polling, while the tab can be seen.

import { fill } from "./dom.js";

// A request that takes long is repeated less often.
const REST_FACTOR = 10;
const LONGEST_REST_MS = 30e3;

/**
 * Loads and renders now, and again whenever the data has changed, until `signal` aborts.
 * Resolves to a function that refreshes at once. `every` is milliseconds, or a function of the data.
 */
export async function live(signal, load, render, every = 3000) {
  let data = await load();
  let shown = JSON.stringify(data);
  let timer;
  let asked = 0;
  let answered = 0;
  let rest = 0;
  const schedule = () => {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(refresh, Math.max(typeof every === "function" ? every(data) : every, rest));
  };
  async function refresh() {
    if (signal.aborted || document.hidden) return;
    const turn = ++asked;
    try {
      const began = performance.now();
      const fresh = await load();
      rest = Math.min((performance.now() - began) * REST_FACTOR, LONGEST_REST_MS);
      report(null);
      if (turn < answered || signal.aborted) return;
      [answered, data] = [turn, fresh];
      if (shown !== (shown = JSON.stringify(data))) render(data, refresh);
    } catch (problem) {
      if (problem.status === undefined) throw problem;
      if (!signal.aborted) report(problem);
    } finally {
      schedule();
    }
  }
  document.addEventListener("visibilitychange", refresh, { signal });
  addEventListener("data-changed", refresh, { signal });
  render(data, refresh);
  schedule();
  return refresh;
}

/** Like `live`, for the usual case: it keeps `box` filled with what `render` gives, and resolves to `box`. */
export async function liveBox(page, box, load, render, every) {
  await live(page.signal, load, (data) => fill(box, render(data)), every);
  return box;
}

/** Notifies every live part that this browser has just changed something. */
export function changed() {
  dispatchEvent(new Event("data-changed"));
}

function report(problem) {
  dispatchEvent(new CustomEvent("freshness", { detail: problem }));
}
