import { h, heading, isSettling, notice } from "./dom.js";
import { formatOf } from "./formats/index.js";
import { creditsButton, isLoaded } from "./pictures.js";

const PRELOADED_QUESTIONS = 3;

/**
 * What every question has around the part that its format draws. The screen keeps no answer of its own: `update`
 * marks whatever the attempt holds.
 */
export function questionScreen(view, attempt, position, { step, submit, edit }) {
  const { root, t } = view;
  const { questions, total } = attempt.progress;
  const question = questions[position];
  const format = formatOf(question);
  const chosen = () => attempt.progress.questions[position].chosen;
  let readyAt;
  let columns = 1;

  const body = format.body(question, {
    t,
    chosen,
    edit,
    submit: (options) => submit(options, Math.round(performance.now() - readyAt)),
  });
  const { buttons, confirm } = body;
  const stage = h("div.stage", {}, body.content);
  const waiting = h("p.waiting", { "aria-live": "polite" });
  const stepButton = (by, text) => h("button", { onclick: () => step(by) }, text);
  const back = stepButton(-1, t("Back"));
  const forward = stepButton(1, t("Next"));

  function update() {
    // Nobody can judge pictures that they have not seen, and their time starts when they can.
    const isReady = [...screen.querySelectorAll("img")].every(isLoaded);
    if (isReady) readyAt ??= performance.now();
    waiting.textContent = isReady ? "" : t("Waiting for the pictures…");
    if (confirm) confirm.disabled = !isReady;
    const ids = chosen();
    question.options.forEach((option, index) => {
      buttons[index].disabled = !isReady;
      buttons[index].setAttribute("aria-pressed", ids.includes(option.id));
      buttons[index].part.toggle("chosen", ids.includes(option.id));
    });
    back.classList.toggle("unseen", position === 0);
    forward.classList.toggle("unseen", Boolean(confirm) || position >= attempt.progress.answered);
    body.update?.();
    // After the question's own pictures, which must not share a slow connection with up to eleven others.
    if (isReady && stage.clientWidth) preload(Object.values(attempt.progress.questions[position].next ?? {}));
  }

  function preload(laterQuestions) {
    for (const later of laterQuestions) formatOf(later).preload?.(later, stage);
  }

  function layOut() {
    if (!stage.clientWidth) return;
    columns = body.layOut?.(stage) ?? 1;
    preload(questions.slice(position + 1, position + 1 + PRELOADED_QUESTIONS));
    // On each image, since Firefox passes no event through a disabled button.
    for (const image of screen.querySelectorAll("img")) {
      image.addEventListener("load", updateIfShowing);
      image.addEventListener("error", updateIfShowing);
    }
    updateIfShowing();
  }

  function updateIfShowing() {
    if (screen.isConnected && !screen.inert) update();
  }

  /** Returns whether the key was the quiz's. */
  function onKey({ key }) {
    const focused = buttons.indexOf(root.activeElement);
    const right = t.dir === "rtl" ? -1 : 1;
    const move = { ArrowLeft: -right, ArrowRight: right, ArrowUp: -columns, ArrowDown: columns }[key];
    const isOnButton = root.activeElement?.matches("button");
    const press = (button) => isSettling(screen) || button.click();
    if (move) buttons[focused < 0 ? 0 : Math.max(0, Math.min(focused + move, buttons.length - 1))].focus();
    else if (buttons[key - 1]) press(buttons[key - 1]);
    else if (key === "Backspace") step(-1);
    else if (key === "Enter" && (!isOnButton || (confirm && focused >= 0))) press(confirm ?? forward);
    else return false;
    return true;
  }

  // The length is sure once the last question is known.
  const count = questions.length >= total ? "Question {n} of {total}" : "Question {n} of at most {total}";
  const screen = h("section.screen.question", {},
    h("div.steps", {}, back, h("span", { id: "position" }, t(count, { n: position + 1, total })), forward),
    h("progress.progress", { value: position, max: total, "aria-labelledby": "position" }),
    body.figure,
    body.instruction && h("p.prompt", { id: "prompt" }, body.instruction),
    heading(body.heading, { id: "ask", "aria-describedby": body.instruction ? "position prompt" : "position" }),
    stage,
    waiting,
    confirm,
    notice(attempt.preview ? t("Preview: these answers count nowhere.") : t(attempt.record.notice)),
    h("footer", {},
      creditsButton(view, format.pictures(question)),
      h("span.keys", {}, t("Keys: 1 to {n}, arrows, Enter, Backspace", { n: Math.min(buttons.length, 9) })),
      view.answersButton()));
  return Object.assign(screen, { questionId: question.id, update, layOut, onKey });
}
