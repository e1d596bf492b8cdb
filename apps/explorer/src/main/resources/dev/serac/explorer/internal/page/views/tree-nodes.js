// The details of each kind of node, down to the manifest.
import { h } from "../ui/dom.js";
import { bytes, count, fileName, number, snapshotName, time } from "../ui/format.js";
import { OPERATIONS } from "../ui/meanings.js";
import { badge, card, empty, fields, snapshotLink, table as listing } from "../ui/parts.js";

export function pointerNode(table) {
  return card(
    "Catalog pointer",
    "All that the catalog knows of this table. A commit writes new files and then swaps this one value, " +
      "so readers see all of a commit or none of it.",
    fields({
      catalog: table.names[0],
      namespace: table.names.slice(1, -1).join("."),
      name: table.names.at(-1),
      "metadata-location": table.summary.metadataFile,
    }),
  );
}

export async function metadataNode(table, at) {
  const metadata = await table.api.get("metadata");
  const link = (item) => snapshotLink(item.snapshot, (snapshot) => at.link({ snapshot }));
  const name = { title: "File", cell: (file) => h("code", { title: file.path }, fileName(file.path)) };
  const refs = [
    { title: "Name", cell: (ref) => badge(ref.name, ref.type) },
    { title: "Kind", cell: (ref) => ref.type },
    { title: "Points to", cell: link },
    { title: "Retention", cell: (ref) => Object.entries(ref.retention).map((rule) => h("div", rule.join(" = "))) },
  ];
  const statistics = [name, { title: "Size", cell: (file) => bytes(file.bytes) }, { title: "Of", cell: link }];
  const earlier = [name, { title: "Written (UTC)", cell: (file) => time(file.time) }];
  const hasProperties = Object.keys(metadata.properties).length > 0;
  return h(
    "div.halves",
    h(
      "div.stack",
      card(
        "Metadata file",
        "The root of the table: its schemas, partition specs, snapshots and branches. Each commit writes a new one.",
        fields(metadata.fields),
      ),
      card("Properties", undefined, hasProperties ? fields(metadata.properties, false) : empty("None are set.")),
    ),
    h(
      "div.stack",
      metadata.refs.length > 0 &&
        card("Branches and tags", "A branch moves with each commit to it. A tag stays.", listing(refs, metadata.refs)),
      metadata.statistics.length > 0 && card("Statistics files", undefined, listing(statistics, metadata.statistics)),
      metadata.earlier.length > 0 &&
        card("Earlier metadata files", "Newest first.", h("div.short", listing(earlier, metadata.earlier))),
    ),
  );
}

export async function snapshotNode(table, at) {
  const snapshot = await table.api.get("snapshot", { snapshot: at.snapshot });
  const history = h("a", { href: table.href("history", { snapshot: snapshot.id }) }, "See its rows.");
  return h(
    "div.halves",
    card(
      `Snapshot ${snapshotName(snapshot)}`,
      [`The whole table as of ${time(snapshot.time)} UTC. `, OPERATIONS.get(snapshot.operation), " ", history],
      fields(snapshot.fields),
    ),
    card("Summary", "What the writer noted of its commit.", fields(snapshot.summary, false)),
  );
}

export async function listNode(table, at) {
  const list = await table.api.get("manifests", { snapshot: at.snapshot });
  return card(
    "Manifest list",
    "Each snapshot has its own. It names manifests with the range of partitions in each, so a query can skip one " +
      "unopened. A commit writes only the manifests that it must, and shares the rest with its parent.",
    fields({
      "manifest-list": list.path ?? "None: this old snapshot names its manifests in the metadata file",
      manifests: number(list.total),
      "written by this snapshot": number(list.own),
      "shared with earlier ones": number(list.total - list.own),
    }),
  );
}

export async function manifestNode(table, at) {
  const { snapshot, manifest: position, params } = at;
  const manifest = await table.api.get("manifest", { snapshot, manifest: position, offset: params.files });
  const ranges = [
    { title: "Partition field", cell: (range) => h("code", range.name) },
    { title: "Values", cell: (range) => range.values },
  ];
  return h(
    "div.halves",
    card(
      manifest.deletes ? "Delete manifest" : "Data manifest",
      [
        `It lists ${count(manifest.entries.total, "file")}, each with its partition and statistics. Written by `,
        snapshotLink(manifest.addedBy, (id) => at.link({ snapshot: id })),
        `. ${sharingText(await at.sharing)}`,
      ],
      fields(manifest.fields),
    ),
    card(
      "Partition ranges",
      "A query whose filter falls outside these never opens this manifest.",
      manifest.ranges.length ? listing(ranges, manifest.ranges) : empty("Its files are not partitioned."),
    ),
  );
}

export function sharingText({ snapshots, of }) {
  if (snapshots.length < 2) {
    return snapshots.length ? "Only one snapshot has it." : "No snapshot has it any more.";
  }
  return `${number(snapshots.length)} of the ${number(of)} snapshots share it, and it is stored once.`;
}
