// Answers as they arrive: totals, flags, drop-off and option shares.
import { fileAddress, get } from "../kit/api.js";
import { badge, card, figures, fill, h, table } from "../kit/dom.js";
import { choice } from "../kit/forms.js";
import { live } from "../kit/live.js";
import { path } from "../kit/places.js";
import { count, duration, number, percent } from "../kit/words.js";
import { CLOSED, refreshStateBadge } from "./state.js";

const FLAGS = { "too-fast": "Too fast", "same-position": "Always the same position", "failed-repeat": "Failed the repeated question" };

export const optionPicture = (sha256, alt) => h("img", { loading: "lazy", alt, src: fileAddress(`quiz/files/${sha256}`) });

async function statistics(quiz, query) {
  // Without the time of the count, an unchanged count draws nothing.
  const { count_time, ...counts } = await get(path`quizzes/${quiz}/statistics`, query);
  return counts;
}

export function totalsCard(quiz) {
  let closedBy;
  async function load() {
    const totals = await statistics(quiz, { all_versions: true });
    if (totals.closed_by !== closedBy) await refreshStateBadge(quiz);
    closedBy = totals.closed_by;
    return totals;
  }
  return card("Answers so far", live(2, load, totalsView));
}

const totalsView = (totals) => [
  h("div.actions", totals.closed_by ? badge(CLOSED[totals.closed_by]) : badge("Open", "good"), h("span.small", totals.started ? "These figures cover every version, and update by themselves." : "Waiting for the first person. These figures update by themselves.")),
  figures(["Started", number(totals.started)], ["Finished", number(totals.finished)], ["With any warning flag", number(totals.flagged)], ["Median time", duration(totals.median_seconds)]),
  totals.expired > 0 && h("p.small", `Started and Finished include ${count(totals.expired, "expired attempt")}, whose answers are erased.`),
  totals.flagged > 0 && h("ul.chips", { "aria-label": "Flags" }, Object.entries(FLAGS).map(([flag, words]) => h("li", words, " ", h("b", number(totals.flags[flag] ?? 0))))),
  totals.fit_ratings.some(Boolean) && [h("h3", "How well people say their result fits, from 1 to 7"), shares(totals.fit_ratings.map((chosen, at) =>
    ({ label: String(at + 1), share: chosen / totals.fit_ratings.reduce((sum, one) => sum + one) })))],
];

/** Loaded only while it is open, since the questions are most of the data. */
export function questionsCard(quiz, version) {
  const body = h("div");
  const pictures = new Map();
  const pictureOf = (key, { sha256, label }) => pictures.get(key) ?? pictures.set(key, optionPicture(sha256, label)).get(key);
  let form;

  function draw({ forms, questions }) {
    const list = h("ol.questions");
    const show = (wanted) => {
      form = wanted;
      fill(list, questions.filter((question) => question.form === form).map((question) => questionView(question, pictureOf)));
    };
    show(form ?? forms[0].form);
    const options = forms.map(({ form, started, finished }) => [form, `${form}: ${number(finished)} of ${number(started)} finished`]);
    return [h("p.small", `Version ${version} only.`), forms.length > 1 && [dropOff(questions), choice("Form", { value: form, onchange: ({ target }) => show(target.value) }, options)], list];
  }

  const element = h("details.card", { ontoggle: () => fill(body, element.open && live(5, () => statistics(quiz, { version }), draw)) },
    h("summary", h("h2", "Drop-off and choices, question by question")), body);
  return element;
}

/** By place in the form, since a calibration spreads its people thinly over many forms. */
function dropOff(questions) {
  const places = [];
  let at;
  questions.forEach(({ form, reached, stopped }, index) => {
    at = form === questions[index - 1]?.form ? at + 1 : 0;
    const place = (places[at] ??= { at, reached: 0, stopped: 0 });
    place.reached += reached;
    place.stopped += stopped;
  });
  const rows = places.filter(({ stopped }) => stopped).map(({ at, reached, stopped }) =>
    [`Question ${at + 1}`, number(reached), `${number(stopped)} (${percent(stopped / reached)})`]);
  return [
    h("h3", "Drop-off over all forms"),
    rows.length ? table("Drop-off over all forms", ["Place", "Reached it", "Stopped here"], rows) : h("p", "No one has stopped part-way."),
  ];
}

const questionView = (question, pictureOf) =>
  h("li",
    h("div", h("h3", question.label || question.question_id),
      h("p.small", `${number(question.answered)} answered · ${number(question.stopped)} stopped here`, question.answered > 0 && ` · ${duration(question.median_seconds)}`)),
    shares(question.options, (option) => option.sha256 && pictureOf(`${question.form} ${question.question_id} ${option.option_id}`, option)));

const shares = (options, pictureOf) =>
  h("ul.shares", options.map((option) =>
    h("li", pictureOf?.(option) || h("span.small", option.label), h("progress", { value: option.share, "aria-hidden": "true" }), h("b", percent(option.share)))));
