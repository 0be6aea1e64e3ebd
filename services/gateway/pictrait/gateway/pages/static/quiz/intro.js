import { button, h, heading, notice } from "./dom.js";
import { creditsButton, picture } from "./pictures.js";

/** Asks for consent, and for what the link has not given. `start` gets the form's fields. */
export function introScreen(view, quiz, link, { refusal, typed, back, hidesAnswers, hasKnownIds, start }) {
  const { t } = view;
  const cover = quiz.cover.slice(0, 5);
  const isRequired = quiz.participant_ids === "required";
  const asksId = !link.participant && (isRequired || (link.isUnfilled && quiz.participant_ids !== "off"));
  const required = isRequired || quiz.closed_by ? "" : null;
  const idField = asksId && h("label", {}, t("Your participant id"),
    h("input", { name: "typed", value: typed, required, maxlength: 128, autocomplete: "off", autocapitalize: "off" }));
  const groupField = quiz.groups.length > 0 && !link.start.group && h("label", {}, t("Compare me with"),
    h("select", { name: "group" }, ["", ...quiz.groups].map((value) => h("option", { value }, t(value || "Everyone")))));
  const alert = h("p.refusal", { role: "alert" }, refusal && t(refusal));
  function onsubmit(event) {
    event.preventDefault();
    start(Object.fromEntries(new FormData(event.target)));
  }
  const form = (label, ...fields) => h("form", { onsubmit }, fields, alert, h("button.button", {}, label));
  const body = quiz.closed_by
    // Someone who typed their id can still get back to their attempt and its completion link.
    ? [refusal !== quiz.closed_message && h("p", {}, t(quiz.closed_message)), asksId && hasKnownIds ? form(t("Resume"), idField) : alert]
    : [notice(t(quiz.notice)), form(t("I agree, start"), h("p.small", {}, t(quiz.consent)), idField, groupField)];
  return h("section.screen.intro", {},
    cover.length > 0 && h("div.fan", { "aria-hidden": true }, cover.map((option) => picture(option, 220))),
    h("div", {},
      !quiz.closed_by && h("p.eyebrow", {}, lengthOf(quiz, t)),
      heading(t(quiz.title)),
      body,
      back,
      quiz.sample && !quiz.closed_by && h("p.small", {}, h("b", {}, t("About the scores:")), ` ${t(quiz.sample)}`),
      footer(view, cover, hidesAnswers)));
}

/** For a new tab that finds attempts with no participant id, which may be someone else's. */
export function resumeScreen({ t }, title, resume, afresh) {
  return h("section.screen.blank", {},
    heading(t(title)),
    h("p", {}, t("This browser holds earlier answers to this quiz. If they are not yours, start afresh.")),
    h("p.actions", {}, button(t("Resume"), resume), button(t("Start afresh"), afresh, true)));
}

export function footer(view, pictures, hidesAnswers) {
  const { t } = view;
  const translated = t.byModel && h("span", {}, t("Translated by a model"));
  return h("footer", {}, creditsButton(view, pictures), !hidesAnswers && view.answersButton(), translated);
}

function lengthOf({ length: n, adaptive }, t) {
  const size = adaptive ? t("Up to {n} questions", { n }) : n > 1 ? t("{n} questions", { n }) : t("1 question");
  return `${size} · ${t("about {minutes} min", { minutes: Math.ceil(n / 10) })}`;
}
