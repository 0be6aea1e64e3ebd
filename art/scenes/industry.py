"""Conscientiousness: getting work done."""

from art.deck import card
from art.kit.backdrops import SUN, cloud, meadow, room, street
from art.kit.cast import BEN, ELSA, JUN, KOFI, LUZ, OMAR, PRIYA
from art.kit.figure import figure
from art.kit.furniture import chair, leaf, pot, sofa, table
from art.kit.moods import AMAZED, BORED, GLAD, HAPPY, STRIVING, Mood
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CORAL,
    GOLD,
    GREEN,
    GREY,
    INK,
    MINT,
    NAVY,
    ORANGE,
    PEACH,
    PLUM,
    RED,
    SKY,
    SLATE,
    TEAL,
    WATER,
    WHITE,
    WOOD,
    darker,
    lighter,
)
from art.kit.poses import (
    CARRY,
    DIG_IN,
    DOWN,
    FOLDED,
    LOUNGE,
    LUNGE,
    ON_BELLY,
    ON_CHIN,
    PUMP_BACK,
    RUN,
    SIT,
    WAVE,
    Reach,
)
from art.kit.props import LAPTOP, book_pile, checklist, clock, mug
from art.kit.shapes import at, box, disc, dotted, faint, line, oval, shape
from art.kit.symbols import DROP, SPEED, rays, strewn


@card(
    "q_904",
    "I find it difficult to get down to work.",
    "A woman turns her back on a blank laptop and a pile of books, and throws paper planes.",
)
def paper_planes() -> list[str]:
    plane = shape("M-40,0 L34,-18 L26,20 L10,10 L4,24 L0,6Z", WHITE) + line("M-36,0 L10,8", GREY, 2)
    return [
        room(SKY, 330),
        at(680, 110, clock()),
        table(450, 790, 390),
        at(560, 388, LAPTOP),
        at(716, 390, book_pile(7)),
        at(370, 556, chair(), size=1.25, flip=True),
        figure(
            ELSA.wearing(CORAL),
            BORED,
            360,
            size=1.25,
            flip=True,
            legs=SIT,
            lean=-6,
            gaze=(1, -0.4),
            arms=(ON_CHIN, WAVE),
        ),
        dotted("M214,170 Q200,110 150,100", WHITE),
        at(96, 96, plane, size=1.3),
        at(100, 540, plane, angle=-30),
    ]


@card(
    "q_1744",
    "I start tasks right away.",
    "A man is already running a paint roller along the wall while a colleague is still holding up the list of jobs.",
)
def straight_to_it() -> list[str]:
    roller = line("M0,14 V-30 H40 V-160 H0 V-146", SLATE, 6) + box(-20, -148, 40, 106, lighter(TEAL), 12)
    paint = box(310, 130, 350, 106, TEAL, 14) + line("M350,230 v30 M384,230 v14", TEAL, 10)
    return [
        room(BUTTER, 440),
        paint,
        figure(
            ELSA.wearing(PLUM),
            AMAZED,
            130,
            size=0.95,
            arms=(DOWN, CARRY.holding(at(22, -44, checklist(0, 3), size=0.95, angle=6))),
        ),
        at(350, 400, SPEED, size=1.2),
        faint(0.13, oval(540, 560, 110, 11, INK)),
        figure(
            OMAR.wearing(CORAL, "apron", NAVY),
            HAPPY,
            520,
            364,
            size=1.1,
            legs=RUN,
            lean=16,
            arms=(PUMP_BACK, CARRY.holding(roller)),
        ),
        at(730, 556, box(-40, -76, 80, 76, WHITE, 6), box(-40, -54, 80, 32, TEAL, 0), oval(0, -76, 40, 9, TEAL)),
    ]


@card("q_1444", "I need a push to get started.", "A friend pushes a reluctant runner up to the starting line.")
def pushed_to_the_start() -> list[str]:
    return [
        meadow(),
        at(140, 90, cloud()),
        box(0, 490, 800, 110, CORAL, 0),
        line("M0,516 H800 M0,582 H800", lighter(CORAL), 4),
        shape("M650,490 h22 l40,110 h-30Z", WHITE),
        line("M660,490 V190", SLATE, 8),
        shape("M664,190 Q710,176 770,196 V276 Q710,256 664,270Z", GREEN),
        shape("M700,206 L740,230 L700,250Z", WHITE),
        figure(
            PRIYA,
            STRIVING,
            200,
            size=1.05,
            legs=LUNGE,
            lean=30,
            tilt=-16,
            arms=(Reach(404, 318), Reach(396, 268, "flat", -60)),
        ),
        figure(BEN.wearing(BLUE, "tee"), BORED, 476, size=1.1, legs=DIG_IN, lean=-14, arms=(FOLDED, FOLDED)),
    ]


