import { can, fileAddress, get } from "../kit/api.js";
import { card, fill, h, later, table } from "../kit/dom.js";
import { action, field, form, paged } from "../kit/forms.js";
import { path } from "../kit/places.js";
import { decimal, spelled, when } from "../kit/words.js";
import { askToErase, flagBadges, openAttempt } from "./attempt.js";
import { questionsCard, totalsCard } from "./statistics.js";

const LAYOUTS = {
  wide: ["Wide CSV", "A row for each person, with every score."],
  long: ["Long CSV", "A row for each picture shown and each item answered."],
  codebook: ["Codebook", "What the columns and values mean."],
};
const PAGE = 25;

export default function resultsPage({ name }, version) {
  const attempts = h("div");
  const browser = h("details.card", { ontoggle: () => fill(attempts, browser.open && later(attemptsView(name))) }, h("summary", h("h2", "Attempts, one by one")), attempts);
  return [
    totalsCard(name),
    card("Download",
      h("ul.downloads", Object.entries(LAYOUTS).map(([layout, [title, words]]) =>
        h("li", h("a.button.quiet", { download: true, href: fileAddress(path`quizzes/${name}/attempts:export`, { layout }) }, title), h("p.small", words)))),
      h("p.small", "The files cover every version, and open in Excel, R and pandas.")),
    questionsCard(name, version.number),
    browser,
  ];
}

async function attemptsView(quiz) {
  const list = h("div");
  const rows = [];
  const showMore = await paged((page_token) => get(path`quizzes/${quiz}/attempts`, { page_size: PAGE, page_token }), ({ attempts }) => {
    rows.push(...attempts.map((attempt) => rowOf(quiz, attempt)));
    fill(list, rows.length ? table("Attempts", ["Participant or attempt", "Version", "Finished", "Scores", "Flags", ""], rows) : h("p", "No one has started yet."));
  });
  const search = form("Find", (values) => openAttempt(quiz, values), field("Participant id", { name: "participant_id", required: true }, "Opens that person’s attempt, to read or erase it."));
  return [list, h("div.actions", showMore), rows.length > 0 && search];
}

const rowOf = (quiz, attempt) => [
  attempt.participant_id || h("span.small", attempt.id),
  attempt.version,
  attempt.finish_time ? when(attempt.finish_time) : "Not yet",
  [
    Object.entries(attempt.scores).sort().map(([trait, { score, validated }]) => h("div.small", `${spelled(trait)} ${decimal(score)}`, !validated && " (not validated)")),
    Object.entries(attempt.leans).sort().map(([trait, lean]) => h("div.small", `${spelled(trait)} ${decimal(lean)} (untested lean)`)),
  ],
  flagBadges(attempt),
  h("div.actions",
    action("Open", () => openAttempt(quiz, { attempt: attempt.id }), "link"),
    can("researcher") && action("Erase", () => askToErase(quiz, attempt), "link")),
];
