// What calibrations and evaluations share when they are launched, and the links that a study has.
import { get, unlessMissing } from "../kit/api.js";
import { form } from "../kit/forms.js";
import { path } from "../kit/places.js";

/** A form that only its button sends: Enter in a field must not put anything in front of people. */
export function launchForm(launch, ...content) {
  const element = form("Launch and get the link", launch, ...content);
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input:not([type=file]), select")) {
      event.preventDefault();
      event.target.dispatchEvent(new Event("change", { bubbles: true }));
    }
  });
  return element;
}

/**
 * The study's calibration quizzes that still exist, as {quiz, calibration}, with the version that people get or else
 * the newest. Those for real people come first, and among them the latest.
 */
export async function linksOf(study) {
  const latestFirst = study.calibrations.toReversed();
  const names = [...new Set(latestFirst.map(({ quiz }) => quiz))];
  const quizzes = await Promise.all(names.map((name) => get(path`quizzes/${name}/versions`).catch(unlessMissing)));
  const links = [];
  for (const quiz of quizzes.filter(Boolean)) {
    // The time tells a version from one of a later quiz with the same name.
    const own = latestFirst.filter((one) => quiz.versions.some(({ create_time }) => create_time === one.create_time));
    const calibration = own.find(({ version }) => version === quiz.live_version) ?? own[0];
    if (calibration) links.push({ quiz, calibration });
  }
  return links.sort((a, b) => a.calibration.simulated - b.calibration.simulated);
}
