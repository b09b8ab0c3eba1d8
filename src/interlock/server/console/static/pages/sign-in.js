// The form that trades a token for a session.

import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { field, form, input } from "../parts/forms.js";
import { notice } from "../parts/widgets.js";

export function signInPage(why, enter) {
  async function signIn({ token }) {
    const { continue_at: elsewhere } = await request("POST", "session", { token: token.trim() });
    if (elsewhere) location.assign(elsewhere + location.hash);
    else await enter();
  }
  document.title = "Sign in · Interlock";
  const token = input("token", { type: "password", required: true, autocomplete: "current-password" });
  return h(
    "main.sign-in",
    h(
      "div.card.stack",
      h("img", { src: "logo.svg", alt: "" }),
      h("h1", "Sign in to Interlock"),
      why && notice("wait", sentence(why)),
      form(field("Token", token), h("button.primary", "Sign in"), signIn),
      h("p.muted", "No token at hand? On the server, ", h("code", "interlock console"), " prints a link that signs you in."),
    ),
  );
}
