// Calls to /v1 as the signed-in key. The page holds half of the session; see session.py.
import { refresh } from "./places.js";

const STORED = "pictrait.console.session";
const ROLES = ["viewer", "researcher", "admin"];

/** The signed-in key's label and role. */
export let account;
/** Words for the sign-in page, if the last session could not be ended on the server. */
export let signOutNotice;

export class ApiError extends Error {
  constructor(status, message = "The server cannot be reached. Check your connection, then try again.") {
    super(message);
    this.status = status;
  }
}

export const can = (role) => ROLES.indexOf(account?.role) >= ROLES.indexOf(role);
export const sessionHeaders = () => ({ "X-Console-Session": localStorage[STORED] });

function address(call, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  return `/console/v1/${call}${given.size ? `?${given}` : ""}`;
}

/** For a picture, a frame or a download, which cannot send a header. The address works only in this browser. */
export const fileAddress = (call, query) => address(call, { ...query, session: localStorage[STORED] });

/** The reply's JSON, or its problem as an ApiError. A proxy's error page is not JSON. */
export function outcome(status, text) {
  if (status >= 200 && status < 300) return text ? JSON.parse(text) : null;
  if (status === 401 && account) forget();
  throw new ApiError(status, text.startsWith("{") ? JSON.parse(text).detail : undefined);
}

async function request(url, options) {
  const reply = await fetch(url, options).then(async (response) => [response.status, await response.text()]).catch(() => [0, ""]);
  return outcome(...reply);
}

const withBody = (method) => (call, body = {}) => request(address(call), { method, headers: sessionHeaders(), body: JSON.stringify(body) });
export const post = withBody("POST");
export const patch = withBody("PATCH");
export const get = (call, query) => request(address(call, query), { headers: sessionHeaders() });
export const remove = (call, query) => request(address(call, query), { method: "DELETE", headers: sessionHeaders() });

/** Every item of a list, from all of its pages. */
export async function all(call, field, query) {
  const items = [];
  let page_token;
  do {
    const page = await get(call, { ...query, page_size: 1000, page_token });
    items.push(...page[field]);
    page_token = page.next_page_token;
  } while (page_token);
  return items;
}

/** For `.catch()`, where a missing thing is no failure. */
export function unlessMissing(error) {
  if (error.status !== 404) throw error;
}

export async function loadAccount() {
  if (localStorage[STORED]) account ??= await get("keys:check");
  return account;
}

export async function signIn(key) {
  const { session } = await request("/console/session", { method: "POST", headers: { Authorization: `Bearer ${key}` } });
  localStorage[STORED] = session;
  signOutNotice = undefined;
  refresh();
}

export async function signOut() {
  // Without this half the cookie is worthless, so this browser is signed out even if the server is away.
  const isEnded = await request("/console/session", { method: "DELETE", headers: sessionHeaders() }).then(() => true, () => false);
  signOutNotice = !isEnded && "This browser is signed out, but the server could not be told. There the session ends within 12 hours, or when its key is revoked.";
  forget();
}

function forget() {
  delete localStorage[STORED];
  account = undefined;
  refresh();
}
