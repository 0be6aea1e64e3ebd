"""Conscientiousness: tidiness and order."""

from art.deck import card
from art.kit.backdrops import room
from art.kit.cast import BEN, DARA, KOFI, TESS
from art.kit.figure import figure
from art.kit.furniture import LAMP, PAINTING, PLANT, board, shelf
from art.kit.moods import GLAD, HAPPY, SERENE, Mood
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CORAL,
    GOLD,
    GREEN,
    GREY,
    LEAF,
    LILAC,
    MINT,
    ORANGE,
    PEACH,
    PLUM,
    RED,
    SLATE,
    TEAL,
    WHITE,
    WOOD,
    lighter,
)
from art.kit.poses import AT_EASE, CARRY, ON_HEART, SHRUG, SWING, WALK, Reach
from art.kit.props import ball, book, held_mug, open_book, shirt, sock
from art.kit.shapes import at, box, disc, dotted, line, shape, silhouette
from art.kit.symbols import sparkle, strewn
from art.kit.wheelchair import in_wheelchair


@card(
    "q_1201",
    "I keep things tidy.",
    "A man sweeps a sparkling room where the towels are folded and everything is put away.",
)
def sweeps_up() -> list[str]:
    broom = line("M284,250 L440,490", WOOD, 10) + at(
        440,
        490,
        shape("M-20,0 H20 L46,66 H-46Z", GOLD),
        box(-24, -6, 48, 16, RED),
        line("M-14,26 l-8,36 M0,26 v36 M14,26 l8,36", ORANGE, 3),
        angle=-28,
    )
    drawers = [box(564, y, 192, 46, lighter(WOOD, 0.3)) + disc(660, y + 23, 6, BROWN) for y in (354, 408, 462)]
    return [
        room(MINT, 280),
        box(550, 340, 220, 184, WOOD, 8),
        *drawers,
        *[box(570, 316 - index * 24, 90, 23, colour, 11) for index, colour in enumerate((BLUE, WHITE, BLUE, WHITE))],
        at(716, 340, PLANT, size=0.7),
        at(660, 120, PAINTING),
        figure(
            BEN.wearing(CORAL, "apron"),
            GLAD,
            260,
            size=1.12,
            lean=7,
            legs=AT_EASE,
            gaze=(1, 0.8),
            under_arms=broom,
            arms=(Reach(286, 286, "fist"), Reach(352, 346, "fist")),
        ),
        strewn(sparkle(), (520, 250, 1.4), (560, 560, 1.2), (110, 330, 1.4), (90, 540, 1), (480, 130, 1)),
    ]


@card(
    "q_1254", "I leave a mess in my room.", "A woman shrugs in a bedroom that is strewn with clothes, books and socks."
)
def messy_bedroom() -> list[str]:
    clothes = (
        (90, 540, CORAL, 70),
        (600, 548, GOLD, -60),
        (700, 446, RED, 30),
        (190, 500, TEAL, -20),
        (720, 550, PLUM, 100),
        (96, 190, BLUE, 16),
    )
    return [
        room(BUTTER, 340),
        at(620, 130, PAINTING, angle=16),
        at(90, 510, LAMP),
        box(762, 290, 24, 230, BROWN, 10),
        box(470, 410, 300, 80, WHITE, 14),
        line("M480,480 V520 M480,486 H770", BROWN, 18),
        at(724, 384, box(-44, -24, 88, 48, LILAC, 22), angle=-24),
        shape("M464,470 Q456,400 500,392 Q540,366 580,396 Q630,384 660,410 L636,470 L600,530 Q540,470 464,470Z", BLUE),
        line("M656,412 L632,470 L600,524", lighter(BLUE, 0.6), 16),
        *[at(x, y, shirt(colour), angle=angle, size=1.15) for x, y, colour, angle in clothes],
        at(470, 560, open_book(GREEN), angle=-14, size=0.8),
        at(210, 570, sock(RED), angle=80),
        at(550, 400, sock(GOLD), angle=10),
        at(130, 470, ball(ORANGE)),
        figure(
            TESS.wearing(PLUM, "tee"),
            Mood("open", "smirk", 3, 2),
            330,
            size=1.1,
            tilt=8,
            turn=0.1,
            gaze=(0, 0),
            arms=(SHRUG, SHRUG),
        ),
    ]


@card(
    "q_1483",
    "I often forget to put things back in their proper place.",
    "A man strolls off and leaves his tools on the floor, below their empty outlines on a tool board.",
)
def tools_left_out() -> list[str]:
    hammer = line("M0,-40 V56", BROWN, 14) + box(-30, -60, 60, 28, SLATE)
    saw = shape("M-18,-24 H22 L6,66 H-18Z", GREY) + line("M-14,-56 H18 V-26 H-14Z", RED, 11)
    spanner = line("M0,-24 V56 M-16,-56 V-38 Q0,-14 16,-38 V-56", BLUE, 14)
    tools = (hammer, saw, spanner)
    return [
        room(PEACH, 600),
        at(
            220,
            190,
            board(330, 200, BROWN),
            *[
                at(index * 104 - 104, 0, silhouette(lighter(BROWN, 0.45), tool), size=1.15)
                for index, tool in enumerate(tools)
            ],
        ),
        dotted("M116,320 Q90,410 110,490 M220,320 Q250,410 250,500 M324,320 Q400,390 396,480", WHITE),
        *[at(110 + index * 146, 536 + index % 2 * 14, tool, angle=76 + index * 14) for index, tool in enumerate(tools)],
        figure(
            KOFI.wearing(TEAL, "tee"),
            SERENE,
            600,
            size=1.08,
            legs=WALK,
            tilt=-6,
            arms=(SWING, CARRY.holding(held_mug())),
        ),
    ]


@card(
    "q_1290",
    "I like order.",
    "A woman in a wheelchair admires shelves of books and jars that are sorted by colour and size.",
)
def sorted_shelves() -> list[str]:
    rainbow = (RED, CORAL, ORANGE, GOLD, LEAF, GREEN, TEAL, BLUE, PLUM)
    jar = box(-26, -64, 52, 64, WHITE, 9) + box(-21, -38, 42, 33, ORANGE, 6) + box(-22, -74, 44, 12, BROWN)
    return [
        room(LILAC, 220),
        at(
            590,
            170,
            shelf(340),
            *[at(index * 35 - 140, 0, book(colour, 62 + index * 8, 32)) for index, colour in enumerate(rainbow)],
        ),
        at(590, 310, shelf(340), *[at(index * 66 - 136, 0, jar, size=0.6 + index * 0.13) for index in range(5)]),
        at(
            590,
            430,
            shelf(340),
            *[box(x, -60, 92, 60, TEAL) + box(x + 30, -42, 32, 14, WHITE) for x in (-150, -46, 58)],
        ),
        in_wheelchair(DARA.wearing(RED, "sweater"), HAPPY, 200, size=1.25, gaze=(1, -0.3), arms=(ON_HEART, SHRUG)),
        strewn(sparkle(GOLD), (380, 110, 1.2)),
    ]
