// Who may take a quiz, until when, and how long their answers are kept.
import { can, get, patch } from "../kit/api.js";
import { card, h } from "../kit/dom.js";
import { ask, check, choice, field, form, listed, row, text, valuesOf } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { count } from "../kit/words.js";
import { refreshStateBadge } from "./state.js";

const IDS = { off: "Are not stored", optional: "Are stored if the link has one", required: "Are required" };
const LISTS = ["redirect_urls", "link_parameters"];
const ERASED = { retention_days: "Every attempt that started", unfinished_days: "Every unfinished attempt that was last answered" };

export default async function fieldworkPage({ name }) {
  const call = path`quizzes/${name}/fieldwork`;
  let now;
  let shown;

  function show(settings) {
    now = settings;
    for (const control of element.elements) {
      if (control.name) control[control.type === "checkbox" ? "checked" : "value"] = typed(control, settings[control.name]);
    }
    shown = valuesOf(element);
  }

  // Only what was changed here is sent, so what was changed in another tab stays.
  async function store(values) {
    const update_mask = Object.keys(values).filter((setting) => values[setting] !== shown[setting]);
    const fieldwork = Object.fromEntries(update_mask.map((setting) => [setting, parsed(setting, values[setting])]));
    show(await patch(call, { fieldwork, update_mask, expected: now }));
    await refreshStateBadge(name);
    return "Saved.";
  }

  function save(values) {
    const shortened = Object.keys(ERASED).filter((setting) => values[setting] && values[setting] < (now[setting] || Infinity));
    if (!shortened.length) return store(values);
    ask("Erase older attempts?", "Save and erase", () => store(values),
      shortened.map((setting) => h("p", `${ERASED[setting]} more than ${count(values[setting], "day")} ago will be erased for good, those already collected too.`)),
      h("p", "Download the results first if you need them."));
  }

  const whole = (name, placeholder) => ({ name, type: "number", min: 0, placeholder, required: !placeholder });
  const groups = [
    card("Panels such as Prolific",
      row(choice("Participant ids", { name: "participant_ids" }, IDS),
        field("The id’s name in the link", { name: "participant_parameter" })),
      check("Allow retakes", { name: "retakes" }, "An id’s attempts are then numbered. Otherwise it gets one."),
      text("Other parameters of the link to store", { name: "link_parameters", rows: 2, placeholder: "STUDY_ID" }, "One name on each line."),
      text("Where to send people when they finish", { name: "redirect_urls", rows: 2, placeholder: "https://example.org/complete?code=ABC" },
        "One address on each line; the first is the usual one. An app’s, such as myapp://done, works too. {participant_id}, {attempt_id} and the parameters above, such as {STUDY_ID}, are filled in.")),
    card("Closing",
      row(field("Close after this many have finished", whole("quota", "No quota")),
        field("Close at", { name: "close_time", type: "datetime-local" }, "In your own time zone.")),
      check("Closed now", { name: "closed" }, "People under way can still finish."),
      field("What to tell latecomers", { name: "closed_message" }, "If empty, the usual words.")),
    card("Keeping answers",
      row(field("Days to keep an unfinished attempt", whole("unfinished_days"), "From its last answer. 0 keeps it for ever."),
        field("Days to keep any attempt", whole("retention_days", "For ever"), "From its start. It is then erased."))),
  ];
  const element = can("researcher") ? form("Save the settings", save, groups) : h("fieldset.stack", { disabled: true }, groups);
  show(await get(call));
  return [h("p.lead", "These settings hold for every version."), element];
}

/** A setting as its control shows it. */
function typed(control, value) {
  if (LISTS.includes(control.name)) return value.join("\n");
  if (control.name === "close_time") return value ? localTime(value) : "";
  return value === 0 && control.placeholder ? "" : value;
}

/** The other way round. */
function parsed(setting, value) {
  if (LISTS.includes(setting)) return listed(value);
  return setting === "close_time" ? value && new Date(value).toISOString() : value;
}

function localTime(time) {
  const moment = new Date(time);
  return new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
