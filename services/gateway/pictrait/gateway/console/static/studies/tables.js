// Importing people and preferences that were collected elsewhere.
import { can, get, post } from "../kit/api.js";
import { declarationFields, declarations } from "../kit/declarations.js";
import { card, empty, h, later, more } from "../kit/dom.js";
import { check, choice, field, form, row, TABLE } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { go, path, studyPlace } from "../kit/places.js";
import { uploadOne } from "../kit/upload.js";
import { people } from "../kit/words.js";
import { columnChooser } from "./columns.js";
import { questionnaireField } from "./questionnaire.js";

const KINDS = { favorites: "Favorites: the columns “person” and “image”", ratings: "Ratings: “person”, “image” and “rating”" };

export default function tablesPage(study) {
  if (!can("researcher")) return empty("For researchers", "Importing tables needs a researcher’s key.");
  return later(get("questionnaires").then(({ questionnaires }) => importCard(study, questionnaires)));
}

function importCard(study, questionnaires) {
  const columns = columnChooser();
  // Scoring needs only a questionnaire's key.
  const keys = questionnaires.map((one) => ({ ...one, needs_wording: false }));
  const questionnaire = questionnaireField("Questionnaire that scores the items (--questionnaire)", keys);
  const slot = jobSlot(`tables.${study.name}`, () => go(studyPlace(study.name, "answers")));

  async function submit(values) {
    const sent = (file) => uploadOne("trainer", file, slot.element);
    await slot.follow(await post(path`studies/${study.name}:import`, {
      people: await sent(values.people),
      [values.kind]: await sent(values.preferences),
      ...(await columns.chosen()),
      ...declarations(values),
      questionnaire: await questionnaire.chosen(),
      replace: values.replace,
    }));
  }

  return card("Import tables",
    h("p", "Bring people and their preferences for this study’s photos, as CSV, Excel, SPSS or Stata files."),
    form("Import", submit,
      field("People", { name: "people", required: true, ...TABLE, onchange: ({ target }) => columns.show(target.files[0]) }, "A row for each person, with an id and scores. Qualtrics’ and Prolific’s exports can come as they are."),
      columns.element,
      questionnaire.element,
      row(field("Preferences", { name: "preferences", required: true, ...TABLE }, "“image” holds the photos’ file names."), choice("These are", { name: "kind" }, KINDS)),
      more("Missing answers and extreme values", declarationFields()),
      study.people > 0 && check(`Replace the ${people(study.people)} imported before`, { name: "replace", required: true })),
    slot.element);
}
