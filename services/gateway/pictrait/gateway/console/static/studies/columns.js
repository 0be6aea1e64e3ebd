// The columns of a table of people: the role of each, and the words that respondents read about a trait.
import { post } from "../kit/api.js";
import { failure, fill, h, loading, more, notes, table } from "../kit/dom.js";
import { field } from "../kit/forms.js";
import { uploadOne } from "../kit/upload.js";
import { number } from "../kit/words.js";

const ROLES = {
  id: "The person’s id",
  trait: "Trait",
  covariate: "Groups to compare",
  item: "Questionnaire item",
  ignored: "Not used",
};

/** `show(file)` lists a file's columns. `chosen()` gives the fields of an ImportStudyRequest that they settle. */
export function columnChooser() {
  const element = h("div.stack", { "aria-live": "polite" });
  let file;
  let editors = [];
  let listing = Promise.resolve();

  /** `kept`: editors whose columns stay as they are. */
  async function list(id_column, kept) {
    const asked = file;
    try {
      const found = await post("tables:listColumns", { people: await uploadOne("trainer", asked), id_column });
      if (asked !== file) return;
      editors = found.columns.map(
        (column) => kept.find(({ name }) => name === column.name) ?? columnEditor(column, useAsIds),
      );
      const hasIds = editors.some((editor) => editor.role() === "id");
      fill(
        element,
        notes(hasIds ? found.notes : [...found.notes, "Choose the column that holds each person’s id."]),
        table(
          `Columns of ${asked.name}`,
          ["Column", "Values", "Role", "What respondents read"],
          editors.map(({ cells }) => cells),
        ),
      );
    } catch (error) {
      if (asked === file) fill(element, failure(error));
    }
  }

  function useAsIds(name) {
    const kept = editors.filter((editor) => editor.name === name || editor.role() !== "id");
    listing = list(name, kept).then(() => editors.find((editor) => editor.name === name)?.focus());
  }

  function show(chosenFile) {
    file = chosenFile;
    editors = [];
    fill(element, file && loading("Reading the columns…"));
    if (file) listing = list(undefined, []);
  }

  async function chosen() {
    await listing;
    const having = (role) => editors.filter((editor) => editor.role() === role);
    const changedTo = (role) => having(role).filter(({ guess }) => guess !== role);
    const names = (some) => some.map(({ name }) => name);
    return {
      id_column: names(having("id"))[0],
      traits: names(having("trait")),
      covariates: names(having("covariate")),
      // The server puts the items that it found in the order of their numbers.
      items: changedTo("item").length ? names(having("item")) : [],
      ignored: names(changedTo("ignored")),
      trait_words: having("trait").map((editor) => editor.words()),
    };
  }

  return { element, show, chosen };
}

function columnEditor(column, useAsIds) {
  const { name } = column;
  const input = (label, placeholder) =>
    field(label, { "aria-label": `${label} of ${name}`, placeholder, maxlength: 1000 });
  const fields = [input("Description", ""), input("Low end", "Lower"), input("High end", "Higher")];
  const words = more("Description and poles", fields);
  const wordsCell = h("div", column.role === "trait" && words);
  const options = Object.entries(ROLES).map(([value, label]) =>
    h("option", { value, selected: value === column.role }, label),
  );
  const select = h("select", { "aria-label": `Role of ${name}` }, options);
  select.onchange = () => {
    fill(wordsCell, select.value === "trait" && words);
    if (select.value === "id") useAsIds(name);
  };

  function wordsTyped() {
    const [description, low_pole, high_pole] = fields.map((one) => one.querySelector("input").value.trim());
    return { name, description, low_pole, high_pole };
  }

  return {
    name,
    guess: column.role,
    role: () => select.value,
    words: wordsTyped,
    focus: () => select.focus(),
    cells: [name, valuesOf(column), h("div.field", select), wordsCell],
  };
}

function valuesOf({ least, greatest, examples, filled, reason }) {
  const values = least == null ? examples.join(", ") : `${least} to ${greatest}`;
  return h("div", values, h("p.small", `${number(filled)} filled${reason && `; ${reason}`}`));
}
