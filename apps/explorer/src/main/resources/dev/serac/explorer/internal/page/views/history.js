import { changed, go } from "../app/route.js";
import { choice, choices } from "../ui/choices.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, number, snapshotName, time } from "../ui/format.js";
import { OPERATIONS } from "../ui/meanings.js";
import { badge, card, empty, operation, pager, refBadges } from "../ui/parts.js";
import { failureNote, slot } from "../ui/slot.js";
import { changesCards } from "./changes.js";
import { graphLine, laneCount } from "./graph.js";

export function historyView(table) {
  const graph = slot("div.scroll", "the history");
  const about = slot("div", "the snapshot");
  const changes = slot("div.stack", "the rows");

  function update(params) {
    const snapshot = params.snapshot ?? table.summary.current?.id;
    graph.show(() => graphList(table, snapshot, params));
    about.show(() => (snapshot ? snapshotCard(table, snapshot, params) : undefined));
    changes.show(() => snapshot && changesCards(table, snapshot, params));
  }

  const list = card("Snapshots", "Newest first. Each line leads down to a snapshot's parent.", graph.element);
  return { element: h("div.history", list, h("div.stack", about.element, changes.element)), update };
}

async function graphList(table, chosen, params) {
  const page = await table.api.get("history", { snapshot: chosen, offset: params.snapshots });
  if (!page.total) {
    return empty("No snapshots yet. The first write makes one.");
  }
  const lanes = laneCount(page.items);
  const links = page.items.map((snapshot) =>
    choice(
      snapshot.id,
      table.href("history", { snapshot: snapshot.id, base: params.base }),
      snapshot.id === chosen,
      graphLine(snapshot, lanes),
      h(
        "span.lines",
        h(
          "span.first",
          h("strong", snapshotName(snapshot)),
          operation(snapshot),
          refBadges(snapshot),
          snapshot.id === params.base && badge("base", "warn"),
        ),
        h("span.second", h("span", amounts(snapshot)), h("time", time(snapshot.time).slice(5))),
      ),
    ),
  );
  return [choices("Snapshots", links), pager(page, "snapshots")];
}

function amounts({ operation: kind, addedRows, addedFiles, removedFiles, addedDeletes, removedDeletes }) {
  const parts = [
    kind === "append" && addedRows && `+${count(addedRows, "row")}`,
    addedFiles && `+${count(addedFiles, "file")}`,
    removedFiles && `−${count(removedFiles, "file")}`,
    addedDeletes && `+${count(addedDeletes, "delete file")}`,
    !addedDeletes && removedDeletes && `−${count(removedDeletes, "delete file")}`,
  ];
  return parts.filter(Boolean).join(", ") || "no change of files";
}

async function snapshotCard(table, id, params) {
  const snapshot = await table.api.get("snapshot", { snapshot: id });
  const base = params.base && (await table.api.get("snapshot", { snapshot: params.base }));
  const problem = h("div");
  const compare = (label, target) => h("a.button", { href: changed(target), "data-key": "compare" }, label);
  const mayRollBack = table.summary.mayWrite && snapshot.behindMain > 0;
  const rollBack = () => askAndRollBack(table, snapshot).catch((e) => problem.replaceChildren(failureNote(e)));
  return card(
    [`Snapshot ${snapshotName(snapshot)} `, base ? `compared with ${snapshotName(base)}` : refBadges(snapshot)],
    [h("code", snapshot.id), `, ${time(snapshot.time)} UTC. `, OPERATIONS.get(snapshot.operation)],
    h(
      "div.toolbar",
      base
        ? compare("Stop comparing", { base: undefined, rows: undefined })
        : compare("Compare with another…", { snapshot: id, base: id, rows: undefined }),
      h("a.button", { href: table.href("tree", { snapshot: id }) }, "Open in the tree"),
      mayRollBack && h("button.danger", { onclick: rollBack }, "Roll back to here…"),
    ),
    problem,
  );
}

async function askAndRollBack(table, snapshot) {
  const name = snapshotName(snapshot);
  const undone = snapshot.behindMain === 1 ? "the commit" : `the ${number(snapshot.behindMain)} commits`;
  const explanation = [
    h("p", `Queries of ${table.names.join(".")} will no longer see ${undone} made to main since then.`),
    h(
      "p",
      "No file is deleted. Until the later snapshots expire, set_current_snapshot can return to ",
      h("code", table.summary.current.id),
      ".",
    ),
  ];
  if (await confirmed(`Roll main back to snapshot ${name}?`, "Roll back", explanation)) {
    await table.api.post("rollback", { snapshot: snapshot.id, current: table.summary.current.id });
    go(table.href("history", { snapshot: snapshot.id }));
    table.reload(`Main is back at snapshot ${name}.`);
  }
}
