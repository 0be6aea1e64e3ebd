import { all, can, post } from "../kit/api.js";
import { badge, card, empty, h, heading } from "../kit/dom.js";
import { field, form, NAME } from "../kit/forms.js";
import { go, studyPlace } from "../kit/places.js";
import { count, people } from "../kit/words.js";
import { authoredCard } from "../quizzes/authored.js";
import { deckCard } from "../quizzes/deck.js";
import { nextStep, STEPS } from "./steps.js";

const OUTLINE = [
  ["Add photos", "A few hundred is a good start. You need no other data."],
  ["Invite people", "They tap the pictures they like, then fill in a short questionnaire."],
  ["Build the quiz", "Pictrait finds the pictures that tell most, and tests them on people it held back."],
  ["Put it to use", "Publish it, embed it in your site and download the results."],
];

export default async function studiesPage() {
  const studies = await all("studies", "studies");
  return h("div.stack",
    heading("Studies", "A study is a set of photos, and the people whose tastes teach a quiz what those photos say."),
    can("researcher") && !studies.length && deckCard(),
    studies.length ? h("ul.tiles", studies.map(tile)) : can("researcher") ? outline() : empty("No studies yet", "A researcher’s key can start one."),
    can("researcher") && card("Start a study",
      form("Start the study", create, field("Study name", { name: "study", placeholder: "landscapes", ...NAME }, "Letters, digits, dots, hyphens and underscores."))),
    can("researcher") && studies.length > 0 && deckCard(),
    can("researcher") && authoredCard());
}

const outline = () => h("ol.outline", OUTLINE.map(([title, words]) => h("li", h("h2", title), words)));

const create = (values) => post("studies", values).then(({ name }) => go(studyPlace(name, "photos")));

const tile = (study) =>
  h("li.card",
    h("h2", h("a", { href: studyPlace(study.name) }, study.name)),
    h("p.small", [count(study.images, "photo"), study.people && `${people(study.people)} imported`, study.build_count && count(study.build_count, "build")].filter(Boolean).join(" · ")),
    h("div.actions", badge(study.build_count ? "Quiz built" : `Next: ${STEPS[nextStep(study)].title}`, study.build_count ? "good" : "busy"), study.simulated && badge("Simulated people")));
