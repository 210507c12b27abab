// Finds out who the user is, and asks if the server does not know.
import { Problem, request } from "./api.js";
import { fill, h, set } from "./dom.js";
import { code, failure, form, labelled, submitButton, textInput } from "./parts.js";

const LOGIN = "/ibmmq/rest/v3/login";

export const brand = () => h("div", { class: "brand" }, h("img", { src: "/console/assets/mark.svg", alt: "" }), "emcue");

/** @returns {Promise<string>} */
const currentUser = async () => (await (await request("GET", LOGIN)).json()).user[0].name;

/** The owner's link has a token, which must not stay in the address or the history. */
export const hasToken = () => location.hash.startsWith("#token=");

/** @returns {Promise<string>} The user's name. */
export async function signIn() {
  const token = hasToken() && location.hash.slice("#token=".length);
  try {
    if (token !== false) {
      history.replaceState(null, "", "/");
      await request("POST", "/emcue/login", { token });
    }
    return await currentUser();
  } catch (problem) {
    const expected = token === false && problem instanceof Problem && problem.status === 401;
    return askForPassword(expected ? null : problem);
  }
}

/** @param {unknown} problem @returns {Promise<string>} */
function askForPassword(problem) {
  const username = textInput(undefined, true);
  const password = h("input", { type: "password", autocomplete: "current-password", required: true });
  const earlier = h("div", {}, problem ? failure(problem) : null);
  set(username, { autocomplete: "username" });
  return new Promise((resolve) => {
    const submitted = async () => {
      earlier.remove();
      await request("POST", LOGIN, { username: username.value, password: password.value });
      resolve(await currentUser());
      return null;
    };
    const advice = h(
      "p",
      { class: "muted" },
      "On this machine, open the link that emcue printed when it started. ",
      code("emcue user add"),
      " makes other users.",
    );
    const fields = form(
      "card",
      submitted,
      h("h1", {}, "Sign in"),
      earlier,
      labelled("User", username),
      labelled("Password", password),
      submitButton("Sign in"),
    );
    document.title = "Sign in · emcue";
    fill(document.body, h("main", { class: "signin" }, brand(), fields, advice));
    username.focus();
  });
}

export const signOut = () => request("DELETE", LOGIN);
