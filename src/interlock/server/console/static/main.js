// Signs in, and then hands over to the shell and the router.

import { request } from "./lib/api.js";
import { loadDirectory } from "./lib/directory.js";
import { fill, h } from "./lib/dom.js";
import { sentence } from "./lib/format.js";
import { field, form, input } from "./parts/forms.js";
import { notice } from "./parts/widgets.js";
import { startRouter } from "./router.js";
import { shell } from "./shell.js";

const app = document.getElementById("app");
const LINK = /^#link=(.+)/;
let visit = new AbortController();

function leave(reason) {
  visit.abort(reason);
  visit = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  return visit.signal;
}

async function enter() {
  const signal = leave();
  await loadDirectory();
  const { frame, main } = await shell(signal, signOut);
  fill(app, frame);
  startRouter(main, signal);
}

function askToSignIn(why) {
  leave("signed-out");
  fill(app, signInPage(why)).querySelector("input").focus();
}

function signInPage(why) {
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

async function signOut() {
  await request("DELETE", "session");
  askToSignIn();
}

async function start() {
  const [, link] = LINK.exec(location.hash) ?? [];
  try {
    if (link) history.replaceState(null, "", "#/");
    const refusal = link && (await request("POST", "session", { link }).then(() => null, (problem) => problem));
    if ((await request("GET", "session")).signed_in) await enter();
    else askToSignIn(refusal?.message);
  } catch (problem) {
    if (problem.status === undefined) throw problem;
    askToSignIn(problem.message);
  }
}

addEventListener("hashchange", () => LINK.test(location.hash) && start());
addEventListener("signed-out", () => app.querySelector(".frame") && askToSignIn("your session has ended"));
start();
