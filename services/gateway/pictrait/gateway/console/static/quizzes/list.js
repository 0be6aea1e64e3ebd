import { all, can, post } from "../kit/api.js";
import { empty, h, heading, next } from "../kit/dom.js";
import { action, ask, field, NAME } from "../kit/forms.js";
import { go, path, quizPlace } from "../kit/places.js";
import { uploadOne } from "../kit/upload.js";
import { count, number } from "../kit/words.js";
import { stateBadge } from "./state.js";

export default async function quizzesPage() {
  const quizzes = await all("quizzes", "quizzes");
  return h("div.stack",
    heading("Quizzes", "Everything that people can answer: built quizzes, calibrations and evaluations.", can("researcher") && action("Import a version", askForFile)),
    quizzes.length ? h("ul.tiles", quizzes.map(tile)) : empty("No quizzes yet", "A quiz starts from the Big Five deck, is built from a study, or is imported from another lab’s file.", next("/console/studies", "Go to the studies")));
}

const tile = (quiz) =>
  h("li.card",
    h("h2", h("a", { href: quizPlace(quiz.name) }, quiz.name)),
    h("p.small", `${count(quiz.versions.length, "version")} · ${number(quiz.versions.reduce((sum, { finished }) => sum + finished, 0))} finished`),
    h("div.actions", stateBadge(quiz)));

function askForFile() {
  const progress = h("div.message");
  async function submit({ quiz, file }) {
    const version = await post(path`quizzes/${quiz}/versions:import`, { file: await uploadOne("quiz", file, progress) });
    go(quizPlace(quiz, "", version.number));
  }
  ask("Import a version", "Import", submit,
    field("Exported file", { name: "file", type: "file", accept: ".pictrait", required: true }),
    field("Quiz name", { name: "quiz", ...NAME }, "A name in use gets a new version. Nothing is published yet."),
    progress);
}
