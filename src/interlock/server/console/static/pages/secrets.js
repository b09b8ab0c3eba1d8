// Secrets: their names and scopes, and never their values.

import { all, path, send } from "../lib/api.js";
import { channelName, hasRole, memberName } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { listOf, when } from "../lib/format.js";
import { liveBox } from "../lib/live.js";
import { ask, confirm, field, input, select, textarea } from "../parts/forms.js";
import { button, done, empty, heading, icon, table } from "../parts/widgets.js";

const COLUMNS = {
  Name: (each) => h("strong", h("code", each.name)),
  "Usable by": (each) => (each.machine ? `The machine ${each.machine}` : [`Workflows of ${memberName(each.setter)}`, ...each.channels.map(channelName)].join(", ")),
  "Sent only to": (each) => each.hosts.join(", ") || h("span.muted", "any host"),
  Set: (each) => when(each.updated_at),
  Actions: (each) =>
    h(
      "div.row.end",
      button("Replace", () => setSecret(each), ".link", { "aria-label": `Replace ${each.name}` }),
      button("Delete", () => deleteSecret(each), ".link", { "aria-label": `Delete ${each.name}` }),
    ),
};

export async function secretsPage(page) {
  const nothing = empty("key", "No secrets yet", ["An outside call reads one as ", h("code", "{{secrets.NAME}}"), "."]);
  const list = await liveBox(page, h("div"), () => all("secrets"), (secrets) => (secrets.length ? table("Secrets", COLUMNS, secrets) : nothing), 10e3);
  const about = "Encrypted at rest, and never shown again.";
  return h("div.page", heading(page, "Secrets", { about, actions: button([icon("plus"), "New secret"], () => setSecret(), ".primary") }), list);
}

async function setSecret(old) {
  const machines = hasRole("keeper") ? (await all("machines")).map(({ name }) => [name, `The machine ${name}`]) : [];
  const shared = old?.channels.map((id) => (channelName(id) === "#hidden" ? id : channelName(id)));
  const fields = [
    field("Name", input("name", { required: true, value: old?.name, readonly: Boolean(old) })),
    field("Value", textarea("value", { required: true, rows: 1, class: "masked", autocomplete: "off" })),
    field("Hosts", input("hosts", { value: old?.hosts.join(", "), placeholder: "api.example.com" }), "It is sent to no others. Set this on any secret that you share."),
    field("Share with channels", input("channels", { value: shared?.join(", "), placeholder: "#releases" })),
    machines.length > 0 && !old && field("For", select("machine", [["", "Workflows"], ...machines])),
    old && field("The old value still verifies signatures for", input("grace", { placeholder: "1h" })),
  ];
  ask(old ? `Replace ${old.name}` : "New secret", fields, "Save", async ({ name, value, hosts, channels, machine, grace }) => {
    // A "new" secret may have the name of one that is set, whose scope a blank field must not clear.
    const given = (text) => (old || listOf(text).length > 0 ? listOf(text) : null);
    const scope = { hosts: given(hosts), channels: given(channels), machine: old?.machine ?? (machine || null) };
    await send("PUT", path`secrets/${name}`, { value, ...scope, grace: grace || null });
    done("Secret saved");
  });
}

function deleteSecret({ name, machine }) {
  const remove = () => send("DELETE", path`secrets/${name}`, undefined, { machine }).then(() => done("Secret deleted"));
  confirm(`Delete ${name}?`, "Steps that use it will fail.", "Delete", remove);
}
