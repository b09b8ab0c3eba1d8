// Tabs within a page, which keep what is in them.

import { h } from "../lib/dom.js";

export function panes(label, contents) {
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
