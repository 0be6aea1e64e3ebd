import { h } from "../quiz/dom.js";

const $ = (selector) => document.querySelector(selector);
const chosen = (name) => $(`[name=${name}]:checked`);
const figure = (value, { lowest, highest }) => value.toFixed(highest - lowest >= 30 ? 0 : highest - lowest >= 3 ? 1 : 2);
// Where the starter model's name for an attribute does not say what its scale means.
const HINTS = { gender: "feminine to masculine", age: "in years" };
const THUMBNAIL = 112;
let reply;

export function showFace(explanation, index) {
  reply = explanation;
  const { faces, scales, model, truncated } = reply.prediction;
  const names = scales.map((scale) => scale.attribute);
  const selected = [chosen("attribute")?.value, "trustworthy", names[0]].find((name) => names.includes(name));
  $("#profile div").replaceChildren(
    ...scales.map((scale) => row(scale, faces[index].perceived[scale.attribute], selected, model === "starter")),
  );
  $("#caution").textContent = [
    ...faces[index].cautions,
    Object.values(faces[index].perceived).some((each) => each.unlearned) &&
      "Do not rely on a score marked “not learned”: on held-out faces the model did not clearly beat the mean rating.",
    truncated && "The photo may hold more faces than are scored. The smallest were left out.",
  ].filter(Boolean).join(" ");
  $("#crop").src = `data:image/jpeg;base64,${reply.crop}`;
  showMap();
}

export function showMap() {
  const [attribute, kind, raw] = [chosen("attribute").value, chosen("kind"), $("#raw").checked];
  const map = reply.maps.find((each) => each.attribute === attribute && each.kind === kind.value);
  $("#map").src = `data:image/png;base64,${raw ? map.colors : map.tint}`;
  $("#map").alt = `Map for ${attribute}: ${kind.parentElement.textContent.toLowerCase()}`;
  $("#shown").textContent = attribute;
  $("#explains").textContent =
    `${raw ? "This is the pattern that the network looks for." : "Orange pushes the score up and blue pushes it down; they show where, not how much."}` +
    ` ${reply.explains} ${map.verdict}`;
}

export async function showPeople(photo, { faces, width }) {
  const canvases = faces.map(() => h("canvas", { width: THUMBNAIL, height: THUMBNAIL }));
  $("#people").hidden = faces.length < 2;
  $("#people div").replaceChildren(
    ...canvases.map((canvas, index) =>
      h("label", {}, h("input.unseen", { type: "radio", name: "face", value: index, checked: index ? null : "" }),
        canvas, h("span", {}, `Face ${index + 1}`))),
  );
  // The server reads formats that a browser may not, such as HEIC. The faces then go by their numbers alone.
  const bitmap = faces.length > 1 && (await createImageBitmap(photo).catch(() => null));
  if (!bitmap) return;
  faces.forEach(({ box }, index) => {
    const [left, top, wide, high] = box.map((side) => (side * bitmap.width) / width);
    const side = 1.4 * Math.max(wide, high);
    canvases[index].getContext("2d")
      .drawImage(bitmap, left + (wide - side) / 2, top + (high - side) / 2, side, side, 0, 0, THUMBNAIL, THUMBNAIL);
  });
  bitmap.close();
}

function row(scale, perceived, selected, isStarter) {
  const name = scale.attribute;
  const bar = h("span.bar", {});
  for (const part of ["low", "score", "high"]) {
    bar.style.setProperty(`--${part}`, `${(100 * (perceived[part] - scale.lowest)) / (scale.highest - scale.lowest)}%`);
  }
  const range = `${figure(perceived.low, scale)} to ${figure(perceived.high, scale)}`;
  return h("label", {},
    h("input.unseen", { type: "radio", name: "attribute", value: name, checked: name === selected ? "" : null }),
    h("span.name", {}, h("span", {}, name), isStarter && HINTS[name] && h("small", {}, ` ${HINTS[name]}`)),
    h("span.figures", {}, h("b", {}, figure(perceived.score, scale)),
      h("small", {}, ` ${range} · ${perceived.unlearned ? "not learned" : `percentile ${Math.round(perceived.percentile)}`}`)),
    bar);
}
