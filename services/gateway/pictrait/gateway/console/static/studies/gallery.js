import { all, can, get, patch } from "../kit/api.js";
import { failure, fill, h, later, next } from "../kit/dom.js";
import { action, choice, field, valuesOf } from "../kit/forms.js";
import { path, refresh, studyPlace } from "../kit/places.js";
import { count, number } from "../kit/words.js";
import { composer } from "./composer.js";
import { showLarge } from "./large-view.js";
import { pictureTile } from "./picture.js";
import { selection } from "./selection.js";

const PAGE = 48;
const TYPING_PAUSE_MILLISECONDS = 250;

export default async function galleryStep(study) {
  let tiles = new Map();
  const composing = can("researcher") && (await composer(study));
  const ticking = composing && selection(study, composing.compose, showChanges);
  const pictures = h("div");
  const regroup = (grouping) => fill(pictures, later(patch(path`studies/${study.name}`, { grouping }).then(() => void refresh())));

  function show(filter) {
    tiles = new Map();
    fill(pictures, later(grid(study, filter, tiles, ticking)));
  }

  function showChanges(changed) {
    for (const picture of changed) tiles.get(picture.id)?.show(picture);
    composing.redraw();
  }

  show({});
  return [
    h("div.between",
      h("p.lead", can("researcher") ? "Leave out what you would not show, and add alt text and credit. All of this is optional." : count(study.images, "picture")),
      next(studyPlace(study.name, "invite"), "Invite people")),
    filters(study, show,
      can("researcher") && choice("A question’s pictures share", { value: study.grouping, onchange: ({ target }) => regroup(target.value) },
        { concept: "A concept, such as “dog”", folder: "A folder" })),
    pictures,
    composing && [composing.element, ticking.tray],
  ];
}

function filters(study, show, grouping) {
  let pause;
  function apply() {
    clearTimeout(pause);
    show(valuesOf(form));
  }
  function onTyping() {
    clearTimeout(pause);
    pause = setTimeout(apply, TYPING_PAUSE_MILLISECONDS);
  }
  const concepts = choice("Show", { name: "concept", onchange: apply }, [["", `All pictures (${number(study.images)})`]]);
  // A large study's concepts take a moment, and the pictures do not wait for them.
  all(path`studies/${study.name}/concepts`, "concepts", { usable: true }).then(
    (groups) => concepts.querySelector("select").append(...groups.map(({ id, label, pictures }) => h("option", { value: id }, `${label} (${number(pictures)})`))),
    (error) => concepts.append(failure(error)));
  const form = h("form.row", { role: "search", onsubmit: (event) => event.preventDefault() },
    field("Search", { name: "search", type: "search", maxlength: 200, placeholder: "A name, subject or credit", oninput: onTyping }),
    concepts,
    choice("Excluded or not", { name: "excluded", onchange: apply }, { "": "Both", true: "Only excluded", false: "Only included" }),
    grouping);
  return form;
}

/** Puts each tile that it shows in `tiles`, by its picture's id. */
async function grid(study, filter, tiles, ticking) {
  const address = path`studies/${study.name}/pictures`;
  const list = h("ul.gallery", { "aria-label": "Pictures" });
  const more = action("Show more", loadPage);
  let page_token;

  async function loadPage() {
    const page = await get(address, { ...filter, page_size: PAGE, page_token });
    for (const picture of page.pictures.filter(({ id }) => !tiles.has(id))) {
      const tile = pictureTile(study, picture, ticking, () => showLarge(study, tile, neighbor, Boolean(ticking)));
      tiles.set(picture.id, tile);
      list.append(tile.element);
    }
    page_token = page.next_page_token;
    more.hidden = !page_token;
    return page.total_size;
  }

  async function neighbor(tile, step) {
    const place = [...tiles.values()].indexOf(tile) + step;
    if (place === tiles.size && page_token) await loadPage();
    return [...tiles.values()][place];
  }

  const total = await loadPage();
  const tickAll = async () => ticking.tick(await all(address, "pictures", filter));
  return [
    h("div.actions",
      h("p.small", { role: "status" }, total ? count(total, "picture") : "No picture matches."),
      ticking && total > 1 && action(`Tick all ${number(total)}`, tickAll, "link")),
    list,
    more,
  ];
}
