import { call, persist } from "./api.js";
import { isSameChoice, progressOf, withAnswer, withDraft } from "./progress.js";

/**
 * An attempt as its respondent sees it. Its `progress` is always worked out from three things: what the server has
 * confirmed, the answers that wait in `record.unsent`, and `record.draft`. The record survives a reload.
 */
export class Attempt {
  #storage;
  #listener;
  #confirmed;
  #isSending = false;
  #isClosed = false;

  /**
   * `listener` has `onChange()` and `onConnection(isUp)`; `onDropped()` if answers were refused; `onGone(error)` if the
   * server has no such attempt, or refused to start it; and `onFailed()` if it cannot be opened for another reason.
   */
  constructor(storage, record, listener) {
    this.#storage = storage;
    this.#listener = listener;
    this.record = record;
  }

  /** Undefined until the server has replied. */
  get progress() {
    if (!this.#confirmed || this.#confirmed.result) return this.#confirmed;
    const { unsent, draft } = this.record;
    const progress = unsent.reduce(withAnswer, this.#confirmed);
    return draft ? withDraft(progress, draft) : progress;
  }

  /** Fetches the attempt, or starts it. A start whose reply was lost is repeated, even after a reload. */
  async open({ dropsUnsent = false } = {}) {
    const { record } = this;
    try {
      const reply = await (record.id
        ? this.#call("GET", `attempts/${record.id}`)
        : this.#call("POST", `quizzes/${record.quiz}/attempts`, record.start));
      this.save({ id: reply.id, token: record.token ?? reply.token });
      this.adaptive = reply.adaptive;
      this.preview = reply.preview;
      this.#confirmed = progressOf(reply);
    } catch (error) {
      if (this.#isClosed) return;
      if (record.id && error.status !== 404) return this.#listener.onFailed();
      this.#storage.forget(record);
      return this.#listener.onGone(error);
    }
    if (dropsUnsent) {
      this.save({ unsent: [], draft: undefined });
      this.#listener.onDropped();
    }
    this.#listener.onChange();
    this.#send();
  }

  /** Whether choosing these options at this position would discard later answers. */
  wouldDiscard(position, options) {
    const { questions, answered } = this.progress;
    const { adaptive, chosen } = questions[position];
    return adaptive && position + 1 < answered && !isSameChoice(chosen, options);
  }

  answer(position, options, milliseconds) {
    const { questions, answered } = this.progress;
    const { id, adaptive, chosen, next } = questions[position];
    if (position < answered && isSameChoice(chosen, options)) return;
    if (position === answered || adaptive) delete this.record.draft;
    this.record.unsent.push({ id, options, milliseconds, following: next?.[options[0]] });
    this.save();
    this.#send();
  }

  /** Takes a choice that may still change. It is sent at once, unless sending it would move the attempt on. */
  edit(position, options) {
    const { questions, answered } = this.progress;
    const { id, adaptive } = questions[position];
    if (position < answered && !adaptive) this.answer(position, options);
    else this.save({ draft: { id, options } });
  }

  save(changes) {
    Object.assign(this.record, changes);
    if (!this.#isClosed) this.#storage.save(this.record);
  }

  /** Nothing more is sent, saved or reported. */
  close() {
    this.#isClosed = true;
  }

  async #send() {
    if (this.#isSending) return;
    this.#isSending = true;
    const { unsent } = this.record;
    try {
      while (unsent.length) {
        const minimal = !this.adaptive;
        const reply = await this.#call(...answerCall(this.record, unsent[0], minimal));
        const sent = unsent.shift();
        this.#confirmed = minimal ? { ...withAnswer(this.#confirmed, sent), result: reply.result } : progressOf(reply);
        this.save();
        this.#listener.onChange();
      }
    } catch (error) {
      if (this.#isClosed) return;
      if (!error.status) throw error;
      // The attempt was finished or erased elsewhere, so what the server has stands.
      await this.open({ dropsUnsent: true });
    } finally {
      this.#isSending = false;
    }
  }

  /** Retries until the server replies. Fails if it refuses, or once the attempt is closed. */
  async #call(method, path, body) {
    const stopIfClosed = () => {
      if (this.#isClosed) throw new Error("The attempt is closed.");
    };
    const send = async () => {
      stopIfClosed();
      return call(method, path, { token: this.record.token, body });
    };
    const onTrouble = () => {
      stopIfClosed();
      this.#listener.onConnection(false);
    };
    const reply = await persist(send, onTrouble);
    stopIfClosed();
    this.#listener.onConnection(true);
    return reply;
  }
}

/** Sends the waiting answers of an attempt that the browser is forgetting. */
export async function deliver(record) {
  for (const answer of record.unsent) {
    const [method, path, body] = answerCall(record, answer, true);
    await persist(() => call(method, path, { token: record.token, body }), () => {}).catch(() => {});
  }
}

function answerCall(record, { id, options, milliseconds }, minimal) {
  return ["PUT", `attempts/${record.id}/answers/${encodeURIComponent(id)}`, { options, milliseconds, minimal }];
}
