import { h } from "../dom.js";
import { optionButtons } from "../options.js";
import { picture, reloadIfBroken } from "../pictures.js";

// In CSS pixels.
const WIDEST_PICTURE = 560;
const NUMBER_WIDTH = 44;
const WORDS_WIDTH = 104;
const ROW_HEIGHT = 42;
// What a list of answers must leave for the picture, the caption and the rest of the screen.
const HEIGHT_BESIDE_LIST = 300;

// By address, since every reply describes a card anew. An image that is kept here is shown without a flicker.
const images = new Map();

/** One picture, perhaps with a caption, and answers from lowest to highest. One tap answers. */
export default {
  pictures: (question) => [question.picture],

  liked({ picture, text, options, chosen }) {
    const rating = options.findIndex((option) => chosen.includes(option.id)) / (options.length - 1);
    return rating > 0.5 ? [{ ...picture, caption: text, rating }] : [];
  },

  preload: (question, stage) => imageOf(question, stage, "low"),

  body(question, { t, submit }) {
    const { options, text, prompt } = question;
    const buttons = optionButtons(options, (id) => submit([id]));
    buttons.forEach((button, index) => {
      button.style.setProperty("--level", index / (options.length - 1));
    });
    const content = h("div.levels", { role: "group", "aria-labelledby": "ask", dir: "auto" }, buttons);
    const figure = h("div.figure", {});
    const areNumbers = options.every((option) => option.text.length <= 2);

    function layOut(stage) {
      figure.replaceChildren(imageOf(question, stage, "high"));
      const columns = columnsFor(options.length, areNumbers ? NUMBER_WIDTH : WORDS_WIDTH, stage);
      content.style.setProperty("--columns", columns);
      content.dataset.shape = areNumbers ? "numbers" : columns > 1 ? "grid" : "list";
      return columns;
    }

    // A caption and its instruction stay as they were published, like a questionnaire's items.
    const heading = text || t(prompt || "How would you rate this picture?");
    return { figure, heading, instruction: text && prompt, content, buttons, layOut };
  },
};

function imageOf(question, stage, fetchpriority) {
  const key = `${question.picture.image_url} ${question.picture.alt}`;
  const width = Math.min(stage.clientWidth, WIDEST_PICTURE);
  if (!images.has(key)) images.set(key, picture(question.picture, width, { fetchpriority }));
  const image = images.get(key);
  reloadIfBroken(image);
  image.decode().catch(() => {});
  return image;
}

/** One row if it fits, since that shows the order best. Else a list, and on a short screen as few rows as fit. */
function columnsFor(count, leastWidth, stage) {
  const across = Math.max(1, Math.floor(stage.clientWidth / leastWidth));
  if (count <= across) return count;
  const hasRoomForList = count * ROW_HEIGHT + HEIGHT_BESIDE_LIST <= stage.parentElement.clientHeight;
  if (leastWidth === WORDS_WIDTH && hasRoomForList) return 1;
  return Math.ceil(count / Math.ceil(count / across));
}
