import { can, get, post, remove } from "../kit/api.js";
import { badge, h, notes, table } from "../kit/dom.js";
import { action, ask } from "../kit/forms.js";
import { go, path, refresh, titleBar } from "../kit/places.js";
import { decimal, number, spelled, when } from "../kit/words.js";
import { trainingCard } from "./training.js";

const BUILT_IN = "starter";

export default async function modelPage(name) {
  const call = path`faces/models/${name}`;
  const { live_version, versions } = await get(call);
  const mayChange = can("researcher") && name !== BUILT_IN;
  const askToDelete = () =>
    ask(`Delete ${name}?`, "Delete the model", () => remove(call).then(() => go("/console/faces")), h("p", "Every version is deleted for good, and calls that name it will fail."));
  const makeLive = (version) => action("Make this version live", () => post(`${call}:rollBack`, { version }).then(refresh));
  return h("div.stack",
    titleBar("Face model", name, h("a.button.quiet", { href: path`/faces?model=${name}` }, "Try a photo"), mayChange && action("Delete model", askToDelete, "link")),
    h("p.lead", "Accuracy is measured against raters’ mean judgments, on faces that the model had not seen."),
    name !== BUILT_IN && h("p.small", "The model holds a summary of each training face. Share it only as you would share the photos."),
    versions.map((version) => versionCard(name, version, version.number === live_version, mayChange && makeLive)),
    mayChange && trainingCard(name));
}

const versionCard = (name, version, isLive, makeLive) =>
  h("details.card", { open: isLive },
    h("summary", h("h2", `Version ${version.number}`), " ", isLive && badge("Live", "good"), " ", version.create_time && h("span.small", when(version.create_time))),
    h("div.stack",
      table(`Accuracy of version ${version.number}`, ["Perceived attribute", "Faces", "Agreement (r)", "Typical error", "Error of guessing"],
        version.attributes.map((one) => [spelled(one.name), number(one.faces), one.unlearned ? `${decimal(one.r)}, not learned` : decimal(one.r), decimal(one.rmse), decimal(one.baseline_rmse)])),
      notes(version.notes),
      version.terms && h("p.small", version.terms),
      !isLive && h("p", h("a", { href: path`/faces?model=${name}&version=${version.number}` }, "Try a photo with this version")),
      !isLive && makeLive && makeLive(version.number)));
