import { addStyle, h, heading, settle } from "./dom.js";

/** The element's shadow tree: one screen at a time, and a status line. Its owner sets `t` and `answersButton`. */
export class View {
  screen = h("slot", {});
  #status = h("p.status", { role: "status" });
  #modules = {};

  constructor(element) {
    this.element = element;
    this.root = element.attachShadow({ mode: "open" });
    this.root.append(this.screen, this.#status);
    new ResizeObserver(() => this.screen.layOut?.()).observe(element);
  }

  get hasScreen() {
    return this.element.hasAttribute("screen");
  }

  show(name, screen) {
    const isFirst = !this.hasScreen;
    for (const dialog of this.root.querySelectorAll("dialog")) dialog.close();
    this.element.setAttribute("screen", name);
    this.screen.replaceWith(Object.assign(screen, { lang: this.t.lang, dir: this.t.dir }));
    this.screen = screen;
    screen.layOut?.();
    // The first screen leaves the focus where the page has it.
    if (isFirst) return;
    screen.querySelector("h1").focus();
    settle(screen);
  }

  showMessage(text, ...actions) {
    const footer = h("footer", {}, this.answersButton());
    this.show("message", h("section.screen.blank", {}, heading(text), h("p.actions", {}, actions), footer));
  }

  /** Takes no input until the next screen is shown. */
  wait() {
    if (this.hasScreen) this.screen.inert = true;
    else this.showMessage(this.t("One moment…"));
  }

  say(message) {
    this.#status.lang = this.t.lang;
    if (this.#status.textContent !== message) this.#status.textContent = message;
  }

  /** A later screen's module, once its style is in place. Undefined if it failed, which a browser never retries. */
  load(name, style = name) {
    this.#modules[name] ??= Promise.all([import(`./${name}.js`), addStyle(this.root, `${style}.css`)]).then(
      ([module]) => module,
      () => undefined,
    );
    return this.#modules[name];
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A held key must not race through questions or confirmations.
    const isHeld = event.repeat && (event.key === "Enter" || (this.screen.onKey && /^\d$/.test(event.key)));
    const isOpen = !this.screen.inert && !this.root.querySelector("dialog");
    if (isHeld || (isOpen && this.screen.onKey?.(event))) event.preventDefault();
  }
}
