// The frame around a quiz's pages, each of which is about one version.
import { ApiError, get } from "../kit/api.js";
import { fill, h } from "../kit/dom.js";
import { choice } from "../kit/forms.js";
import { go, path, quizPlace, studyPlace, tabs, titleBar } from "../kit/places.js";
import { stateBadge } from "./state.js";

/** Each key names the page's module. */
const PAGES = { report: "Report", key: "Key", preview: "Preview", wording: "Consent", publish: "Publish", share: "Share", fieldwork: "Fieldwork", results: "Results", ratings: "Ratings", evaluation: "Evaluation" };

export default async function quizPage(name, wanted) {
  const asked = new URLSearchParams(location.search).get("version");
  const quiz = await get(path`quizzes/${name}/versions`);
  const version = await get(path`quizzes/${name}/versions/${asked ?? quiz.live_version}`);
  const { forms, report, rating_task, questionnaires, evaluated_quiz } = version.content;
  const applies = { report: report?.forms.length > 0, key: report?.evidence === "authored", evaluation: !questionnaires.length && forms.some(({ scorer }) => scorer), ratings: rating_task };
  const pages = Object.keys(PAGES).filter((page) => applies[page] ?? true);
  const current = wanted ?? (applies.report ? "report" : applies.key ? "key" : rating_task ? "ratings" : "results");
  if (!pages.includes(current)) throw new ApiError(404, "This version has no such page.");
  const numbers = quiz.versions.map(({ number }) => [number, `Version ${number}`]).reverse();
  // The study may have been deleted or be another lab's, and a quiz's pages do not need the trainer.
  const study = h("span", report?.study);
  if (report?.study) get(path`studies/${report.study}`).then(() => fill(study, h("a", { href: studyPlace(report.study) }, report.study)), () => {});
  return h("div.stack",
    titleBar(evaluated_quiz ? ["Evaluation of ", h("a", { href: quizPlace(evaluated_quiz, "evaluation") }, evaluated_quiz)] : ["Quiz", report?.study && [" from ", study]], name,
      h("span.quiz-state", stateBadge(quiz)),
      numbers.length > 1 && choice("Showing", { value: version.number, onchange: ({ target }) => go(quizPlace(name, current, target.value)) }, numbers)),
    tabs("pages", "Quiz", pages.map((page) => ({ href: quizPlace(name, page, asked && version.number), title: PAGES[page], isCurrent: page === current }))),
    await (await import(`./${current}.js`)).default(quiz, version));
}
