// A workflow's off switch.

import { path, send } from "../lib/api.js";
import { button, done } from "./widgets.js";

export function workflowSwitch({ id, name, enabled }) {
  async function flip() {
    await send("PATCH", path`workflows/${id}`, { enabled: !enabled });
    done(enabled ? `${name} is off. Runs under way go on.` : `${name} is on`);
  }
  return button(null, flip, ".switch", { role: "switch", "aria-checked": String(enabled), "aria-label": name, title: "Switch on or off" });
}
