// Calls the server.
/** @import { Attribute, RanCommand } from "./types.js" */

export class Problem extends Error {
  /** @param {number} status 0 if the server did not answer. @param {string} message @param {string} action */
  constructor(status, message, action = "") {
    super(message);
    this.status = status;
    this.action = action;
  }
}

/** Sends "signedout" when the server no longer knows the user, and "changed" when this page has changed something. */
export const server = new EventTarget();

/** @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal] */
export async function request(method, path, body, signal) {
  const headers = { "ibm-mq-rest-csrf-token": "console", "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new Problem(0, "The queue manager does not answer.", "Check that it is running.");
  });
  if (response.ok) return response;
  const error = (await response.json().catch(() => ({}))).error?.[0];
  if (response.status === 401 && path.startsWith("/console/")) server.dispatchEvent(new Event("signedout"));
  throw new Problem(response.status, error?.message ?? `The server answered with status ${response.status}.`, error?.action);
}

/** @param {string} name @param {Record<string, string>} query */
export const address = (name, query = {}) => `/console/api/${name}?${new URLSearchParams(query)}`;

/** @param {string} name @param {Record<string, string>} [query] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function get(name, query, signal) {
  return (await request("GET", address(name, query), undefined, signal)).json();
}

/** @param {string} name @param {unknown} body @returns {Promise<any>} */
export async function post(name, body) {
  const answer = await (await request("POST", address(name), body)).json();
  server.dispatchEvent(new Event("changed"));
  return answer;
}

/** @param {string} script @returns {Promise<RanCommand[]>} */
export const runScript = async (script, stopOnFailure = false) => (await post("mqsc", { script, stopOnFailure })).commands;

/** @param {string} what @param {string} name @param {AbortSignal} signal @returns {Promise<Attribute[][]>} */
export const display = async (what, name, signal) => (await get("display", { what, name }, signal)).objects;

/** @param {Attribute[]} attributes @returns {Record<string, string | undefined>} */
export const byKeyword = (attributes) => Object.fromEntries(attributes.map((a) => [a.keyword, a.value]));
