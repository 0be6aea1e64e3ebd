import { Refused, consoleSession, explain, prepare, takeToken, useKey } from "./api.js";
import { chosenModel, offerModels } from "./models.js";
import { markFace, showPeople } from "./people.js";
import { showFace, showMap } from "./result.js";

const $ = (selector) => document.querySelector(selector);
const DETECTORS = {
  yunet: "Faces were sought by YuNet.",
  cascade: "Faces were sought by the cascade, which misses more of them than YuNet does.",
};
let photo, replies, shownFace, pending;

function askForKey(needed) {
  $("#entry").hidden = !needed;
  $("#picker").hidden = needed;
}

function open(file) {
  if (!file) return;
  [photo, replies] = [file, []];
  $("#result").hidden = true;
  if ($("#entry").hidden) look(0);
}

// The other faces of a photo get the same version, even if another has gone live since.
const modelOf = ({ prediction: { model, version } }) => ({ model, version });

async function look(face) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const isNew = !replies.length;
  const say = (text) => signal.aborted || ($("#status").textContent = text);
  $("#failure").textContent = "";
  $("#result").ariaBusy = true;
  say("Looking…");
  try {
    if (isNew) await prepare(say, signal);
    const reply = replies[face] ?? (await explain(photo, { ...(isNew ? chosenModel() : modelOf(replies[0])), face, preview: isNew }, signal));
    if (signal.aborted) return;
    const { faces, notice, terms, detector } = reply.prediction;
    [$("#notice").textContent, $("#terms").textContent] = [notice, `${terms} ${DETECTORS[detector] ?? ""}`];
    if (!faces.length) throw new Error("No face was found. Try a photo in which someone looks towards the camera.");
    [replies[face], shownFace] = [reply, face];
    if (isNew) showPeople(reply);
    markFace(face);
    showFace(reply, face);
    $("#result").hidden = false;
    say(faces.length > 1 ? `Showing face ${face + 1} of ${faces.length}.` : "Showing the photo's one face.");
  } catch (error) {
    if (signal.aborted) return;
    say("");
    $("#failure").textContent = error.message;
    if (!isNew) markFace(shownFace);
    if (error instanceof Refused) askForKey(true);
  } finally {
    if (!signal.aborted) $("#result").ariaBusy = false;
  }
}

function admitted() {
  askForKey(false);
  $("#failure").textContent = "";
  offerModels(() => open(photo));
  open(photo);
}

$("#entry").onsubmit = (event) => {
  event.preventDefault();
  useKey($("#key").value);
  $("#key").value = "";
  admitted();
  $("#choose").focus();
};
for (const [button, input] of [[$("#choose"), $("#file")], [$("#shoot"), $("#camera")]]) {
  button.onclick = () => input.click();
  input.onchange = () => {
    open(input.files[0]);
    input.value = "";
  };
}
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    $("#picker").classList.toggle("over", kind === "dragover");
    if (kind === "drop") open(event.dataTransfer.files[0]);
  });
}
addEventListener("paste", (event) => open(event.clipboardData.files[0]));
addEventListener("hashchange", () => takeToken() && admitted());
$("#result").onchange = ({ target }) => (target.name === "face" ? look(Number(target.value)) : showMap());
$("#paper").ontoggle = showMap;
$("#console").hidden = !consoleSession();
if (takeToken()) admitted();
else askForKey(true);
