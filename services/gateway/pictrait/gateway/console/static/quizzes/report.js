import { can, fileAddress, get } from "../kit/api.js";
import { badge, bullets, card, empty, figures, h, next, notes, table } from "../kit/dom.js";
import { path, quizPlace } from "../kit/places.js";
import { decimal, number, percent, spelled } from "../kit/words.js";

export default async function reportPage({ name }, version) {
  if (!version.content.questionnaires.length) return versionReport(name, version);
  // An evaluation holds a copy of its source's report. Its own is that of the version which its analysis added.
  const { quiz, result } = await get(path`evaluations/${name}`);
  if (!result) {
    return empty("Not analyzed yet", `This evaluation of ${quiz} has a report once its answers are analyzed.`,
      next(quizPlace(quiz, "evaluation"), "Analyze the answers"));
  }
  return versionReport(quiz, await get(path`quizzes/${quiz}/versions/${result.new_version}`));
}

function versionReport(name, { number: version, content: { report, forms } }) {
  const [headline = "Accuracy", ...findings] = report.verdict;
  const file = (ending) => fileAddress(path`quizzes/${name}/report.${ending}`, { version });
  const heldOut = fileAddress(path`quizzes/${name}/heldOut:export`, { version });
  // A ready-made deck comes without its people.
  const hasPeople = report.provenance && (report.study || report.analysis_count > 0);
  return [
    card(headline,
      bullets(findings),
      figures(["People", number(report.people)], ["Pictures", number(report.images)], ["Questions", number(forms[0].scorer.adaptive?.length ?? forms[0].questions.length)], ["Evidence", spelled(report.evidence)]),
      table("Accuracy", ["Trait", "Verdict", "Agreement (r)", "Typical error", "Error of guessing"], report.forms[0].traits.map((trait) => [
        spelled(trait.trait),
        h("div.badges", badges(trait, report)),
        [h("b", decimal(trait.r)), " ", h("span.small", `${decimal(trait.r_low)} to ${decimal(trait.r_high)}`)],
        decimal(trait.rmse),
        decimal(trait.baseline_rmse),
      ])),
      h("p.small", "Errors are in each trait’s own units. Respondents see a score only for a trait that beats guessing the average."),
      notes(report.notes),
      h("div.actions", next(quizPlace(name, "preview", version), "Try the quiz"))),
    h("div.between", h("h2", "The full report"),
      h("div.actions.links",
        h("a", { href: file("html"), target: "_blank" }, "Open in a tab"),
        h("a", { href: file("html"), download: true }, "Save as HTML"),
        h("a", { href: file("json"), download: true }, "Save the numbers"),
        hasPeople && can("researcher") && h("a", { href: heldOut, download: true }, "Save each person’s scores"))),
    h("iframe.report", { title: "The full report", sandbox: true, loading: "lazy", src: file("html") }),
  ];
}

/** None is green: beating a guess is the least that a quiz can do. */
function badges({ trait, validated, rmse, baseline_rmse }, { details, discriminant }) {
  if (!validated) return badge("Not validated", "bad");
  const groups = details.find((detail) => detail.trait === trait)?.groups ?? [];
  const biasedBy = new Set(groups.filter(({ bias_low, bias_high }) => bias_low > 0 || bias_high < 0).map(({ covariate }) => covariate));
  return [
    badge(`Beats guessing by ${percent(1 - rmse / baseline_rmse)}`),
    discriminant?.same_scores.some(({ traits }) => traits.includes(trait)) && badge("Shares its score", "busy"),
    [...biasedBy].map((covariate) => badge(`Biased by ${covariate}`, "busy")),
  ];
}
