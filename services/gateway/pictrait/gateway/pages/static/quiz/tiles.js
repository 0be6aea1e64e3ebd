import { aspectOf, picture, reloadIfBroken, sourceOf } from "./pictures.js";

const GAP = 8;
// The side of a square as large as a tile may be.
const LARGEST = 340;
const loaded = new WeakMap();

/** The largest equal tiles that fit. Their shape gives the widest and the tallest picture the same area. `below`: a caption's height. */
export function tilesFor(options, { clientWidth, clientHeight }, below = 0) {
  const aspects = options.map(aspectOf);
  const aspect = Math.sqrt(Math.min(...aspects) * Math.max(...aspects));
  let best = { width: -Infinity };
  for (let rows = 1; rows <= options.length; rows++) {
    const columns = Math.ceil(options.length / rows);
    const [across, down] = [(clientWidth + GAP) / columns - GAP, (clientHeight + GAP) / rows - GAP - below];
    const width = Math.floor(Math.min(across, down * aspect, LARGEST * Math.sqrt(aspect)));
    if (width > best.width) best = { columns, width, height: Math.floor(width / aspect), span: columns * (width + GAP) - GAP };
  }
  return best;
}

/** The option's one image. If it needs a larger size, the browser shows the smaller until that has come. */
export function tilePicture(option, tile, fetchpriority) {
  const width = Math.min(tile.width, tile.height * aspectOf(option));
  if (!loaded.has(option)) loaded.set(option, { width, image: picture(option, width, { fetchpriority }) });
  const { image, width: before } = loaded.get(option);
  if (width > before && image.src !== sourceOf(option, width)) image.src = sourceOf(option, (loaded.get(option).width = width));
  reloadIfBroken(image);
  image.decode().catch(() => {});
  return image;
}
