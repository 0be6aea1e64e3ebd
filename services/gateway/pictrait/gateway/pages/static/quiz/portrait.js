import { formatOf } from "./formats/index.js";
import { aspectOf } from "./pictures.js";

const RATED_PICTURES = 3;

/** What the result page and the card both show, in the respondent's language. */
export function portraitOf({ progress: { questions, result }, record, preview }, t) {
  // The faces of a rating task are private, and are no longer served once the attempt is finished.
  const mayShow = (option) => preview || !option.image_url?.includes("/v1/previews/");
  const chosen = questions.flatMap((question) => formatOf(question).liked(question)).filter(mayShow);
  // A repeated question shows its pictures twice.
  const liked = [...new Map(chosen.map((option) => [option.image_url, option])).values()];
  const illustrating = (result.headline_questions ?? []).flatMap((id) => liked.filter((option) => option.id === id));
  const highest = liked.filter((option) => option.rating).sort((a, b) => b.rating - a.rating).slice(0, RATED_PICTURES);
  const rated = illustrating.length ? illustrating : highest;
  const areRated = rated.length > 0;
  const pictures = areRated ? rated : liked;
  const scored = Object.entries(result.traits)
    .sort(([, a], [, b]) => a.position - b.position)
    .map(([name, trait]) => ({ ...trait, ...wordsOf(trait, t), name, at: placesOf(trait) }));
  const traits = scored
    .filter((trait) => !trait.same_score_as)
    .map((trait) => ({ ...trait, alike: scored.filter((other) => other.same_score_as === trait.name) }));
  const leans = Object.entries(result.leans ?? {})
    .sort(([, a], [, b]) => a.position - b.position)
    .map(([name, lean]) => leanOf(name, lean, chosen, t));
  const leading = result.headline_traits.map((name) => [...traits, ...leans].find((trait) => trait.name === name));
  return {
    pictures,
    areRated,
    traits,
    leans,
    leading,
    headline: result.headline ? headlineOf(result, leading, t) : pictures.length ? t("The pictures you chose") : t("Thank you"),
    title: record.title,
    notice: t(result.notice),
    isWarning: ["simulated", "authored"].includes(result.evidence),
  };
}

/** At most `most` of the pictures, in rows that are about equally wide at one height. */
export function rowsOf(pictures, most, aspect) {
  const length = Math.min(most, pictures.length);
  const shown = Array.from({ length }, (_, index) => pictures[Math.floor((index * pictures.length) / length)]);
  const span = spanOf(shown);
  const count = Math.max(1, Math.round(Math.sqrt(span / aspect)));
  const rows = [];
  let before = 0;
  for (const option of shown) {
    (rows[Math.floor(((before + aspectOf(option) / 2) / span) * count)] ??= []).push(option);
    before += aspectOf(option);
  }
  return rows.filter(Boolean);
}

/** The width of a row of pictures that are 1 high. */
export const spanOf = (row) => row.reduce((sum, option) => sum + aspectOf(option), 0);

function wordsOf(trait, t) {
  const words = Object.fromEntries(["label", "text", "scale", "low_pole", "high_pole"].map((key) => [key, t(trait[key])]));
  return { ...words, summary: summaryOf(trait, t) };
}

/** With the pictures that were chosen in place of their ids. */
function leanOf(name, lean, chosen, t) {
  const endOf = (end) => ({ ...end, name: t(end.name), chosen: chosen.filter(({ id }) => end.chosen.includes(id)) });
  const ends = { low_end: endOf(lean.low_end), high_end: endOf(lean.high_end) };
  return { ...lean, ...ends, name, label: t(lean.label), text: t(lean.text), summary: summaryOf(lean, t) };
}

/** The server's words for a trait with no named poles, such as "High on grit", are translated in two parts. */
function summaryOf({ summary, side, label }, t) {
  const [, name] = summary.match(/^(?:High|Low) on (.+)/) ?? [];
  if (!name) return t(summary);
  const trait = t(label) === label ? name : t(label);
  return side === "high" ? t("High on {trait}", { trait }) : t("Low on {trait}", { trait });
}

/** Where each value lies along a scale of percentiles, from 0 to 1. So the median is at its center. */
function placesOf({ percentile_low, percentile, percentile_high }) {
  return { low: percentile_low / 100, score: percentile / 100, high: percentile_high / 100 };
}

/** The server's headline. If its words have been translated, the same list in the respondent's language. */
function headlineOf(result, leading, t) {
  if (leading.every(({ name, summary }) => summary === (result.traits[name] ?? result.leans[name]).summary)) return t(result.headline);
  const items = leading.map(({ summary }, index) => (index ? summary[0].toLowerCase() + summary.slice(1) : summary));
  return new Intl.ListFormat(t.lang).format(items);
}
