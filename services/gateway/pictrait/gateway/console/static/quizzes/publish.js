import { can, fileAddress, post, remove } from "../kit/api.js";
import { badge, card, h, next, notes, table } from "../kit/dom.js";
import { action, ask, check, form } from "../kit/forms.js";
import { go, path, quizPlace, refresh } from "../kit/places.js";
import { count, number, when } from "../kit/words.js";

export default async function publishPage(quiz, version) {
  return [can("researcher") && (await publishCard(quiz, version.number)), versionsCard(quiz)];
}

async function publishCard({ name, live_version, listed, closed_by }, version) {
  const publish = (options) => post(path`quizzes/${name}:publish`, { version, expected_live_version: live_version, ...options });
  const { warnings } = await publish({ validate_only: true });
  const listing = check("List it on this server’s home page", { name: "listed", checked: listed }, "With a public page on how it was built. Otherwise only people with the link find it.");
  if (version === live_version) {
    return card(`Version ${version} is ${closed_by ? "published, but closed" : "live"}`, notes(warnings), h("div.actions", next(quizPlace(name, "share"), "Share it")),
      form("Save the listing", (values) => publish(values).then(() => "Saved."), listing));
  }
  return card(`Publish version ${version}`,
    h("p", live_version ? `New people get it in place of version ${live_version}. Those under way finish on theirs, and you can roll back.` : "Anyone with the link can then take it."),
    notes(warnings),
    form(warnings.length ? "Publish anyway" : "Publish", (values) => publish(values).then(() => go(quizPlace(name, "share"))), listing));
}

function versionsCard({ name, live_version, closed_by, versions }) {
  const confirmed = (label, call, words, body) =>
    action(label, () => ask(`${label}?`, label, () => post(path`quizzes/${name}:${call}`, body).then(refresh), h("p", words)));
  return card("Versions",
    table("Versions", ["Version", "Made", "Started", "Finished", "For another lab"], versions.toReversed().map((version) => [
      [h("a", { href: quizPlace(name, "publish", version.number) }, `Version ${version.number}`), " ", version.number === live_version && (closed_by ? badge("Closed") : badge("Live", "good"))],
      when(version.create_time),
      number(version.started),
      number(version.finished),
      h("a", { download: true, href: fileAddress(path`quizzes/${name}/versions/${version.number}:export`) }, "Export"),
    ])),
    can("researcher") && h("div.actions",
      live_version > 0 && versions.length > 1 && confirmed("Roll back", "rollBack", "The version that was live before this one is live again.", { expected_live_version: live_version }),
      live_version > 0 && confirmed("Unpublish", "unpublish", "No one new can start. Those under way can finish."),
      action("Delete the quiz", () => askToDelete(name, versions.reduce((sum, { attempts }) => sum + attempts, 0)), "link")));
}

// People may have answered since the page was drawn. Without the tick the server then refuses.
const askToDelete = (name, attempts) =>
  ask(`Delete ${name}?`, "Delete the quiz", ({ force }) => remove(path`quizzes/${name}`, { force }).then(() => go("/console/quizzes")),
    h("p", "Every version is deleted for good."),
    attempts > 0 && check(`Also erase its ${count(attempts, "attempt")}`, { name: "force", required: true }, "If this is a calibration, its study loses those people."));
