import { call } from "./api.js";
import { button, h, heading, notice } from "./dom.js";
import { footer } from "./intro.js";
import { leanRow } from "./leans.js";
import { aspectOf, picture } from "./pictures.js";
import { portraitOf, rowsOf, spanOf } from "./portrait.js";
import { shareButton } from "./share.js";

const MOSAIC_PICTURES = 30;

export function resultScreen(view, attempt, again) {
  const { t } = view;
  const { group } = attempt.progress.result;
  const portrait = portraitOf(attempt, t);
  const { pictures, areRated, traits, leans, leading } = portrait;
  const hasPortrait = !leans.length && (pictures.length > 0 || traits.length > 0);
  const share = shareButton(view, attempt.record.quiz, portrait);
  const onward = onwardUrl(attempt);
  const hasWarning = portrait.isWarning || !traits.length;
  const legend = t("The dot is your estimate, the band its 90% range, and the tick the middle of the people measured.");
  const sharedScale = traits.every((trait) => trait.scale === traits[0].scale) && traits[0]?.scale;
  const sketches = leading.filter((trait) => trait.portrait).map((trait) => sketch(trait, t));
  return h("section.screen.result", {},
    h("header", {},
      areRated && h("div.fan.hand", {}, pictures.map((option) => picture(option, 240, { title: option.caption }))),
      hasPortrait && h("p.eyebrow", {}, t("Your portrait")),
      leans.length > 0 && h("p.eyebrow", {}, t("Which way your choices lean")),
      heading(portrait.headline),
      attempt.preview && notice(t("Preview: these answers count nowhere.")),
      hasWarning && notice(portrait.notice)),
    hasPortrait && h("div.portrait", {},
      !areRated && pictures.length > 0 && mosaic(pictures),
      sketches,
      share),
    h("div.reading", {},
      traits.length > 0 && [
        ...traits.map((trait) => traitRow(trait, sharedScale, t)),
        sharedScale && h("p.small", {}, t("Scale: {name}", { name: sharedScale })),
        h("p.small", {}, legend, group && ` ${t("You are compared with: {group}.", { group: t(group) })}`),
        !hasWarning && h("p.small", {}, portrait.notice),
        fitRating(attempt, t),
      ],
      leans.length > 0 && [...leans.map((lean) => leanRow(lean, t)), share],
      !attempt.preview && !attempt.record.participant && keepBox(attempt, t),
      canStartAgain(attempt) && button(t("Take it again"), again, true),
      footer(view, pictures)),
    onward && h("p.finish", {},
      h("a.button", { href: onward, target: "_top" }, /^https?:/i.test(onward) ? t("Finish the study") : t("Back to the app"))));
}

/** What one of the headline's traits tends to be like. */
function sketch({ summary, portrait }, t) {
  const line = (title, text) => h("div", {}, h("dt", {}, title), h("dd", {}, t(text)));
  return h("article.sketch", {},
    h("h2", {}, summary),
    h("p", {}, t(portrait.shows)),
    h("dl", {}, line(t("Good for"), portrait.good_for), line(t("Watch for"), portrait.watch)));
}

/** A participant gets one attempt, unless the quiz allows retakes. Where ids are typed, the next person may use the same screen. */
function canStartAgain(attempt) {
  const { participant, linked, start, retakes } = attempt.record;
  if (attempt.preview) return false;
  if (participant && (retakes || !linked)) return true;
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
  if (onward && !result.headline) location.assign(onward);
}

// The server lists no address that runs code. The page checks too, since it may be on someone else's site.
const SAFE_ADDRESS = /^(?!(javascript|vbscript|data|blob):)[a-z][a-z0-9+.-]*:\/\//i;
const onwardUrl = ({ progress: { result }, preview }) => !preview && SAFE_ADDRESS.test(result.redirect_url) && result.redirect_url;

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

function traitRow(trait, hasSharedScale, t) {
  const digits = Math.max(0, 1 - Math.floor(Math.log10(trait.scale_high - trait.scale_low || 1)));
  // In right-to-left text, this mark keeps a minus sign to the left of its number.
  const figure = (value) => (t.dir === "rtl" && value < 0 ? "\u200e" : "") + value.toFixed(Math.min(digits, 6));
  const figures = { score: figure(trait.score), low: figure(trait.low), high: figure(trait.high) };
  const scale = h("div.scale", { "aria-hidden": true }, h("i.band", {}), h("i.median", {}), h("i.dot", {}));
  for (const [name, place] of Object.entries(trait.at)) scale.style.setProperty(`--${name}`, `${place * 100}%`);
  const pole = (side) => h(trait.side === side ? "strong" : "span", {}, trait[`${side}_pole`]);
  const range = { low: figure(trait.scale_low), high: figure(trait.scale_high) };
  const scaleName = trait.scale ? t("Scale: {name}", { name: trait.scale }) : t("People scored {low} to {high}", range);
  const rank = t("Higher than about {n}% of people", { n: Math.max(1, Math.min(Math.round(trait.percentile), 99)) });
  const title = new Intl.ListFormat(t.lang).format([trait, ...trait.alike].map(({ label }) => label));
  return h(trait.side ? "article.trait" : "article.trait.unsure", {},
    h("div.ends", {}, h("h2", {}, title), h("span", {}, t("{score} · range {low} to {high}", figures))),
    scale,
    h("div.ends", {}, pole("low"), pole("high")),
    h("p", {}, trait.text),
    trait.alike.length > 0 && h("p", {}, t("This quiz cannot tell these apart, so it shows one score: {trait}.", { trait: trait.label })),
    h("p.small", {}, rank, !hasSharedScale && ` · ${scaleName}`));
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
