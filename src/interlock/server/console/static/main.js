// Signs in, and then hands over to the shell and the router.

import { request } from "./lib/api.js";
import { loadDirectory } from "./lib/directory.js";
import { fill } from "./lib/dom.js";
import { signInPage } from "./pages/sign-in.js";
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
  fill(app, signInPage(why, enter)).querySelector("input").focus();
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
