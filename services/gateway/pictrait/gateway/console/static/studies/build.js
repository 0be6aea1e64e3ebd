import { can, get, post, unlessMissing } from "../kit/api.js";
import { card, empty, fill, h, later, more, next } from "../kit/dom.js";
import { check, choice, field, form, listed, NAME, row, text } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { go, path, quizPlace, studyPlace } from "../kit/places.js";
import { count, FORMATS } from "../kit/words.js";
import { optionPicture } from "../quizzes/statistics.js";
import { composedOf, strip } from "./composed.js";

const METHODS = { taste: "Taste model (recommended)", vgbdt: "vGBDT, as in the Visual BFI paper" };

export default async function buildStep(study) {
  if (!can("researcher")) return empty("For researchers", "Building needs a researcher’s key.", next("/console/quizzes", "See the quizzes"));
  if (!study.people && !study.calibrations.length) return empty("People come first", "A quiz learns from people’s answers.", next(studyPlace(study.name, "invite"), "Invite people"));
  const slot = jobSlot(`build.${study.name}`, ({ quiz, version }) => go(quizPlace(quiz, "report", version)));
  const covariates = [...new Set([study, ...study.calibrations].flatMap((one) => one.covariates))];
  const earlier = h("div");
  const showEarlier = (quiz) => fill(earlier, quiz && later(earlierPins(quiz)));
  const pinnable = more("Pin questions",
    h("p.small", "A pinned question is always in the quiz. Pin those that you made in the gallery, or those of the quiz’s newest version."),
    pin("Drop the pins of earlier builds", { question: "none" }),
    (await composedOf(study)).map(({ pictures, prompt }, at) => pin(prompt || `Your question ${at + 1}`, { pictures: pictures.map(({ name }) => name) }, strip(study, pictures))),
    earlier);
  pinnable.addEventListener("toggle", () => earlier.firstChild || showEarlier(settings.elements.quiz.value));

  async function build({ exclude_concepts, ...values }) {
    const pins = [...pinnable.querySelectorAll(":checked")].map(({ value }) => JSON.parse(value));
    await slot.follow(await post(path`studies/${study.name}:buildQuiz`, { ...values, pins, exclude_concepts: listed(exclude_concepts, ",") }));
  }

  const settings = form("Build the quiz", build,
    row(field("Quiz name", { name: "quiz", value: study.name, onchange: ({ target }) => showEarlier(target.value), ...NAME }, "It appears in the link. A name in use gets a new version."),
      field("Title", { name: "title" }, "What people see at the top of the page.")),
    row(field("Questions", { name: "questions", type: "number", min: 1, placeholder: study.key?.questions.length ?? 25 }), choice("Format", { name: "format" }, { "": study.key ? "As in the key" : "Best for the data", ...FORMATS })),
    study.key && check("Ignore the key", { name: "ignore_key" }, "The quiz still asks the key’s questions, but learns its scores from people alone."),
    pinnable,
    more("More options",
      text("Consent text", { name: "consent" }, "If empty, a standard text."),
      row(choice("Method", { name: "method" }, METHODS), field("Pictures in a question", { name: "options", type: "number", min: 2, placeholder: 5 })),
      check("Adaptive", { name: "adaptive" }, "Each question is chosen from the answers so far."),
      row(field("Stop early at", { name: "stop_at", type: "number", min: 0, max: 1, step: "any", placeholder: "Never" }, "For an adaptive quiz: a share of the full precision, such as 0.9."),
        field("Seed", { name: "seed", type: "number", min: 0, placeholder: 0 }, "Chooses the folds and breaks ties.")),
      field("Concepts to leave out", { name: "exclude_concepts" }, "Names from the gallery, with commas between them."),
      covariates.length > 0 && choice("Separate norms by", { name: "norms_by" }, [["", "As in the quiz’s newest version"], ["none", "Nothing"], ...covariates.map((name) => [name, name])]),
      check("Use answers flagged as careless", { name: "keep_careless" })));

  return h("div.split",
    card("Build the quiz", settings, slot.element),
    h("aside.advice",
      h("h2", "What happens"),
      h("p", "Pictrait picks the questions that tell most about each trait, then tests the quiz on people whom it held back."),
      h("p", "You get a report. Nothing is public until you publish."),
      study.build_count > 0 && h("p", `This study has had ${count(study.build_count, "build")}: `, h("a", { href: "/console/quizzes" }, "see the quizzes"), ". Keeping the best of many builds flatters its accuracy.")));
}

const pin = (label, value, pictures) => h("div", check(label, { value: JSON.stringify(value) }), pictures);

async function earlierPins(quiz) {
  const version = await get(path`quizzes/${quiz}/versions/0`).catch(unlessMissing);
  // The deck's cards are no study's pictures.
  if (!version?.content.report.study) return undefined;
  return version.content.forms[0].questions.map(({ id, concept, picture, options }) =>
    pin(`${id}: ${concept}`, { question: id }, h("div.strip", (picture ? [picture] : options).map(({ renditions, alt }) => optionPicture(renditions[0].sha256, alt)))));
}
