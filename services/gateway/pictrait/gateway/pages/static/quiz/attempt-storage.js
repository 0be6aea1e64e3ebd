/**
 * What the browser keeps about one quiz: a record for each attempt, with its token and its unsent answers.
 *
 * The tab's storage holds the records of the one person who is using the tab. A record is in the browser's storage
 * too, and so outlives the tab, if it has a participant id, is unfinished, or its respondent asked to keep it.
 */
export class AttemptStorage {
  // Without storage the quiz still works; it only cannot resume.
  #tab = {};
  #browser = {};
  #prefix;

  constructor(quiz, isLasting) {
    this.#prefix = `pictrait.v1/${quiz}/`;
    try {
      if (isLasting) [this.#tab, this.#browser] = [sessionStorage ?? {}, localStorage ?? {}];
    } catch {}
  }

  /** The oldest first. Another tab may have written a newer copy. */
  inTab() {
    return this.#read(this.#tab, this.#browser);
  }

  inBrowser() {
    return this.#read(this.#browser);
  }

  /** The records of a participant id, in any case, or with "" those that have no id. */
  of(participant) {
    return this.inBrowser().filter((record) => record.participant.toLowerCase() === participant.toLowerCase());
  }

  /** Hands the tab to the person whose records these are. */
  setTab(records) {
    for (const { key } of this.inTab()) delete this.#tab[this.#prefix + key];
    for (const record of records) this.save(record);
  }

  save(record) {
    const key = this.#prefix + record.key;
    try {
      this.#tab[key] = JSON.stringify(record);
      if (record.participant || !record.completed || record.kept) this.#browser[key] = this.#tab[key];
      else delete this.#browser[key];
    } catch {}
  }

  forget({ key }) {
    delete this.#tab[this.#prefix + key];
    delete this.#browser[this.#prefix + key];
  }

  /** Whether a `storage` event tells of another tab saving this record. */
  isSavedBy(event, { key }) {
    return event.key === this.#prefix + key && event.newValue !== null;
  }

  #read(store, newer = {}) {
    return Object.keys(store)
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => JSON.parse(newer[key] ?? store[key]))
      .sort((a, b) => a.time - b.time);
  }
}
