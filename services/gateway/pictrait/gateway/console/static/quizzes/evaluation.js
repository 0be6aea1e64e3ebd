// The live evaluation: new people take the quiz, then questionnaires.
import { all, can, get, post, remove } from "../kit/api.js";
import { bullets, card, empty, h, more, next, notes, table } from "../kit/dom.js";
import { action, ask, check, copyable, field, form, NAME, row, text } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { live } from "../kit/live.js";
import { path, quizLink, quizPlace, refresh } from "../kit/places.js";
import { count, decimal, number, people, spelled } from "../kit/words.js";
import { launchForm } from "../studies/launching.js";
import { questionnaireField } from "../studies/questionnaire.js";

export default async function evaluationPage(quiz, version) {
  const evaluations = await all(path`quizzes/${quiz.name}/evaluations`, "evaluations");
  return [
    h("p.lead", "The strongest test of a quiz: new people take it, then fill in questionnaires, and their scores are compared."),
    evaluations.map(evaluationCard),
    can("researcher") ? await launchCard(quiz.name, version) : !evaluations.length && empty("No evaluation yet", "A researcher’s key can launch one."),
  ];
}

async function launchCard(quiz, version) {
  const { questionnaires } = await get("questionnaires");
  const fields = [questionnaireField("Questionnaire", questionnaires, {}), questionnaireField("Second questionnaire, to check the first", questionnaires)];
  const slot = jobSlot(`evaluate.${quiz}`, () => void refresh());

  const scales = version.content.traits.map(({ name }) =>
    [name, ["lowest", "highest"].map((end) => field(`${spelled(name)}: ${end}`, { type: "number", step: "any" }))]);

  function ranges() {
    return scales.flatMap(([name, ends]) => {
      const [lowest, highest] = ends.map((end) => end.querySelector("input").value);
      if (!lowest !== !highest) throw new Error(`Give both ends of the scale for ${spelled(name)}, or neither.`);
      return lowest ? [{ name, lowest: Number(lowest), highest: Number(highest) }] : [];
    });
  }

  async function launch(values) {
    const chosen = (await Promise.all(fields.map(({ chosen }) => chosen()))).filter(Boolean);
    await slot.follow(await post(path`quizzes/${quiz}/evaluations`, { ...values, version: version.number, questionnaires: chosen, ranges: ranges(), publish: true }));
  }

  return card(`Evaluate version ${version.number}`,
    launchForm(launch,
      row(fields.map(({ element }) => element)),
      version.content.forms.length > 1 && check("Give everyone both forms", { name: "both_forms" }, "This shows how well the forms agree."),
      h("p.small", "The evaluation takes this quiz’s settings for participant ids, allowed sites and retention, but not its completion link, quota or closing."),
      version.content.report.study && h("p.small", "Only participant ids can show that people are new. Without them, here or in the study, the evidence is “unverified”."),
      more("More options",
        field("Name in the link", { name: "name", ...NAME, required: false, placeholder: `${quiz}-evaluation-${version.number}` }),
        h("p.small", "If the study’s people were imported, give the lowest and highest score that each trait’s own scale allows."),
        scales.map(([, ends]) => row(ends)),
        text("Consent text", { name: "consent" }, "If empty, the quiz’s own.")),
      check("This is a rehearsal", { name: "simulated" }, "It gets a link of its own, and its answers count as simulated.")),
    slot.element);
}

function evaluationCard({ name, quiz, version, questionnaires, simulated, result }) {
  const slot = jobSlot(`analyze.${name}`, () => void refresh());
  const analyze = async (values) => slot.follow(await post(path`evaluations/${name}:analyze`, values));
  const totals = async () => {
    const { started, finished, closed_by } = await get(path`quizzes/${name}/statistics`, { all_versions: true });
    return `${closed_by ? "The link is closed. " : ""}${number(started)} started, ${number(finished)} finished. `;
  };
  return card(`Version ${version} against ${questionnaires.join(" and ")}`,
    simulated && h("p.notice", "This evaluation counts as simulated."),
    copyable("Evaluation link", quizLink(name)),
    live(3, totals, (words) => h("p", words, h("a", { href: quizPlace(name, "results") }, "See its answers and settings"))),
    result && [
      result.verdict.length > 0 && [h("h3", result.verdict[0]), bullets(result.verdict.slice(1))],
      resultTable("Everyone", result.everyone),
      result.consistent && resultTable("Those whose questionnaires agree", result.consistent),
      h("p.small", "As in the Visual BFI paper, each scale is mapped to −4 to 4 here. The report gives errors in each trait’s own units."),
      notes(result.notes),
      h("div.actions", next(quizPlace(quiz, "report", result.new_version), `See version ${result.new_version}, which rests on these people`)),
    ],
    can("researcher") && form(result ? "Analyze again" : "Analyze the answers", analyze,
      check("Recalibrate for these people", { name: "recalibrate" }, "The analysis adds an unpublished version. This fits its scores and norms to them."),
      check("Use answers flagged as careless", { name: "keep_careless" })),
    slot.element,
    can("researcher") && action("Delete the evaluation", () => askToDelete(name), "link"));
}

async function askToDelete(name) {
  const { started } = await get(path`quizzes/${name}/statistics`, { all_versions: true });
  ask(`Delete ${name}?`, "Delete it", ({ force }) => remove(path`quizzes/${name}`, { force }).then(refresh),
    h("p", "Its link stops working. Versions that its analyses added are kept."),
    started > 0 && check(`Also erase its ${count(started, "attempt")}`, { name: "force", required: true }));
}

const resultTable = (title, { people: size, traits, fit_ratings, fit_mean, fit_sd }) => [
  h("h3", `${title}: ${people(size)}`),
  table(title, ["Trait", "Agreement (r)", "RMSE, on −4 to 4", "RMSE of guessing", "RMSE between forms"],
    traits.map((one) => [spelled(one.trait), ...[one.r, one.rmse, one.baseline_rmse, one.forms_rmse].map((value) => decimal(value))])),
  fit_ratings > 0 && h("p", `Fit of the result, from 1 to 7: mean ${decimal(fit_mean)}, SD ${decimal(fit_sd)}, over ${count(fit_ratings, "rating")}.`),
];
