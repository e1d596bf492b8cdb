import { h } from "./dom.js";

const NUMERIC = /^(int|long|float|double|decimal)/;

/**
 * Rows of a table or query. Each is { cells, lead, tone, marked }: `lead` has the cells under `leadTitles`,
 * and `marked` says which cells to point out.
 */
export function grid(columns, rows, leadTitles = []) {
  const align = columns.map((column) => NUMERIC.test(column.type) && "numeric");
  const head = columns.map((column, i) =>
    h("th", { scope: "col", class: align[i] }, h("span", column.name), h("small", { title: column.type }, column.type)),
  );
  const cell = (row) => (text, i) =>
    h(
      "td",
      { class: align[i], title: text?.length > 40 && text },
      text === null ? h("i.null", "null") : h(row.marked?.[i] ? "mark" : "span", text),
    );
  const line = (row) =>
    h(
      "tr",
      { "data-tone": row.tone },
      row.lead?.map((content) => h("td.lead", content)),
      row.cells.map(cell(row)),
    );
  return h(
    "div.wide",
    { tabindex: 0, role: "region", "aria-label": "Rows" },
    h(
      "table.grid",
      h(
        "thead",
        h(
          "tr",
          leadTitles.map((title) => h("th.lead", { scope: "col" }, title)),
          head,
        ),
      ),
      h("tbody", rows.map(line)),
    ),
  );
}
