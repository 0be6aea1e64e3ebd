// Making a quiz of the Big Five deck.
import { post } from "../kit/api.js";
import { card, h } from "../kit/dom.js";
import { field, form, NAME } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { go, path, quizPlace } from "../kit/places.js";

const ALONE = {
  title: "Start from the Big Five deck",
  words: "A ready quiz of at most 20 illustrated statements. It needs no photos and no participants.",
};
const WITH_STUDY = {
  title: "Or collect people with the Big Five deck",
  words:
    "Everyone gets a Big Five result from at most 20 cards. Eight unscored questions about this study’s photos follow, and teach its quiz.",
};

/** With a `study`, the quiz also calibrates that study. */
export function deckCard(study) {
  const { title, words } = study ? WITH_STUDY : ALONE;
  const slot = jobSlot(`deck.${study ?? ""}`, ({ quiz, version }) => go(quizPlace(quiz, "publish", version)));
  const create = async ({ quiz }) => slot.follow(await post(path`quizzes/${quiz}:new`, { study }));
  const name = field(
    "Name of the deck’s link",
    { name: "quiz", value: study, placeholder: "big-five", ...NAME },
    "Nothing is public until you publish it.",
  );
  return card(title, h("p", words), form("Use the deck", create, name), slot.element);
}
