"""Backgrounds, which fill the 800 by 600 frame, and the scenery that goes on them."""

from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CORAL,
    GOLD,
    GREEN,
    INK,
    LEAF,
    LILAC,
    MINT,
    NIGHT,
    ORANGE,
    PEACH,
    PLUM,
    SKY,
    TEAL,
    WHITE,
    darker,
    lighter,
    mix,
)
from art.kit.shapes import Point, at, box, disc, faint, line, oval, shape

WIDTH = 800
HEIGHT = 600


def plain(colour: str) -> str:
    return box(0, 0, WIDTH, HEIGHT, colour, 0)


def glow(colour: str, x: float = 400, y: float = 320, radius: float = 250) -> str:
    """A plain ground with a pale pool of light, which draws the eye to the person in front of it."""
    pool = shape(
        "M-98,-14 C-92,-84 -20,-108 36,-94 C96,-78 114,-10 94,44 C72,104 -10,108 -56,80 C-88,60 -101,22 -98,-14Z",
        lighter(colour, 0.12 if colour == NIGHT else 0.45),
    )
    return plain(colour) + at(x, y, pool, size=radius / 100, angle=x * 1.7)


def room(wall: str, x: float = 400, y: float = 270) -> str:
    floor = mix(wall, "#dd9f68", 0.8)
    panelling = box(0, 390, WIDTH, 110, darker(wall, 0.05), 0) + "".join(
        line(f"M{left},394 V490", darker(wall, 0.1), 2) for left in range(20, WIDTH, 40)
    )
    rails = box(0, 386, WIDTH, 7, lighter(wall, 0.6), 0) + box(0, 486, WIDTH, 15, lighter(wall, 0.6), 0)
    boards = line(
        "M0,528 H800 M0,562 H800 M140,502 v26 M520,502 v26 M330,528 v34 M720,528 v34 M90,562 v38 M560,562 v38",
        darker(floor, 0.08),
        2,
    )
    return glow(wall, x, y, 235) + panelling + rails + box(0, 500, WIDTH, 100, floor, 0) + boards


def meadow(sky: str = SKY, hills: str = "#8cc9a8", grass: str = "#94c56e", flip: bool = False) -> str:
    haze = shape("M0,350 Q120,400 260,380 Q520,270 800,400 V600 H0Z", mix(sky, hills, 0.3))
    far = shape("M0,400 Q150,320 340,400 T800,370 V600 H0Z", mix(sky, hills, 0.7))
    poplars = [
        oval(x, y, 11, 30, darker(mix(sky, hills, 0.85), 0.1)) + line(f"M{x},{y + 6} v36", darker(hills, 0.3), 3)
        for x, y in ((22, 380), (50, 366), (752, 392), (780, 372))
    ]
    near = shape("M0,480 Q300,430 800,480 V600 H0Z", mix(sky, grass, 0.85))
    daisy = line("M0,0 v-22 M0,0 l-11,-11 M0,0 l11,-11", LEAF, 3.5) + disc(0, -26, 7, WHITE) + disc(0, -26, 3, GOLD)
    daisies = [at(x, y, daisy) for x, y in ((26, 570), (58, 590), (744, 592), (776, 566))]
    return plain(sky) + at(WIDTH if flip else 0, 0, haze, far, *poplars, near, *daisies, flip=flip)


def street(sky: str = SKY) -> str:
    parts = [plain(sky)]
    tint = INK if sky == NIGHT else {PEACH: CORAL, BUTTER: ORANGE, MINT: TEAL, LILAC: PLUM}.get(sky, BLUE)
    pane = mix(sky, GOLD, 0.6) if sky == NIGHT else lighter(sky, 0.45)
    for index, top in enumerate((230, 130, 280, 190, 110, 250)):
        left = index * 138 - 12
        parts.append(box(left, top, 130, 400, mix(sky, tint, 0.16 + index % 2 * 0.1)))
        parts += [box(left + x, y, 24, 32, pane) for x in (26, 78) for y in range(top + 28, 440, 66)]
    pavement = darker(mix(sky, tint, 0.25), 0.12)
    slabs = line(
        "M0,492 H800 M120,494 L50,600 M310,494 L286,600 M490,494 L514,600 M680,494 L750,600", lighter(pavement, 0.15), 3
    )
    return "".join(parts) + box(0, 490, WIDTH, 110, pavement, 0) + slabs


def window(x: float, y: float, view: str = "", sky: str = SKY) -> str:
    """A window 160 wide and 200 high. (x, y) is its centre, and the origin of `view`."""
    frame = line("M-80,-100 h160 v200 h-160Z M0,-100 v200 M-80,10 h160 M-94,104 h188", WHITE, 9)
    return at(x, y, box(-80, -100, 160, 200, sky), view, frame)


def cloud(colour: str = WHITE) -> str:
    return box(-70, -12, 140, 40, colour, 20) + disc(-22, -14, 32, colour) + disc(22, -8, 26, colour)


def tree(colour: str = GREEN) -> str:
    puffs = (
        (-6, -266, 56),
        (-58, -236, 48),
        (52, -240, 50),
        (-78, -192, 40),
        (80, -194, 40),
        (-30, -184, 46),
        (32, -186, 46),
    )
    crown = [disc(x, y, radius, colour) for x, y, radius in puffs]
    leaves = [
        at(x, y, oval(0, 0, 9, 4.5, lighter(colour, 0.25)), angle=x - 30)
        for x, y in ((-60, -240), (-14, -286), (20, -256), (66, -226), (-84, -196), (76, -184), (-26, -226))
    ]
    trunk = shape("M-19,0 Q-8,-70 -9,-130 L-40,-176 L-2,-146 L6,-206 L10,-140 L44,-180 L12,-118 Q10,-60 21,0Z", BROWN)
    return "".join(crown + leaves) + trunk


def scatter(count: int) -> list[Point]:
    """Spread points evenly over the frame, for rain or snow, by the R2 low-discrepancy sequence."""
    return [(index * 0.7549 % 1 * WIDTH, index * 0.5698 % 1 * HEIGHT) for index in range(count)]


SUN = faint(0.3, disc(0, 0, 58, GOLD)) + disc(0, 0, 42, GOLD)
MOON = shape("M8,-32 A33,33 0 1 0 32,12 A27,27 0 0 1 8,-32Z", lighter(GOLD))
