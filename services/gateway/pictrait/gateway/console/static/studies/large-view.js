// One picture of the gallery at a time, large enough to judge.
import { fileAddress } from "../kit/api.js";
import { badge, fill, h } from "../kit/dom.js";
import { action, showDialog } from "../kit/forms.js";
import { path } from "../kit/places.js";

/** `neighbor(tile, step)` resolves to the tile that many places on, if there is one. */
export function showLarge(study, first, neighbor, canEdit) {
  let tile = first;
  const image = h("img.large");
  const about = h("p.small", { role: "status" });
  const toggle = canEdit && action("", () => tile.update({ excluded: !tile.picture.excluded }).then(draw));
  const previous = action("Previous", () => move(-1));
  const next = action("Next", () => move(1));
  const close = action("Close", () => dialog.close(), "link");
  const dialog = showDialog("", h("div.stack", image, about, h("div.actions", previous, next, toggle, close)));
  dialog.classList.add("viewer");
  dialog.onkeydown = ({ key }) => ({ ArrowLeft: previous, ArrowRight: next })[key]?.firstChild.click();

  async function move(step) {
    const other = await neighbor(tile, step);
    if (!other) return `This is the ${step > 0 ? "last" : "first"} picture.`;
    tile = other;
    draw();
  }

  function draw() {
    const { id, name, alt, credit, excluded } = tile.picture;
    dialog.ariaLabel = name;
    fill(dialog.querySelector("h2"), name);
    for (const message of dialog.querySelectorAll(".message")) fill(message);
    image.src = fileAddress(path`studies/${study.name}/pictures/${id}/thumbnail`, { large: true });
    image.alt = alt || name;
    fill(about, excluded && [badge("Excluded", "bad"), " "], [alt, credit].filter(Boolean).join(" · "));
    if (toggle) fill(toggle.firstChild, excluded ? "Include" : "Exclude");
  }

  draw();
}
