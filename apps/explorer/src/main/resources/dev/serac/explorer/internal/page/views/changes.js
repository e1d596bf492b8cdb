// The rows of a snapshot, with those that differ from another snapshot's first.
import { href } from "../app/route.js";
import { h } from "../ui/dom.js";
import { bytes, count, number, shortName, snapshotName, sqlName } from "../ui/format.js";
import { grid } from "../ui/grid.js";
import { card, empty, pageOf, pager, table as listing } from "../ui/parts.js";

const PAGE = 25;
const SIGNS = { added: "+", removed: "−" };

const FILES = [
  { title: "File", cell: (file) => h("code", { title: file.path }, shortName(file.path)) },
  { title: "Partition", cell: (file) => file.partition },
  { title: "Stored rows", numeric: true, cell: (file) => number(file.rows) },
  { title: "Size", numeric: true, cell: (file) => bytes(file.bytes) },
];

export async function changesCards(table, id, params) {
  if (params.base === id) {
    return card(
      "Choose the other snapshot",
      undefined,
      empty("This one is the base. Any other can be compared with it."),
    );
  }
  const [snapshot, changes] = await Promise.all([
    table.api.get("snapshot", { snapshot: id }),
    table.api.get("changes", { snapshot: id, base: params.base }),
  ]);
  const page = pageOf(shownRows(changes), params.rows, PAGE);
  const sql = `SELECT * FROM ${sqlName(table.names)} VERSION AS OF ${snapshot.id}`;
  const all = h("a", { href: href("sql", table.names.slice(0, 1), { sql }) }, "Query them all.");
  const orphan = !params.base && !snapshot.parent && "parent-snapshot-id" in snapshot.fields;
  return [
    card(
      orphan ? "Rows" : headline(changes),
      [explanation(changes, snapshot, orphan), " ", all],
      page.total ? [grid(changes.columns, page.items, [""]), pager(page, "rows")] : empty("This snapshot has no rows."),
    ),
    !orphan &&
      card(
        "Data files",
        undefined,
        fileList("added", changes.files.added),
        fileList("removed", changes.files.removed),
        fileList("kept, with other deletes", changes.files.otherDeletes),
      ),
  ];
}

function headline({ matched, added, removed, files }) {
  if (!matched) {
    return `${count(files.added.count, "data file")} added, ${number(files.removed.count)} removed`;
  }
  return added || removed ? `${count(added, "row")} added, ${number(removed)} removed` : "No row differs";
}

function explanation(changes, snapshot, orphan) {
  if (orphan) {
    return "Its parent has expired, so what it changed is not known. These are its first rows.";
  }
  if (!changes.matched) {
    return `Too much differs to match row by row. These are the first rows of the files that differ, then others.`;
  }
  const name = snapshotName(snapshot);
  return changes.added || changes.removed
    ? "Up to 500 changed rows, then 500 others. An update is one row removed and one added."
    : `These are the first rows of ${name}.`;
}

/** Where a removed row is followed by an added one with the same key, the cells that differ are marked. */
function shownRows({ rows, keys }) {
  const isUpdate = (before, after) =>
    before?.change === "removed" &&
    after?.change === "added" &&
    keys.length > 0 &&
    keys.every((key) => before.cells[key] === after.cells[key]);
  return rows.map((row, i) => {
    const other = isUpdate(rows[i - 1], row) ? rows[i - 1] : isUpdate(row, rows[i + 1]) && rows[i + 1];
    return {
      cells: row.cells,
      tone: row.change,
      lead: [h("span", { title: row.change }, SIGNS[row.change])],
      marked: other && row.cells.map((cell, column) => cell !== other.cells[column]),
    };
  });
}

function fileList(what, files) {
  if (!files.count) {
    return h("p.folded.muted", `None ${what}`);
  }
  const more = files.count - files.first.length;
  return h(
    "details",
    h("summary", `${count(files.count, "file")} ${what}`, h("span.muted", ` · ${bytes(files.bytes)}`)),
    listing(FILES, files.first),
    more > 0 && empty(`And ${number(more)} more.`),
  );
}
