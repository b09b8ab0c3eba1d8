// Fields, forms and dialogs.

import { Problem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { button, guarded, notice, toast } from "./widgets.js";

export function field(label, control, help) {
  return h("label.field", h("span", label), control, help && h("small", help));
}

export function input(name, attributes) {
  return h("input", { name, autocomplete: "off", ...attributes });
}

export function textarea(name, attributes) {
  return h("textarea.mono", { name, rows: 4, spellcheck: "false", ...attributes });
}

/** `options` are `[value, text]`. */
export function select(name, options, attributes) {
  return h("select", { name, ...attributes }, options.map(([value, text]) => h("option", { value }, text)));
}

export function checkbox(name, label, checked) {
  return h("label.check", h("input", { type: "checkbox", name, checked }), label);
}

export function parseJson(text, what) {
  try {
    return text?.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new Problem({ status: 422, detail: `${what} is not JSON: ${error.message}` });
  }
}

/** `submit` gets the values by name. A refusal is shown in the form, and nothing typed is lost. */
export function form(fields, buttons, submit) {
  const problems = h("div", { role: "alert" });
  const send = (event) => {
    fill(problems);
    return submit(Object.fromEntries(new FormData(event.target)));
  };
  const onsubmit = guarded(send, (problem) => fill(problems, notice("bad", sentence(problem.message))));
  return h("form.stack", { onsubmit }, fields, problems, h("div.row.end", buttons));
}

/** Opens a dialog. It is removed from the page when it closes. */
export function dialog(title, content) {
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("h2", title), content);
  document.body.append(box);
  box.showModal();
  return box;
}

export const closeButton = (label, kind) => button(label, ({ target }) => target.closest("dialog").close(), kind);

/** A form in a dialog, which closes once `submit` has succeeded. */
export function ask(title, fields, verb, submit, kind = ".primary") {
  const submitAndClose = async (values) => {
    await submit(values);
    box.close();
  };
  const box = dialog(title, form(fields, [closeButton("Cancel"), h(`button${kind}`, verb)], submitAndClose));
  return box;
}

export function confirm(title, consequence, verb, act) {
  ask(title, h("p", consequence), verb, act, ".danger");
}

export function reveal(title, secret) {
  const shown = input("secret", { readonly: true, value: secret, class: "mono", onfocus: () => shown.select() });
  // Browsers offer the clipboard only to https and loopback.
  const copy = () => navigator.clipboard.writeText(secret).then(() => toast("Copied"), () => shown.select());
  const buttons = h("div.row.end", navigator.clipboard && button("Copy", copy), closeButton("Done", ".primary"));
  dialog(title, h("div.stack", field("Copy it now", shown, "Only its hash is kept, so it cannot be shown again."), buttons));
}
