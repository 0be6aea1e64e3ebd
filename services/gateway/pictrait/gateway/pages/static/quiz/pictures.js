import { gatewayUrl } from "./api.js";
import { h, openDialog } from "./dom.js";

export const aspectOf = ({ sizes }) => sizes.at(-1).width / sizes.at(-1).height;

/** The smallest size that is sharp when `width` CSS pixels wide. */
export function sourceOf({ sizes }, width) {
  const wanted = width * Math.min(devicePixelRatio, 2) * 0.9;
  return gatewayUrl((sizes.find((size) => size.width >= wanted) ?? sizes.at(-1)).url);
}

export function picture(option, width, attributes) {
  let failures = 0;
  let retry;
  function onerror() {
    clearTimeout(retry);
    retry = setTimeout(() => image.isConnected && reloadIfBroken(image), Math.min(++failures, 5) * 1000);
  }
  const image = h("img", { ...attributes, src: sourceOf(option, width), alt: option.alt, draggable: "false", onerror });
  return image;
}

export const isLoaded = (image) => image.complete && image.naturalWidth > 0;

export function reloadIfBroken(image) {
  if (image.complete && !isLoaded(image)) image.src += "";
}

export function creditsButton(view, pictures) {
  const { t } = view;
  const line = (option) => h("li", {}, picture(option, 48), h("p", {}, option.credit || t("No credit given")));
  const onclick = () => openDialog(view, t("Picture credits"), h("ul.credits", { tabindex: 0 }, pictures.map(line)));
  return pictures.length > 0 && h("button", { onclick }, t("Picture credits"));
}
