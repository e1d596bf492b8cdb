// The details of a data file, a delete file or a vector: what hides which rows.
import { changed } from "../app/route.js";
import { h } from "../ui/dom.js";
import { bytes, count, number, percent, shortName } from "../ui/format.js";
import { grid } from "../ui/grid.js";
import { badge, card, empty, fields, kindName, pager, snapshotLink, switcher, table as listing } from "../ui/parts.js";
import { failureNote, slot } from "../ui/slot.js";
import { sharingText } from "./tree-nodes.js";

/** The server tells so many deletes of a file apart, and counts the rest together. */
const LETTERS = "ABCDEFGHIJ";

const EXPLANATIONS = {
  data: "A data file never changes. To remove some of its rows, a commit replaces it or adds deletes beside it.",
  vector: "A bitmap of the hidden positions in one data file. A later delete writes a new one that includes it.",
  position_deletes: "A list of data files and positions in them. Readers skip those rows.",
  equality_deletes:
    "A list of keys. It hides every row with such a key in older data files, so each read must join with it.",
};

const STATISTICS = [
  { title: "Id", numeric: true, cell: (column) => String(column.id) },
  { title: "Column", cell: (column) => h("span", { title: column.type }, column.name) },
  { title: "Lower bound", cell: (column) => h("code", column.lower ?? "–") },
  { title: "Upper bound", cell: (column) => h("code", column.upper ?? "–") },
  { title: "Values", numeric: true, cell: (column) => number(column.values) },
  {
    title: "Nulls",
    numeric: true,
    cell: (column) => [number(column.nulls), column.nans > 0 && h("small", `${number(column.nans)} NaN`)],
  },
  { title: "Size", numeric: true, cell: (column) => bytes(column.bytes) },
];

export async function fileNode(table, at) {
  const where = { snapshot: at.snapshot, manifest: at.manifest, file: at.file };
  const file = await table.api.get("file", { ...where, offset: at.params.related });
  const isData = file.kind === "data";
  const story = [
    file.live ? "Added by " : "Removed by ",
    snapshotLink(file.addedBy, (snapshot) => at.link({ snapshot })),
    `. ${sharingText(await at.sharing)}`,
  ];
  return h(
    "div.stack",
    file.live && (isData ? await storedRows(table, at, where, file) : reach(at, file)),
    h(
      "div.halves",
      card(isData ? "Data file" : capitalised(kindName(file)), story, fields(file.fields)),
      card(
        "Column statistics",
        "Kept in the manifest, so a query can skip the file unopened. Long bounds are cut short.",
        file.columns.length ? listing(STATISTICS, file.columns) : empty("None are recorded."),
      ),
    ),
  );
}

function reach(at, file) {
  const columns = [
    { title: "Data file", cell: (data) => fileLink(at, data, { hidden: "only" }) },
    { title: "Partition", cell: (data) => data.partition },
    { title: "Sequence number", numeric: true, cell: (data) => data.sequence },
    { title: "Stored rows", numeric: true, cell: (data) => number(data.rows) },
  ];
  const keys = file.keys.length ? ` The key is ${file.keys.join(", ")}.` : "";
  return card(
    `${count(file.rows, file.keys.length ? "key" : "position")} deleted, in ${count(file.related.total, "data file")}`,
    `${EXPLANATIONS[file.kind]}${keys}`,
    file.related.total
      ? [listing(columns, file.related.items), pager(file.related, "related")]
      : empty("It applies to no data file any more, and maintenance can drop it."),
  );
}

/** Reading rows takes longer than the metadata, and may fail where that does not. */
async function storedRows(table, at, where, file) {
  const answer = table.api.get("stored-rows", { ...where, offset: at.params.rows, hidden: at.params.hidden });
  const content = answer.then(
    (stored) => rowsCard(at, file, stored),
    (failure) => card("Stored rows", undefined, deletesList(at, file, []), failureNote(failure)),
  );
  const soon = await Promise.race([content, new Promise((resolve) => setTimeout(resolve, 400))]);
  if (soon) {
    return soon;
  }
  const later = slot("div", "the file's rows");
  later.show(() => content);
  return later.element;
}

function rowsCard(at, file, stored) {
  const rows = stored.rows.items.map((row) => ({
    cells: row.cells,
    tone: row.hiddenBy.length > 0 && "hidden",
    lead: [String(row.position), row.hiddenBy.map(letter)],
  }));
  const only = (hidden) => changed({ hidden, rows: undefined });
  const title = stored.hidden
    ? `${number(stored.hidden)} of its ${count(file.rows, "row")} hidden (${percent(stored.hidden, file.rows)})`
    : `${count(file.rows, "row")}, none hidden`;
  const strip = stored.strip.map((share) => h("span", { style: { height: share && `max(2px, ${100 * share}%)` } }));
  const hiding = file.related.total > 0 && [
    h("div.strip", { role: "img", "aria-label": "The hidden share of each stretch of the file" }, strip),
    h("div.ends", h("span", "position 0"), h("span", number(file.rows - 1))),
    deletesList(at, file, stored.hiddenByEach),
  ];
  const choose = switcher("Rows", [
    ["All stored rows", only(undefined), !at.params.hidden],
    ["Hidden rows", only("only"), Boolean(at.params.hidden)],
  ]);
  return card(
    title,
    EXPLANATIONS.data,
    h(
      hiding ? "div.hiding" : "div",
      hiding && h("div", hiding),
      h(
        "div",
        h("div.toolbar", (hiding || at.params.hidden) && choose, pager(stored.rows, "rows")),
        rows.length ? grid(stored.columns, rows, ["Position", hiding ? "Hidden by" : ""]) : empty("No such rows."),
      ),
    ),
  );
}

function deletesList(at, file, counts) {
  const item = (deletes, i) => {
    const index = file.related.offset + i;
    const hides = index < LETTERS.length && counts[index] !== undefined && `${count(counts[index], "row")} hidden`;
    return h(
      "li",
      letter(index),
      h(
        "div",
        h("div", h("strong", capitalised(kindName(deletes))), hides && `: ${hides}`),
        h(
          "small",
          fileLink(at, deletes),
          " from ",
          snapshotLink(deletes.addedBy, (snapshot) => at.link({ snapshot })),
        ),
      ),
    );
  };
  return [h("ul.deletes", file.related.items.map(item)), pager(file.related, "related")];
}

function letter(index) {
  return badge(LETTERS[index] ?? "+", "deletes");
}

function fileLink(at, file, more) {
  const target = at.link({ manifest: file.manifest, file: file.file, ...more });
  return h("a", { href: target, title: file.path }, h("code", shortName(file.path)));
}

function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}
