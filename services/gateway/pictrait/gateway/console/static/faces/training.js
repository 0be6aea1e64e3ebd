import { get, post, unlessMissing } from "../kit/api.js";
import { declarationFields, declarations } from "../kit/declarations.js";
import { card, h, more, table, withCode } from "../kit/dom.js";
import { check, field, form, listed, NAME, row, TABLE } from "../kit/forms.js";
import { jobSlot } from "../kit/job.js";
import { photoPicker } from "../kit/picker.js";
import { go, path } from "../kit/places.js";
import { upload } from "../kit/upload.js";
import { confirmAttributes } from "./confirming.js";

const tableGuide = () =>
  h("div.stack",
    h("p.small", withCode("The table needs a column `image` with each photo’s file name, and a column of numbers for each attribute. " +
      "A row holds a photo’s mean ratings, or one rater’s if there is a column `rater`. Each attribute needs the faces of at least 30 people. " +
      "If someone is in several photos, name them in a column `identity`.")),
    more("See an example",
      table("An example table", ["image", "rater", "trustworthy", "dominant"], [["001.jpg", "r1", "6", "2"], ["001.jpg", "r2", "5", "3"], ["002.jpg", "r1", "3", "7"]]),
      h("p.small", withCode("A long table with `image`, `attribute` and `rating` also works, as does one with a row for each rater and a column for each photo."))));

/** Trains a version of the model `name`, or of one that the form names. */
export function trainingCard(name) {
  const picker = photoPicker({ zips: false });
  const tables = field("Ratings", { ...TABLE, multiple: true, required: true }, "CSV or Excel, as described below.");
  const slot = jobSlot(`faces.${name ?? ""}`, ({ model }) => go(path`/console/faces/${model}`));

  async function train({ model = name, attributes, cropped, terms, steps, from_starter, ...values }) {
    // The server refuses a taken name too, but only after the upload.
    if (!name && (await get(path`faces/models/${model}`).catch(unlessMissing))) {
      throw new Error(`There is already a face model “${model}”. Choose another name, or open that model to train a new version of it.`);
    }
    const images = await upload("faces", picker.chosen(), slot.element);
    const ratings = await upload("faces", [...tables.querySelector("input").files].map((file) => ({ name: file.name, file })), slot.element);
    const photos = { images, ratings, attributes: listed(attributes, ","), cropped, ...declarations(values) };
    const found = await post("faces:checkRatings", { photos });
    if (!(await confirmAttributes(found.attributes))) return;
    await slot.follow(await post(path`faces/models/${model}:train`, { photos, terms, steps, from_starter, new_model: !name }));
  }

  return card(name ? "Train a new version" : "Train a model on your own ratings",
    name && h("p.small", "The new version goes live as soon as it is trained. You can go back to an earlier one."),
    form("Train", train,
      picker.element,
      row(!name && field("Model name", { name: "model", ...NAME }), tables),
      tableGuide(),
      check("Build on the starter model. This helps with few faces, and your model inherits its terms: no commercial use.", { name: "from_starter" }),
      more("More options",
        field("Attributes", { name: "attributes" }, "With commas between them. If empty, all of them."),
        declarationFields(),
        field("Credit and license of the data", { name: "terms" }, "Sent with every prediction."),
        field("Training steps for the paper’s maps", { name: "steps", type: "number", min: 1, placeholder: "Grows with the data" }, "They do not change the scores."),
        check("The photos are already cropped to one face each", { name: "cropped" }))),
    slot.element);
}
