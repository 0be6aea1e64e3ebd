// A version's title and consent text: those in force, and those that earlier respondents agreed to.
import { can, get, patch } from "../kit/api.js";
import { card, fill, h } from "../kit/dom.js";
import { field, form, text } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { when } from "../kit/words.js";

export default async function wordingPage({ name }, { number: version }) {
  const call = path`quizzes/${name}/wording`;
  let wordings = await get(call, { version });
  const history = h("div", historyCard(wordings));

  async function save({ title, consent }) {
    wordings = await patch(call, { version, title, consent, expected_revision: wordings.in_force.revision });
    fill(history, historyCard(wordings));
    return "Saved. Those who start from now on get these words.";
  }

  const { title, consent } = wordings.in_force;
  const readonly = !can("researcher");
  const fields = [
    field("Title", { name: "title", value: title, required: true, readonly }),
    text("Consent text", { name: "consent", value: consent, rows: 8, required: true, readonly }),
  ];
  return [
    card(
      `What people read before they start version ${version}`,
      h("p.small", "A correction also reaches other versions with the same words. Earlier words stay on record."),
      readonly ? fields : form("Save the words", save, fields),
    ),
    history,
  ];
}

export const wordingView = ({ title, consent }) => h("blockquote", h("b", title), h("p", consent));

function historyCard({ earlier }) {
  const entries = earlier
    .toReversed()
    .map((wording) => [
      h("p.small", `Revision ${wording.revision}, from ${when(wording.create_time)}`),
      wordingView(wording),
    ]);
  return entries.length > 0 && card("Earlier words", entries);
}
