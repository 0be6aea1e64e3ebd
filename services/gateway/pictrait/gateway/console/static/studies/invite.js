// Planning a calibration, and launching it.
import { can, get, post, unlessMissing } from "../kit/api.js";
import { card, empty, figures, fill, h, later, more, notes } from "../kit/dom.js";
import { ask, check, choice, field, listed, NAME, row, text, valuesOf } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { go, path, studyPlace } from "../kit/places.js";
import { count, FORMATS, number, people, spelled } from "../kit/words.js";
import { deckCard } from "../quizzes/deck.js";
import { composedList } from "./composed.js";
import { launchForm, linksOf } from "./launching.js";
import { questionnaireField } from "./questionnaire.js";

const CONCEPTS_SHOWN = 18;
const NO_DESIGN = { questions: [], covariates: [], norms: [] };

export default async function inviteStep(study) {
  if (!can("researcher")) return empty("For researchers", "Inviting people needs a researcher’s key.");
  const links = (await linksOf(study)).filter(({ calibration }) => !calibration.deck && !calibration.authored);
  const launched = study.calibrations.findLast((one) => links.some(({ calibration }) => calibration === one));
  const earlier = { ...(launched?.design ?? NO_DESIGN), ...(study.key && { questions: [] }) };
  // From the real link if there is one, so that a rehearsal's consent text never replaces it unseen.
  const worded = links[0]?.calibration;
  const wording = worded ? (await get(path`quizzes/${worded.quiz}/versions/${worded.version}`)).content : {};
  const questionnaire = questionnaireField("Questionnaire", (await get("questionnaires")).questionnaires, earlier.questionnaire ?? {});
  const plan = h("div");
  const slot = jobSlot(`invite.${study.name}`, ({ quiz }) => go(`${studyPlace(study.name, "answers")}?${new URLSearchParams({ quiz })}`));

  async function designOf(values) {
    const { format, minutes, options, age, gender, own_covariates, show_scores } = values;
    const covariates = [age && "age", gender && "gender", ...listed(own_covariates)].filter(Boolean).map((line) => {
      const [name, text, ...answers] = line.split("|").map((part) => part.trim());
      return { name, text, answers };
    });
    const questions = earlier.questions.filter((_, at) => values[`question${at}`]);
    const norms = listed(show_scores ? values.norms : "").map((line) => {
      const [scale, ...numbers] = line.split("|").map((part) => part.trim());
      const [mean, sd, reliability] = numbers.map(Number);
      return { scale, mean, sd, reliability };
    });
    return { show_scores, norms, questionnaire: await questionnaire.chosen(), format, minutes, options, questions, covariates, seed: earlier.seed };
  }

  function replan() {
    const values = valuesOf(settings);
    const planned = designOf(values).then((design) => post(path`studies/${study.name}:planCalibration`, { design, people: values.people }));
    fill(plan, later(planned.then(planView)));
  }

  async function launch(values) {
    const { quiz, title, consent, simulated } = values;
    const design = await designOf(values);
    const start = (replace_version) => post(path`studies/${study.name}/calibrations`, { design, quiz, title, consent, simulated, publish: true, replace_version });
    const running = (await get(path`quizzes/${quiz}/versions`).catch(unlessMissing))?.live_version;
    if (!running) return slot.follow(await start());
    ask(`Replace ${quiz}?`, "Replace it", async () => void slot.follow(await start(running)),
      h("p", `Version ${running} is running at this link. New people will be asked this plan in its place. Those under way finish on theirs, and the answers so far are kept.`),
      check("Change what people are asked", { required: true }));
  }

  const usualName = (simulated) =>
    links.find(({ calibration }) => calibration.simulated === simulated)?.quiz.name ?? `${study.name.slice(0, 52)}-${simulated ? "rehearsal" : "calibration"}`;
  const rename = ({ target }) => {
    const name = settings.elements.quiz;
    if (name.value === usualName(!target.checked)) name.value = usualName(target.checked);
  };

  const isBuiltIn = ({ text, answers }) => !text && !answers.length;
  const asks = (name) => earlier.covariates.some((one) => one.name === name && isBuiltIn(one));
  const others = earlier.covariates.filter((one) => !isBuiltIn(one)).map(({ name, text, answers }) => [name, text, ...answers].join(" | "));
  const aboutThePerson = more("Questions about the person",
    h("p.small", "These come last, and can be declined. The report then compares the groups, and checks that the quiz measures more than them."),
    row(check("Ask their age band", { name: "age", checked: asks("age") }), check("Ask their gender", { name: "gender", checked: asks("gender") })),
    text("Others, one to a line", { name: "own_covariates", value: others.join("\n"), placeholder: "country | Where do you live? | Spain | Peru | Elsewhere" }, "A short name, the question and its answers, with | between them."));
  aboutThePerson.open = earlier.covariates.length > 0;
  const composed = await composedList(study, replan);

  const settings = launchForm(launch,
    h("div.stack", { onchange: replan },
      questionnaire.element,
      !study.key && row(choice("Picture questions", { name: "format", value: earlier.format }, FORMATS), field("Minutes for each person", { name: "minutes", type: "number", value: earlier.minutes ?? 10, min: 1, max: 60, step: "any" })),
      row(!study.key && field("Pictures in a question", { name: "options", type: "number", value: earlier.options ?? 5, min: 2, max: 12 }), field("People you expect", { name: "people", type: "number", min: 1, placeholder: "As many as needed" })),
      aboutThePerson,
      check("Show people their questionnaire scores", { name: "show_scores", checked: earlier.show_scores }, "Each comes with an interval, from the scale’s reliability."),
      more("Norms for those scores",
        text("Norms, one scale to a line", { name: "norms", value: earlier.norms.map(({ scale, mean, sd, reliability }) => [scale, mean, sd, reliability].join(" | ")).join("\n"), placeholder: "grit | 3.4 | 0.7 | 0.82" },
          "The scale, its mean, its SD and its reliability. Those of the Mini-IPIP and the IPIP-50 are built in.")),
      earlier.questions.map(({ pictures, prompt }, at) => check(`Ask again: ${prompt || "your question"}`, { name: `question${at}`, checked: true }, pictures.join(", ")))),
    !study.key && composed.children.length > 0 && h("div", h("h3", "Your own questions"), composed),
    more("Title, consent and link",
      field("Title", { name: "title", value: wording.title }, "What people see at the top of the page."),
      text("Consent text", { name: "consent", value: wording.consent }, `What people agree to. If empty, ${launched ? "the link keeps the text that it has" : "a standard text"}.`),
      field("Name in the link", { name: "quiz", value: usualName(Boolean(launched?.simulated)), ...NAME })),
    check("This is a rehearsal", { name: "simulated", checked: launched?.simulated, onchange: rename }, "It gets a link of its own. Its answers count as simulated, and are dropped from builds once real people have answered."));
  replan();
  return [
    launched && launchedNotice(study, launched),
    h("p.lead", study.key ? "People answer your key’s questions" : "People tap the pictures they like", ", then fill in a questionnaire. This calibration is what the quiz learns from. Already have such data? ", h("a", { href: studyPlace(study.name, "tables") }, "Import tables"), "."),
    h("div.split.even", card("What to ask", settings, slot.element), card("The plan", plan)),
    !study.key && deckCard(study.name),
  ];
}

