import { all, can } from "../kit/api.js";
import { badge, h, heading } from "../kit/dom.js";
import { path } from "../kit/places.js";
import { count } from "../kit/words.js";
import { collectingCard } from "./collecting.js";
import { trainingCard } from "./training.js";

export default async function modelsPage() {
  const models = await all("faces/models", "models");
  return h("div.stack",
    heading("Face models", "They predict raters’ snap judgments of a face, stereotypes included, and say nothing about the person.",
      h("a.button.quiet", { href: "/faces" }, "Try a photo")),
    h("ul.tiles", models.map(tile)),
    can("researcher") && [trainingCard(), collectingCard()]);
}

const tile = ({ name, live_version, versions }) =>
  h("li.card",
    h("h2", h("a", { href: path`/console/faces/${name}` }, name)),
    h("p.small", `${count(versions.find(({ number }) => number === live_version).attributes.length, "attribute")} · ${count(versions.length, "version")}`),
    h("div.actions", badge(`Version ${live_version} is live`, "good")));
