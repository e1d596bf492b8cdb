import { columnChart, loadCharts, stepChart } from "../ui/charts.js";
import { changed } from "../app/route.js";
import { h } from "../ui/dom.js";
import { bytes, count, number, percent, snapshotName, time } from "../ui/format.js";
import { card, empty, meter, switcher } from "../ui/parts.js";
import { slot } from "../ui/slot.js";
import { maintenanceCard } from "./maintenance.js";

const MEASURES = new Map([
  ["bytes", { title: "Size", format: bytes, base: 1024 }],
  ["rows", { title: "Stored rows", format: (value) => value.toLocaleString("en-US", { notation: "compact" }) }],
  ["dataFiles", { title: "Data files", format: number }],
]);

export function healthView(table) {
  const steps = slot("div", "the check-up");
  const charts = slot("div.halves.even", "the charts");
  steps.show(async () => maintenanceCard(table, await table.api.get("diagnosis")));

  function update(params) {
    charts.show(async () => {
      const [figures] = await Promise.all([table.api.get("charts"), loadCharts()]);
      const measure = MEASURES.has(params.growth) ? params.growth : "bytes";
      return figures.partitions > 0 && [sizes(figures), growth(figures, measure), skew(figures), deletions(figures)];
    });
  }

  return { element: h("div.stack", steps.element, charts.element), update };
}

function sizes({ sizes: bins, targetBytes, smallBytes }) {
  const files = new Map(bins.map((bin) => [bin.power, bin.files]));
  const first = Math.min(bins[0].power, Math.floor(Math.log2(targetBytes)) - 2);
  const last = Math.max(bins.at(-1).power, Math.floor(Math.log2(targetBytes)));
  const bars = Array.from({ length: last - first + 1 }, (unused, i) => {
    const from = 2 ** (first + i);
    const value = files.get(first + i) ?? 0;
    const title = `${count(value, "file")} of ${bytes(from)} to ${bytes(2 * from)}`;
    return { label: bytes(from), value, title, tone: 2 * from <= smallBytes ? "warn" : "accent" };
  });
  const description = bars.flatMap((bar) => (bar.value ? [bar.title] : [])).join("; ");
  return card(
    "File sizes",
    `Data files by size. The target is ${bytes(targetBytes)}. Amber ones are small: queries spend their time opening them.`,
    columnChart(description, bars, number),
  );
}

function growth({ growth: snapshots }, measure) {
  const { title, format, base } = MEASURES.get(measure);
  const points = snapshots
    .filter((snapshot) => snapshot[measure] !== undefined)
    .map((snapshot) => ({
      label: snapshotName(snapshot),
      value: snapshot[measure],
      title: `${snapshotName(snapshot)} ${snapshot.operation}, ${time(snapshot.time)} UTC: ${format(snapshot[measure])}`,
    }));
  const options = [...MEASURES].map(([key, each]) => [each.title, changed({ growth: key }), key === measure]);
  return card(
    "Growth",
    `The main branch at each of its snapshots, since ${time(snapshots[0].time)} UTC.`,
    h("div.toolbar", switcher("Measure", options)),
    points.length
      ? stepChart(`${title} from ${format(points[0].value)} to ${format(points.at(-1).value)}`, points, format, base)
      : empty("The table's writer recorded no totals."),
  );
}

function skew({ partitions, largest, medianBytes }) {
  const ratio = (largest[0].bytes / Math.max(1, medianBytes)).toFixed(1);
  return card(
    "Partition skew",
    partitions > 1
      ? `The largest of ${count(partitions, "partition")}. The first is ${ratio} times the median of ${bytes(medianBytes)}.`
      : "All of the data is in one partition.",
    ranking(largest, "accent", (part) => [part.bytes, `${bytes(part.bytes)} · ${count(part.files, "file")}`]),
  );
}

function deletions({ mostDeleted }) {
  return card(
    "Deleted rows",
    "Rows that vectors and position deletes hide. They are still stored and read, until a compaction drops them. " +
      "What equality deletes hide cannot be told from metadata.",
    mostDeleted.length
      ? ranking(mostDeleted, "deletes", (part) => [
          part.deletedRows / part.rows,
          `${percent(part.deletedRows, part.rows)} · ${count(part.deletedRows, "row")}`,
        ])
      : empty("No vector or position delete hides a row."),
  );
}

/** `measure` gives a partition's value and its text. The first is the greatest. */
function ranking(parts, tone, measure) {
  const [most] = measure(parts[0]);
  const line = (part) => {
    const [value, text] = measure(part);
    const values = part.values.join(" / ") || "not partitioned";
    return h("li", h("span", { title: part.name }, values), meter(value / most, tone), h("span.muted", text));
  };
  return h("ol.ranking", parts.map(line));
}
