// Every view is `#/page?name=value`. Ids stay in the fragment, which no server or proxy sees.

import { useLayoutEffect, useState } from "./ui.js";

export function route() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute() {
  const [, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route();
}

/** A query string without the blank values. An array repeats its name. */
export function queryOf(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const query = String(new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== "")));
  return query && `?${query}`;
}

/** A link to a page of the current project. */
export const href = (page, params = {}) =>
  `#/${page}${queryOf({ ...params, project: params.project ?? route().params.project })}`;

/** A link to this view, with some of its parameters changed. */
export const here = (changes) => href(route().page, { ...route().params, ...changes });

/** Change this view's parameters without adding to the history, as for each letter that is typed. */
export function adjust(changes) {
  history.replaceState(null, "", here(changes));
  dispatchEvent(new Event("hashchange"));
}

/** The API's scope for a view's `user`, `group` or `shared` parameter. */
export function scopeOf({ user, group, shared }) {
  if (user) return { user_id: user };
  if (group) return { group_id: group };
  return shared ? { all_groups: true } : null;
}
