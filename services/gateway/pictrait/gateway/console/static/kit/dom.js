// Elements from values. Every string becomes a text node, so nothing that a user named can become markup.

/** `h("a.button", {href}, "text")`. The attributes are optional; false, null and undefined are left out everywhere. */
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""));
  return element;
}

/** The services put commands between backticks. */
export const withCode = (words) => words.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", part) : part));

export const loading = (words = "Loading…") => h("p.loading", { role: "status" }, words);
export const failure = (error) => h("p.failure", { role: "alert" }, withCode(error.message));
export const badge = (words, tone = "plain") => h(`span.badge.${tone}`, words);
export const card = (title, ...content) => h("section.card", h("h2", title), content);
export const more = (title, ...content) => h("details.more", h("summary", title), h("div.stack", content));
export const next = (href, words) => h("a.button.next", { href }, words);

export const heading = (title, lead, ...beside) =>
  h("header.heading", h("div", h("h1", title), lead && h("p.lead", lead)), h("div.actions", beside));

export const empty = (title, words, ...actions) =>
  h("section.empty", h("div.fan", { "aria-hidden": "true" }, h("i"), h("i"), h("i")), h("h2", title), h("p", words), actions);

export const bullets = (lines) => lines.length > 0 && h("ul.bullets", lines.map((line) => h("li", line)));
export const notes = (lines) => lines.length > 0 && h("ul.notice", lines.map((line) => h("li", withCode(line))));

/** `entries`: [label, value] pairs. */
export const figures = (...entries) =>
  h("dl.figures", entries.filter(Boolean).map(([label, value]) => h("div", h("dt", label), h("dd", value))));

/** The first cell of each row heads it. On a narrow screen each row becomes a block, with its cells labelled. */
export const table = (label, columns, rows) =>
  h("table", { "aria-label": label },
    h("thead", h("tr", columns.map((column) => (column ? h("th", { scope: "col" }, column) : h("td"))))),
    h("tbody", rows.map(([first, ...cells]) =>
      h("tr", h("th", { scope: "row" }, first), cells.map((cell, at) => h("td", { "data-label": columns[at + 1] }, cell))))));

/** Stands in for content until it has loaded. */
export function later(promise) {
  const place = h("div.stack", loading());
  promise.then((content) => fill(place, content), (error) => fill(place, failure(error)));
  return place;
}
