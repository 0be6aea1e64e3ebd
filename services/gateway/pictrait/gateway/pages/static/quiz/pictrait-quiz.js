import { call, isBarred, persist } from "./api.js";
import { AttemptStorage } from "./attempt-storage.js";
import { addStyle, button, h } from "./dom.js";
import { introScreen, resumeScreen } from "./intro.js";
import { readLink } from "./link.js";
import { View } from "./view.js";
import { translator } from "./words.js";

/**
 * `<pictrait-quiz quiz="NAME">`. Its children are shown until it has a screen of its own.
 * It decides whose visit this is, and which attempt is theirs. A `Player` then takes them through it.
 */
class PictraitQuiz extends HTMLElement {
  #view = new View(this);
  #storage;
  #link;
  #player;

  step = (by) => this.#player?.step(by);
  onKey = (event) => this.#view.onKey(event);

  async connectedCallback() {
    if (this.#storage) return;
    const view = this.#view;
    this.#storage = new AttemptStorage(this.getAttribute("quiz"), !this.hasAttribute("preview"));
    this.addEventListener("keydown", this.onKey);
    const own = JSON.parse(this.querySelector("script[type='application/json']")?.text ?? "{}");
    [view.t] = await Promise.all([
      translator(this.closest("[lang]")?.lang ?? "", own),
      addStyle(view.root, "../theme.css"),
      addStyle(view.root, "quiz.css"),
    ]);
    view.answersButton = this.#answersButton;
    // A page that the browser's Back button revives may be out of date.
    addEventListener("pageshow", (event) => event.persisted && this.#open());
    this.#open();
  }

  async #open(message = "") {
    const view = this.#view;
    const storage = this.#storage;
    this.#leave();
    if (this.hasAttribute("preview")) return message ? view.showMessage(message) : this.#preview();
    const quiz = await this.#fetchQuiz();
    if (quiz.isBarred) return view.showMessage(quiz.unavailable);
    view.say(message);
    const { participant } = this.#link;
    // An id that came in a link is not in force on a link without it.
    const own = participant ? storage.of(participant) : storage.inTab().filter((record) => !record.linked);
    if (own.length) return this.#play(own);
    storage.setTab([]);
    if (!participant && storage.of("").length) this.#offerToResume(quiz);
    else this.#showIntro(quiz);
  }

  /** Resolves to the published quiz, or to `{unavailable}` with the reason. Reads the link by the quiz's settings. */
  async #fetchQuiz() {
    const { t } = this.#view;
    const path = `quizzes/${encodeURIComponent(this.getAttribute("quiz"))}`;
    const onTrouble = async () => {
      if (await isBarred(path)) throw new Error("barred");
      this.#view.say(t("The quiz cannot be reached. Trying again…"));
    };
    const quiz = await persist(() => call("GET", path), onTrouble).catch((error) => ({
      unavailable: error.status ? t("This quiz is not open.") : t("This quiz may not be shown on this site."),
      isBarred: !error.status,
      // An attempt can still be finished after its quiz is withdrawn.
      participant_parameter: this.#storage.inBrowser().at(-1)?.parameter,
    }));
    this.#link = readLink(this, quiz);
    return quiz;
  }

  #offerToResume(quiz) {
    const earlier = () => this.#storage.of("");
    const resume = () => (earlier().length ? this.#play(earlier()) : this.#open());
    const afresh = () => {
      for (const record of earlier()) {
        this.#storage.forget(record);
        this.#loadPlayer().then((module) => module?.deliver(record));
      }
      this.#showIntro(quiz);
    };
    this.#view.show("resume", resumeScreen(this.#view, quiz.title ?? earlier().at(-1).title, resume, afresh));
    this.#loadPlayer();
  }

  /** `refusal` says why a start failed, and `typed` is the id that it had. */
  #showIntro(quiz, refusal, typed) {
    const view = this.#view;
    const earlier = this.#storage.inTab();
    const back = earlier.length > 0 && button(view.t("Back to my result"), () => this.#play(earlier), true);
    if (quiz.unavailable) {
      const hasOwnWords = !view.hasScreen && this.innerText.trim();
      return hasOwnWords || view.showMessage(quiz.unavailable, back);
    }
    view.show("intro", introScreen(view, quiz, this.#link, {
      refusal,
      typed,
      back,
      // The next person may be at the screen by now.
      hidesAnswers: earlier.some((record) => record.participant && !record.linked),
      hasKnownIds: this.#storage.inBrowser().some((record) => record.participant),
      start: (fields) => this.#start(quiz, fields),
    }));
    this.#loadPlayer();
  }

  async #backToIntro(refusal, typed) {
    this.#leave();
    const quiz = await this.#fetchQuiz();
    this.#view.say("");
    this.#showIntro(quiz, refusal, typed);
  }

  #start(quiz, { typed = "", ...fields }) {
    const participant = this.#link.participant || typed.trim();
    const sendsId = participant && quiz.participant_ids !== "off";
    const known = sendsId ? this.#storage.of(participant) : [];
    const isRetake = quiz.retakes && !quiz.closed_by && known.at(-1)?.completed;
    if (known.length && !isRetake) return this.#play(known);
    if (quiz.closed_by) return this.#showIntro(quiz, "This browser holds no answers for that id.", typed);
    // crypto.randomUUID needs HTTPS.
    const key = crypto.getRandomValues(new Uint32Array(6)).join("-");
    const start = { ...this.#link.start, ...fields, consent: true, consent_id: quiz.consent_id, request_id: key };
    if (sendsId) start.participant_id = participant;
    const { name, title, notice, participant_parameter: parameter } = quiz;
    const earlier = isRetake ? known : this.#storage.inTab().filter((record) => record.participant === participant);
    this.#play([...earlier, { key, quiz: name, title, notice, parameter, participant, start, unsent: [] }]);
  }

  #preview() {
    const [quiz, id, token] = ["quiz", "preview", "token"].map((name) => this.getAttribute(name));
    this.#play([{ key: id, quiz, id, token, notice: "", participant: "", unsent: [] }]);
  }

  /** Gives the tab to the person whose records these are, and shows the last of them. */
  async #play(records) {
    const view = this.#view;
    const record = Object.assign(records.at(-1), { time: Date.now(), linked: Boolean(this.#link?.participant), retakes: this.#link?.retakes });
    this.#storage.setTab(records);
    this.#leave();
    const module = await this.#loadPlayer();
    if (!module) return view.showMessage(view.t("Reload the page to go on."));
    this.#player = new module.Player(view, this.#storage, record, {
      onAgain: () => this.#backToIntro(),
      onRefused: (refusal) => this.#backToIntro(refusal, record.participant),
      onReopen: (message) => this.#open(message),
    });
  }

  #leave() {
    this.#player?.close();
    if (this.#view.hasScreen) this.#view.wait();
  }

  #loadPlayer = () => this.#view.load("player", "question");

  #answersButton = () => {
    const view = this.#view;
    const records = () => this.#storage.inTab().filter((record) => record.id);
    const onErased = (record) => {
      if (record.key === this.#player?.record.key) this.#player.close();
      this.#storage.forget(record);
    };
    const onAllErased = () => this.#open(view.t("Your answers are erased."));
    const onclick = () => import("./answers.js").then(
      ({ answersDialog }) => answersDialog(view, records(), { onErased, onAllErased }),
      () => view.say(view.t("Reload the page to go on.")));
    return !this.hasAttribute("preview") && records().length > 0 && h("button", { onclick }, view.t("My answers"));
  };
}

if (!customElements.get("pictrait-quiz")) customElements.define("pictrait-quiz", PictraitQuiz);
