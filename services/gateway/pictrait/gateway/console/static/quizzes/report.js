import { fileAddress } from "../kit/api.js";
import { badge, card, figures, h, next, notes, table } from "../kit/dom.js";
import { path, quizPlace } from "../kit/places.js";
import { count, decimal, number, spelled } from "../kit/words.js";

const EVIDENCE = {
  observed: "These figures rest on answers that real people gave.",
  replayed: "These figures rest on people’s ratings or earlier answers, replayed as answers to this quiz.",
  inferred: "These figures rest on answers inferred from people’s favorites. Run an evaluation to see real ones.",
  simulated: "The people were simulated, so the scores mean nothing about real people.",
};

export default function reportPage({ name }, { number: version, content: { report, forms } }) {
  const { traits } = report.forms[0];
  const validated = traits.filter((trait) => trait.validated).length;
  const file = (ending) => fileAddress(path`quizzes/${name}/report.${ending}`, { version });
  return [
    card(validated ? `${validated} of ${count(traits.length, "trait")} can be measured` : "No trait can be measured yet",
      h("p", validated
        ? "A trait is validated when the quiz beats guessing the average, on people whom the build held back. Respondents see a score only for those."
        : "For no trait is it clear that the quiz beats guessing the average, so respondents would see no score. More people may change that."),
      h(report.evidence === "simulated" ? "p.notice" : "p", EVIDENCE[report.evidence]),
      figures(["People", number(report.people)], ["Pictures", number(report.images)], ["Questions", number(forms[0].scorer.adaptive?.length ?? forms[0].questions.length)], ["Evidence", spelled(report.evidence)]),
      table("Accuracy", ["Trait", "Verdict", "Agreement (r)", "Typical error", "Error of guessing"], traits.map((trait) => [
        spelled(trait.trait),
        trait.validated ? badge("Validated", "good") : badge("Not validated"),
        [h("b", decimal(trait.r)), " ", h("span.small", `${decimal(trait.r_low)} to ${decimal(trait.r_high)}`)],
        decimal(trait.rmse),
        decimal(trait.baseline_rmse),
      ])),
      notes(report.notes),
      h("div.actions", next(quizPlace(name, "preview", version), "Try the quiz"))),
    h("div.between", h("h2", "The full report"),
      h("div.actions.links",
        h("a", { href: file("html"), target: "_blank" }, "Open in a tab"),
        h("a", { href: file("html"), download: true }, "Save as HTML"),
        h("a", { href: file("json"), download: true }, "Save the numbers"))),
    h("iframe.report", { title: "The full report", sandbox: true, loading: "lazy", src: file("html") }),
  ];
}
