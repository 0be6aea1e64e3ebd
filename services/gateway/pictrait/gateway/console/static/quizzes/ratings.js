// How well a rating task's raters agree, and the way from their ratings to a model.
import { fileAddress, get } from "../kit/api.js";
import { card, h, next, table } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { path, quizPlace } from "../kit/places.js";
import { count, decimal, number, spelled } from "../kit/words.js";

const REFRESH_SECONDS = 15;
const COLUMNS = ["Attribute", "Raters", "Faces", "Ratings a face", "ICC(1,1)", "Reliability, ICC(1,k)", "More raters"];

export default function ratingsPage({ name, live_version }) {
  const call = path`ratingTasks/${name}`;
  const publish = h("a", { href: quizPlace(name, "publish") }, "publish the task");
  return [
    !live_version && h("p.notice", "No one can start rating until you ", publish, "."),
    card(
      "Agreement between raters",
      live(REFRESH_SECONDS, () => get(`${call}/agreement`), drawAgreement),
    ),
    card(
      "Train a model on the ratings",
      h("p", "Download the table, and give it to the training form with the same folder of photos."),
      h(
        "div.actions",
        h("a.button.quiet", { download: true, href: fileAddress(`${call}/ratings`) }, "Download the ratings"),
        next("/console/faces", "Go to the training form"),
      ),
    ),
  ];
}

function drawAgreement(report) {
  const rows = report.attributes.map((attribute) => rowOf(attribute, report.faces));
  const leftOut = report.raters_left_out;
  return [
    h("p", advice(report)),
    table("Agreement between raters", COLUMNS, rows),
    h("p.small", "ICC(1,1) is the agreement of single ratings. Reliability is that of the means, with a 95% interval."),
    leftOut > 0 && h("p.small", `Left out for giving every face the same answer: ${count(leftOut, "rater")}.`),
  ];
}

function rowOf(attribute, faces) {
  const { icc, reliability, reliability_low, reliability_high, more_raters } = attribute;
  return [
    spelled(attribute.name),
    number(attribute.raters),
    `${number(attribute.faces)} of ${number(faces)}`,
    decimal(attribute.ratings_per_face, 1),
    decimal(icc),
    icc == null ? "–" : `${decimal(reliability)} (${decimal(reliability_low)} to ${decimal(reliability_high)})`,
    more_raters == null ? "–" : number(more_raters),
  ];
}

function advice({ more_raters, target }) {
  if (more_raters == null)
    return "How many more raters you need shows once there is some agreement on every attribute.";
  if (more_raters === 0) return `Every attribute’s mean ratings have reached a reliability of ${target}.`;
  return `You need about ${count(more_raters, "more rater")} for a reliability of ${target} on every attribute.`;
}
