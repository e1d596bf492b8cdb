const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const SPANS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/** A dash stands for what the table's writer did not record. */
export function number(value) {
  return value === undefined ? "–" : value.toLocaleString("en-US");
}

export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function bytes(value) {
  if (value === undefined) {
    return "–";
  }
  const unit = Math.max(0, Math.min(UNITS.length - 1, Math.floor(Math.log2(value) / 10)));
  return `${Number((value / 1024 ** unit).toFixed(1))} ${UNITS[unit]}`;
}

export function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  if (share > 0 && share < 0.1) {
    return "under 0.1%";
  }
  return share > 99.9 && share < 100 ? "over 99.9%" : `${Number(share.toFixed(1))}%`;
}

export function time(millis) {
  const date = new Date(millis);
  return Number.isNaN(date.getTime()) ? String(millis) : date.toISOString().slice(0, 19).replace("T", " ");
}

export function ago(millis) {
  const elapsed = Date.now() - millis;
  const [unit, length] = SPANS.find(([, span]) => elapsed >= span) ?? [];
  return unit ? `${count(Math.floor(elapsed / length), unit)} ago` : "just now";
}

export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Names differ at both ends, and have a UUID between. */
export function shortName(path) {
  return fileName(path).replace(/([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}/, "$1…");
}

/** Version 1 has no sequence numbers, so there a snapshot goes by the end of its id. */
export function snapshotName(snapshot) {
  return snapshot.sequence === "0" ? `…${snapshot.id.slice(-5)}` : `#${snapshot.sequence}`;
}

/** A table's name as SQL takes it. */
export function sqlName(names) {
  return names.map((name) => (/^[a-z_]\w*$/i.test(name) ? name : `\`${name.replaceAll("`", "``")}\``)).join(".");
}
