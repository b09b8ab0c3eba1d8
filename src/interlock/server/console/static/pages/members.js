// Members, their roles and their tokens.

import { path, post, send } from "../lib/api.js";
import { directory, hasRole, loadDirectory } from "../lib/directory.js";
import { h } from "../lib/dom.js";
import { listOf } from "../lib/format.js";
import { ask, confirm, field, input, reveal } from "../parts/forms.js";
import { searchedList } from "../parts/lists.js";
import { avatar, button, done, heading, icon, table, tag } from "../parts/widgets.js";

const COLUMNS = {
  Name: ({ id, name }) => h("div.row", avatar(id, name), h("strong", name), id === directory.me.id && h("span.muted", "you")),
  Roles: ({ roles }) => h("div.row.tight", roles.map(tag)),
  Key: ({ id }) => h("code.muted", { title: id }, `${id.slice(0, 12)}…`),
  Actions: (member) => h("div.row.end", actionsFor(member)),
};

export async function membersPage(page) {
  const find = ({ members }, matches) => members.filter(({ name, roles }) => matches([name, ...roles].join(" ")));
  const render = (found) => table("Members", COLUMNS, found);
  const { search, list } = await searchedList(page, "Find a name or role", { load: loadDirectory, every: 10e3, find, render });
  const add = hasRole("admin") && button([icon("plus"), "Add member"], addMember, ".primary");
  return h("div.page", heading(page, "Members", { actions: [search, add] }), list);
}

function rolesField(roles = []) {
  return field("Roles", input("roles", { value: roles.join(", ") }), "With commas between. An admin manages members, and a keeper machines; other roles are yours to name.");
}

function addMember() {
  const key = field("Public key", input("pubkey", { pattern: "[0-9a-fA-F]{64}", class: "mono" }), "Only for someone who signs with a Nostr key. Others get a token.");
  ask("Add a member", [field("Name", input("name", { required: true })), rolesField(), key], "Add", async ({ name, roles, pubkey }) => {
    const { token } = await post("members", { name, roles: listOf(roles), pubkey: pubkey || null });
    done(`${name} was added`);
    if (token) reveal(`The token of ${name}`, token);
  });
}

function actionsFor({ id, name, roles }) {
  const route = path`members/${id}`;
  const action = (label, act) => button(label, act, ".link", { "aria-label": `${label}: ${name}` });
  const setRoles = (values) => send("PATCH", route, { roles: listOf(values.roles) }).then(() => done("Roles saved"));
  const revoke = () => send("DELETE", `${route}/tokens`).then(() => done("Tokens revoked"));
  const remove = () => send("DELETE", route).then(() => done(`${name} was removed`));
  const isMe = id === directory.me.id;
  const manages = hasRole("admin") && !isMe && (hasRole("keeper") || !roles.includes("keeper"));
  return [
    (hasRole("admin") || hasRole("keeper")) && action("Roles", () => ask(`Roles of ${name}`, rolesField(roles), "Save", setRoles)),
    manages && action("New token", async () => reveal(`A new token for ${name}`, (await post(`${route}/tokens`)).token)),
    (manages || isMe) && action("Revoke tokens", () => confirm(`Revoke every token of ${name}?`, "They stop working at once, and every browser is signed out.", "Revoke", revoke)),
    manages && action("Remove", () => confirm(`Remove ${name}?`, "Their tokens are revoked, and their workflows stop until someone takes them over.", "Remove", remove)),
  ];
}
