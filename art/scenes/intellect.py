"""Openness: quickness of mind."""

from art.deck import card
from art.kit.backdrops import glow, room
from art.kit.cast import BEN, HANA, MEI, SAM
from art.kit.figure import figure
from art.kit.furniture import board, counter, table
from art.kit.moods import CONCERNED, GLAD, HAPPY, Mood
from art.kit.palette import (
    BLUE,
    BUTTER,
    CORAL,
    GOLD,
    GREEN,
    GREY,
    INK,
    NAVY,
    ORANGE,
    PLUM,
    RED,
    ROSE,
    SKY,
    SLATE,
    TEAL,
    WHITE,
)
from art.kit.poses import OFFER, ON_HEAD, ON_LAP, POINT_UP, RAISED, Arm, Reach
from art.kit.props import BRIGHTS, LAPTOP, PAPER, book_pile
from art.kit.shapes import at, box, disc, line, shape
from art.kit.symbols import SPEED, bolt, bulb, gear, rays, star, strewn, tangle, thought
from art.kit.wheelchair import in_wheelchair


@card(
    "q_240",
    "I am quick to understand things.",
    "A student's hand shoots up as she grasps a diagram of gears that still puzzles her neighbour.",
)
def gets_it_first() -> list[str]:
    return [
        glow(BUTTER, 370, 360, 220),
        at(
            660,
            190,
            board(236, 230, GREEN),
            at(-50, -36, gear(WHITE), size=1.2),
            at(28, 8, gear(GOLD), size=1.2),
            at(-34, 62, gear(WHITE), size=0.8),
            line("M30,-76 q56,0 62,50 m-14,-10 l14,12 l10,-16", WHITE, 4),
        ),
        figure(BEN, CONCERNED, 150, 560, size=1.25, gaze=(1, -0.4), arms=(ON_HEAD, ON_LAP)),
        at(150, 190, tangle(SLATE), size=0.7),
        figure(
            MEI,
            HAPPY,
            350,
            550,
            size=1.5,
            gaze=(1, -0.3),
            under_arms=counter(500),
            arms=(Arm((56, -40), (0, -28)), RAISED),
        ),
        at(350, 120, bulb(ORANGE), size=1.3),
        at(490, 548, PAPER, angle=80),
        at(690, 550, book_pile(3)),
    ]


@card(
    "q_422",
    "I can handle a lot of information.",
    "A man in a wheelchair calmly takes in a wall of screens full of charts.",
)
def wall_of_screens() -> list[str]:
    bars = "".join(
        box(index * 26 - 50, 36 - height, 20, height, BRIGHTS[index], 2)
        for index, height in enumerate((30, 56, 42, 70))
    )
    curve = line("M-54,28 L-24,-6 L0,14 L24,-22 L54,-30", CORAL, 7)
    pie = disc(0, 0, 38, TEAL) + shape("M0,0 V-38 A38,38 0 0 1 33,19Z", GOLD)
    rows = line("M-52,-28 H52 M-52,-9 H30 M-52,10 H52 M-52,29 H10", GREY, 7)
    network = line("M-44,22 L-14,-24 L12,20 L46,-18 M-44,22 L12,20", SLATE, 3) + strewn(
        disc(0, 0, 11, PLUM), (-44, 22, 1), (-14, -24, 1), (12, 20, 1), (46, -18, 1)
    )
    charts = (
        (90, 80, pie),
        (245, 80, rows),
        (400, 80, bars),
        (555, 80, network),
        (710, 80, curve),
        (90, 200, bars),
        (400, 200, curve),
        (555, 200, pie),
        (710, 200, rows),
    )
    return [
        room(SKY, 240),
        *[at(x, y, box(-72, -54, 144, 108, NAVY, 10), box(-65, -47, 130, 94, WHITE), chart) for x, y, chart in charts],
        table(390, 780, 400),
        at(520, 398, LAPTOP, at(0, -50, bars, size=0.85)),
        at(700, 400, book_pile(5)),
        in_wheelchair(SAM.wearing(CORAL, "collar"), GLAD, 236, size=1.12, gaze=(1, -0.4), arms=(ON_LAP, OFFER)),
    ]


@card(
    "q_1834",
    "I think quickly.",
    "A quiz contestant slams her buzzer, with lightning in her thoughts and a stopwatch barely started.",
)
def first_on_the_buzzer() -> list[str]:
    stopwatch = (
        box(-12, -78, 24, 20, SLATE)
        + disc(0, 0, 62, SLATE)
        + disc(0, 0, 52, WHITE)
        + shape("M0,0 V-48 A48,48 0 0 1 24,-42Z", RED)
        + rays(42, 48, INK, range(0, 360, 30), 3)
        + disc(0, 0, 5, INK)
    )
    podium = (
        shape("M376,480 a48,40 0 0 1 96,0Z", RED)
        + box(110, 476, 410, 26, GOLD, 8)
        + box(130, 500, 370, 100, PLUM, 0)
        + at(315, 552, star(), size=1.4)
    )
    return [
        glow(ROSE, 290),
        figure(
            HANA.wearing(BLUE),
            Mood("open", "grin", 0, 3),
            250,
            520,
            size=1.5,
            lean=8,
            under_arms=podium,
            arms=(POINT_UP, Reach(394, 432, "flat", 40)),
        ),
        at(430, 456, rays(70, 100, RED, range(-70, 1, 30), 7)),
        thought(
            540,
            120,
            270,
            180,
            (376, 180),
            at(-62, 4, gear(TEAL)),
            at(66, 6, gear(CORAL), size=0.85),
            at(2, 0, bolt(), size=1.6),
        ),
        at(690, 380, stopwatch, size=1.2, angle=10),
        at(590, 380, SPEED, size=0.5),
    ]
