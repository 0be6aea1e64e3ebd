// The server knows sensitive attributes only by their English names, so a person looks at the list too.
import { h } from "../kit/dom.js";
import { ask, check } from "../kit/forms.js";

export const notSensitive = () =>
  check("None of these attributes is about race, sexual orientation, politics or religion", { required: true });

/** Resolves to whether the person confirmed the attributes. */
export function confirmAttributes(attributes) {
  return new Promise((resolve) => {
    const list = h(
      "ul",
      attributes.map((name) => h("li", name)),
    );
    const hint = h("p.small", "To leave one out, cancel, and name the others under More options.");
    ask("The model will learn to judge these", "Confirm and train", () => resolve(true), list, notSensitive(), hint);
    list.closest("dialog").addEventListener("close", () => resolve(false));
  });
}
