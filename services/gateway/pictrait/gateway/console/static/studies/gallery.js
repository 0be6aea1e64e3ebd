import { all, can, get, patch } from "../kit/api.js";
import { fill, h, later, next } from "../kit/dom.js";
import { choice, paged } from "../kit/forms.js";
import { path, refresh, studyPlace } from "../kit/places.js";
import { count, number } from "../kit/words.js";
import { composer } from "./composer.js";
import { pictureTile } from "./picture.js";

const PAGE = 48;

export default async function galleryStep(study) {
  const groups = await all(path`studies/${study.name}/concepts`, "concepts");
  const composing = can("researcher") && (await composer(study));
  const pictures = h("div");
  const show = (concept) => fill(pictures, later(grid(study, concept, composing)));
  const regroup = (grouping) => fill(pictures, later(patch(path`studies/${study.name}`, { grouping }).then(() => void refresh())));
  show();
  return [
    h("div.between",
      h("p.lead", can("researcher") ? "Leave out what you would not show, and add alt text and credit. All of this is optional." : count(study.images, "picture")),
      next(studyPlace(study.name, "invite"), "Invite people")),
    h("div.row",
      choice("Show", { onchange: ({ target }) => show(target.value || undefined) },
        [["", `All pictures (${number(study.images)})`], ...groups.map(({ id, name, pictures }) => [id, `${name} (${number(pictures)})`])]),
      can("researcher") && choice("A question’s pictures share", { value: study.grouping, onchange: ({ target }) => regroup(target.value) },
        { concept: "A concept, such as “dog”", folder: "A folder" })),
    pictures,
    composing && composing.element,
  ];
}

async function grid(study, concept, composing) {
  const list = h("ul.gallery", { "aria-label": "Pictures" });
  const load = (page_token) => get(path`studies/${study.name}/pictures`, { concept, page_size: PAGE, page_token });
  return [list, await paged(load, ({ pictures }) => list.append(...pictures.map((picture) => pictureTile(study, picture, composing))))];
}
