import { h } from "../ui/dom.js";
import { bytes, count, percent } from "../ui/format.js";
import { badge, card, meter, pager, table as listing } from "../ui/parts.js";
import { slot } from "../ui/slot.js";

export function schemaView(table) {
  const view = slot("div.stack", "the schemas");
  function update(params) {
    view.show(async () => {
      const { schemas, specs, orders } = await table.api.get("evolution", { offset: params.schemas });
      return [
        card(
          "Schemas",
          "Data files know a column by its field id, never by its name or place. So adding, renaming, widening " +
            "and dropping columns rewrites no data.",
          matrix(schemas.items.toReversed()),
          pager(schemas, "schemas"),
        ),
        h(
          "div.halves",
          card(
            "Partition specs",
            "A new spec is for new files only. Old ones keep theirs until a compaction rewrites them.",
            layouts("Spec", specs, "Not partitioned"),
          ),
          card(
            "Sort orders",
            "Sorted files have narrow bounds, so filters on the sort key skip more of them.",
            layouts("Order", orders, "Not sorted, or not recorded"),
          ),
        ),
      ];
    });
  }
  return { element: view.element, update };
}

function matrix(schemas) {
  const ids = [...new Set(schemas.flatMap((schema) => schema.fields.map((field) => field.id)))].sort((a, b) => a - b);
  const columns = schemas.map((schema) => {
    const byId = new Map(schema.fields.map((field) => [field.id, field]));
    return {
      title: [
        `Schema ${schema.id} `,
        schema.current && badge("current", "accent"),
        h("small", count(schema.snapshots, "snapshot")),
      ],
      cell: (id) => byId.has(id) && fieldCell(byId.get(id), schema.current),
    };
  });
  return listing([{ title: "Field id", cell: (id) => h("strong", String(id)) }, ...columns], ids, "matrix");
}

function fieldCell(field, current) {
  const dropped = field.changes.includes("dropped");
  const tone = dropped ? "bad" : field.changes.includes("added") ? "good" : field.changes.length > 0 && "warn";
  const traits = [
    field.type,
    field.required && "not null",
    field.identifier && "key",
    field.default && `default ${field.default}`,
    current && field.doc,
  ];
  return h(
    "div.field",
    { "data-tone": tone, title: field.doc },
    h(dropped ? "s" : "span", field.name),
    h("span.muted", traits.filter(Boolean).join(", ")),
    field.changes.map((change) => h("b", change)),
  );
}

function layouts(noun, items, none) {
  const total = items.reduce((sum, item) => sum + item.bytes, 0);
  const term = ({ text, sourceId, detail }) =>
    h("div", h("code", text), h("small", `from field ${sourceId}; ${detail}`));
  return listing(
    [
      { title: noun, cell: (item) => [`${item.id} `, item.current && badge("current", "accent")] },
      { title: "Fields", cell: (item) => (item.terms.length ? item.terms.map(term) : h("span.muted", none)) },
      {
        title: "Data under it now",
        cell: (item) => [
          h("div.share", `${percent(item.bytes, total)} · ${bytes(item.bytes)}`),
          meter(total ? item.bytes / total : 0, item.current ? "accent" : "warn"),
          h("small", `${count(item.rows, "row")} in ${count(item.files, "data file")}`),
          item.deleteFiles > 0 && h("small", count(item.deleteFiles, "delete file")),
        ],
      },
    ],
    items,
  );
}
