// The photo with the faces found in it. The server sends the picture, since a browser may not read HEIC.
import { h } from "../quiz/dom.js";

const THUMBNAIL = 112;

export function showPeople({ preview, prediction }) {
  const { faces } = prediction;
  const canvases = faces.map(() => h("canvas", { width: THUMBNAIL, height: THUMBNAIL }));
  const picture = h("img", {
    src: `data:image/jpeg;base64,${preview}`,
    alt: `The photo, with ${faces.length > 1 ? `${faces.length} faces` : "its one face"} marked`,
    onload: () => drawThumbnails(canvases, picture, prediction),
  });
  const frames = faces.map((face, index) => frame(face, index, prediction));
  document.querySelector("#photo").replaceChildren(picture, ...frames);
  document.querySelector("#people").hidden = faces.length < 2;
  document.querySelector("#people div").replaceChildren(...canvases.map(choice));
}

export function markFace(shown) {
  document.querySelector(`#face-${shown}`).checked = true;
  for (const [index, each] of document.querySelectorAll("#photo .frame").entries()) {
    each.classList.toggle("shown", index === shown);
  }
}

function choice(canvas, index) {
  const radio = h("input.unseen", { type: "radio", name: "face", id: `face-${index}`, value: index });
  return h("label", {}, radio, canvas, h("span", {}, `Face ${index + 1}`));
}

function frame({ box }, index, { faces, width, height }) {
  const onclick = () => document.querySelector(`#face-${index}`).click();
  const element = h("span.frame", { "aria-hidden": "true", onclick }, faces.length > 1 && h("b", {}, `${index + 1}`));
  const [left, top, wide, high] = box.map((side, at) => `${(100 * side) / (at % 2 ? height : width)}%`);
  Object.assign(element.style, { left, top, width: wide, height: high });
  return element;
}

function drawThumbnails(canvases, picture, { faces, width }) {
  for (const [index, { box }] of faces.entries()) {
    const [left, top, wide, high] = box.map((side) => (side * picture.naturalWidth) / width);
    const side = 1.4 * Math.max(wide, high);
    const source = [left + (wide - side) / 2, top + (high - side) / 2, side, side];
    canvases[index].getContext("2d").drawImage(picture, ...source, 0, 0, THUMBNAIL, THUMBNAIL);
  }
}
