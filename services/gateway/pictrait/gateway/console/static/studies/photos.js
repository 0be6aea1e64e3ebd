import { can, post } from "../kit/api.js";
import { card, empty, fill, h, more, next, notes } from "../kit/dom.js";
import { field, form, listed, TABLE } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { photoPicker } from "../kit/picker.js";
import { path, studyPlace } from "../kit/places.js";
import { upload, uploadOne } from "../kit/upload.js";
import { count } from "../kit/words.js";

const COLUMNS = "With the column “image”, and “credit”, “alt” or both.";

export default function photosStep(study) {
  const held = `This study has ${count(study.images, "photo")}.`;
  if (!can("researcher")) return empty(held, "Adding photos needs a researcher’s key.");
  const picker = photoPicker({ zips: true });
  const slot = jobSlot(`photos.${study.name}`, (result) => void fill(panel, h("h2", "Saved"), outcome(study, result)));

  async function add({ captions }) {
    const files = await upload("trainer", picker.chosen(), slot.element);
    await slot.follow(await post(path`studies/${study.name}:addPhotos`, { files, captions: await uploadOne("trainer", captions) }));
  }

  async function describe({ captions }) {
    await slot.follow(await post(path`studies/${study.name}:addPhotos`, { captions: await uploadOne("trainer", captions) }));
  }

  const panel = card("Add photos",
    study.images > 0 && h("p", `${held} Add more, or `, h("a", { href: studyPlace(study.name, "gallery") }, "review them"), "."),
    form("Upload photos", add, picker.element,
      more("Credits and alt text from a table", field("Captions", { name: "captions", ...TABLE }, COLUMNS))),
    study.images > 0 && more("Credits and alt text for the photos that are here",
      form("Save the captions", describe, field("Table", { name: "captions", required: true, ...TABLE }, COLUMNS))),
    slot.element);
  return h("div.split", panel,
    h("aside.advice",
      h("h2", "What works well"),
      h("p", h("b", "Several photos of each subject. "), "A question shows five pictures of one kind of thing, so that people choose by style."),
      h("p", h("b", "Photos that you may publish. "), "Respondents see them with their credit. Location and camera data are removed."),
      h("p", h("b", "Folders are kept. "), "You can have each question come from one folder.")));
}

function outcome(study, result) {
  const lines = listed(result.notes);
  const [added, duplicates, unreadable, captioned] = [result.added, result.duplicates, result.unreadable, result.captioned].map(Number);
  return [
    h("p.success", { role: "status" }, (added > 0 || !captioned) && `Added ${count(added, "photo")}.`, captioned > 0 && ` Captioned ${count(captioned, "photo")}.`,
      duplicates > 0 && ` Skipped ${count(duplicates, "duplicate")}.`, unreadable > 0 && ` Could not read ${count(unreadable, "file")}.`),
    lines.length > 5 ? more("What was left out or renamed", notes(lines)) : notes(lines),
    h("div.actions", next(studyPlace(study.name, "gallery"), "Review the pictures"), h("a.button.quiet", { href: studyPlace(study.name, "photos") }, "Add more")),
  ];
}
