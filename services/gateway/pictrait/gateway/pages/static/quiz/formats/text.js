import { wordedOptions } from "../options.js";

/** A questionnaire's item. Its words stay as they were published, and are never translated. */
export default {
  pictures: () => [],
  liked: () => [],

  body(question, { submit }) {
    return {
      ...wordedOptions(question.options, (id) => submit([id])),
      instruction: question.prompt,
      heading: question.text,
    };
  },
};
