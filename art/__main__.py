"""Renders the deck's pictures, its cards.csv and contact sheets: `python -m art`."""

import csv
import io
from pathlib import Path

import resvg_py
from PIL import Image

from art.deck import Card
from art.scenes import CARDS

ROOT = Path(__file__).parents[1]
DECK = ROOT / "services/trainer/pictrait/trainer/deck"
SHEETS = ROOT / "build/deck"

PICTURE_WIDTH = 960
THUMBNAIL = (330, 248)  # A card on a small phone.
GAP = 12
SHEET_SIDE = 4


def render(card: Card) -> Image.Image:
    png = resvg_py.svg_to_bytes(svg_string=card.svg(), width=PICTURE_WIDTH, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGB")


def contact_sheet(pictures: list[Image.Image], page: str) -> Image.Image:
    cell_width = THUMBNAIL[0] + GAP
    cell_height = THUMBNAIL[1] + GAP
    sheet = Image.new("RGB", (SHEET_SIDE * cell_width + GAP, SHEET_SIDE * cell_height + GAP), page)
    for index, picture in enumerate(pictures):
        row, column = divmod(index, SHEET_SIDE)
        sheet.paste(picture.resize(THUMBNAIL), (GAP + column * cell_width, GAP + row * cell_height))
    return sheet


def main() -> None:
    (DECK / "pictures").mkdir(parents=True, exist_ok=True)
    SHEETS.mkdir(parents=True, exist_ok=True)
    pictures = [render(card) for card in CARDS]
    with (DECK / "cards.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["image", "item", "text", "alt"])
        for card, picture in zip(CARDS, pictures, strict=True):
            name = f"{card.item}.webp"
            picture.save(DECK / "pictures" / name, quality=72, method=6)
            table.writerow([name, card.item, card.text, card.alt])
    per_sheet = SHEET_SIDE**2
    for number, start in enumerate(range(0, len(pictures), per_sheet), 1):
        for theme, page in (("light", "#ffffff"), ("dark", "#16161c")):
            contact_sheet(pictures[start : start + per_sheet], page).save(SHEETS / f"{theme}-{number}.png")
    print(f"Drew {len(CARDS)} cards. The contact sheets are in {SHEETS.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
