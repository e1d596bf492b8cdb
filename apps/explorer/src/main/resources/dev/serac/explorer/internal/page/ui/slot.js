import { h, nodes } from "./dom.js";

/**
 * A place on the page whose content is loaded. It says that it is loading or why it failed, ignores late answers,
 * and keeps the keyboard's focus on the control with the same `data-key`.
 */
export function slot(selector, what) {
  const element = h(`${selector}.slot`, { "data-loading": `Loading ${what}…` });
  let latest;
  async function show(load) {
    const mine = (latest = Symbol());
    element.setAttribute("aria-busy", "true");
    let content;
    try {
      content = await load();
    } catch (failure) {
      content = failureNote(failure, () => show(load));
    }
    if (mine === latest) {
      const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
      element.replaceChildren(...nodes(content));
      element.removeAttribute("aria-busy");
      reveal([...element.querySelectorAll(".choices [aria-current]")].at(-1));
      if (focused) {
        element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
      }
    }
  }
  return { element, show };
}

export function failureNote(failure, retry) {
  if (failure.status === undefined) {
    console.error(failure);
  }
  const mayPass = retry && ![400, 403, 406].includes(failure.status);
  return h(
    "div.failure",
    { role: "alert" },
    h("pre", failure.message),
    mayPass && h("button", { onclick: retry }, "Try again"),
  );
}

/** Scrolls a list, but not the page, to its chosen item. */
function reveal(item) {
  const list = item?.closest(".scroll");
  if (list) {
    const top = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (top < 0 || top + item.offsetHeight > list.clientHeight) {
      list.scrollTop += top - list.clientHeight / 3;
    }
  }
}
