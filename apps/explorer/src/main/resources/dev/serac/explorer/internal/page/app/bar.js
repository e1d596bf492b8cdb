// The bar at the top: search, the console, the theme and the user.
import { h } from "../ui/dom.js";
import { currentRoute, go, href, replace } from "./route.js";

const THEME = "serac.theme";
const TYPING_PAUSE = 200;

const crumbs = h("nav.crumbs", { "aria-label": "Location" });
const actions = h("div.actions");
const search = h("input", {
  type: "search",
  placeholder: "Find a table  ( / )",
  "aria-label": "Find a table or view",
  oninput: () => {
    clearTimeout(pause);
    pause = setTimeout(find, TYPING_PAUSE);
  },
});
const searchBox = h("div.search", search);
let pause;

function find() {
  const route = currentRoute();
  const target = href("catalog", [route.names[0] ?? ""], { search: search.value });
  (route.view === "catalog" ? replace : go)(target);
}

function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark";
  if (next === system) {
    localStorage.removeItem(THEME);
  } else {
    localStorage.setItem(THEME, next);
  }
  applyTheme();
}

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "";
}

export function showBar(session, route) {
  const names = route?.names ?? [];
  const folders = route?.view === "catalog" ? names : names.slice(0, route?.view === "sql" ? 1 : -1);
  crumbs.replaceChildren(...folders.map((name, i) => h("a", { href: href("catalog", names.slice(0, i + 1)) }, name)));
  searchBox.hidden = !session;
  if (document.activeElement !== search) {
    search.value = route?.params.search ?? "";
  }
  const signOut = () => dispatchEvent(new CustomEvent("signed-out"));
  actions.replaceChildren(
    ...[
      session && h("a.button", { href: href("sql", [names[0] || session.defaultCatalog]) }, "SQL"),
      h("button", { onclick: toggleTheme, "aria-label": "Switch between light and dark" }, h("span.theme-icon")),
      session?.name && h("button", { onclick: signOut }, `Sign out ${session.name}`),
    ].filter(Boolean),
  );
}

applyTheme();
document
  .querySelector(".bar")
  .append(
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to content"),
    h("a.brand", { href: "#/" }, h("img", { src: "explorer/assets/icon.svg", alt: "" }), "Serac"),
    crumbs,
    searchBox,
    actions,
  );
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, [contenteditable], dialog")) {
    event.preventDefault();
    search.select();
  }
});
