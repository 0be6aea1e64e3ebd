// The credential comes in the link's fragment, which no server or log sees. A pasted key is held only in memory.
const STORED = "pictrait-faces-token";
let secret = "";

export class Refused extends Error {}

export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  secret = token ?? secret;
  try {
    if (token) sessionStorage.setItem(STORED, token);
    secret ||= sessionStorage.getItem(STORED) ?? "";
  } catch {
    // The browser blocks storage, so the token lasts until the page is reloaded.
  }
  // So that it is not passed on with the address.
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return Boolean(secret);
}

export function useKey(key) {
  secret = key.trim();
}

/** Waits until the server has its model, and passes on what it is doing meanwhile. */
export async function prepare(say, signal) {
  for (;;) {
    const { ready, message } = await post("/v1/faces:prepare", "{}", "application/json", signal);
    if (ready) return;
    if (message) say(`${message}. This happens once.`);
  }
}

/** The scores of every face in the photo, and all maps of one. */
export async function explain(photo, face, signal) {
  const query = new URLSearchParams({ name: "The photo", face });
  const model = new URLSearchParams(location.search).get("model");
  if (model) query.set("model", model);
  return post(`/v1/faces:explain?${query}`, photo, "application/octet-stream", signal);
}

async function post(url, body, type, signal) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(secret)}`, "Content-Type": type };
  const response = await fetch(url, { method: "POST", body, headers, signal }).catch(() => {
    throw new Error("The photo could not be sent. Check the connection, or try a smaller file.");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new (response.status === 401 ? Refused : Error)(problem.detail ?? `The server answered ${response.status}.`);
}
