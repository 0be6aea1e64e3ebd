import { pictureOptions, withPictureOptions } from "../options.js";

/** One tap on a picture answers. */
export default {
  ...withPictureOptions,

  body(question, { t, submit }) {
    return {
      ...pictureOptions(question.options, (id) => submit([id])),
      heading: t(question.prompt || "Which do you like most?"),
    };
  },
};
