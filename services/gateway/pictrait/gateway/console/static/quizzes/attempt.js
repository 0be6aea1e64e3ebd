// One attempt: opening it, and erasing it.
import { can, get, post } from "../kit/api.js";
import { badge, h, table } from "../kit/dom.js";
import { action, ask, showDialog } from "../kit/forms.js";
import { path, refresh } from "../kit/places.js";
import { count, decimal, duration, spelled, when } from "../kit/words.js";
import { optionPicture } from "./statistics.js";
import { wordingView } from "./wording.js";

export const flagBadges = ({ flags }) => flags.map((flag) => badge(spelled(flag), "bad"));

/** `which`: `{attempt}` or `{participant_id}`. */
export async function openAttempt(quiz, which) {
  const { attempt, agreed_to } = await get(path`quizzes/${quiz}/attempts:find`, which);
  const { content } = await get(path`quizzes/${quiz}/versions/${attempt.version}`);
  const form = content.forms.find(({ id }) => id === attempt.form);
  const parameters = Object.entries(attempt.link_parameters).map(([name, value]) => `${name}: ${value}`);
  const dialog = showDialog(
    attempt.participant_id ? `Participant ${attempt.participant_id}` : "An attempt with no participant id",
    h(
      "div.stack",
      h(
        "div.actions",
        action("Close", () => dialog.close()),
        can("researcher") && action("Erase this attempt", () => askToErase(quiz, attempt), "link"),
      ),
      summary(attempt),
      parameters.length > 0 && h("p.small", parameters.join(" · ")),
      attempt.flags.length > 0 && h("div.actions", flagBadges(attempt)),
      scores(attempt),
      h("h3", "Answers"),
      answers(attempt, [...form.questions, ...form.follow_up]),
      h("h3", "Agreed to"),
      wordingView(agreed_to),
    ),
  );
  dialog.classList.add("wide");
}

export function askToErase(quiz, attempt) {
  const erase = () => post(path`quizzes/${quiz}/attempts:erase`, { attempt: attempt.id }).then(refresh);
  ask(
    attempt.participant_id ? `Erase the attempt of ${attempt.participant_id}?` : "Erase this attempt?",
    "Erase",
    erase,
    summary(attempt),
    h("p", "Its answers are erased for good, and its participant can start again."),
  );
}

function summary({ id, version, form, consent_time, finish_time, answers }) {
  const end = finish_time ? `finished ${when(finish_time)}` : "not finished";
  return h(
    "div",
    h("p", `Started ${when(consent_time)}, ${end}, with ${count(answers.length, "answer")}.`),
    h("p.small", `Version ${version}, form ${form}, attempt ${id}`),
  );
}

function scores({ scores, evidence }) {
  const rows = Object.entries(scores)
    .sort()
    .map(([trait, { score, low, high, validated }]) => [
      [spelled(trait), !validated && " (not validated)"],
      decimal(score),
      `${decimal(low)} to ${decimal(high)}`,
    ]);
  if (!rows.length) return null;
  return [
    evidence === "simulated" && h("p.notice", "Built on simulated people: these scores mean nothing about anyone."),
    table("Scores", ["Trait", "Score", "90% interval"], rows),
  ];
}

function answers(attempt, questions) {
  if (!attempt.answers.length) return h("p", "None yet.");
  const items = attempt.answers.map(({ question_id, chosen, milliseconds }) => {
    const question = questions.find(({ id }) => id === question_id);
    const options = question.options.filter(({ id }) => chosen.includes(id)).map(optionView);
    const asked = question.text || question.prompt || question.concept || question.id;
    return h(
      "li",
      h("p.small", `${asked} · ${duration(milliseconds / 1000)}`),
      h("div.actions", options.length ? options : "Liked none"),
    );
  });
  return h("ol.answers", items);
}

function optionView({ text, image, renditions }) {
  return renditions.length ? optionPicture(renditions[0].sha256, image) : h("b", text);
}
