import { changed } from "../app/route.js";
import { h } from "./dom.js";
import { number, snapshotName } from "./format.js";
import { MEANINGS } from "./meanings.js";

const KINDS = {
  data: "data",
  vector: "deletion vector",
  position_deletes: "position deletes",
  equality_deletes: "equality deletes",
};

export function card(title, explanation, ...content) {
  return h("section.card", h("header", h("h2", title), explanation && h("p", explanation)), content);
}

export function empty(...text) {
  return h("p.state", text);
}

export function badge(text, tone = "plain") {
  return h("span.badge", { "data-tone": tone }, text);
}

export function kindName(file) {
  return KINDS[file.kind];
}

export function refBadges(snapshot) {
  return snapshot.refs.map((ref) => h("span.badge", { "data-tone": ref.type, title: ref.type }, ref.name));
}

export function operation(snapshot) {
  return h("span.operation", { "data-operation": snapshot.operation }, snapshot.operation ?? "snapshot");
}

/** `snapshot` is undefined once it has expired. */
export function snapshotLink(snapshot, target) {
  return snapshot ? h("a", { href: target(snapshot.id) }, `snapshot ${snapshotName(snapshot)}`) : "an expired snapshot";
}

/** Each is [label, value, note]. */
export function figures(items) {
  return h(
    "dl.figures",
    items.map(([label, value, note]) => h("div", h("dt", label), h("dd", value), note && h("dd.note", note))),
  );
}

/** Stored fields by their names in the spec, each with what it means. */
export function fields(values, explained = true) {
  return h(
    "dl.fields",
    Object.entries(values).map(([name, value]) =>
      h("div", h("dt", name), h("dd", h("code", value), explained && h("small", MEANINGS.get(name)))),
    ),
  );
}

/** Each column is { title, cell(item), numeric }. */
export function table(columns, items, className) {
  const align = (column) => ({ class: column.numeric && "numeric" });
  const head = columns.map((column) => h("th", { scope: "col", ...align(column) }, column.title));
  const row = (item, i) =>
    h(
      "tr",
      columns.map((column) => h("td", align(column), column.cell(item, i))),
    );
  return h("div.wide", { class: className }, h("table", h("thead", h("tr", head)), h("tbody", items.map(row))));
}

/** Steps through a list by the URL's parameter that holds its offset. One page needs none. */
export function pager(page, parameter) {
  if (page.total <= page.size && page.offset === 0) {
    return undefined;
  }
  const step = (label, name, offset, possible) =>
    h(
      "a.button",
      {
        href: changed({ [parameter]: possible ? offset : page.offset }),
        "aria-label": name,
        "aria-disabled": !possible,
        "data-key": `${parameter} ${name}`,
      },
      label,
    );
  const last = Math.floor(Math.max(0, page.total - 1) / page.size) * page.size;
  const end = page.offset + page.items.length;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("span", `${number(Math.min(page.offset + 1, end))}–${number(end)} of ${number(page.total)}`),
    step("«", "First page", 0, page.offset > 0),
    step("‹", "Previous page", Math.max(0, page.offset - page.size), page.offset > 0),
    step("›", "Next page", page.offset + page.size, page.offset < last),
    step("»", "Last page", last, page.offset < last),
  );
}

/** One page of a list that the browser holds whole. */
export function pageOf(items, offsetText, size) {
  const offset = Math.max(0, Number(offsetText) || 0);
  return { total: items.length, offset, size, items: items.slice(offset, offset + size) };
}

/** Each option is [label, target, chosen]. */
export function switcher(label, options) {
  return h(
    "nav.switcher",
    { "aria-label": label },
    options.map(([text, target, chosen], i) =>
      h("a", { href: target, "aria-current": chosen, "data-key": `${label} ${i}` }, text),
    ),
  );
}

export function meter(share, tone = "accent") {
  return h("span.meter", h("span", { "data-tone": tone, style: { width: `${100 * share}%` } }));
}
