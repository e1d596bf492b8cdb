import { LEVELS, get, tableApi } from "../app/api.js";
import { href } from "../app/route.js";
import { choice, choices } from "../ui/choices.js";
import { h } from "../ui/dom.js";
import { ago, bytes, count, number, time } from "../ui/format.js";
import { badge, card, empty, pager, table } from "../ui/parts.js";
import { slot } from "../ui/slot.js";

export function catalogPage(names, session) {
  const [catalog, ...namespace] = names;
  const page = slot("div.catalog", "the catalog");
  let checks = [];

  function update({ params }) {
    page.show(async () => {
      const query = { ...params, namespace: namespace.join(LEVELS) };
      const { namespaces, members } = await get(`${encodeURIComponent(catalog)}/members`, query);
      checks = [];
      const list = members.total ? table(columns(), members.items, "members") : nothing(params.search);
      checkOneByOne(checks);
      const found = params.search ? `matching “${params.search}”` : "that you may read";
      const amount = `${number(members.total)} ${members.total === 1 ? "table or view" : "tables and views"}`;
      return [
        h("aside.card", folders(namespaces)),
        card(names.join("."), `${amount} ${found}`, list, pager(members, "offset")),
      ];
    });
  }

  function folders(namespaces) {
    const link = (path) => {
      const key = path.join(LEVELS);
      const label = h(path.length > 1 ? "span" : "strong", path.at(-1));
      label.style.paddingLeft = `${(path.length - 1) * 0.9}rem`;
      return choice(key, href("catalog", path), key === names.join(LEVELS), label);
    };
    const links = [...new Set([...session.catalogs, catalog])].flatMap((name) => [
      link([name]),
      ...(name === catalog ? namespaces.items.map((levels) => link([name, ...levels])) : []),
    ]);
    return [h("header", h("h2", "Namespaces")), choices("Namespaces", links), pager(namespaces, "namespaces")];
  }

  function columns() {
    const figure = (title, value) => ({ title, numeric: true, cell: (member) => member.totals && value(member) });
    return [
      { title: "Name", cell: nameCell },
      { title: "Health", cell: healthCell },
      figure("Stored rows", (member) => number(member.totals.rows)),
      figure("Size", (member) => bytes(member.totals.bytes)),
      figure("Data files", (member) => number(member.totals.dataFiles)),
      figure("Snapshots", (member) => number(member.snapshots)),
      figure("Changed", (member) => h("span", { title: `${time(member.updated)} UTC` }, ago(member.updated))),
    ];
  }

  function nameCell(member) {
    const target = href(member.view ? "view" : "tree", pathOf(member));
    return h(
      "div.member",
      h("a", { href: target }, h("span.muted", `${member.namespace.join(".")}.`), member.name),
      " ",
      (member.view || member.formatVersion) && badge(member.view ? "view" : `v${member.formatVersion}`),
      h("small", member.failure ?? member.comment),
    );
  }

  function healthCell(member) {
    if (!member.totals) {
      return member.failure && badge("unreadable", "bad");
    }
    const cell = h("a.health", { href: href("health", pathOf(member)), "aria-busy": true }, badge("checking…"));
    checks.push(async () => {
      const verdict = await tableApi(pathOf(member))
        .get("diagnosis")
        .then(healthBadge, (failure) => h("span", { title: failure.message }, badge("check failed", "bad")));
      cell.replaceChildren(verdict);
      cell.removeAttribute("aria-busy");
    });
    return cell;
  }

  /** A check reads all of a table's manifests, so the list does not wait for them. */
  async function checkOneByOne(mine) {
    for (const check of mine) {
      if (mine === checks) {
        await check();
      }
    }
  }

  function pathOf(member) {
    return [catalog, ...member.namespace, member.name];
  }

  return { element: page.element, update, close: () => (checks = []) };
}

function healthBadge({ enabled, steps }) {
  if (!enabled) {
    return badge("not maintained");
  }
  return steps.length ? badge(`${count(steps.length, "step")} proposed`, "warn") : badge("healthy", "good");
}

function nothing(search) {
  return search
    ? empty("No table or view has that in its name.")
    : empty("Nothing is here yet, or nothing that your grants cover. ", h("code", "serac import"), " makes a table.");
}
