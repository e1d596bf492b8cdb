import { h } from "./dom.js";

/** Asks before something that cannot simply be undone. Enter and Escape both leave things as they are. */
export function confirmed(title, action, ...explanation) {
  return new Promise((resolve) => {
    const dialog = h(
      "dialog",
      {
        "aria-label": title,
        onclose: () => {
          resolve(dialog.returnValue === "yes");
          dialog.remove();
        },
      },
      h("h2", title),
      explanation,
      h(
        "footer",
        h("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel"),
        h("button.danger", { onclick: () => dialog.close("yes") }, action),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}
