// The model that scores the photo. The page's address holds the choice, so it can be reloaded and passed on.
import { h } from "../quiz/dom.js";
import { listModels } from "./api.js";

const picker = document.querySelector("#model");

/** `model`, and `version` unless the live one is meant. */
export function chosenModel() {
  const query = new URLSearchParams(location.search);
  const model = query.get("model") || "starter";
  return query.get("version") ? { model, version: query.get("version") } : { model };
}

/** Without the list, as with a visitor's token, the page keeps to the model in its address. */
export async function offerModels(onChange) {
  const models = await listModels().catch(() => []);
  const options = models.flatMap(optionsOf);
  picker.closest("p").hidden = !options.length;
  picker.replaceChildren(...options);
  const { model, version } = chosenModel();
  const isLive = models.some(({ name, live_version }) => name === model && live_version === Number(version));
  picker.value = new URLSearchParams(isLive ? { model } : chosenModel());
  picker.onchange = () => {
    history.replaceState(null, "", `?${picker.value}`);
    onChange();
  };
}

function optionsOf({ name, live_version, versions }) {
  return versions.map(({ number }) => {
    const isLive = number === live_version;
    const value = new URLSearchParams(isLive ? { model: name } : { model: name, version: number });
    return h("option", { value }, isLive ? `${name} (live version)` : `${name}, version ${number}`);
  });
}
