// The form that turns photos of faces into a rating task.
import { get, post, unlessMissing } from "../kit/api.js";
import { card, h, more, next, notes } from "../kit/dom.js";
import { check, field, form, listed, NAME, row } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { photoPicker } from "../kit/picker.js";
import { go, path, quizPlace } from "../kit/places.js";
import { upload } from "../kit/upload.js";
import { notSensitive } from "./confirming.js";

function finish({ quiz, left_out }) {
  const place = quizPlace(quiz, "ratings");
  return left_out ? [notes([left_out]), next(place, "Open the task")] : go(place);
}

export function collectingCard() {
  const picker = photoPicker({ zips: false });
  const slot = jobSlot("rating-task", finish);

  async function create({ quiz, attributes, ...settings }) {
    // The server refuses a taken name too, but only after the upload.
    if (await get(path`quizzes/${quiz}/versions`).catch(unlessMissing)) {
      throw new Error(`There is already a quiz or a rating task “${quiz}”. Choose another name.`);
    }
    const images = await upload("trainer", picker.chosen(), slot.element);
    const request = { images, attributes: listed(attributes, ","), ...settings };
    await slot.follow(await post(path`ratingTasks/${quiz}`, request));
  }

  return card(
    "Collect ratings of your faces",
    h("p.small", "Each rater judges a share of the faces on one attribute. The task is listed under Quizzes."),
    form(
      "Make the task",
      create,
      picker.element,
      row(
        field("Task name", { name: "quiz", ...NAME }, "It is part of the link, which anyone can open."),
        field(
          "Adjectives to rate",
          { name: "attributes", required: true, placeholder: "trustworthy, dominant" },
          "Each completes “How … does this person look?”",
        ),
      ),
      more(
        "The scale and the raters’ share",
        field("Points on the scale", { name: "points", type: "number", min: 2, max: 11, placeholder: 7 }),
        field("Most faces for a rater", {
          name: "faces_per_rater",
          type: "number",
          min: 10,
          max: 500,
          placeholder: 100,
        }),
      ),
      check("Everyone pictured agreed to have their photo shown to raters", {
        name: "pictured_people_consented",
        required: true,
      }),
      notSensitive(),
    ),
    slot.element,
  );
}
