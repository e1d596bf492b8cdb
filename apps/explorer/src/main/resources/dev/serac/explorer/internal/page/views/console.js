import { cancel, follow, get, send } from "../app/api.js";
import { changed, replace } from "../app/route.js";
import { choices } from "../ui/choices.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, sqlName } from "../ui/format.js";
import { grid } from "../ui/grid.js";
import { card, empty, pager } from "../ui/parts.js";
import { failureNote, slot } from "../ui/slot.js";
import { createEditor } from "./editor.js";
import { progressLine } from "./maintenance.js";

export function consolePage([catalog]) {
  const host = h("div.editor");
  const activity = h("div.activity", { role: "status" });
  const result = slot("div", "the rows");
  const tables = slot("div", "tables");
  const runButton = h("button.primary", { onclick: run }, "Run");
  let editor;
  let ready;
  let query;
  let finished;
  let linkedSql;

  /** A statement in a link is only shown. Someone else may have written it, so the user runs it. */
  async function update({ params }) {
    await ready;
    if ((params.sql ?? "") !== linkedSql) {
      linkedSql = params.sql ?? "";
      finished = undefined;
      editor.setValue(linkedSql);
      editor.setCursor(editor.lineCount(), 0);
      result.show(() => undefined);
    } else if (finished) {
      result.show(async () => resultCard(await get(`tasks/${finished.id}`, { offset: params.rows })));
    }
  }

  async function run() {
    await ready;
    if (runButton.disabled) {
      return;
    }
    runButton.disabled = true;
    linkedSql = editor.getValue();
    finished = undefined;
    replace(changed({ sql: linkedSql, rows: undefined }));
    try {
      const task = await start(editor.getSelection() || linkedSql);
      if (task) {
        const line = progressLine("Running", task);
        activity.replaceChildren(line.element);
        result.show(() => undefined);
        finished = await follow(task, line.update);
        result.show(() => resultCard(finished));
      }
    } catch (failure) {
      result.show(() => (failure.type === "CancelledException" ? empty("Cancelled.") : failureNote(failure)));
    } finally {
      query = undefined;
      runButton.disabled = false;
      activity.replaceChildren();
    }
  }

  async function start(sql) {
    const post = (more) => send("POST", `${encodeURIComponent(catalog)}/statements`, { sql, ...more });
    const task = await post();
    if (task.state !== "unconfirmed") {
      return (query = task);
    }
    const explanation = [h("p", "It changes a table for everyone, and may delete rows or files."), h("pre.code", sql)];
    return (await confirmed("Run this statement?", "Run it", explanation)) && post({ confirmed: true });
  }

  async function listTables() {
    const { members } = await get(`${encodeURIComponent(catalog)}/members`);
    const names = members.items.map((member) => sqlName([...member.namespace, member.name]));
    await ready;
    editor.setOption("hintOptions", {
      completeSingle: false,
      tables: members.items.map((member, i) => ({ text: names[i], columns: [] })),
    });
    const insert = (name) => () => {
      editor.replaceSelection(editor.getValue().trim() ? name : `SELECT * FROM ${name} LIMIT 100`);
      editor.focus();
    };
    const buttons = names.map((name) => h("button.choice", { onclick: insert(name) }, h("span.second", name)));
    const more = members.total - names.length;
    return [
      names.length ? choices("Tables", buttons) : empty("None yet."),
      more > 0 && empty(`And ${more} more, which SHOW TABLES lists.`),
    ];
  }

  const element = h(
    "div.catalog.console",
    h("aside.card", h("header", h("h2", "Tables and views")), tables.element),
    h(
      "div.stack",
      card(
        "SQL",
        "One statement at a time, with your grants. It cannot reach the server's files or settings, " +
          "and stops after two minutes.",
        host,
        h("div.toolbar", runButton, h("span.muted.keys", "Ctrl+Enter runs, Ctrl+Space completes"), activity),
      ),
      result.element,
    ),
  );
  return {
    element,
    update,
    opened() {
      ready = createEditor(host, run).then((created) => (editor = created));
      ready.catch((failure) => host.replaceChildren(failureNote(failure)));
      tables.show(listTables);
    },
    /** Nobody is left to read a query's rows. A change that the user confirmed goes on. */
    close: () => query && cancel(query).catch(() => undefined),
  };
}

function resultCard({ columns, rows, cut, status, millis }) {
  const duration = `${(millis / 1000).toFixed(2)} s`;
  if (!columns.length) {
    return card(status || "Done", duration);
  }
  const lines = rows.items.map((cells, i) => ({ cells, lead: [String(rows.offset + i + 1)] }));
  return card(
    cut ? `The first ${count(rows.total, "row")}` : count(rows.total, "row"),
    cut ? `${duration}. There are more: narrow the query, or use serac export.` : duration,
    h("div.toolbar", pager(rows, "rows")),
    grid(columns, lines, [""]),
  );
}
