// The REST API. Paths are relative, so the console works under any prefix.

export class Problem extends Error {
  constructor(body) {
    super(body.detail);
    Object.assign(this, body);
  }
}

/** A template tag that keeps each value inside its own path segment. */
export function path(texts, ...values) {
  return texts.reduce((joined, text, at) => joined + encodeURIComponent(values[at - 1]) + text);
}

export function queryOf(values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const text = new URLSearchParams(pairs.filter(([, value]) => ![null, undefined, ""].includes(value))).toString();
  return text && `?${text}`;
}

export function apiUrl(route, query) {
  // A browser resolves these however they are escaped, and would reach another route.
  if (/(^|\/)\.\.?(\/|$)/.test(route)) throw new Problem({ status: 404, detail: 'a browser cannot ask for an id of "." or ".."' });
  return `../api/v1/${route}${queryOf(query)}`;
}

/** Text is sent as it is, and any other body as JSON. Throws a Problem. */
export async function request(method, url, body) {
  const headers = { "X-Interlock-Console": "1" };
  const sent = typeof body === "string" ? body : JSON.stringify(body);
  const response = await fetch(url, { method, headers, body: sent }).catch(() => {
    throw new Problem({ status: 0, code: "unreachable", detail: "the server does not answer; is it running?" });
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw new Problem(answer?.code ? answer : { status: response.status, detail: `the server answered ${response.status}` });
}

export async function send(method, route, body, query) {
  try {
    return await request(method, apiUrl(route, query), body);
  } catch (problem) {
    if (problem.status === 401) dispatchEvent(new Event("signed-out"));
    throw problem;
  }
}

export const get = (route, query) => send("GET", route, undefined, query);
export const post = (route, body = {}) => send("POST", route, body);

export async function all(route, query) {
  const items = [];
  let after;
  do {
    const page = await get(route, { ...query, limit: 1000, after });
    items.push(...page.items);
    after = page.next;
  } while (after);
  return items;
}

export function latest(route, limit, query) {
  return get(route, { ...query, limit, order: "desc" });
}

/** For data that a page can do without. Gives null if it is gone or this member may not see it. */
export function optional(promise) {
  return promise.catch((problem) => {
    if ([403, 404, 422].includes(problem.status)) return null;
    throw problem;
  });
}
