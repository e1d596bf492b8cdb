// The only way that the page makes elements. Strings become text nodes, and are never parsed as markup.

/** `h("a.button", { href }, "text")`. The attributes may be left out; null and false children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

export function nodes(children) {
  return [children].flat(Infinity).filter((child) => child !== undefined && child !== null && child !== false);
}

function fill(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      Object.assign(element.style, value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value);
    }
  }
  element.classList.add(...classes);
  element.append(...nodes(rest));
  return element;
}
