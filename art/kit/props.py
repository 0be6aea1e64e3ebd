"""Small things. Those that stand have their origin at the middle of their base, and the others at their centre."""

from art.kit.palette import (
    BLUE,
    BROWN,
    CORAL,
    GOLD,
    GREEN,
    GREY,
    INK,
    PINK,
    PLUM,
    RED,
    SLATE,
    TEAL,
    WHITE,
    darker,
    lighter,
)
from art.kit.shapes import at, box, disc, faint, line, oval, polar, ring, shape, through

BRIGHTS = (CORAL, GOLD, TEAL, PLUM, BLUE, PINK)
STEAM = faint(0.8, line("M-8,0 q-9,-11 0,-22 t0,-22 M9,0 q-9,-11 0,-22 t0,-22", WHITE, 4))


def mug(colour: str = WHITE) -> str:
    return ring(-18, -20, 10, colour, 5) + box(-17, -38, 34, 38, colour, 7) + oval(0, -34, 13, 3, BROWN)


def held_mug(colour: str = WHITE) -> str:
    return at(24, 16, mug(colour), at(0, -44, STEAM, size=0.7))


def book(colour: str, height: float = 70, width: float = 22) -> str:
    bands = line(
        f"M{5 - width / 2},{12 - height} h{width - 10} M{5 - width / 2},-12 h{width - 10}", lighter(colour, 0.6), 3
    )
    return box(-width / 2, -height, width, height, colour, 3) + bands


def book_pile(count: int) -> str:
    volumes = [box(-50, -22, 100, 22, colour) + box(-40, -16, 90, 10, WHITE, 0) for colour in BRIGHTS]
    return "".join(
        at(index * 7 % 12 - 6, -22 * index, volumes[index % 6], flip=index % 2 == 1) for index in range(count)
    )


def open_book(colour: str) -> str:
    pages = shape("M0,-24 Q-20,-42 -48,-38 V0 H48 V-38 Q20,-42 0,-24Z", WHITE)
    return pages + shape("M0,-20 L-54,-32 V26 L0,38 L54,26 V-32Z", colour) + line("M0,-18 V36", darker(colour), 3)


def ball(colour: str) -> str:
    return disc(0, -30, 30, colour) + line("M-29,-34 Q0,-16 29,-34 M-6,-59 Q12,-30 -6,-1", lighter(colour, 0.7), 3)


def balloon(colour: str, x: float, y: float) -> str:
    """A balloon at (x, y) on a string from the origin."""
    string = line(f"M0,0 Q{x},{y / 2} {x},{y + 40}", SLATE, 2)
    return string + at(
        x, y, oval(0, 0, 35, 42, colour), shape("M0,38 l-7,11 h14Z", colour), oval(-13, -16, 6, 10, lighter(colour))
    )


def cake(colour: str, tiers: int) -> str:
    parts = [box(-76, -7, 152, 7, WHITE)]
    for tier in range(tiers):
        half = 64 - 16 * tier
        top = -7 - 44 * (tier + 1)
        parts += [box(-half, top, 2 * half, 44, colour, 6), box(-half, top, 2 * half, 12, WHITE, 6)]
        parts += [disc(x, top + 12, 8, WHITE) for x in range(8 - half, half, 16)]
    return "".join(parts)


def checklist(ticked: int, rows: int = 4) -> str:
    parts = [box(-48, -64, 96, 128, BROWN, 8), box(-40, -54, 80, 110, WHITE), box(-18, -70, 36, 18, GREY)]
    for row in range(rows):
        y = -38 + row * 96 / rows
        parts += [line(f"M-30,{y} h13 v13 h-13Z", SLATE, 2), line(f"M-6,{y + 7} H30", GREY, 4)]
        if row < ticked:
            parts.append(line(f"M-30,{y + 5} l6,7 l11,-15", GREEN, 4))
    return "".join(parts)


def clock(colour: str = CORAL) -> str:
    marks = "".join(line(through(polar(27, angle), polar(31, angle)), SLATE, 2.5) for angle in range(0, 360, 30))
    return disc(0, 0, 43, colour) + disc(0, 0, 36, WHITE) + marks + line("M0,-24 V0 L15,10", INK, 4)


def shirt(colour: str) -> str:
    return shape("M-14,-34 Q0,-22 14,-34 L50,-16 L40,4 L26,-2 V38 H-26 V-2 L-40,4 L-50,-16Z", colour)


def sock(colour: str) -> str:
    return line("M0,-22 V8 L18,16", colour, 15) + line("M-5,-20 h10", WHITE, 5)


def bunting() -> str:
    flags = [
        at(x, 14 + x * (800 - x) / 3600, shape("M-20,0 H20 L0,40Z", BRIGHTS[index % 6]), angle=(400 - x) / 32)
        for index, x in enumerate(range(40, 800, 60))
    ]
    return line("M0,14 Q400,103 800,14", WHITE, 3) + "".join(flags)


PAPER = box(-26, -34, 52, 68, WHITE, 3) + line("M-16,-20 h32 M-16,-7 h32 M-16,6 h32 M-16,19 h18", GREY, 3)
LAPTOP = box(-70, -96, 140, 96, SLATE, 8) + box(-62, -88, 124, 78, WHITE) + box(-84, -8, 168, 10, GREY)
GLASS = shape("M-13,-36 H13 L10,10 H-10Z", lighter(GOLD, 0.7)) + shape("M-12,-24 H12 L9,8 H-9Z", CORAL)
APPLE = disc(-5, 0, 13, RED) + disc(5, 0, 13, RED) + line("M0,-10 l3,-9", BROWN, 3) + oval(-7, -4, 3, 4, lighter(RED))
PENCIL = line("M-10,18 L14,-34", GOLD, 7) + line("M-12,22 l-2,5", INK, 3)
PARTY_HAT = at(6, -40, shape("M-19,0 L0,-48 L19,0 Q0,8 -19,0Z", TEAL), disc(0, -48, 7, GOLD), angle=10)
SUNGLASSES = at(5, 0, box(-27, -9, 24, 18, INK, 7), box(3, -9, 24, 18, INK, 7), line("M-37,-6 H28", INK, 3))
HEADPHONES = (
    line("M-38,0 C-48,-72 48,-72 38,0", GOLD, 7) + box(-48, -14, 17, 36, GOLD, 8) + box(31, -14, 15, 36, GOLD, 7)
)
OFFICER_CAP = (
    shape("M-33,-22 L-44,-48 Q0,-72 46,-48 L33,-22Z", "#33406f")
    + box(-34, -31, 68, 9, WHITE, 1)
    + shape("M-32,-23 H34 L48,-15 Q10,-10 -32,-23Z", INK)
    + disc(7, -44, 7, GOLD)
)
