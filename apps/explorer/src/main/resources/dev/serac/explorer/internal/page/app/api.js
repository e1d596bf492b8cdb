import { queryText } from "./route.js";

const TOKEN = "serac.token";
const MOST_REMEMBERED = 200;

/** The separator of a namespace's levels in the server's paths. */
export const LEVELS = "\u001f";

export class Failure extends Error {
  constructor(message, status, type) {
    super(message);
    this.status = status;
    this.type = type;
  }
}

export function get(path, params = {}) {
  return send("GET", path + queryText(params));
}

export async function send(method, path, body) {
  const token = sessionStorage.getItem(TOKEN);
  try {
    return await request(`explorer/api/${path}`, {
      method,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
  } catch (failure) {
    if (failure.status === 401) {
      dispatchEvent(new CustomEvent("signed-out", { detail: token && failure.message }));
    }
    throw failure;
  }
}

export async function signIn(name, secret) {
  const body = new URLSearchParams({ grant_type: "client_credentials", client_id: name, client_secret: secret });
  useToken((await request("v1/oauth/tokens", { method: "POST", body })).access_token);
}

export function useToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
}

/** Follows a task on the server until it ends, and gives its result. */
export async function follow(task, onProgress) {
  let state = task;
  while (state.state === "running") {
    onProgress(state);
    state = await get(`tasks/${task.id}`);
  }
  return state;
}

export function cancel(task) {
  return send("DELETE", `tasks/${task.id}`);
}

/** The routes of one table or view, named by its catalog, namespace and name. */
export function tableApi(names, kind = "tables") {
  const parts = [names[0], kind, names.slice(1, -1).join(LEVELS), names.at(-1)];
  const base = parts.map(encodeURIComponent).join("/");
  const remembered = new Map();
  return {
    summary: () => get(base),
    post: (action, body) => send("POST", `${base}/${action}`, body),
    /** Answers are kept for as long as the page shows this version of the table. */
    get(view, params = {}) {
      const path = `${base}/${view}${queryText(params)}`;
      if (remembered.size > MOST_REMEMBERED) {
        remembered.clear();
      }
      if (!remembered.has(path)) {
        const answer = send("GET", path);
        answer.catch(() => remembered.delete(path));
        remembered.set(path, answer);
      }
      return remembered.get(path);
    },
  };
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Failure("The server does not answer. Check that serac serve is still running.", 0);
  });
  const json = await response.json().catch(() => undefined);
  if (!response.ok) {
    const message = json?.error?.message ?? json?.error_description ?? `The server answered ${response.status}.`;
    throw new Failure(message, response.status, json?.error?.type);
  }
  return json;
}
