// The two ways in which formats show their options. Each gives a part of a format's `body`.
import { h } from "./dom.js";
import { tilePicture, tilesFor } from "./tiles.js";

const GROUP = { role: "group", "aria-labelledby": "ask" };

/** A list of answers in words. `onTap` gets the option's id. */
export function wordedOptions(options, onTap) {
  const buttons = optionButtons(options, onTap);
  return { buttons, content: h("div.answers", { ...GROUP, dir: "auto" }, buttons) };
}

/** Pictures in equal tiles that fill the stage. `onTap` gets the option's id. */
export function pictureOptions(options, onTap) {
  const buttons = optionButtons(options, onTap);
  const content = h("div.tiles", GROUP, buttons);
  const captions = options.map(({ text }) => text && h("small", { dir: "auto" }, text));
  function layOut(stage) {
    let tile;
    // A narrower tile can make a caption taller, so the room for them grows until it is enough.
    for (let room = -1, needed = 0; room < needed; ) {
      room = needed;
      tile = tilesFor(options, stage, room);
      content.style.cssText = `--width:${tile.width}px;--height:${tile.height}px;width:${tile.span}px`;
      for (const [index, caption] of captions.entries()) if (caption) buttons[index].lastChild.replaceChildren(caption);
      needed = Math.min(Math.max(...captions.map((one) => one?.offsetHeight ?? 0)), stage.clientHeight / 3);
    }
    options.forEach((option, index) => {
      buttons[index].lastChild.replaceChildren(tilePicture(option, tile, "high"), captions[index] ?? "");
    });
    return tile.columns;
  }
  return { buttons, content, layOut };
}

/** The rest of a format whose options are pictures. */
export const withPictureOptions = {
  pictures: ({ options }) => options,
  liked: ({ options, chosen }) => options.filter((option) => chosen.includes(option.id)),
  preload({ options }, stage) {
    const tile = tilesFor(options, stage);
    for (const option of options) tilePicture(option, tile, "low");
  },
};

export function optionButtons(options, onTap) {
  return options.map((option, index) =>
    h("button.option", { onclick: () => onTap(option.id) }, h("kbd", {}, `${index + 1}`), h("span", {}, option.text)),
  );
}
