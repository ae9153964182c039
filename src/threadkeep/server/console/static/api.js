// The native API, with this tab's key and the project that the URL names.

import { queryOf, route } from "./router.js";

const KEY = "threadkeep.key";
const MAX_PAGE = 500;

/** Announces `refused` when the server wants another key, and `changed` when what is on the screen may be stale. */
export const events = new EventTarget();
export const changed = () => events.dispatchEvent(new Event("changed"));

export const savedKey = () => sessionStorage.getItem(KEY);
export const saveKey = (key) => (key ? sessionStorage.setItem(KEY, key) : sessionStorage.removeItem(KEY));

export class ApiError extends Error {
  constructor(message, status = 0, problems = []) {
    super(message);
    Object.assign(this, { status, problems });
  }
}

// A header holds bytes, and the server reads them as UTF-8.
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

export async function call(method, path, { query = {}, body, signal } = {}) {
  const isFile = body instanceof Blob;
  const { project } = route().params;
  const headers = {
    ...(body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" }),
    ...(savedKey() && { "X-API-Key": asBytes(savedKey()) }),
    ...(project && { "X-Project-ID": asBytes(project) }),
  };
  const request = { method, headers, signal, cache: "no-store", body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(path + queryOf(query), request).catch(() => {
    throw new ApiError("The server did not answer. Check that threadkeep serve is running.");
  });
  if (response.ok) return response;
  if (response.status === 401) events.dispatchEvent(new Event("refused"));
  const failure = await response.json().catch(() => ({}));
  throw new ApiError(failure.message ?? `The server answered ${response.status}.`, response.status, failure.problems);
}

const json = async (method, path, options) => (await call(method, `v1/${path}`, options)).json();

export const get = (path, query, signal) => json("GET", path, { query, signal });
export const post = (path, body, options) => json("POST", path, { body, ...options });
export const patch = (path, body, options) => json("PATCH", path, { body, ...options });

export async function allMemories(query) {
  const found = [];
  for (let total = 1; found.length < total;) {
    const page = await get("memories", { ...query, limit: MAX_PAGE, offset: found.length });
    found.push(...page.memories);
    total = page.total;
  }
  return found;
}

/** The command that makes the same request. It names the key by a variable, so that it is safe to pass on. */
export function curl(path, body) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const { project } = route().params;
  return [
    `curl ${quoted(new URL(`v1/${path}`, location.href).href)}`,
    savedKey() && '-H "X-API-Key: $THREADKEEP_API_KEY"',
    project && `-H ${quoted(`X-Project-ID: ${project}`)}`,
    "-H 'Content-Type: application/json'",
    `-d ${quoted(JSON.stringify(body))}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