@card(
    "q_1452",
    "I neglect my duties.",
    "A man lounges on a sofa with his phone while the dishes pile up and a plant wilts.",
)
def chores_can_wait() -> list[str]:
    dishes = [
        at(
            index * 9 % 14,
            -index * 19,
            shape("M-50,-16 H50 L32,0 H-32Z", (WHITE, WATER)[index % 2]),
            angle=index * 7 % 12 - 6,
        )
        for index in range(7)
    ]
    wilted = (
        line("M0,-50 C0,-150 46,-140 48,-96 M0,-50 C-4,-120 -40,-110 -42,-80", BROWN, 5)
        + at(48, -110, leaf(WOOD), angle=176, size=0.5)
        + at(-42, -92, leaf(WOOD), angle=186, size=0.45)
        + pot()
    )
    return [
        room(MINT, 280),
        at(560, 110, checklist(0), size=1.1, angle=9),
        box(600, 380, 200, 130, WHITE, 0),
        box(588, 366, 220, 18, SLATE),
        at(690, 366, *dishes, at(6, -132, mug(CORAL), angle=12)),
        at(280, 556, sofa(PLUM, 440)),
        figure(
            JUN.wearing(GOLD, "sweater", BLUE),
            GLAD,
            220,
            408,
            size=1.15,
            legs=LOUNGE,
            lean=-24,
            tilt=14,
            gaze=(1, 0.3),
            arms=(ON_BELLY, CARRY.holding(box(-6, -46, 30, 52, INK, 6) + box(-2, -41, 22, 40, WATER))),
        ),
        at(620, 580, wilted, size=1.15),
    ]


@card("q_1979", "I work hard.", "A woman sweats as she pushes a wheelbarrow piled high with bricks.")
def hauls_bricks() -> list[str]:
    def bricks(rows: int) -> str:
        return "".join(
            box(column * 52 + row * 26, -28 * (row + 1), 48, 25, (RED, CORAL)[(row + column) % 2])
            for row in range(rows)
            for column in range(rows - row)
        )

    barrow = (
        line("M300,368 L450,400 L620,510 M380,354 L470,390 M490,430 L470,548", SLATE, 12)
        + shape("M430,380 H710 L650,470 H480Z", TEAL)
        + disc(630, 512, 44, INK)
        + disc(630, 512, 18, GREY)
    )
    helmet = shape("M-37,-22 C-38,-70 38,-70 37,-22Z", GOLD) + line("M-38,-22 H48", ORANGE, 7)
    return [
        meadow(PEACH, CORAL, WOOD, flip=True),
        at(680, 100, SUN),
        at(440, 382, bricks(5)),
        figure(
            LUZ.wearing(BLUE, "tee"),
            Mood("open", "grin", -2, 0, ("sweat", "blush")),
            230,
            size=1.18,
            legs=LUNGE,
            lean=22,
            tilt=-12,
            hat=helmet,
            under_arms=barrow,
            arms=(Reach(296, 352, "fist"), Reach(376, 340, "fist")),
        ),
        strewn(DROP, (180, 100, 0.7), (150, 150, 0.6)),
    ]


@card("q_1867", "I try to follow the rules.", "A man waits at a red crossing light, although the road is empty.")
def waits_for_green() -> list[str]:
    walker = disc(0, -22, 7, WHITE) + line("M0,-10 V8 M-9,6 V-10 H9 V6 M-4,8 V26 M4,8 V26", WHITE, 6)
    stripes = [shape(f"M{x},504 h40 l36,88 h-52Z", WHITE) for x in range(380, 800, 84)]
    return [
        street(MINT),
        box(340, 490, 460, 110, SLATE, 0),
        *stripes,
        line("M560,280 V486", INK, 13),
        box(504, 60, 112, 220, INK, 24),
        disc(560, 118, 42, RED),
        at(560, 118, walker, rays(70, 92, RED, range(-30, 31, 30)), rays(70, 92, RED, range(150, 211, 30))),
        disc(560, 220, 42, darker(GREEN, 0.6)),
        figure(
            KOFI.wearing(BLUE),
            GLAD,
            230,
            size=1.12,
            gaze=(1, -0.4),
            arms=(DOWN.holding(box(-38, 6, 76, 56, BROWN, 8)), DOWN),
        ),
    ]
