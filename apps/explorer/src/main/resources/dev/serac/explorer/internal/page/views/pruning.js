import { changed, go } from "../app/route.js";
import { h } from "../ui/dom.js";
import { bytes, count, number, percent, shortName } from "../ui/format.js";
import { card, empty, meter, pager, switcher, table as listing } from "../ui/parts.js";
import { slot } from "../ui/slot.js";

export function pruningView(table) {
  if (!table.summary.current) {
    return { element: card("Pruning", undefined, empty("The table has no files to skip yet.")), update() {} };
  }
  const input = h("input.mono", { "aria-label": "Filter", placeholder: "A condition in SQL", spellcheck: "false" });
  const hints = slot("div.hints", "examples");
  const result = slot("div.stack", "the plan");
  const target = (filter) => table.href("pruning", { filter });

  function submit(event) {
    event.preventDefault();
    go(target(input.value.trim()));
  }

  function update(params) {
    input.value = params.filter ?? "";
    result.show(async () => params.filter && plan(table, await table.api.get("pruning", params), Boolean(params.read)));
  }

  hints.show(async () => {
    const { filters } = await table.api.get("filters");
    return filters.length > 0 && ["Try", filters.map((filter) => h("a", { href: target(filter) }, h("code", filter)))];
  });
  const form = card(
    "What does a filter skip?",
    "Before it reads a row, a query rules out whole manifests by their partition ranges, then files by their " +
      "partition, then files by their column bounds. This shows that plan for the current snapshot, and reads no data.",
    h("form.filter", { onsubmit: submit }, h("code", "WHERE"), input, h("button.primary", "Explain")),
    hints.element,
  );
  return { element: h("div.stack", form, result.element), update };
}

function plan(table, answer, read) {
  const side = (wanted) => changed({ read: wanted, manifests: undefined, files: undefined });
  const link = (item) => {
    const target = table.href("tree", { snapshot: answer.snapshot, manifest: item.manifest, file: item.file });
    return h("a", { href: target, title: item.path }, h("code", shortName(item.path)));
  };
  const manifests = [
    { title: "Manifest", cell: (item) => [link(item), h("small", count(item.liveFiles, "file"))] },
    { title: "Why", cell: (item) => reasons(item, read) },
  ];
  const files = [
    { title: "File", cell: (item) => [link(item), h("small", { title: item.partition }, item.values.join(" / "))] },
    { title: "Why", cell: (item) => (item.rows ? reasons(item, read) : "It has no rows.") },
  ];
  const list = (page, columns, parameter) =>
    page.total ? [listing(columns, page.items, "verdicts"), pager(page, parameter)] : empty("None.");
  const verb = read ? "read" : "skipped";
  return [
    funnel(answer),
    switcher("Show", [
      ["What is skipped", side(undefined), !read],
      ["What is read", side("yes"), read],
    ]),
    h(
      "div.halves",
      card(
        `${count(answer.manifests.total, "manifest")} ${verb}`,
        "Judged by the ranges in the manifest list.",
        list(answer.manifests, manifests, "manifests"),
      ),
      card(
        `${count(answer.files.total, "file")} ${verb}`,
        "Of those in the manifests that were opened.",
        list(answer.files, files, "files"),
      ),
    ),
  ];
}

function funnel(answer) {
  const { skippedByManifest, skippedByPartition, skippedByStatistics, read } = answer;
  const total = skippedByManifest + skippedByPartition + skippedByStatistics + read;
  const manifests = `${number(answer.manifestsSkipped)} of ${count(answer.manifestCount, "manifest")}`;
  const step = (label, left, note) =>
    h("li", h("span", label), meter(total ? left / total : 0), h("strong", number(left)), h("span.muted", note));
  const used = answer.filter
    ? [
        "Planned as ",
        h("code", answer.filter),
        answer.partial ? ". Some of the filter cannot be judged from metadata, and is tested on each row." : ".",
      ]
    : "No part of this filter can be judged from metadata. Compare a column, with no function around it, to a constant.";
  return card(
    `Reads ${number(read)} of ${count(total, "file")} (${bytes(answer.bytesRead)}), and skips ${percent(total - read, total)}`,
    used,
    h(
      "ol.funnel",
      step("Data files", total, ""),
      step("After manifest ranges", total - skippedByManifest, `−${number(skippedByManifest)}, in ${manifests}`),
      step("After partition values", read + skippedByStatistics, `−${number(skippedByPartition)}`),
      step("After column bounds", read, `−${number(skippedByStatistics)}`),
    ),
  );
}

function reasons(item, read) {
  const verdict = read ? "so it cannot rule out " : "which rules out ";
  return [
    item.reasons.map(({ facts, condition }) => h("div.reason", `${facts}, `, verdict, h("code", condition))),
    item.reasons.length === 0 && !item.whole && "Nothing rules it out.",
    item.whole && h("small", "Every row of it matches."),
  ];
}
