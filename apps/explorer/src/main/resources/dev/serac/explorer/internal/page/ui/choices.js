import { h } from "./dom.js";

/** A list of links that is one stop for Tab. The arrow keys move within it, and sideways to the next such list. */
export function choices(label, links) {
  const stop = links.findLast((link) => link.hasAttribute("aria-current")) ?? links[0];
  links.forEach((link) => (link.tabIndex = link === stop ? 0 : -1));
  const list = h(
    "ul.choices",
    { "aria-label": label, onkeydown: move },
    links.map((link) => h("li", link)),
  );

  function neighbour(step) {
    const lists = [...document.querySelectorAll(".choices")];
    return lists[lists.indexOf(list) + step]?.querySelector("[tabindex='0']");
  }

  function move(event) {
    const at = links.indexOf(event.target);
    const target = {
      ArrowUp: () => links[at - 1],
      ArrowDown: () => links[at + 1],
      Home: () => links[0],
      End: () => links.at(-1),
      ArrowLeft: () => neighbour(-1),
      ArrowRight: () => neighbour(1),
    }[event.key]?.();
    if (target && !event.altKey && !event.metaKey) {
      event.preventDefault();
      target.focus();
    }
  }

  return list;
}

export function choice(key, target, chosen, ...content) {
  return h("a.choice", { href: target, "aria-current": chosen, "data-key": key }, content);
}
