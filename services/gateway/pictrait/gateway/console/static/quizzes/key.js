// An authored version: its key, and the way to a quiz that has been tested.
import { card, figures, h, next } from "../kit/dom.js";
import { quizPlace, studyPlace } from "../kit/places.js";
import { FORMATS, number, spelled } from "../kit/words.js";
import { optionPicture } from "./statistics.js";

export default function keyPage({ name }, { number: version, content: { report, forms, traits, questionnaires } }) {
  return [
    card(
      "This quiz is untested",
      h("p", "People see which way their choices lean by your key, and are told that it is untested."),
      figures(
        ["Questions", number(report.length)],
        ["Traits", number(traits.length)],
        ["Format", FORMATS[report.format]],
        ["Evidence", "Authored"],
      ),
      h(
        "div.actions",
        next(quizPlace(name, "preview", version), "Try the quiz"),
        h("a.button.quiet", { href: quizPlace(name, "publish", version) }, "Publish it"),
      ),
    ),
    card("To give people scores", stepsToScores(report.study, questionnaires.length > 0)),
    card("The key", h("ol.questions", forms[0].questions.map(questionView))),
  ];
}

function stepsToScores(study, hasQuestionnaire) {
  const link = (step, words) => h("a", { href: studyPlace(study, step) }, words);
  const step = (title, ...words) => h("li", h("h2", title), words);
  const collecting = hasQuestionnaire
    ? ["This quiz ends with a questionnaire, so ", link("answers", "everyone who finishes counts"), "."]
    : [
        link("invite", "Invite people"),
        " to the same questions with a questionnaire, or ",
        link("tables", "import them"),
        ".",
      ];
  return h(
    "ol.outline",
    step("Measure people’s traits", collecting),
    step("Build", link("build", "A build"), " starts from your key, tests it, and names pictures that run against it."),
    step("Publish again", "The new version shows a score, with its interval, for each trait that passed."),
  );
}

function questionView({ id, concept, prompt, text, picture, options }) {
  const pictures = picture ? [{ ...picture, text }] : options;
  return h(
    "li",
    h("div", h("h3", prompt), concept !== prompt && h("p.small", `Question ${concept || id}`)),
    h("ul.gallery", pictures.map(pictureView)),
  );
}

const pictureView = ({ renditions, image, text, trait, direction }) =>
  h(
    "li",
    h("span.frame", optionPicture(renditions[0].sha256, image)),
    h("b", trait ? `${spelled(trait)}: ${direction > 0 ? "high" : "low"}` : "No trait"),
    h("p.small", text),
  );
