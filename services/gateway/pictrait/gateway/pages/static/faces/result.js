import { h } from "../quiz/dom.js";

const $ = (selector) => document.querySelector(selector);
const chosen = (name) => $(`[name=${name}]:checked`);
const decimals = ({ lowest, highest }) => (highest - lowest >= 30 ? 0 : highest - lowest >= 3 ? 1 : 2);
const figure = (value, scale) => value.toFixed(decimals(scale));
let reply;

export function showFace(explanation, index) {
  reply = explanation;
  const { faces, scales, model, version, truncated } = reply.prediction;
  const names = scales.map((scale) => scale.attribute);
  const selected = [chosen("attribute")?.value, "trustworthy", names[0]].find((name) => names.includes(name));
  $("#profile div").replaceChildren(
    ...scales.map((scale) => row(scale, faces[index].perceived[scale.attribute], selected)),
  );
  $("#caution").textContent = [
    ...faces[index].cautions,
    Object.values(faces[index].perceived).some((each) => each.unlearned) &&
      "Do not rely on a score marked “not learned”: on held-out faces the model did not clearly beat the mean rating.",
    truncated && "The photo may hold more faces than are scored. The smallest were left out.",
  ].filter(Boolean).join(" ");
  $("#summary").textContent = faces[index].summary;
  $("#origin").textContent = `Scored by the model ${model}, version ${version}.`;
  $("#crop").src = `data:image/jpeg;base64,${reply.crop}`;
  showMap();
}

export function showMap() {
  const attribute = chosen("attribute").value;
  const isPaper = $("#paper").open;
  const regions = reply.regions.find((each) => each.attribute === attribute);
  const kind = chosen("kind");
  const map = reply.maps.find((each) => each.attribute === attribute && each.kind === kind.value);
  const picture = !isPaper ? regions.tint : $("#raw").checked ? map.colors : map.tint;
  $("#map").src = `data:image/png;base64,${picture}`;
  $("#map").alt = isPaper ? `The paper's map for ${attribute}: ${kind.value} features` : `Regions for ${attribute}`;
  $("#shown").textContent = attribute;
  $("#legend").textContent = isPaper ? `The paper's map of ${kind.value} features` : "Points by region";
  $("#regions").hidden = isPaper;
  const scale = reply.prediction.scales.find((each) => each.attribute === attribute);
  $("#regions").replaceChildren(...regions.points.map((each) => regionRow(each, regions.full_color, scale)));
  $("#method").hidden = isPaper;
  $("#method").textContent = `Orange adds points and blue takes them away. ${reply.method}`;
  $("#explains").textContent = `${reply.explains} ${map.verdict}`;
}

function regionRow({ region, points }, fullColor, scale) {
  const bar = h(points > 0 ? "i.up" : "i.down", {});
  bar.style.width = `${(50 * Math.abs(points)) / (fullColor || 1)}%`;
  const size = Math.abs(points).toFixed(decimals(scale) + 1);
  const sign = Number(size) === 0 ? "" : points > 0 ? "+" : "−";
  return h("li", {}, h("span", {}, region), h("span.effect", {}, bar), h("b", {}, sign + size));
}

function row(scale, perceived, selected) {
  const name = scale.attribute;
  const bar = h("span.bar", {});
  for (const part of ["low", "score", "high"]) {
    bar.style.setProperty(`--${part}`, `${(100 * (perceived[part] - scale.lowest)) / (scale.highest - scale.lowest)}%`);
  }
  const range = `${figure(perceived.low, scale)} to ${figure(perceived.high, scale)}`;
  return h("label", {},
    h("input.unseen", { type: "radio", name: "attribute", value: name, checked: name === selected ? "" : null }),
    h("span.name", {}, name),
    h("span.figures", {}, h("b", {}, figure(perceived.score, scale)),
      h("small", {}, ` ${range} · ${perceived.unlearned ? "not learned" : `percentile ${Math.round(perceived.percentile)}`}`)),
    bar,
    h("small", {}, `${figure(scale.lowest, scale)} ${scale.lowest_label}`),
    h("small.figures", {}, `${scale.highest_label} ${figure(scale.highest, scale)}`));
}
