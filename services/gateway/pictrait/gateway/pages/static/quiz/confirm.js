import { button, h, openDialog, settle } from "./dom.js";

/** The focus starts on "Close" and the dialog settles first, so neither a second Enter nor a double tap confirms. */
export function confirmDialog(view, title, warning, label, onConfirm) {
  const confirm = button(label, () => {
    dialog.close();
    onConfirm();
  });
  const dialog = openDialog(view, title, h("p", {}, warning), confirm);
  settle(dialog);
}
