// The address's fragment says what is shown: #/page or #/page/name.

/** @param {string} page */
export const href = (page, name = "") => (name ? `#/${page}/${encodeURIComponent(name)}` : `#/${page}`);

export function currentRoute() {
  const [, page = "", name = ""] = location.hash.split("/");
  try {
    return { page, name: decodeURIComponent(name) };
  } catch {
    return { page, name: "" };
  }
}

/** Shows another item of a page, without adding to the history. @param {string} page @param {string} name */
export function choose(page, name) {
  history.replaceState(null, "", href(page, name));
  dispatchEvent(new Event("hashchange"));
}
