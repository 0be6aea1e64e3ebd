"""Large things. The origin of each is the middle of its base, unless it takes a place in the scene."""

from art.kit.figure import GROUND
from art.kit.palette import BROWN, CORAL, GOLD, GREEN, INK, LEAF, SKY, WHITE, WOOD, darker, lighter
from art.kit.shapes import at, box, disc, faint, line, shape


def table(left: float, right: float, top: float) -> str:
    legs = line(
        f"M{left + 32},{top + 12} L{left + 20},{GROUND} M{right - 32},{top + 12} L{right - 20},{GROUND}", BROWN, 13
    )
    return legs + box(left, top, right - left, 20, WOOD, 8)


def counter(top: float, colour: str = WOOD) -> str:
    """A table top that runs across the whole frame."""
    return box(0, top, 800, 600 - top, colour, 0) + box(0, top, 800, 10, lighter(colour, 0.25), 0)


def chair(colour: str = BROWN) -> str:
    """A chair that faces right, for a sitting figure of size 1."""
    return line("M-58,-220 L-46,-100 L-56,0 M40,-100 L50,0", darker(colour), 11) + box(-54, -108, 112, 15, colour, 7)


def sofa(colour: str, width: float) -> str:
    """The seat is 125 above the floor."""
    half = width / 2
    return "".join(
        [
            line(f"M{30 - half},-40 v36 M{half - 30},-40 v36", BROWN, 14),
            box(16 - half, -270, width - 32, 220, darker(colour, 0.12), 46),
            box(-half, -125, width, 95, colour, 16),
            box(-half - 18, -185, 56, 155, lighter(colour, 0.14), 26),
            box(half - 38, -185, 56, 155, lighter(colour, 0.14), 26),
        ]
    )


def shelf(width: float) -> str:
    brackets = line(f"M{26 - width / 2},12 v16 M{width / 2 - 26},12 v16", BROWN, 7)
    return brackets + box(-width / 2, 0, width, 13, WOOD)


def board(width: float, height: float, colour: str = WHITE) -> str:
    """A framed board, centred on the origin."""
    frame = box(-width / 2 - 10, -height / 2 - 10, width + 20, height + 20, WOOD, 10)
    return frame + box(-width / 2, -height / 2, width, height, colour)


def house(colour: str, roof: str = CORAL) -> str:
    walls = box(-44, -66, 88, 66, colour, 0) + shape("M-58,-62 L0,-112 L58,-62Z", roof)
    return walls + box(-30, -42, 24, 42, BROWN, 2) + box(8, -44, 24, 22, SKY, 2)


def pot(colour: str = CORAL) -> str:
    return shape("M-30,-50 H30 L22,0 H-22Z", colour) + box(-34, -58, 68, 14, darker(colour, 0.1))


def leaf(colour: str) -> str:
    return shape("M0,-26 C-30,-60 -18,-100 0,-124 C18,-100 30,-60 0,-26", colour) + line("M0,0 V-90", darker(colour), 3)


PLANT = (
    "".join(
        at(0, -50, leaf(colour), angle=angle, size=size)
        for angle, size, colour in ((-42, 0.8, LEAF), (44, 0.8, LEAF), (-15, 1.1, GREEN), (16, 1, LEAF))
    )
    + pot()
)
LAMP = (
    faint(0.3, disc(0, -330, 85, lighter(GOLD)))
    + line("M0,-310 V0 M-34,0 H34", INK, 8)
    + shape("M-32,-372 H32 L54,-300 H-54Z", GOLD)
)
PAINTING = board(100, 76, SKY) + shape("M-50,38 L-16,-14 L8,18 L24,0 L50,38Z", GREEN) + disc(26, -18, 9, GOLD)
PENDANT = line("M0,-200 V-40", INK, 3) + disc(0, 2, 13, WHITE) + shape("M-46,0 C-46,-60 46,-60 46,0Z", CORAL)
