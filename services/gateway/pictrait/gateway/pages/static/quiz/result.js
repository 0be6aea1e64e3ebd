import { call } from "./api.js";
import { button, h, heading, notice } from "./dom.js";
import { footer } from "./intro.js";
import { aspectOf, picture } from "./pictures.js";
import { portraitOf, rowsOf, spanOf } from "./portrait.js";
import { shareButton } from "./share.js";

const MOSAIC_PICTURES = 30;

export function resultScreen(view, attempt, again) {
  const { t } = view;
  const { evidence, group } = attempt.progress.result;
  const portrait = portraitOf(attempt, t);
  const { pictures, traits } = portrait;
  const onward = onwardUrl(attempt);
  const legend = t("The dot is the estimate, the band its 90% range, and the tick the middle of the study.");
  return h("section.screen.result", {},
    h("header", {},
      pictures.length > 0 && h("p.eyebrow", {}, t("Your portrait in pictures")),
      heading(portrait.headline),
      attempt.preview && notice(t("Preview: these answers count nowhere.")),
      evidence === "simulated" || !traits.length ? notice(portrait.notice) : h("p.small", {}, portrait.notice)),
    pictures.length > 0 && h("div.portrait", {}, mosaic(pictures), shareButton(view, attempt.record.quiz, portrait)),
    h("div.reading", {},
      traits.length > 0 && [
        ...traits.map((trait) => traitRow(trait, t)),
        h("p.small", {}, legend, group && ` ${t("You are compared with: {group}.", { group: t(group) })}`),
        fitRating(attempt, t),
      ],
      !attempt.preview && !attempt.record.participant && keepBox(attempt, t),
      canStartAgain(attempt) && button(t("Take it again"), again, true),
      footer(view, pictures)),
    onward && h("p.finish", {}, h("a.button", { href: onward, target: "_top" }, t("Finish the study"))));
}

/** A participant gets one attempt. Where ids are typed, though, the next person may use the same screen. */
function canStartAgain(attempt) {
  const { participant, linked, start } = attempt.record;
  if (attempt.preview) return false;
  if (participant && !linked) return true;
  return !start.participant_id && !onwardUrl(attempt);
}

function keepBox(attempt, t) {
  const onchange = ({ target }) => attempt.save({ kept: target.checked });
  const box = h("input", { type: "checkbox", checked: attempt.record.kept ? "" : null, onchange });
  return h("label.keep", {}, box, t("Keep my result in this browser after I close the tab"));
}

/** Tells the page, once for each attempt. With no score to read, the respondent is sent on unless the page objects. */
export function complete(element, attempt) {
  const { record, preview } = attempt;
  const { result } = attempt.progress;
  if (record.completed) return;
  attempt.save({ completed: true });
  const detail = { quiz: record.quiz, attempt: record.id, result, preview };
  const event = new CustomEvent("pictrait-complete", { detail, bubbles: true, composed: true, cancelable: true });
  const onward = element.dispatchEvent(event) && window === parent && onwardUrl(attempt);
  if (onward && !Object.keys(result.traits).length) location.assign(onward);
}

const onwardUrl = ({ progress: { result }, preview }) => !preview && /^https?:\/\//i.test(result.redirect_url) && result.redirect_url;

function mosaic(pictures) {
  let shown = 0;
  return h("div.mosaic", {}, rowsOf(pictures, MOSAIC_PICTURES, 1.1).map((options) => {
    const row = h("div", {}, options.map((option) => {
      const share = aspectOf(option) / spanOf(options);
      const image = picture(option, Math.min(innerWidth, 480) * share);
      image.style.cssText = `flex:${share};aspect-ratio:${aspectOf(option)};animation-delay:${shown++ * 20}ms`;
      return image;
    }));
    row.style.setProperty("--span", spanOf(options));
    return row;
  }));
}

function traitRow(trait, t) {
  const digits = Math.max(0, 1 - Math.floor(Math.log10(trait.scale_high - trait.scale_low || 1)));
  // In right-to-left text, this mark keeps a minus sign to the left of its number.
  const figure = (value) => (t.dir === "rtl" && value < 0 ? "\u200e" : "") + value.toFixed(Math.min(digits, 6));
  const figures = { score: figure(trait.score), low: figure(trait.low), high: figure(trait.high) };
  const scale = h("div.scale", { "aria-hidden": true }, h("i.band", {}), h("i.median", {}), h("i.dot", {}));
  for (const [name, place] of Object.entries(trait.at)) scale.style.setProperty(`--${name}`, `${place * 100}%`);
  return h("article.trait", {},
    h("div.ends", {}, h("h2", {}, trait.label), h("span", {}, t("{score} · range {low} to {high}", figures))),
    scale,
    h("div.ends", {}, h("span", {}, trait.low_pole), h("span", {}, trait.high_pole)),
    h("p", {}, trait.text));
}

function fitRating({ record: { id, token }, progress: { result } }, t) {
  const status = h("span", { role: "status" });
  const mark = (rating) => buttons.forEach((button, index) => (button.ariaPressed = index + 1 === rating));
  // One at a time, so that the last tap is the one that stays.
  let sent = Promise.resolve();
  const rate = (rating) => (sent = sent.then(() => call("PUT", `attempts/${id}/fit`, { token, body: { rating } })).then(
    () => (mark(rating), (status.textContent = t("Thank you"))),
    () => (status.textContent = t("That did not work. Check your connection and try again."))));
  const [least, most] = [t("Not at all"), t("Very well")];
  const buttons = [1, 2, 3, 4, 5, 6, 7].map((rating) =>
    h("button", { title: { 1: least, 7: most }[rating], onclick: () => rate(rating) }, `${rating}`));
  mark(result.fit_rating);
  return h("div.fit", { role: "group", "aria-labelledby": "fit" },
    h("h2", { id: "fit" }, t("How well does this fit you?")),
    h("div.ratings", {}, buttons),
    h("div.ends", {}, h("span", {}, least), status, h("span", {}, most)));
}
