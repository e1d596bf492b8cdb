/** A SQL editor in an element of the page. Tab leaves it, so that it is no trap for the keyboard. */
export async function createEditor(host, run) {
  await import("../lib/codemirror.js");
  await Promise.all([import("../lib/codemirror-sql.js"), import("../lib/codemirror-hint.js")]);
  await import("../lib/codemirror-sql-hint.js");
  return globalThis.CodeMirror(host, {
    mode: "text/x-sparksql",
    theme: "serac",
    autofocus: true,
    lineNumbers: true,
    lineWrapping: true,
    viewportMargin: Infinity,
    screenReaderLabel: "SQL statement",
    extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, "Ctrl-Space": "autocomplete", Tab: false, "Shift-Tab": false },
  });
}
