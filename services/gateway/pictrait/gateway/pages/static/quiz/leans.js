// An authored quiz's result. Nobody was measured, so it has no scale, band or figure: only the choices.
import { h } from "./dom.js";
import { picture } from "./pictures.js";

const THUMBNAIL_WIDTH = 130;

/** A trait's two ends, each with those of its pictures that were chosen. */
export function leanRow(lean, t) {
  const ends = ["low", "high"].map((side) => end(lean[`${side}_end`], lean.side === side, t));
  return h("article.trait", {}, h("h2", {}, lean.label), h("p", {}, lean.text), h("div.poles", {}, ends));
}

function end({ name, pictures, chosen }, isLeanedTo, t) {
  return (
    pictures > 0 &&
    h(
      isLeanedTo ? "section.leaned" : "section",
      {},
      h("h3", {}, name),
      h("p.small", {}, t("You chose {n} of {total}", { n: chosen.length, total: pictures })),
      h("div.chosen", {}, chosen.map(thumbnail)),
    )
  );
}

function thumbnail(option) {
  const caption = option.caption || option.text;
  return h("figure", {}, picture(option, THUMBNAIL_WIDTH), caption && h("figcaption", { dir: "auto" }, caption));
}
