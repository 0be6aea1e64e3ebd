// The pictures that are ticked in the gallery, and what can be done with them all at once.
import { post } from "../kit/api.js";
import { fill, h } from "../kit/dom.js";
import { action } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { count } from "../kit/words.js";

const PER_CALL = 1000;

/** `compose(pictures, done)` makes a question of them. `onChange(pictures)` gets those excluded or included. */
export function selection(study, compose, onChange) {
  const ticked = new Map();
  const tally = h("span", { role: "status" });
  const actions = [
    action("Make a question", () => compose([...ticked.values()], clear), "button"),
    action("Exclude them", () => exclude(true)),
    action("Include them", () => exclude(false)),
    action("Clear", clear, "link"),
  ];
  const tray = h("div.tray", { hidden: true }, tally, h("div.actions", actions));

  function draw() {
    tray.hidden = !ticked.size;
    fill(tally, `${count(ticked.size, "picture")} ticked`);
    for (const box of document.querySelectorAll(".gallery input")) box.checked = ticked.has(box.value);
  }

  function clear() {
    ticked.clear();
    for (const message of tray.querySelectorAll(".message")) fill(message);
    draw();
  }

  function tick(pictures) {
    for (const { id, name } of pictures) ticked.set(id, { id, name });
    draw();
  }

  async function exclude(excluded) {
    const ids = [...ticked.keys()];
    for (let start = 0; start < ids.length; start += PER_CALL) {
      const pictures = ids.slice(start, start + PER_CALL);
      onChange((await post(path`studies/${study.name}/pictures:exclude`, { pictures, undo: !excluded })).pictures);
    }
    clear();
  }

  function checkbox({ id, name }) {
    function onchange({ target }) {
      if (target.checked) ticked.set(id, { id, name });
      else ticked.delete(id);
      draw();
    }
    return h("input", { type: "checkbox", value: id, checked: ticked.has(id), "aria-label": `Tick ${name}`, onchange });
  }

  return { checkbox, tick, tray };
}
