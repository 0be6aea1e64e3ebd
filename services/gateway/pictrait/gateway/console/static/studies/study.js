// The frame around a study's steps.
import { ApiError, can, fileAddress, get, remove } from "../kit/api.js";
import { badge, empty, h, next } from "../kit/dom.js";
import { action, ask } from "../kit/forms.js";
import { go, path, studyPlace, tabs, titleBar } from "../kit/places.js";
import { nextStep, STEPS } from "./steps.js";

export default async function studyPage(name, wanted) {
  const study = await get(path`studies/${name}`);
  const current = wanted ?? nextStep(study);
  if (!Object.hasOwn(STEPS, current) && current !== "tables") throw new ApiError(404, "A study has no such page.");
  if (!wanted) history.replaceState(null, "", studyPlace(name, current));
  const content = study.images || current === "photos"
    ? await (await import(`./${current}.js`)).default(study)
    : empty("Photos come first", "This step needs the study’s photos.", next(studyPlace(name, "photos"), "Add photos"));
  return h("div.stack",
    titleBar("Study", name, study.simulated && badge("Simulated people"),
      can("researcher") && STEPS.answers.isDone(study) && h("a", { download: true, href: fileAddress(path`studies/${name}/tables:export`) }, "Download the tables"),
      can("researcher") && action("Delete study", () => askToDelete(name), "link")),
    tabs("steps", "Steps", Object.entries(STEPS).map(([step, { title, isDone }]) =>
      ({ href: studyPlace(name, step), title, isCurrent: step === (current === "tables" ? "invite" : current), isDone: isDone(study) }))),
    content);
}

const askToDelete = (name) =>
  ask(`Delete ${name}?`, "Delete the study", () => remove(path`studies/${name}`).then(() => go("/console")),
    h("p", "Its photos and imported people are deleted for good, and its calibration links close. You can still download their answers, but not build from them. Quizzes built from it go on working."));
