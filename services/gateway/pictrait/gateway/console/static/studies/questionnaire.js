// Choosing a text questionnaire: built in, a built-in key with the researcher's wording, or the researcher's own.
import { fill, h } from "../kit/dom.js";
import { choice, field, TABLE } from "../kit/forms.js";
import { uploadOne } from "../kit/upload.js";

const [OWN, USUAL] = ["own", "mini-ipip"];

/**
 * `first`: the QuestionnaireChoice to start on; without it, "None" is offered.
 * `chosen()` uploads any table and gives a QuestionnaireChoice.
 */
export function questionnaireField(label, questionnaires, first) {
  const value = first ? first.name?.toLowerCase() || (first.items ? OWN : USUAL) : "";
  const keptItems = () => (select.value === value ? first?.items : undefined);
  const options = questionnaires.map(({ name, title, items, needs_wording }) => [name, `${title}, ${items} items${needs_wording ? " (bring the wording)" : ""}`]);
  const picker = choice(label, { value, onchange: draw }, [...(value ? [] : [["", "None"]]), ...options, [OWN, "A scale of my own"]]);
  const select = picker.querySelector("select");
  const extra = h("div.message");

  function draw() {
    const known = questionnaires.find(({ name }) => name === select.value);
    const columns = known ? "The column “text”, with a row for each item in the published order." : "The columns “text”, “scale” and “reversed” (yes or no).";
    const kept = keptItems();
    const hint = kept ? `If empty, ${kept.name} is used again. ${columns}` : columns;
    fill(extra, (kept || known?.needs_wording || select.value === OWN) && field("Table of items", { ...TABLE, required: !kept }, hint), known && h("p.small", known.source));
  }

  async function chosen() {
    if (!select.value) return;
    const items = (await uploadOne("trainer", extra.querySelector("input")?.files[0])) ?? keptItems();
    return { name: select.value === OWN ? undefined : select.value, items };
  }

  draw();
  return { element: h("div.field", picker, extra), chosen };
}
