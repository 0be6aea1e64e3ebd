// One picture of the gallery.
import { patch } from "../kit/api.js";
import { badge, fill, h } from "../kit/dom.js";
import { action, ask, field, text } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { thumbnail } from "./composed.js";

/** `ticking` is false for a key that may only look. */
export function pictureTile(study, picture, ticking, enlarge) {
  const image = thumbnail(study, picture, "");
  const mark = badge("Excluded", "bad");
  const credit = h("p.small.clipped");
  const caveat = h("p.small", "Left out of new builds. Live versions still show it until you rebuild and publish.");
  const toggle = ticking && action("", () => update({ excluded: !picture.excluded }), "link");
  const tile = h("li",
    h("div.frame", h("button.enlarge", { type: "button", "aria-label": `Enlarge ${picture.name}`, onclick: enlarge }, image), mark, ticking && ticking.checkbox(picture)),
    h("p.clipped", { title: picture.name }, picture.name),
    credit,
    caveat,
    ticking && h("div.actions", action("Describe", describe, "link"), toggle));

  function show(changed) {
    picture = changed;
    tile.classList.toggle("excluded", picture.excluded);
    mark.hidden = caveat.hidden = !picture.excluded;
    image.alt = picture.alt || picture.name;
    fill(credit, [picture.alt, picture.credit].filter(Boolean).join(" · "));
    if (toggle) fill(toggle.firstChild, picture.excluded ? "Include" : "Exclude");
  }

  async function update(changes) {
    show(await patch(path`studies/${study.name}/pictures/${picture.id}`, changes));
  }

  function describe() {
    ask(picture.name, "Save", ({ alt = "", credit = "" }) => update({ alt, credit }),
      h("div.portrait", thumbnail(study, picture, "")),
      text("Alt text", { name: "alt", value: picture.alt, rows: 2, maxlength: 1000 }, "For people who cannot see the picture. If empty, a quiz describes its light and color."),
      field("Credit", { name: "credit", value: picture.credit, maxlength: 1000 }, "If empty, a quiz takes the one in the photo’s metadata."));
  }

  show(picture);
  return { element: tile, show, update, get picture() { return picture; } };
}
