// A study's people: those who are answering its calibration, and those who were imported.
import { get } from "../kit/api.js";
import { card, empty, figures, h, next, notes, table } from "../kit/dom.js";
import { choice, copyable } from "../kit/forms.js";
import { live } from "../kit/live.js";
import { go, path, quizLink, quizPlace, studyPlace } from "../kit/places.js";
import { decimal, number, spelled } from "../kit/words.js";
import { questionsCard, totalsCard } from "../quizzes/statistics.js";
import { linksOf } from "./launching.js";

export default async function answersStep(study) {
  const links = await linksOf(study);
  if (!links.length && !study.people) return empty("No one is invited yet", "Launch a calibration to get a link to send out.", next(studyPlace(study.name, "invite"), "Invite people"));
  const wanted = new URLSearchParams(location.search).get("quiz");
  const { quiz, calibration } = links.find((link) => link.quiz.name === wanted) ?? links[0] ?? {};
  return [
    links.length > 1 && linkChoice(study, links, quiz),
    quiz && [linkCard(quiz, calibration), totalsCard(quiz.name)],
    quiz && card("Ready for a build", live(5, () => get(path`studies/${study.name}/progress`), progressView)),
    study.people > 0 && importedCard(study),
    h("div.between",
      h("p.lead", calibration && (calibration.people_needed
        ? `Build once you have about ${number(calibration.people_needed)} people. With fewer, a weak link to a trait may not show.`
        : ["Build once you have as many people as ", h("a", { href: studyPlace(study.name, "invite") }, "the plan"), " asks for. With fewer, a weak link to a trait may not show."])),
      next(studyPlace(study.name, "build"), "Build the quiz")),
    quiz && questionsCard(quiz.name, calibration.version),
  ];
}

const linkChoice = (study, links, shown) =>
  h("div.row", choice("Showing", { value: shown.name, onchange: ({ target }) => go(`${studyPlace(study.name, "answers")}?${new URLSearchParams({ quiz: target.value })}`) },
    links.map(({ quiz, calibration }) => [quiz.name, `${quiz.name} (${calibration.simulated ? "a rehearsal" : "for real people"})`])));

const linkCard = ({ name, live_version, closed_by }, { version, simulated, deck }) =>
  card(simulated ? "Rehearse with this link" : "Send out this link",
    !live_version && h("p.notice", "The link does not work until you ", h("a", { href: quizPlace(name, "publish", version) }, "publish the calibration"), "."),
    closed_by && h("p.notice", "The calibration is closed, so no one can start."),
    simulated && h("p.notice", "This is a rehearsal: its answers count as simulated. Do not send it to participants."),
    deck && h("p", "Everyone gets their Big Five result from the deck. Their answers to the picture questions that follow it teach this study’s quiz."),
    copyable("Calibration link", quizLink(name)),
    h("div.actions.links",
      h("a", { href: quizPlace(name, "preview", version) }, "Try it yourself"),
      h("a", { href: quizPlace(name, "fieldwork") }, "Participant ids, quota and closing"),
      h("a", { href: quizPlace(name, "results", version) }, "Download the answers")));

const progressView = (progress) => [
  figures(["Usable people", number(progress.real_people)], progress.people_needed > 0 && ["Still needed", number(progress.people_still_needed)],
    progress.simulated_people > 0 && ["Simulated, not counted", number(progress.simulated_people)],
    ["Left out as too fast or all alike", number(progress.careless)], ["Views per picture", decimal(progress.views_per_picture, 1)], ["Fewest views", number(progress.least_views)]),
  progress.simulated && progress.people > 0 && h("p.notice", "No real person has answered yet. The other figures here, and any quiz that you build now, rest on simulated people."),
  notes(progress.notes),
  progress.people > 0 && table("Questionnaire scales", ["Scale", "People", "Mean", "SD", "Reliability (α)"],
    progress.scales.map((scale) => [spelled(scale.scale), number(scale.people), decimal(scale.mean), decimal(scale.sd), decimal(scale.alpha)])),
];

const importedCard = (study) =>
  card("Imported people",
    figures(["People", number(study.people)], [spelled(study.preference_kind), number(study.preferences)]),
    notes(study.notes),
    table("Traits", ["Trait", "People", "Mean", "SD", "Range"], study.traits.map((trait) => [trait.name, number(trait.people), decimal(trait.mean), decimal(trait.sd), trait.least != null && `${decimal(trait.least)} to ${decimal(trait.greatest)}`])));
