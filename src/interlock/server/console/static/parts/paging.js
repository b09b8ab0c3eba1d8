// A list that is read newest first, a page at a time. Its filters and cursor live in the address.

import { latest } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { select } from "./forms.js";

const PAGE = 50;

export async function pagedList(page, route, query, render, nothing) {
  const box = h("div.stack");
  const { after } = page.query;
  const show = ({ items, next }) =>
    fill(
      box,
      items.length ? render(items) : nothing,
      (after || next) &&
        h(
          "nav.row.end",
          { "aria-label": "Pages" },
          after && h("a.button", { href: page.href({ after: null }) }, "Newest"),
          next && h("a.button", { href: page.href({ after: next }) }, "Older"),
        ),
    );
  await live(page.signal, () => latest(route, PAGE, { ...query, after }), show, after ? 10e3 : 2500);
  return box;
}

export function filter(page, name, label, options) {
  const onchange = (event) => (location.hash = page.href({ [name]: event.target.value, after: null }));
  return select(name, options, { "aria-label": label, value: page.query[name] ?? "", onchange });
}
