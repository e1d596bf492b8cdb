import { h } from "../ui/dom.js";
import { failureNote } from "../ui/slot.js";
import { catalogPage } from "../views/catalog.js";
import { consolePage } from "../views/console.js";
import { signInPage } from "../views/sign-in.js";
import { storedViewPage } from "../views/stored-view.js";
import { TABS, tablePage } from "../views/table.js";
import { forgetToken, get } from "./api.js";
import { showBar } from "./bar.js";
import { currentRoute, href, replace } from "./route.js";

// A page is { element, update(route), close() }. It stays while only the tab or the parameters change.
const PAGES = new Map([
  ["catalog", catalogPage],
  ["sql", consolePage],
  ["view", storedViewPage],
  ...[...TABS.keys()].map((tab) => [tab, tablePage]),
]);

const main = document.querySelector("main");
let session;
let shown;

function show(page, key) {
  shown?.page.close?.();
  const navigated = shown !== undefined;
  shown = { page, key };
  main.replaceChildren(page.element);
  if (navigated && !document.activeElement.closest(".search")) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  page.opened?.();
}

function navigate() {
  if (!session) {
    return;
  }
  const route = currentRoute();
  if (route.view === "catalog" && !route.names[0]) {
    const { catalogs, defaultCatalog } = session;
    const first = catalogs.includes(defaultCatalog) ? defaultCatalog : (catalogs[0] ?? defaultCatalog);
    replace(href("catalog", [first], route.params));
    return;
  }
  const create = PAGES.get(route.view) ?? unknownPage;
  const key = JSON.stringify([create.name, route.names]);
  showBar(session, route);
  document.title = [route.names.at(-1), route.view, "Serac"].filter(Boolean).join(" · ");
  if (shown?.key !== key) {
    show(create(route.names, session), key);
  }
  shown.page.update?.(route);
}

function unknownPage() {
  return { element: h("p.state", "The explorer has no such page. ", h("a", { href: "#/" }, "Go to the catalog.")) };
}

async function start() {
  try {
    session = await get("session");
    navigate();
  } catch (failure) {
    if (failure.status !== 401) {
      show({ element: failureNote(failure, start) });
    }
  }
}

addEventListener("hashchange", navigate);
addEventListener("signed-out", (event) => {
  forgetToken();
  session = undefined;
  showBar();
  if (shown?.key !== "sign-in" || event.detail) {
    show(signInPage(event.detail, start), "sign-in");
  }
});
showBar();
start();
