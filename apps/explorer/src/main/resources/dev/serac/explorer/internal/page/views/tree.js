// The metadata tree as columns, from the catalog on the left to the files on the right.
import { choice, choices } from "../ui/choices.js";
import { h } from "../ui/dom.js";
import { bytes, count, shortName, snapshotName, time } from "../ui/format.js";
import { badge, empty, kindName, operation, pager, refBadges } from "../ui/parts.js";
import { slot } from "../ui/slot.js";
import { fileNode } from "./tree-file.js";
import { listNode, manifestNode, metadataNode, pointerNode, snapshotNode } from "./tree-nodes.js";

export function treeView(table) {
  const root = slot("div.scroll", "the table");
  const snapshots = slot("div.scroll", "snapshots");
  const manifests = slot("div.scroll", "the manifest list");
  const files = slot("div.scroll", "the manifest");
  const detail = slot("div.detail", "the details");

  function update(params) {
    const at = place(table, params);
    root.show(() => rootColumn(table, at));
    snapshots.show(() => snapshotColumn(table, at)).then(() => markHolders(snapshots.element, at));
    manifests.show(() => manifestColumn(table, at));
    files.show(() => fileColumn(table, at));
    const nodes = { pointer: pointerNode, metadata: metadataNode, snapshot: snapshotNode, list: listNode };
    detail.show(() => ({ ...nodes, manifest: manifestNode, file: fileNode })[at.node](table, at));
  }

  const column = (title, explanation, content) =>
    h("section.level", h("header", h("h2", title), h("p", explanation)), content.element);
  const levels = h(
    "div.card.levels",
    column("Table", "One pointer, to one file", root),
    column("Snapshots", "The table after each commit", snapshots),
    column("Manifests", "The snapshot's index of its files", manifests),
    column("Files", "Rows, and the deletes that hide them", files),
  );
  return { element: h("div.stack", levels, detail.element), update };
}

/** What the URL has chosen, and what is open on the way there. */
function place(table, params) {
  const snapshot = params.snapshot ?? table.summary.current?.id;
  const { manifest, file } = params;
  const deepest = file ? "file" : manifest ? "manifest" : snapshot ? "snapshot" : "metadata";
  const node = ["pointer", "metadata", "list"].includes(params.node) ? params.node : deepest;
  const shared = node === "manifest" || node === "file";
  return {
    params,
    snapshot,
    manifest: manifest ?? "0",
    file,
    node,
    sharing: shared && table.api.get("sharing", { snapshot, manifest, file }),
    link: (more) => table.href("tree", { snapshot, ...more }),
  };
}

/** The chosen node is "true", and those on the way to it are "location". */
function state(at, node, open) {
  return open && (at.node === node ? "true" : "location");
}

function entry(first, second) {
  return [h("span.first", first), h("span.second", second)];
}

function rootColumn(table, at) {
  const link = (node, ...lines) => choice(node, at.link({ node }), state(at, node, true), entry(...lines));
  return choices("Table", [
    link("pointer", h("strong", "Catalog pointer"), table.names.join(".")),
    link("metadata", h("strong", "Metadata file"), h("code", shortName(table.summary.metadataFile ?? ""))),
  ]);
}

async function snapshotColumn(table, at) {
  const page = await table.api.get("history", { snapshot: at.snapshot, offset: at.params.snapshots });
  if (!page.total) {
    return empty("No snapshots yet. The first write makes one.");
  }
  const links = page.items.map((snapshot) =>
    choice(
      snapshot.id,
      at.link({ snapshot: snapshot.id }),
      state(at, "snapshot", snapshot.id === at.snapshot),
      entry([h("strong", snapshotName(snapshot)), operation(snapshot), refBadges(snapshot)], time(snapshot.time)),
    ),
  );
  return [choices("Snapshots", links), pager(page, "snapshots")];
}

/** A failure shows in the details, which ask for the same. */
async function markHolders(column, at) {
  const links = [...column.querySelectorAll(".choice")];
  const holders = new Set(at.sharing ? (await at.sharing.catch(() => undefined))?.snapshots : []);
  for (const link of links.filter((each) => holders.has(each.dataset.key))) {
    link.querySelector(".second").replaceChildren(h("span.holds", `has this ${at.node}`));
  }
}

async function manifestColumn(table, at) {
  if (!at.snapshot) {
    return empty("Choose a snapshot.");
  }
  const { snapshot, manifest, params } = at;
  const page = await table.api.get("manifests", { snapshot, manifest, offset: params.manifests });
  const list = choice(
    "list",
    at.link({ node: "list" }),
    state(at, "list", true),
    entry(h("strong", "Manifest list"), `${count(page.total, "manifest")}, ${page.own} written by this snapshot`),
  );
  const links = page.items.map((item) =>
    choice(
      `manifest ${item.manifest}`,
      at.link({ manifest: item.manifest }),
      state(at, "manifest", String(item.manifest) === manifest),
      entry(
        [marker(item.deletes), h("code", shortName(item.path)), origin(item)],
        [
          count(item.liveFiles, item.deletes ? "delete file" : "data file"),
          item.removedFiles ? `, ${item.removedFiles} removed` : "",
          item.ranges.map((range) => ` · ${range.values}`),
        ],
      ),
    ),
  );
  return [choices("Manifests", [list, ...links]), pager(page, "manifests")];
}

async function fileColumn(table, at) {
  const { snapshot, manifest, file, params } = at;
  if (!snapshot || !(await table.api.get("manifests", { snapshot, manifest, offset: params.manifests })).total) {
    return empty("No files.");
  }
  const { entries } = await table.api.get("manifest", { snapshot, manifest, file, offset: params.files });
  const links = entries.items.map((item) =>
    choice(
      `file ${item.file}`,
      at.link({ manifest, file: item.file }),
      state(at, "file", String(item.file) === file),
      entry(
        [marker(item.kind !== "data"), h(item.live ? "code" : "s", shortName(item.path)), origin(item)],
        [item.kind !== "data" && kindName(item), count(item.rows, "row"), bytes(item.bytes), ...item.values]
          .filter(Boolean)
          .join(" · "),
      ),
    ),
  );
  return [choices("Files", links), pager(entries, "files")];
}

function marker(deletes) {
  return h("span.marker", { "data-tone": deletes ? "deletes" : "accent" });
}

function origin(item) {
  if (item.live === false) {
    return badge("removed", "bad");
  }
  return item.own ? badge("new", "good") : badge(item.addedBy ? `from ${snapshotName(item.addedBy)}` : "shared");
}
