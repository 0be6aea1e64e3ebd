import { call } from "./api.js";
import { confirmDialog } from "./confirm.js";
import { h, openDialog } from "./dom.js";

/** Resolves to null if the server no longer has the attempt. */
const about = ({ id, token }, method, path = "") =>
  call(method, `attempts/${id}${path}`, { token }).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** Downloads or erases one person's attempts at the quiz. `onErased(record)` hears of each. */
export function answersDialog(view, records, { onErased, onAllErased }) {
  const { t } = view;
  const text = h("p", { role: "alert" }, t("This covers your attempts that this browser remembers."));
  const fail = () => (text.textContent = t("That did not work. Check your connection and try again."));

  async function download() {
    const copies = await Promise.all(records.map((record) => about(record, "GET", "/copy")));
    const file = new Blob([JSON.stringify({ attempts: copies.filter(Boolean) }, null, 2)], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: "my-answers.json" }).click();
  }
  async function erase() {
    for (const record of records) {
      await about(record, "DELETE");
      onErased(record);
    }
    dialog.close();
    onAllErased();
  }
  const warning = t("Your answers and any result will be deleted for good.");
  const confirm = () => confirmDialog(view, t("Erase my answers"), warning, t("Yes, erase them"), () => erase().catch(fail));

  const dialog = openDialog(view, t("My answers"), text,
    h("button.button", { onclick: () => download().catch(fail) }, t("Download my answers")),
    h("button.button", { onclick: confirm }, t("Erase my answers")));
}
