// Making a question of the pictures that are ticked in the gallery.
import { post } from "../kit/api.js";
import { card, fill, h } from "../kit/dom.js";
import { ask, field } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { composedList, strip } from "./composed.js";

const [LEAST, MOST] = [2, 12];

export async function composer(study) {
  const saved = h("div", await composedList(study));
  const redraw = async () => fill(saved, await composedList(study));

  function compose(pictures, done) {
    if (pictures.length < LEAST || pictures.length > MOST) throw new Error(`A question takes ${LEAST} to ${MOST} pictures.`);
    const save = async ({ prompt }) => {
      await post(path`studies/${study.name}/questions`, { pictures: pictures.map(({ id }) => id), prompt });
      await redraw();
      done();
    };
    ask("Your own question", "Keep the question", save, strip(study, pictures),
      field("What to ask", { name: "prompt", maxlength: 300, placeholder: "Which is more like you?" }, "If empty, the usual words."));
  }

  const about = "Tick pictures to make a question by hand, such as the two poles of a trait. Everyone you invite is asked it, and you can pin it in the quiz.";
  return { compose, redraw, element: card("Your own questions", h("p.small", about), saved) };
}
