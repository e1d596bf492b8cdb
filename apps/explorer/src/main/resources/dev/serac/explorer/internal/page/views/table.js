// What all views of a table share: its heading, its tabs, and the watch for new commits.
import { tableApi } from "../app/api.js";
import { currentRoute, href } from "../app/route.js";
import { h, nodes } from "../ui/dom.js";
import { bytes, number, sqlName } from "../ui/format.js";
import { badge, figures } from "../ui/parts.js";
import { slot } from "../ui/slot.js";
import { healthView } from "./health.js";
import { historyView } from "./history.js";
import { pruningView } from "./pruning.js";
import { schemaView } from "./schema.js";
import { treeView } from "./tree.js";

const WATCH_INTERVAL = 5000;

export const TABS = new Map([
  ["tree", { title: "Tree", create: treeView }],
  ["history", { title: "History", create: historyView }],
  ["schema", { title: "Schema", create: schemaView }],
  ["pruning", { title: "Pruning", create: pruningView }],
  ["health", { title: "Health", create: healthView }],
]);

export function tablePage(names) {
  const page = slot("div.table-page", "the table");
  const news = h("div.news", { role: "status" });
  const tabs = h("nav.tabs", { "aria-label": "Views of the table" });
  const body = h("div");
  const watch = setInterval(lookForCommits, WATCH_INTERVAL);
  let table;
  let shown;

  /** `message` says what the user has just done to the table. */
  function reload(message) {
    return page.show(async () => {
      const api = tableApi(names);
      const summary = await api.summary();
      table = { names, api, summary, reload, href: (tab, params) => href(tab, names, params) };
      shown = undefined;
      news.replaceChildren(...nodes(message));
      update(currentRoute());
      return [heading(table), tabs, news, body];
    });
  }

  function update({ view, params }) {
    if (!table || !TABS.has(view)) {
      return;
    }
    if (!tabs.hasChildNodes()) {
      tabs.append(...[...TABS].map(([tab, { title }]) => h("a", { "data-key": tab }, title)));
    }
    for (const link of tabs.children) {
      const tab = link.dataset.key;
      link.href = table.href(tab, { snapshot: ["tree", "history"].includes(tab) ? params.snapshot : undefined });
      link.ariaCurrent = tab === view ? "page" : null;
    }
    if (shown?.tab !== view) {
      shown = { tab: view, ...TABS.get(view).create(table) };
      body.replaceChildren(shown.element);
    }
    shown.update(params);
  }

  /** The page holds still while someone reads it, and only offers the new version. */
  async function lookForCommits() {
    if (table && !document.hidden && !news.querySelector("button")) {
      const watched = table;
      const latest = await watched.api.summary().catch(() => watched.summary);
      if (watched === table && latest.metadataFile !== table.summary.metadataFile) {
        news.replaceChildren("The table has changed.", h("button", { onclick: () => reload() }, "Show the newest"));
      }
    }
  }

  reload();
  return { element: page.element, update, close: () => clearInterval(watch) };
}

function heading({ names, summary }) {
  const query = href("sql", names.slice(0, 1), { sql: `SELECT * FROM ${sqlName(names)} LIMIT 100` });
  return h(
    "div.heading",
    h(
      "div",
      h(
        "div.title",
        h("h1", names.at(-1)),
        badge(`format v${summary.formatVersion}`),
        h("a.button", { href: query }, "Query"),
      ),
      h("p.muted", summary.comment),
    ),
    figures([
      ["Stored rows", number(summary.totals.rows)],
      ["Size", bytes(summary.totals.bytes)],
      ["Data files", number(summary.totals.dataFiles)],
      ["Delete files", number(summary.totals.deleteFiles)],
      ["Snapshots", number(summary.snapshots)],
    ]),
  );
}
