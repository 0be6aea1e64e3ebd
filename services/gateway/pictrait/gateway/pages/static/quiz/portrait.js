import { formatOf } from "./formats/index.js";
import { aspectOf } from "./pictures.js";

// Percentile points from the middle, within which a score is no lean worth a headline.
const NEAR_MIDDLE = 15;

/** What the result page and the card both show, in the respondent's language. */
export function portraitOf({ progress: { questions, result }, record }, t) {
  const chosen = questions.flatMap((question) => formatOf(question).liked(question));
  // A repeated question shows its pictures twice.
  const pictures = [...new Map(chosen.map((option) => [option.image_url, option])).values()];
  const traits = Object.entries(result.traits)
    .sort(([, a], [, b]) => a.position - b.position)
    .map(([name, trait]) => ({ ...trait, ...wordsOf(name, trait, t), at: placesOf(trait) }));
  return { pictures, traits, headline: headline(traits, pictures, t), title: record.title, notice: t(result.notice) };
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

function wordsOf(name, { label, text, low_pole, high_pole }, t) {
  // Within a sentence a label keeps its capital only if the researcher wrote one, or it is a mere letter or two.
  const isWord = label.length > 2 && name[0] === name[0].toLowerCase();
  const inSentence = isWord ? t(label)[0].toLowerCase() + t(label).slice(1) : t(label);
  return { label: t(label), text: t(text), low_pole: t(low_pole), high_pole: t(high_pole), inSentence, hasPoles: low_pole !== "Lower" };
}

/** Where each value lies along the scale, from 0 to 1. */
function placesOf({ low, score, high, scale_low, scale_median, scale_high }) {
  const place = (value) => Math.max(0, Math.min((value - scale_low) / (scale_high - scale_low || 1), 1));
  return { low: place(low), score: place(score), high: place(high), median: place(scale_median) };
}

function headline(traits, pictures, t) {
  if (!traits.length) return pictures.length ? t("The pictures you chose") : t("Thank you");
  const lean = (trait) => Math.abs(trait.percentile - 50);
  const isHigh = (trait) => trait.percentile > 50;
  const leaning = traits.filter((trait) => lean(trait) > NEAR_MIDDLE).sort((a, b) => lean(b) - lean(a)).slice(0, 2);
  if (!leaning.length) return traits.length > 1 ? t("Near the middle all round") : t("Near the middle");
  const list = (items) => new Intl.ListFormat(t.lang).format(items);
  if (leaning.every((trait) => trait.hasPoles)) {
    return t("Leaning {poles}", { poles: list(leaning.map((each) => (isHigh(each) ? each.high_pole : each.low_pole).toLowerCase())) });
  }
  const names = (side) => list(leaning.filter((trait) => isHigh(trait) === side).map((trait) => trait.inSentence));
  const sides = { high: names(true), low: names(false) };
  if (!sides.low) return t("Leaning high on {high}", sides);
  return sides.high ? t("Leaning high on {high}, low on {low}", sides) : t("Leaning low on {low}", sides);
}
