import { Attempt } from "./attempt.js";
import { confirmDialog } from "./confirm.js";
import { button } from "./dom.js";
import { questionScreen } from "./question.js";

export { deliver } from "./attempt.js";

/**
 * Takes a respondent through one attempt. The screen follows from the attempt's progress and from `#position`, the
 * question that they are looking at.
 */
export class Player {
  #view;
  #attempt;
  #exits;
  #position = Number.POSITIVE_INFINITY;
  #hasShownResult = false;
  #closing = new AbortController();

  /** `exits` has `onAgain()`, `onRefused(message)` for a start that failed, and `onReopen(message)`. */
  constructor(view, storage, record, exits) {
    const { t } = view;
    this.#view = view;
    this.#exits = exits;
    this.record = record;
    this.#attempt = new Attempt(storage, record, {
      onChange: () => this.#render(),
      onConnection: (isUp) => this.#onConnection(isUp),
      onDropped: () => view.say(t("Your last change came too late, and was not stored.")),
      onFailed: () => view.showMessage(t("Reload the page to go on.")),
      onGone: (error) =>
        record.id ? exits.onReopen(t("Your earlier answers are no longer stored.")) : exits.onRefused(error.message),
    });
    const onStorage = (event) => storage.isSavedBy(event, record) && this.#yieldToOtherTab();
    addEventListener("storage", onStorage, { signal: this.#closing.signal });
    this.#attempt.open();
  }

  /** Moves among the questions already seen. Returns false if there is none that way. */
  step = (by) => {
    const { progress } = this.#attempt;
    if (!progress || progress.result || this.#isClosed) return false;
    // The answer on its way may end the attempt, and a change made behind it could not be stored.
    if (isWaiting(progress)) return true;
    const to = this.#position + by;
    if (to < 0 || to > progress.answered) return false;
    this.#position = to;
    this.#render();
    return true;
  };

  close() {
    this.#closing.abort();
    this.#attempt.close();
  }

  get #isClosed() {
    return this.#closing.signal.aborted;
  }

  #render() {
    const view = this.#view;
    const { progress } = this.#attempt;
    if (progress.result) return this.#showResult();
    this.#position = Math.min(this.#position, progress.answered);
    if (isWaiting(progress)) return view.wait();
    const isShowing = view.screen.questionId === progress.questions[this.#position].id && !view.screen.inert;
    if (isShowing) return view.screen.update();
    const actions = { step: this.step, submit: this.#submit, edit: this.#edit };
    view.show("question", questionScreen(view, this.#attempt, this.#position, actions));
  }

  #submit = (options, milliseconds) =>
    this.#change(options, () => {
      this.#attempt.answer(this.#position, options, milliseconds);
      this.#position += 1;
      this.#view.element.dispatchEvent(new Event("pictrait-answer"));
    });

  #edit = (options) => this.#change(options, () => this.#attempt.edit(this.#position, options));

  /** Makes a change, after asking if it would discard later answers. */
  #change(options, apply) {
    const { t } = this.#view;
    const onConfirm = () => {
      apply();
      this.#render();
    };
    if (!this.#attempt.wouldDiscard(this.#position, options)) return onConfirm();
    const warning = t("The later questions were chosen from this answer, so your answers to them will be discarded.");
    confirmDialog(this.#view, t("Change this answer?"), warning, t("Yes, change it"), onConfirm);
  }

  async #showResult() {
    if (this.#hasShownResult) return;
    this.#hasShownResult = true;
    const view = this.#view;
    const module = await view.load("result");
    if (this.#isClosed) return;
    if (!module) return view.showMessage(view.t("Reload the page to go on."));
    view.show("result", module.resultScreen(view, this.#attempt, this.#exits.onAgain));
    module.complete(view.element, this.#attempt);
  }

  #onConnection(isUp) {
    const view = this.#view;
    const { t } = view;
    if (isUp) {
      view.say("");
      // Fetched ahead, and only over a connection that has just worked.
      if (this.#attempt.progress) view.load("result");
    } else if (this.#attempt.progress) view.say(t("No connection. Your answers are kept, and will be sent."));
    else view.say(t("The quiz cannot be reached. Trying again…"));
  }

  /** One tab at a time holds an unfinished attempt, so that no screen shows answers that have since changed. */
  #yieldToOtherTab() {
    if (this.#hasShownResult) return;
    const { t } = this.#view;
    this.close();
    this.#view.say("");
    const takeBack = button(t("Continue here"), () => this.#exits.onReopen());
    this.#view.showMessage(t("This quiz is open in another tab."), takeBack);
  }
}

/** Whether the next screen depends on the server's reply. */
function isWaiting({ questions, answered }) {
  return answered === questions.length;
}
