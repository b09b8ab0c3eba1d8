// Times, durations and names as people read them.

import { h } from "./dom.js";

const UNITS = [["d", 86400e3], ["h", 3600e3], ["m", 60e3], ["s", 1e3]];
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** Its spaces do not break, so that a narrow column keeps it on one line. */
export function duration(ms) {
  if (ms < 1000) return ms < 1 ? "<1\u00a0ms" : `${Math.round(ms)}\u00a0ms`;
  if (ms < 10e3) return `${(ms / 1000).toFixed(1)}\u00a0s`;
  const at = UNITS.findIndex(([, size]) => ms >= size);
  const [[unit, size], [small, smallSize] = []] = UNITS.slice(at);
  const rest = Math.floor((ms % size) / smallSize);
  return `${Math.floor(ms / size)}${unit}${rest ? `\u00a0${rest}${small}` : ""}`;
}

export const exact = (iso) => EXACT.format(new Date(iso));
export const between = (from, to) => (to ? Date.parse(to) : Date.now()) - Date.parse(from);
export const count = (number, noun, many = `${noun}s`) => `${number.toLocaleString()} ${number === 1 ? noun : many}`;
export const words = (name) => name.replaceAll("_", " ");
export const statusName = (status) => (status === "waiting_approval" ? "waiting for approval" : words(status));
export const triggerName = (on) => (on === "manual" ? "By hand" : `On ${words(on)}`);
// A name such as `payload.action` keeps its case.
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]*([ ,:]|$))/, (first) => first.toUpperCase());
// Ids begin with their time, so it is the end that tells them apart.
export const shortId = (id) => id.slice(-8);
export const listOf = (text) => text.split(",").map((each) => each.trim()).filter(Boolean);

/** "5m ago" or "in 2h", which is updated as time passes. */
export function when(iso) {
  return iso && h("time", { datetime: iso, title: exact(iso), "data-relative": true }, relative(iso));
}

function relative(iso) {
  const ms = between(iso);
  if (ms > -2000 && ms < 45e3) return "just now";
  const [unit, size] = UNITS.find(([, each]) => Math.abs(ms) >= each);
  const length = `${Math.round(Math.abs(ms) / size)}${unit}`;
  return ms > 0 ? `${length} ago` : `in ${length}`;
}

setInterval(() => {
  for (const time of document.querySelectorAll("time[data-relative]")) {
    const text = relative(time.dateTime);
    if (time.textContent !== text) time.textContent = text;
  }
}, 5000);
