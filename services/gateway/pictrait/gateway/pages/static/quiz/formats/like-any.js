import { button } from "../dom.js";
import { pictureOptions, withPictureOptions } from "../options.js";

/** Taps tick any number of pictures, and a button goes on. */
export default {
  ...withPictureOptions,

  body(question, { t, chosen, edit, submit }) {
    const toggle = (id) => edit(chosen().includes(id) ? chosen().filter((other) => other !== id) : [...chosen(), id]);
    const confirm = button("", () => submit(chosen()));
    return {
      ...pictureOptions(question.options, toggle),
      heading: t(question.prompt || "Tap all that you like"),
      confirm,
      update() {
        confirm.textContent = chosen().length ? t("Next") : t("None of these");
      },
    };
  },
};
