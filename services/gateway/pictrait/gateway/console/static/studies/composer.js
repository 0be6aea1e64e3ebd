// Ticking pictures in the gallery to make a question of them.
import { post } from "../kit/api.js";
import { card, fill, h } from "../kit/dom.js";
import { action, ask, field } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { count } from "../kit/words.js";
import { composedList, strip } from "./composed.js";

const [LEAST, MOST] = [2, 12];

export async function composer(study) {
  const ticked = new Map();
  const tally = h("span", { role: "status" });
  const tray = h("div.tray", { hidden: true }, tally, h("div.actions", action("Make a question", compose, "button"), action("Clear", clear, "link")));
  const saved = h("div", await composedList(study));

  function draw() {
    tray.hidden = !ticked.size;
    fill(tally, `${count(ticked.size, "picture")} ticked`);
  }

  function clear() {
    ticked.clear();
    for (const box of document.querySelectorAll(".gallery :checked")) box.checked = false;
    draw();
  }

  function compose() {
    const pictures = [...ticked.values()];
    if (pictures.length < LEAST || pictures.length > MOST) throw new Error(`A question takes ${LEAST} to ${MOST} pictures.`);
    const save = async ({ prompt }) => {
      await post(path`studies/${study.name}/questions`, { pictures: pictures.map(({ id }) => id), prompt });
      fill(saved, await composedList(study));
      clear();
    };
    ask("Your own question", "Keep the question", save, strip(study, pictures),
      field("What to ask", { name: "prompt", maxlength: 300, placeholder: "Which is more like you?" }, "If empty, the usual words."));
  }

  function checkbox({ id, name }) {
    const onchange = ({ target }) => {
      if (target.checked) ticked.set(id, { id, name });
      else ticked.delete(id);
      draw();
    };
    return h("input", { type: "checkbox", checked: ticked.has(id), "aria-label": `Put ${name} in a question`, onchange });
  }

  const about = "Tick pictures to make a question by hand, such as the two poles of a trait. Everyone you invite is asked it, and you can pin it in the quiz.";
  return { checkbox, element: [card("Your own questions", h("p.small", about), saved), tray] };
}
