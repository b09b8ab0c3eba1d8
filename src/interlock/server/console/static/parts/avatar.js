// A member's initial on a colour of their own.

import { h } from "../lib/dom.js";

export function avatar(id, name) {
  const hue = parseInt(id.slice(0, 4), 16) % 360 || 0;
  return h("span.avatar", { vars: { hue }, "aria-hidden": "true" }, [...name][0]?.toUpperCase());
}
