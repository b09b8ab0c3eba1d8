// The small pieces that every page is made of.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { channelName, knownName } from "../lib/directory.js";
import { sentence, shortId, statusName } from "../lib/format.js";
import { changed } from "../lib/live.js";
import { icon } from "./icons.js";

const LOOKS = {
  completed: ["good", "check"],
  approved: ["good", "check"],
  failed: ["bad", "cross"],
  denied: ["bad", "cross"],
  in_doubt: ["bad", "warning"],
  expired: ["quiet", "clock"],
  cancelled: ["quiet", "stop"],
  running: ["busy", "pulse"],
  pending: ["busy", "clock"],
  reserved: ["busy", "lock"],
  waiting: ["wait", "clock"],
  waiting_approval: ["wait", "shield"],
};
const QUOTED_ID = /("[0-9a-f-]{36,64}")/;
const lookOf = (status) => LOOKS[status] ?? ["quiet", "skip"];
export const toneOf = (status) => lookOf(status)[0];

export function badge(status, text = statusName(status)) {
  return h("span.badge", { class: toneOf(status) }, icon(lookOf(status)[1]), sentence(text));
}

export function statusMark(status) {
  return h("span.mark", { class: toneOf(status), role: "img", "aria-label": statusName(status) }, icon(lookOf(status)[1]));
}

export const tag = (text) => h("span.tag", text);
export const link = (href, ...content) => h("a", { href }, content);
export const runLink = (id, text = h("code", shortId(id))) => link(path`#/runs/${id}`, text);
export const workflowLink = (id, name) => link(path`#/workflows/${id}`, name);
export const channelLink = (id) => link(path`#/channels/${id}`, channelName(id));
export const entityLink = (machine, id) => link(path`#/machines/${machine}/entities/${id}`, id);

/** A button whose action may be slow and may be refused. `kind` adds classes, as in ".primary". */
export function button(label, action, kind = "", attributes = {}) {
  return h(`button${kind}`, { type: "button", onclick: guarded(action), ...attributes }, label);
}

/** A listener that ignores repeats while it works, and shows a refusal. */
export function guarded(action, show = (problem) => toast(sentence(problem.message), "bad")) {
  return async (event) => {
    const control = event.currentTarget;
    if (event.type === "submit") event.preventDefault();
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await action(event);
    } catch (problem) {
      if (problem.status === undefined) throw problem;
      show(problem);
    } finally {
      control.ariaBusy = null;
    }
  };
}

export function toast(text, tone = "good") {
  const note = h("div.toast", { class: tone }, icon(tone === "bad" ? "warning" : "check"), h("span", text));
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), tone === "bad" ? 9000 : 3500);
}

/** Says that a change was made, and has the page catch up with it. */
export function done(text) {
  toast(text);
  changed();
}

export function heading(page, title, { crumbs = [], about, beside, actions } = {}) {
  page.title(title);
  return h(
    "header.heading",
    h(
      "div",
      crumbs.length > 0 && h("nav.crumbs", { "aria-label": "Breadcrumb" }, crumbs),
      h("div.row", h("h1", title), beside),
      about && h("p.muted", about),
    ),
    actions && h("div.row", actions),
  );
}

export function tabs(label, entries) {
  const tab = ([text, href, current]) => h("a", { href, "aria-current": current && "page" }, text);
  return h("nav.tabs", { "aria-label": label }, entries.map(tab));
}

export function card(title, ...content) {
  return h("section.card", title && h("h2", title), content);
}

export function empty(symbol, title, ...advice) {
  return h("div.empty", icon(symbol), h("h2", title), advice.map((each) => each && h("p", each)));
}

export function notice(tone, ...content) {
  return h("div.notice", { class: tone }, icon({ good: "check", busy: "clock", quiet: "stop" }[tone] ?? "warning"), h("div", content));
}

export function facts(entries) {
  const shown = Object.entries(entries).filter(([, value]) => value || value === 0);
  return h("dl.facts", shown.map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}

/** `columns` maps each heading to what a row shows under it. */
export function table(label, columns, rows) {
  const names = Object.keys(columns);
  const head = (name) => h("th", { scope: "col" }, name === "Actions" ? h("span.unseen", name) : name);
  const line = (row) => h("tr", names.map((name) => h("td", { "data-label": name }, columns[name](row))));
  return h("div.table", h("table", { "aria-label": label }, h("thead", h("tr", names.map(head))), h("tbody", rows.map(line))));
}

/** An object's fields, one a line, each as JSON. A member's or channel's id shows as its name. */
export function values(object, key) {
  const shown = (value) => JSON.stringify(value, null, JSON.stringify(value).length > 60 ? 2 : 0);
  const named = (piece, at) => {
    const [id, name] = [piece.slice(1, -1), at % 2 && knownName(piece.slice(1, -1))];
    return name ? h("span.tag", { title: id }, name) : piece;
  };
  const line = ([name, value]) => h("div", h("span.key", `${name}: `), h("span", { class: typeof value === "string" && "text" }, shown(value).split(QUOTED_ID).map(named)));
  return h("div.code", { tabindex: 0, "data-key": key }, Object.entries(object).map(line));
}