const launchedNotice = (study, { quiz, simulated, design }) =>
  h("p.notice", "This study has ", h("a", { href: studyPlace(study.name, "answers") }, simulated ? "a rehearsal" : "a link"), ". ",
    design ? `The form shows what ${quiz} was launched with.` : "Its plan was not recorded, so the form shows the usual one.",
    simulated && " For real people, untick “This is a rehearsal” and launch again.");

const planView = (plan) => [
  figures(["People needed", number(plan.people_needed)], ["Minutes each", `≈ ${Math.ceil(plan.minutes)}`], ["Views per picture", number(Math.round(plan.views_per_picture))]),
  h("p", `Each person gets ${count(plan.picture_questions, "picture question")} and ${count(plan.text_items, "questionnaire item")}. `,
    `With ${people(plan.people)}, each of the ${count(plan.pictures, "picture")} is seen at least ${count(Math.floor(plan.least_views), "time")}.`),
  notes(plan.notes),
  h("h3", "Traits"),
  h("ul.chips", plan.traits.map((trait) => h("li", spelled(trait)))),
  plan.concepts.length > 0 && h("h3", count(plan.concepts.length, "usable concept")),
  chips(plan.concepts.slice(0, CONCEPTS_SHOWN)),
  plan.concepts.length > CONCEPTS_SHOWN && more("The others", chips(plan.concepts.slice(CONCEPTS_SHOWN))),
];

const chips = (concepts) => h("ul.chips", concepts.map(({ name, pictures }) => h("li", name, " ", h("span.small", number(pictures)))));
