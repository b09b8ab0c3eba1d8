// A workflow's off switch.

import { path, send } from "../lib/api.js";
import { mayManage } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { button, done } from "./widgets.js";

export function workflowSwitch(workflow) {
  const { id, name, enabled } = workflow;
  if (!mayManage(workflow)) return h("span.muted", enabled ? "On" : "Off");
  async function flip() {
    await send("PATCH", path`workflows/${id}`, { enabled: !enabled });
    done(enabled ? `${name} is off. Runs under way go on.` : `${name} is on`);
  }
  return button(null, flip, ".switch", { role: "switch", "aria-checked": String(enabled), "aria-label": name, title: "Switch on or off" });
}
