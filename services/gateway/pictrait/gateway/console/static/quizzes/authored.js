// Making a quiz from a table of keyed pictures.
import { get, post } from "../kit/api.js";
import { card, fill, h, later, more, next, notes } from "../kit/dom.js";
import { choice, field, form, listed, NAME, row, TABLE, text } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { photoPicker } from "../kit/picker.js";
import { go, path, quizPlace } from "../kit/places.js";
import { upload, uploadOne } from "../kit/upload.js";
import { FORMATS } from "../kit/words.js";
import { questionnaireField } from "../studies/questionnaire.js";

const EXAMPLE = `image,question,caption,trait,direction
party.jpg,1,Out with a crowd,extraversion,high
sofa.jpg,1,A quiet night in,extraversion,low`;

export function authoredCard() {
  const slot = jobSlot("authored", made);
  const body = h("div");
  const opener = more("Choose the pictures and their key", body);
  opener.addEventListener("toggle", () => body.firstChild || fill(body, later(keyForm(slot))));
  const words =
    "Bring pictures that depict traits, and a table that says which. You can publish it at once, as untested.";
  return card("Write a quiz of your own", h("p", words), opener, slot.element);
}

function made(result) {
  const place = quizPlace(result.quiz, "key", result.version);
  const remarks = listed(result.notes);
  if (!remarks.length) return go(place);
  return [h("p.success", "The quiz is made."), notes(remarks), h("div.actions", next(place, "See the quiz"))];
}

async function keyForm(slot) {
  const picker = photoPicker({ zips: true });
  const questionnaire = questionnaireField("End with a questionnaire", (await get("questionnaires")).questionnaires);

  async function create({ quiz, title, consent, key, format, prompt, answers }) {
    const authored = {
      images: await upload("trainer", picker.chosen(), slot.element),
      key: await uploadOne("trainer", key),
      questionnaire: await questionnaire.chosen(),
      format,
      prompt,
      answers: listed(answers),
    };
    await slot.follow(await post(path`quizzes/${quiz}:new`, { title, consent, authored }));
  }

  const example = h("a", { href: `data:text/csv,${encodeURIComponent(EXAMPLE)}`, download: "key.csv" }, "an example");
  return form(
    "Make the quiz",
    create,
    picker.element,
    field("Key", { name: "key", required: true, ...TABLE }, [
      "A row for each picture, with “image”, “question”, “caption”, “trait” and “direction” (high or low). Pictures that share a question are shown together. Download ",
      example,
      ".",
    ]),
    row(
      field("Name of the quiz’s link", { name: "quiz", ...NAME }, "The name of an earlier try adds a version."),
      choice("Format", { name: "format" }, { "": "As the key suggests", ...FORMATS }),
    ),
    questionnaire.element,
    h("p.small", "A questionnaire gives people the trait scores that you need to test the quiz. It can come later."),
    more(
      "Title, consent and wording",
      field("Title", { name: "title" }, "What people see at the top of the page."),
      text("Consent text", { name: "consent" }, "If empty, a standard text."),
      field("What to ask", { name: "prompt", placeholder: "Which is more like you?" }, "Where the key does not say."),
      text("Answers for rating, one to a line", { name: "answers" }, "From lowest to highest. By default five."),
    ),
  );
}
