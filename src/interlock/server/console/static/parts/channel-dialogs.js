// Making a channel, and changing its settings and members.

import { all, path, post, send } from "../lib/api.js";
import { directory } from "../lib/directory.js";
import { fill, h } from "../lib/dom.js";
import { ask, checkbox, closeButton, dialog, field, form, input, select, textarea } from "./forms.js";
import { avatar, button, done } from "./widgets.js";

const ROLES = ["member", "admin", "owner"].map((role) => [role, role]);
const PRIVATE = "Private: only its members and admins read it";

export function newChannel() {
  ask("New channel", [field("Name", input("name", { required: true })), checkbox("private", PRIVATE, true)], "Create", async (values) => {
    const { id } = await post("channels", { name: values.name, private: "private" in values });
    done("Channel created");
    location.hash = path`#/channels/${id}`;
  });
}

export function editChannel(channel) {
  const fields = [
    field("Topic", input("topic", { value: channel.topic })),
    field("Name", input("name", { value: channel.name, required: true })),
    checkbox("private", PRIVATE, channel.private),
    checkbox("archived", "Archived: nobody can post", channel.archived),
  ];
  ask(`Settings of #${channel.name}`, fields, "Save", async (values) => {
    const wanted = { ...values, private: "private" in values, archived: "archived" in values };
    // A member may be allowed one change and not another.
    const changes = Object.entries(wanted).filter(([name, value]) => value !== channel[name]);
    await send("PATCH", path`channels/${channel.id}`, Object.fromEntries(changes));
    done("Channel saved");
  });
}

export async function channelMembers(channel) {
  const route = path`channels/${channel.id}/members`;
  const list = h("ul.people");
  const show = async () => fill(list, (await all(route)).map(person));
  async function change(method, member, body) {
    await send(method, `${route}/${member}`, body);
    done("Members changed");
    await show();
  }
  const person = ({ id, name, role }) =>
    h("li", avatar(id, name), h("span.clip.grow", name), h("span.muted", role), button("Remove", () => change("DELETE", id), ".link", { "aria-label": `Remove ${name}` }));
  const choices = h("div.columns", field("Member", select("member", directory.members.map((each) => [each.id, each.name]))), field("Role", select("role", ROLES)));
  await show();
  const setRole = ({ member, role }) => change("PUT", member, { role });
  dialog(`Members of #${channel.name}`, form([list, choices], [closeButton("Close"), h("button.primary", "Add or set role")], setRole));
}

export function postDiff(channel) {
  const fields = [
    field("Repository", input("repo", { type: "url", required: true, placeholder: "https://git.example.com/shop" })),
    field("Commit", input("commit", { required: true, pattern: "[0-9a-fA-F]{7,64}", placeholder: "0123abc" })),
    field("Diff", textarea("diff", { required: true, rows: 8 })),
  ];
  ask("Post a diff", fields, "Post", async (values) => {
    await post(path`channels/${channel.id}/diffs`, values);
    done("Diff posted");
  });
}
