// The classes that a site can style with `::part()`.
const PARTS = ["screen", "heading", "button", "quiet", "option", "progress", "notice", "trait", "dialog"];
// Longer than the gap in a double tap, and shorter than anyone needs to take in a screen.
const SETTLING_MILLISECONDS = 500;

/** `h("p.small", {role: "note"}, "text")`. Text children stay text. */
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.part.add(...classes.filter((each) => PARTS.includes(each)));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value != null) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const heading = (text, attributes) => h("h1.heading", { tabindex: -1, ...attributes }, text);

export const button = (text, onclick, isQuiet) => h(isQuiet ? "button.button.quiet" : "button.button", { onclick }, text);

/** For a moment the element takes no taps: the second of a double tap was not meant for it. */
export function settle(element) {
  element.classList.add("settling");
  setTimeout(() => element.classList.remove("settling"), SETTLING_MILLISECONDS);
}

export const isSettling = (element) => element.classList.contains("settling");

export const notice = (text) => text && h("p.notice", { role: "note" }, text);

export const addStyle = (root, path) =>
  new Promise((done) =>
    root.append(h("link", { rel: "stylesheet", href: new URL(path, import.meta.url), onload: done, onerror: done })),
  );

export function openDialog({ root, t }, title, body, ...actions) {
  const close = h("button.button.quiet", { autofocus: "", onclick: () => dialog.close() }, t("Close"));
  const dialog = h("dialog.dialog", { lang: t.lang, dir: t.dir, "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title), body, h("div.actions", {}, actions, close));
  root.append(dialog);
  dialog.showModal();
  return dialog;
}
