import { tableApi } from "../app/api.js";
import { href } from "../app/route.js";
import { h } from "../ui/dom.js";
import { sqlName } from "../ui/format.js";
import { badge, card, fields, table } from "../ui/parts.js";
import { slot } from "../ui/slot.js";

const COLUMNS = [
  { title: "Name", cell: (column) => column.name },
  { title: "Type", cell: (column) => h("code", column.type) },
  { title: "Comment", cell: (column) => column.doc },
];

export function storedViewPage(names) {
  const page = slot("div.stack", "the view");
  page.show(async () => {
    const view = await tableApi(names, "views").summary();
    const query = href("sql", names.slice(0, 1), { sql: `SELECT * FROM ${sqlName(names)} LIMIT 100` });
    return [
      h("div.title", h("h1", names.at(-1)), badge("view"), h("a.button", { href: query }, "Query")),
      Object.entries(view.sql).map(([dialect, sql]) =>
        card(
          `Definition in the dialect ${dialect}`,
          "A view stores a query, and no rows. To run it, you need a grant on the tables beneath it too.",
          h("pre.code", sql),
        ),
      ),
      h(
        "div.halves",
        card("Columns", undefined, table(COLUMNS, view.columns)),
        card("Fields and properties", undefined, fields(view.fields), fields(view.properties, false)),
      ),
    ];
  });
  return { element: page.element };
}
