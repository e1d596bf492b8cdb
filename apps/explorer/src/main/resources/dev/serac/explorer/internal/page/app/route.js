// Every view has its own URL: #/VIEW/CATALOG/NAMESPACE…/TABLE?PARAMETERS

export function currentRoute() {
  const [path, query = ""] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  const [view, ...names] = path.split("/").map(decode);
  return { view: view || "catalog", names, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function href(view, names, params = {}) {
  const query = queryText(params);
  return `#/${[view, ...names].map(encodeURIComponent).join("/")}${query}`;
}

/** The current URL with some parameters changed. An undefined one is removed. */
export function changed(params) {
  const route = currentRoute();
  return href(route.view, route.names, { ...route.params, ...params });
}

export function go(target) {
  location.hash = target;
}

/** Goes there without a new entry in the browser's history. */
export function replace(target) {
  location.replace(target);
}

export function queryText(params) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

function decode(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
