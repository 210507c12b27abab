// Light or dark: as the system has it, unless the user has chosen.

const systemTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

/** A browser may forbid storage, and the choice then lasts as long as the page. @template T @param {(storage: Storage) => T} use */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function restoreTheme() {
  document.documentElement.dataset.theme = stored((storage) => storage.getItem("theme")) ?? "";
}

export function switchTheme() {
  const { dataset } = document.documentElement;
  const wanted = (dataset.theme || systemTheme()) === "dark" ? "light" : "dark";
  const choice = wanted === systemTheme() ? "" : wanted;
  dataset.theme = choice;
  stored((storage) => storage.setItem("theme", choice));
}
