import { aspectOf, picture } from "./pictures.js";
import { rowsOf, spanOf } from "./portrait.js";

const WIDTH = 1080;
const MARGIN = 80;
const INNER = WIDTH - 2 * MARGIN;
const MAX_TRAITS = 6;
const MAX_PICTURES = 9;
const COLORS = { paper: "#f8f3ea", card: "#fffdf9", ink: "#221b14", soft: "#695e51", line: "#e2d8c7", accent: "#bd3d20" };
const SANS = 'system-ui, "Noto Sans", sans-serif';
const SERIF = '"Iowan Old Style", Charter, Georgia, "Noto Serif", serif';

/** The result as a JPEG, with its notice and its pictures' credits. */
export async function drawCard({ pictures, areRated, traits, leans, leading, headline, notice, isWarning }, url, t) {
  // Drawn on a tall canvas and then cut to length, since the text's height is known only once it is set.
  const pen = new OffscreenCanvas(WIDTH, 3600).getContext("2d");
  pen.direction = t.dir;
  fill(pen, COLORS.paper, 0, 0, WIDTH, pen.canvas.height);
  const rows = areRated ? [pictures] : rowsOf(pictures, MAX_PICTURES, 2.4);
  let y = 0;
  for (const row of rows) y += await (areRated ? drawFan(pen, row) : drawRow(pen, row, y));
  y = write(pen, (leans.length ? t("Which way my choices lean") : t("My portrait")).toUpperCase(), y + 44, `700 24px ${SANS}`, COLORS.accent, 46);
  y = write(pen, headline, y, `500 76px ${SERIF}`, COLORS.ink, 88) + 36;
  // The headline's traits are never the ones left out.
  const shown = [...new Set([...leading, ...traits, ...leans])].slice(0, MAX_TRAITS);
  for (const trait of traits.filter((each) => shown.includes(each))) y = drawTrait(pen, trait, y);
  for (const lean of leans.filter((each) => shown.includes(each))) y = drawLean(pen, lean, y, t);
  // The mark keeps an address that starts with a digit in order on a right-to-left card.
  y = write(pen, url.replace(/^https?:\/\//, "\u200e"), y + 16, `600 30px ${SANS}`, COLORS.ink, 52);
  y = isWarning ? write(pen, notice, y, `600 28px ${SANS}`, COLORS.accent, 40) : write(pen, notice, y, `20px ${SANS}`, COLORS.soft, 28);
  const credits = [...new Set(rows.flat().map((option) => option.credit).filter(Boolean))].join("; ");
  if (credits) y = write(pen, t("Pictures: {credits}", { credits }), y + 8, `17px ${SANS}`, COLORS.soft, 23);
  const card = new OffscreenCanvas(WIDTH, y + 44);
  card.getContext("2d").drawImage(pen.canvas, 0, 0);
  return card.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}

/** Undefined if it does not load: the card is then drawn without it. */
function loaded(option, width) {
  // Without CORS, a picture from another origin would lock the canvas.
  const image = picture(option, width, { crossorigin: "" });
  return image.decode().then(() => image, () => undefined);
}

/** Whole pictures side by side. Returns their height. */
async function drawRow(pen, row, y) {
  const height = Math.ceil(Math.min(WIDTH / spanOf(row), WIDTH / 2));
  await Promise.all(row.map(async (option, index) => {
    const [x, width] = [WIDTH / 2 + (spanOf(row.slice(0, index)) - spanOf(row) / 2) * height, aspectOf(option) * height];
    const image = await loaded(option, width);
    if (image) pen.drawImage(image, x, y, width, height);
  }));
  return height;
}

/** Up to three pictures held like a hand of cards, the first in front. Returns their height. */
async function drawFan(pen, options) {
  const images = await Promise.all(options.map((option) => loaded(option, 440)));
  const places = options.length === 2 ? [-0.65, 0.65] : [0, -1, 1];
  for (const [index, image] of [...images.entries()].reverse()) {
    if (!image) continue;
    const place = places[index];
    const width = Math.min(420, 315 * aspectOf(options[index])) * (1 - 0.18 * Math.abs(place));
    const height = width / aspectOf(options[index]);
    pen.save();
    pen.translate(WIDTH / 2 + place * 320, 230 + Math.abs(place) * 24);
    pen.rotate(place * 0.12);
    Object.assign(pen, { shadowColor: "#0004", shadowBlur: 32, shadowOffsetY: 10 });
    fill(pen, COLORS.card, -width / 2 - 10, -height / 2 - 10, width + 20, height + 20, 28);
    pen.shadowColor = "transparent";
    fill(pen, COLORS.card, -width / 2, -height / 2, width, height, 19);
    pen.clip();
    pen.drawImage(image, -width / 2, -height / 2, width, height);
    pen.restore();
  }
  return 420;
}

/** Where a place from 0 to 1 lies between the margins, in the direction of the text. */
const across = (pen, place) => MARGIN + (pen.direction === "rtl" ? 1 - place : place) * INNER;

/** A trait's name between its poles, with the one that the result names in bold. */
function drawPoles(pen, { label, low_pole, high_pole, side }, top) {
  const x = (place) => across(pen, place);
  const third = INNER / 3 - 16;
  Object.assign(pen, { font: `22px ${SANS}`, fillStyle: COLORS.soft, textAlign: "center", textBaseline: "middle" });
  pen.fillText(label, x(0.5), top + 14, third);
  for (const [pole, place, isNamed] of [[low_pole, 0, side === "low"], [high_pole, 1, side === "high"]]) {
    pen.font = `${isNamed ? 700 : 400} 30px ${SANS}`;
    pen.fillStyle = isNamed ? COLORS.accent : COLORS.soft;
    pen.textAlign = place ? "end" : "start";
    pen.fillText(pole, x(place), top + 14, third);
  }
}

/** An untested lean has no scale, only how many of each end's pictures were chosen. Returns where it ends. */
function drawLean(pen, { label, side, low_end, high_end }, top, t) {
  drawPoles(pen, { label, side, low_pole: low_end.name, high_pole: high_end.name }, top);
  for (const [place, { chosen, pictures }] of [low_end, high_end].entries()) {
    Object.assign(pen, { font: `22px ${SANS}`, fillStyle: COLORS.soft, textAlign: place ? "end" : "start" });
    if (pictures) pen.fillText(t("{n} of {total} pictures", { n: chosen.length, total: pictures }), across(pen, place), top + 50);
  }
  fill(pen, COLORS.line, MARGIN, top + 78, INNER, 2);
  return top + 100;
}

/** The same scale as on the page. Returns where it ends. */
function drawTrait(pen, trait, top) {
  const { side, at } = trait;
  const x = (place) => across(pen, place);
  drawPoles(pen, trait, top);
  const y = top + 54;
  const color = side ? COLORS.accent : COLORS.soft;
  fill(pen, COLORS.line, x(0), y - 4, x(1) - x(0), 8, 4);
  fill(pen, `${color}4d`, x(at.low), y - 11, x(at.high) - x(at.low), 22, 11);
  fill(pen, COLORS.soft, x(0.5) - 1.5, y - 15, 3, 30, 1.5);
  fill(pen, COLORS.paper, x(at.score) - 19, y - 19, 38, 38, 19);
  fill(pen, color, x(at.score) - 15, y - 15, 30, 30, 15);
  return top + 100;
}

function fill(pen, color, x, y, width, height, radius = 0) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

/** Sets a centered paragraph, and returns where it ends. */
function write(pen, text, y, font, fillStyle, lineHeight) {
  Object.assign(pen, { font, fillStyle, textAlign: "center", textBaseline: "top" });
  const lines = balancedLines(pen, text);
  lines.forEach((line, index) => pen.fillText(line, WIDTH / 2, y + index * lineHeight, INNER));
  return y + lines.length * lineHeight;
}

/** As few lines as fit, and as even as they can be, so that no word is left alone on the last. */
function balancedLines(pen, text) {
  const count = linesOf(pen, text, INNER).length;
  let width = INNER;
  while (count > 1 && width > INNER / 2 && linesOf(pen, text, width - 40).length === count) width -= 40;
  return linesOf(pen, text, width);
}

function linesOf(pen, text, width) {
  const lines = [""];
  // Chinese has no spaces, and may break before any character.
  for (const word of text.split(/(?<=\s)|(?=\p{Script=Han})/u)) {
    if (lines.at(-1) && pen.measureText(lines.at(-1) + word.trimEnd()).width > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}
