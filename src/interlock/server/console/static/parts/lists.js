// Long lists: read a page at a time, or read whole and searched.

import { latest } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { liveBox } from "../lib/live.js";
import { select } from "./forms.js";

const PAGE = 50;
const MOST_FOUND = 200;

/** A list that is read newest first. Its filters and cursor live in the address. */
export function pagedList(page, route, query, render, nothing) {
  const { after } = page.query;
  const show = ({ items, next }) => [
    items.length ? render(items) : nothing,
    (after || next) && h("nav.row.end", { "aria-label": "Pages" }, after && pageLink(page, null, "Newest"), next && pageLink(page, next, "Older")),
  ];
  return liveBox(page, h("div.stack"), () => latest(route, PAGE, { ...query, after }), show, after ? 10e3 : 2500);
}

export const pageLink = (page, after, text) => h("a.button", { href: page.href({ after }) }, text);

/** A search box and its list. `find(data, matches)` gives the rows whose text matches, and `render(rows, data)` shows them. */
export async function searchedList(page, prompt, { load, every, find, render }) {
  const search = h("input", { type: "search", placeholder: prompt, "aria-label": prompt, oninput: () => fill(list, show(data)) });
  let data;
  function show(loaded) {
    data = loaded;
    const found = find(data, (text) => text.toLowerCase().includes(search.value.toLowerCase()));
    return [render(found.slice(0, MOST_FOUND), data), found.length > MOST_FOUND && h("small", `The first ${MOST_FOUND} of ${found.length}. Search to find the others.`)];
  }
  const list = await liveBox(page, h("div.stack"), load, show, every);
  return { search, list };
}

export function filter(page, name, label, options) {
  const onchange = (event) => (location.hash = page.href({ [name]: event.target.value, after: null }));
  return select(name, options, { "aria-label": label, value: page.query[name] ?? "", onchange });
}
