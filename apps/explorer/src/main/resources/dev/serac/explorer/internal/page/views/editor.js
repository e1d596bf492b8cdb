const setOf = (words) => Object.fromEntries(words.map((word) => [word.toLowerCase(), true]));

/** CodeMirror's mode for Spark, with this server's words, and with the names in backticks and the raw text that it lacks. */
function modeOf(CodeMirror, { keywords, functions }) {
  const raw = (stream) => Boolean(stream.match(/^('[^']*'?|"[^"]*"?)/)) && "string";
  const name = (stream) => stream.match(/^[^`]*`?/) && "variable-2";
  return {
    ...CodeMirror.resolveMode("text/x-sparksql"),
    keywords: setOf(keywords),
    builtin: setOf(functions),
    hooks: { "`": name, r: raw, R: raw },
  };
}

/** Tables and keywords, and then functions. */
function completions(editor, options, functions) {
  const found = globalThis.CodeMirror.hint.sql(editor, options);
  const typed = editor.getRange(found.from, found.to).toLowerCase();
  found.list.push(...functions.filter((name) => typed && name.startsWith(typed)).map((name) => `${name}(`));
  return found;
}

/** A SQL editor in an element of the page. Tab leaves it, so that it is no trap for the keyboard. */
export async function createEditor(host, run) {
  const [{ default: words }] = await Promise.all([import("../lib/words.js"), import("../lib/codemirror.js")]);
  await Promise.all([import("../lib/codemirror-sql.js"), import("../lib/codemirror-hint.js")]);
  await import("../lib/codemirror-sql-hint.js");
  const complete = (editor) => editor.showHint({ hint: (_, options) => completions(editor, options, words.functions) });
  return globalThis.CodeMirror(host, {
    mode: modeOf(globalThis.CodeMirror, words),
    theme: "serac",
    autofocus: true,
    lineNumbers: true,
    lineWrapping: true,
    viewportMargin: Infinity,
    screenReaderLabel: "SQL statement",
    extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, "Ctrl-Space": complete, Tab: false, "Shift-Tab": false },
  });
}
