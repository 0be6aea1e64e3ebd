// The credential comes in the link's fragment, which no server or log sees. A pasted key is held only in memory.
// With neither, the calls go through the console's session, if this browser is signed in.
const STORED = "pictrait-faces-token";
const CONSOLE_SESSION = "pictrait.console.session";
let secret = "";
let storedToken = "";

export class Refused extends Error {}

export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  secret = token ?? secret;
  try {
    if (token) sessionStorage.setItem(STORED, token);
    storedToken = sessionStorage.getItem(STORED) ?? "";
    if (!consoleSession()) secret ||= storedToken;
  } catch {
    // The browser blocks storage, so the token lasts until the page is reloaded.
  }
  // So that it is not passed on with the address.
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return Boolean(secret || consoleSession());
}

export function consoleSession() {
  try {
    return localStorage.getItem(CONSOLE_SESSION);
  } catch {
    return null;
  }
}

export function useKey(key) {
  secret = key.trim();
}

/** Waits until the server has its model, and passes on what it is doing meanwhile. */
export async function prepare(say, signal) {
  for (;;) {
    const { ready, message } = await post("faces:prepare", "{}", "application/json", signal);
    if (ready) return;
    if (message) say(`${message}. This happens once.`);
  }
}

/** The scores of every face in the photo, and the explanation of one. `choices`: the request's other fields. */
export function explain(photo, choices, signal) {
  const query = new URLSearchParams({ name: "The photo", ...choices });
  return post(`faces:explain?${query}`, photo, "application/octet-stream", signal);
}

/** A visitor's token may not list them. */
export async function listModels() {
  const models = [];
  let page_token = "";
  do {
    const page = await send(`faces/models?${new URLSearchParams({ page_token })}`, {});
    models.push(...page.models);
    page_token = page.next_page_token;
  } while (page_token);
  return models;
}

const post = (call, body, type, signal) => send(call, { method: "POST", body, signal }, { "Content-Type": type });

async function send(call, options, headers) {
  const session = !secret && consoleSession();
  const credential = session ? { "X-Console-Session": session } : { Authorization: `Bearer ${encodeURIComponent(secret)}` };
  const url = `${session ? "/console" : ""}/v1/${call}`;
  const response = await fetch(url, { ...options, headers: { ...headers, ...credential } }).catch(() => {
    throw new Error("The photo could not be sent. Check the connection, or try a smaller file.");
  });
  if (response.ok) return response.json();
  if (response.status === 401 && session && storedToken) {
    // The session has ended, but the token of an earlier link may not have.
    secret = storedToken;
    return send(call, options, headers);
  }
  const problem = await response.json().catch(() => ({}));
  throw new (response.status === 401 ? Refused : Error)(problem.detail ?? `The server answered ${response.status}.`);
}
