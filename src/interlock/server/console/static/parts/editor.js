// A YAML editor: a real text area over a coloured copy, with each diagnostic at its line and views of the draft beside it.

import { latest } from "../lib/api.js";
import { directory } from "../lib/directory.js";
import { fill, h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { colored, diffView } from "./code.js";
import { badge, button, card, done, icon } from "./widgets.js";

const PAUSE_MS = 250;
// The text that was being edited when a session ended. It is restored if the same member signs in again.
let rescued = null;
const rescueKey = (page) => `${directory.me.id} ${page.path}`;

/**
 * Edits the workflow or machine `saved`, whose API path is `route`, or else a new one from the text `starter`.
 * `check(text)` gives `{diagnostics, outline}` once typing pauses. `draw` and `onChecked` get the latest answer.
 */
export async function editor(page, { saved, route, starter, check, draw, onChecked, save }) {
  const version = saved && Number(page.query.version);
  const chosen = version ? (await latest(`${route}/versions`, 1, { after: version + 1 })).items[0] : null;
  const [picture, changes] = [h("div"), saved && h("div")];
  const saveButton = button("Save", () => save(sheet.text()), ".primary");
  function show(answer) {
    if (saved) fill(changes, diffView(saved.source, sheet.text()));
    picture.classList.toggle("outdated", !answer.outline);
    if (answer.outline) fill(picture, draw(answer));
    return onChecked(answer);
  }
  function leaveSaved(answer, href) {
    page.unsaved = () => false;
    done(`Saved version ${answer.version}`);
    location.hash = href;
  }
  const text = (chosen ?? saved)?.source ?? starter;
  const sheet = sourceSheet(page, { text, saved: saved?.source, check, onChecked: show, onSave: () => saveButton.click() });
  const beside = (warning, views) => h("div.halves", sheet.element, h("div.stack", warning, card(null, panes("Views of the draft", { ...views, Changes: changes }))));
  return { ...sheet, saveButton, picture, beside, leaveSaved };
}

function sourceSheet(page, { text, saved, check, onChecked, onSave }) {
  const area = h("textarea", { value: text, spellcheck: "false", autocapitalize: "off", "aria-label": "Source", "aria-describedby": "editor-keys" });
  const copy = h("div.lines", { "aria-hidden": "true" });
  const verdict = h("div", { role: "status" });
  const list = h("ul.problems", { "aria-label": "Problems" });
  let diagnostics = [];
  let timer;

  function paint() {
    const byLine = Map.groupBy(diagnostics, (each) => each.line);
    const lines = area.value.split("\n");
    while (copy.children.length > lines.length) copy.lastChild.remove();
    lines.forEach((line, at) => {
      const own = byLine.get(at + 1) ?? [];
      const shown = JSON.stringify([line, own]);
      const old = copy.children[at];
      if (old?.shown !== shown) old ? old.replaceWith(lineOf(line, own, shown)) : copy.append(lineOf(line, own, shown));
    });
  }
  async function recheck() {
    const asked = area.value;
    const answer = await check(asked).catch((problem) => ({ diagnostics: [{ level: "error", message: problem.message }] }));
    if (asked !== area.value || page.signal.aborted) return;
    diagnostics = answer.diagnostics;
    paint();
    fill(verdict, verdictOf(diagnostics));
    fill(list, diagnostics.map((each) => problemOf(each, goTo)));
    await onChecked(answer);
  }
  function goTo(line, column = 1) {
    const at = area.value.split("\n").slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
    area.focus({ preventScroll: true });
    area.setSelectionRange(at, at);
    copy.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }
  area.addEventListener("input", () => {
    // The diagnostics' positions are wrong once lines are added or removed.
    if (area.value.split("\n").length !== copy.children.length) diagnostics = [];
    paint();
    clearTimeout(timer);
    timer = setTimeout(recheck, PAUSE_MS);
  });
  handleKeys(area, onSave);
  const untouched = saved?.replace(/\r\n?/g, "\n") ?? area.value;
  page.unsaved = () => area.value !== untouched;
  if (rescued?.key === rescueKey(page)) area.value = rescued.text;
  rescued = null;
  page.signal.addEventListener("abort", () => page.signal.reason === "signed-out" && (rescued = { key: rescueKey(page), text: area.value }));
  paint();
  const keys = h("small", { id: "editor-keys" }, "Tab indents · Esc, then Tab, leaves · Ctrl+S saves");
  const element = h("div.editor", h("div.sheet", h("div.layers", copy, area)), h("div.bar", verdict, keys), list);
  return { element, recheck, goTo, text: () => area.value };
}

function lineOf(line, diagnostics, shown) {
  const worst = diagnostics.find((each) => each.level === "error") ?? diagnostics[0];
  if (!worst) return Object.assign(h("div.line", colored(line)), { shown });
  const letters = [...line];
  const [start, end] = [worst.column - 1, worst.column - 1 + worst.length];
  const marked = [letters.slice(0, start).join(""), h("u", letters.slice(start, end).join("")), letters.slice(end).join("")];
  return Object.assign(h("div.line", { class: worst.level }, marked, h("span.remark", worst.message)), { shown });
}

function verdictOf(diagnostics) {
  const errors = diagnostics.filter((each) => each.level === "error").length;
  if (errors) return badge("failed", count(errors, "error"));
  return diagnostics.length ? badge("waiting", count(diagnostics.length, "warning")) : badge("completed", "no problems");
}

export function problemOf({ level, line, column, code, message, hint, notes = [] }, goTo) {
  const place = goTo ? h("button.link", { type: "button", onclick: () => goTo(line, column) }, `Line ${line}`) : `Line ${line}`;
  return h(
    "li",
    { class: level },
    icon("warning"),
    h(
      "div",
      h("p", line && [place, ": "], sentence(message), " ", code && h("code.muted", code)),
      hint && !message.includes(hint) && h("p.muted", sentence(hint)),
      notes.map((note) => h("p.muted", note)),
    ),
  );
}

function handleKeys(area, onSave) {
  let isLeaving = false;
  // Unlike setting the value, this keeps the browser's undo.
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
  area.addEventListener("keydown", (event) => {
    const { value, selectionStart, selectionEnd } = area;
    const start = selectionStart && value.lastIndexOf("\n", selectionStart - 1) + 1;
    if ((event.ctrlKey || event.metaKey) && event.key === "s") {
      event.preventDefault();
      onSave();
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      const before = value.slice(start, selectionStart);
      type(`\n${" ".repeat(/^ *(- +(?!\{))?/.exec(before)[0].length + (before.endsWith(":") ? 2 : 0))}`);
    } else if (event.key === "Tab" && !isLeaving) {
      event.preventDefault();
      if (!event.shiftKey && selectionStart === selectionEnd) return type("  ");
      const block = value.slice(start, selectionEnd);
      const moved = event.shiftKey ? block.replace(/^ {1,2}/gm, "") : block.replace(/^(?=.)/gm, "  ");
      if (moved === block) return;
      area.setSelectionRange(start, selectionEnd);
      type(moved);
      if (selectionStart !== selectionEnd) area.setSelectionRange(start, start + moved.length);
    }
    if (event.key !== "Shift") isLeaving = event.key === "Escape";
  });
}

/** Tabs within a page, which keep what is in them. */
function panes(label, contents) {
  const entries = Object.entries(contents).filter(([, content]) => content);
  const panels = entries.map(([, content], at) => h("div", { role: "tabpanel", "aria-labelledby": `pane-${at}` }, content));
  const tabs = entries.map(([title], at) => h("button", { type: "button", role: "tab", id: `pane-${at}`, onclick: () => show(at) }, title));
  function show(chosen) {
    tabs.forEach((tab, at) => Object.assign(tab, { ariaSelected: at === chosen, tabIndex: at === chosen ? 0 : -1 }));
    panels.forEach((panel, at) => (panel.hidden = at !== chosen));
  }
  function onkeydown({ key, target }) {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!by) return;
    const next = (tabs.indexOf(target) + by + tabs.length) % tabs.length;
    show(next);
    tabs[next].focus();
  }
  show(0);
  return h("div.stack", h("div.tabs", { role: "tablist", "aria-label": label, onkeydown }, tabs), panels);
}
