// A run's steps against time. Each opens to show what went in and what came out.

import { h } from "../lib/dom.js";
import { between, count, duration, exact, sentence, when, words } from "../lib/format.js";
import { actionIcon, allSteps } from "./steps-diagram.js";
import { notice, runLink, statusMark, toneOf, values } from "./widgets.js";

// A loop can leave tens of thousands of entries. Only the first and the last are shown.
const SHOWN_AT_EACH_END = 150;
const NOTEWORTHY = ["failed", "waiting"];
const GIST = ["text", "message", "topic", "url", "event", "emoji"];
const RUN_NOTE = /^waiting for run (\S+)$/;

/** `outline` adds names, and the steps still ahead. `isOpen(step)` says which start opened. */
export function timeline(run, outline, isOpen = (step) => NOTEWORTHY.includes(step.status)) {
  const declared = new Map(allSteps([...(outline?.steps ?? []), ...(outline?.on_failure ?? [])]).map((step) => [step.id, step]));
  const total = Math.max(between(run.created_at, run.finished_at ?? run.now), 1);
  const isShown = (step, at) => at < SHOWN_AT_EACH_END || at >= run.steps.length - SHOWN_AT_EACH_END;
  const hidden = run.steps.length - 2 * SHOWN_AT_EACH_END;
  const entry = (step, at) => {
    if (!isShown(step, at)) return at === SHOWN_AT_EACH_END && h("li.omitted", `${count(hidden, "more entry", "more entries")}; the API lists them all`);
    const summary = summaryOf(step, declared.get(step.id), run, total);
    return h("li", h("details", { "data-key": `step-${at}`, open: isOpen(step) }, summary, detailsOf(step, at)));
  };
  const axis = h("div.axis", { "aria-hidden": "true" }, h("span", "Step"), h("div.scale", h("span", "0"), h("span", total > 1 && duration(total))), h("span"));
  return h("div.timeline", axis, h("ol", { "aria-label": "Steps" }, run.steps.map(entry), stepsAhead(run, outline).map(ahead)));
}

function stepsAhead(run, outline) {
  const begun = new Set(run.steps.map((step) => step.id));
  const steps = run.status === "completed" ? [] : outline?.steps ?? [];
  return steps.slice(steps.findLastIndex((step) => allSteps([step]).some((each) => begun.has(each.id))) + 1);
}

function ahead(step) {
  return h("li.ahead", h("div.what", h("span.mark", { role: "img", "aria-label": "not reached" }), nameOf(step, step)));
}

function nameOf(step, declared) {
  const name = [declared?.name ?? step.id, step.items?.map((item) => `[${item}]`).join("")].join(" ").trim();
  const gist = GIST.map((field) => step.input?.[field]).find((value) => typeof value === "string");
  const action = words(step.action ?? "group");
  return [h("strong.clip", name), h("span.action", { title: action }, actionIcon(step.action), h("span.clip", gist?.slice(0, 200) ?? action))];
}

function summaryOf(step, declared, run, total) {
  const length = between(step.started_at, step.finished_at ?? run.finished_at ?? run.now);
  const percent = (ms) => `${Math.min(Math.max((100 * ms) / total, 0), 100)}%`;
  const vars = { start: percent(between(run.created_at, step.started_at)), length: percent(length) };
  return h(
    "summary",
    h("div.what", statusMark(step.status), nameOf(step, declared), step.attempts > 1 && h("span.tag", `${step.attempts} attempts`)),
    h("div.track", h("div.span", { class: [toneOf(step.status), !step.finished_at && "going"], vars })),
    h("span.length", step.status === "skipped" ? "skipped" : duration(Math.max(length, 0))),
  );
}

function detailsOf(step, at) {
  const side = (title, value) => value && Object.keys(value).length > 0 && h("div", h("h3", title), values(value, `${title}-${at}`));
  const note = (text) => h("li", RUN_NOTE.test(text) ? ["Waiting for run ", runLink(RUN_NOTE.exec(text)[1])] : sentence(text));
  return h(
    "div.inside",
    step.error && notice("bad", sentence(step.error.message), " ", h("code", step.error.code)),
    step.waiting_until && notice("busy", `Waits until ${exact(step.waiting_until)} (`, when(step.waiting_until), ")"),
    step.notes.length > 0 && h("ul.notes", step.notes.map(note)),
    h("div.sides", side("Input", step.input), side("Output", step.output)),
    h("small", `Started ${exact(step.started_at)}`, step.attempts > 0 && ` · ${count(step.attempts, "attempt")}`),
  );
}
