// Forms, buttons and questions that show their own progress and failure.
import { failure, fill, h } from "./dom.js";

let hints = 0;

export const NAME = { required: true, maxlength: 64, pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]*", title: "Letters, digits, dots, hyphens and underscores" };
export const TABLE = { type: "file", accept: ".csv,.tsv,.txt,.gz,.xlsx,.xls,.ods,.sav,.zsav,.dta" };

export function labelled(label, control, hint) {
  const id = hint && `hint-${++hints}`;
  if (id) control.setAttribute("aria-describedby", id);
  return h("div.field", h("label", h("span", label), control), hint && h("p.small", { id }, hint));
}

export const field = (label, attributes, hint) => labelled(label, h("input", attributes), hint);
export const text = (label, { value, ...attributes }, hint) => labelled(label, h("textarea", { rows: 3, ...attributes }, value), hint);
export const check = (label, attributes, hint) => labelled(label, h("input", { type: "checkbox", ...attributes }), hint);
export const row = (...fields) => h("div.row", fields);

/** `options`: an object of labels by value, or [value, label] pairs. */
export function choice(label, { value, ...attributes }, options, hint) {
  const entries = Array.isArray(options) ? options : Object.entries(options);
  const select = h("select", attributes, entries.map(([own, words]) => h("option", { value: own, selected: own === value }, words)));
  return labelled(label, select, hint);
}

/** A form's values by name, typed for the API. An empty field is undefined, which JSON leaves out. */
export function valuesOf(element) {
  const valueOf = (control) => {
    if (control.type === "checkbox") return control.checked;
    if (control.type === "file") return control.files[0];
    const value = control.value.trim();
    if (value) return control.type === "number" ? Number(value) : value;
  };
  return Object.fromEntries([...element.elements].filter(({ name }) => name).map((control) => [control.name, valueOf(control)]));
}

/** The items in a list that was typed with `separator` between them. */
export const listed = (typed = "", separator = "\n") => typed.split(separator).map((item) => item.trim()).filter(Boolean);

async function attempt(button, message, work) {
  if (button.ariaDisabled) return;
  // Unlike `disabled`, this keeps the keyboard's focus.
  button.ariaDisabled = "true";
  fill(message);
  try {
    const said = await work();
    if (typeof said === "string") fill(message, h("p.success", said));
  } catch (error) {
    fill(message, failure(error));
  } finally {
    button.ariaDisabled = null;
  }
}

/** If `submit(values)` returns words, they are shown. A failure leaves what was typed in place. */
export function form(label, submit, ...content) {
  const button = h("button.button", label);
  const message = h("div.message", { "aria-live": "polite" });
  const element = h("form.stack", content, h("div.actions", button), message);
  element.onsubmit = (event) => {
    event.preventDefault();
    attempt(button, message, () => submit(valuesOf(element)));
  };
  // The browser cannot point at a wrong field that is folded away.
  element.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  return element;
}

export function action(label, work, look = "button.quiet") {
  const message = h("div.message", { "aria-live": "polite" });
  const button = h(`button.${look}`, { type: "button", onclick: () => attempt(button, message, work) }, label);
  return h("div.action", button, message);
}

/** Gives `show` the first page that `load(page_token)` fetches, and returns a button that gives it the next. */
export async function paged(load, show) {
  let page_token;
  async function turn() {
    const page = await load(page_token);
    show(page);
    page_token = page.next_page_token;
    button.hidden = !page_token;
  }
  const button = action("Show more", turn);
  await turn();
  return button;
}

export function showDialog(title, body) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", title), body);
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return dialog;
}

/** A form in a dialog, which closes once `submit` has succeeded. */
export function ask(title, label, submit, ...content) {
  const body = form(label, async (values) => (await submit(values), dialog.close()), content);
  body.querySelector(":scope > .actions").append(h("button.button.quiet", { type: "button", onclick: () => dialog.close() }, "Cancel"));
  const dialog = showDialog(title, body);
}

/** Text to take away, such as a link or a secret. */
export function copyable(label, value) {
  const box = h("textarea.code", { readonly: true, rows: value.split("\n").length, spellcheck: "false", onfocus: () => box.select() }, value);
  const copy = async () => {
    box.select();
    // The clipboard API needs HTTPS or localhost.
    if (!navigator.clipboard) return "Selected: now copy it.";
    await navigator.clipboard.writeText(value);
    return "Copied.";
  };
  return h("div.copyable", labelled(label, box), action("Copy", copy));
}
