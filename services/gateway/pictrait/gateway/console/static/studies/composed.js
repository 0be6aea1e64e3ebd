// The questions that were composed by hand, which the study holds.
import { fileAddress, get, remove } from "../kit/api.js";
import { badge, fill, h } from "../kit/dom.js";
import { action } from "../kit/forms.js";
import { path } from "../kit/places.js";

/** Each is {id, pictures, prompt}. */
export const composedOf = async (study) => (await get(path`studies/${study.name}/questions`)).questions;

export const thumbnail = (study, { id }, alt) =>
  h("img", { loading: "lazy", alt, src: fileAddress(path`studies/${study.name}/pictures/${id}/thumbnail`) });

export const strip = (study, pictures) => h("div.strip", pictures.map((picture) => thumbnail(study, picture, picture.name)));

export async function composedList(study, onChange) {
  const list = h("ul.composed");
  async function discard(id) {
    await remove(path`studies/${study.name}/questions/${id}`);
    await draw();
    onChange?.();
  }
  const item = ({ id, pictures, prompt }) =>
    h("li",
      h("div", prompt && h("p", prompt), strip(study, pictures), pictures.some(({ excluded }) => excluded) && badge("Has an excluded picture", "bad")),
      action("Remove", () => discard(id), "link"));
  const draw = async () => fill(list, (await composedOf(study)).map(item));
  return draw();
}
