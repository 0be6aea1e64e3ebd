"""Agreeableness: caring for others."""

from art.deck import card
from art.kit.backdrops import glow, plain, room, scatter, street
from art.kit.cast import BEN, FINN, HANA, KOFI, LEO, MEI, NOOR, RUTH, SAM, TESS
from art.kit.figure import figure
from art.kit.furniture import PAINTING, sofa
from art.kit.limbs import hand
from art.kit.moods import CONCERNED, CRYING, GLAD, HAPPY, KIND, SAD, UNWELL, WINCING
from art.kit.palette import (
    BLUE,
    BROWN,
    CORAL,
    GOLD,
    GREEN,
    INK,
    LILAC,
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
from art.kit.poses import AT_EASE, CLOSE, DOWN, FOLDED, KNEEL, KNEES_UP, ON_CHIN, ON_HEART, ON_LAP, Arm, Reach
from art.kit.props import APPLE, STEAM
from art.kit.shapes import at, box, disc, faint, line, oval, shape
from art.kit.symbols import DROP, SHIVER, burst, heart, strewn


@card(
    "q_253",
    "I am sensitive to the needs of others.",
    "A man notices that a friend is shivering in the snow and holds out a warm coat.",
)
def offers_a_coat() -> list[str]:
    coat = shape(
        "M-24,0 Q0,16 24,0 L62,14 L96,140 L66,148 L52,80 L60,200 H-60 L-52,80 L-66,148 L-96,140 L-62,14Z", ORANGE
    )
    trim = (
        line("M0,16 V198", darker(ORANGE), 3)
        + line("M-28,0 Q0,26 28,0 M-92,144 l24,7 M92,144 l-24,7", WHITE, 15)
        + strewn(disc(0, 0, 5, BROWN), (12, 60, 1), (12, 100, 1), (12, 140, 1))
    )
    return [
        plain(SKY),
        shape("M0,440 Q200,370 420,440 T800,410 V600 H0Z", lighter(SKY, 0.7)),
        *[disc(x, y, 4 + x % 3, WHITE) for x, y in scatter(60)],
        figure(
            MEI.wearing(PLUM, "tee"),
            WINCING,
            650,
            520,
            size=1.5,
            flip=True,
            lean=4,
            arms=(Arm((46, -52), (-20, -84)), FOLDED),
        ),
        strewn(SHIVER, (548, 260, 1.3), (748, 260, 1.3), (766, 410, 1.3)),
        figure(
            BEN,
            KIND,
            180,
            500,
            size=1.55,
            lean=6,
            tilt=4,
            arms=(ON_HEART, Reach(384, 340, "fist", 20)),
            under_arms=at(430, 330, coat, trim, size=1.08),
        ),
    ]


@card(
    "q_90", "I am concerned about others.", "A woman with a worried face brings hot soup to a friend who is ill in bed."
)
def visits_the_sick() -> list[str]:
    thermometer = line("M8,25 L44,14", WHITE, 5) + line("M10,24 L28,19", RED, 2) + box(-28, -36, 60, 15, WHITE, 6)
    quilt = shape("M300,470 Q400,400 520,430 Q640,400 760,440 V540 H300Z", BLUE) + line(
        "M570,424 Q590,480 570,532", WHITE, 18
    )
    soup = shape("M-42,-34 H42 Q38,0 0,0 Q-38,0 -42,-34Z", CORAL) + at(0, -42, STEAM)
    return [
        room(PEACH, 260),
        at(600, 110, PAINTING),
        box(740, 270, 26, 290, BROWN, 12),
        box(620, 270, 124, 170, WHITE, 40),
        figure(
            FINN.wearing(TEAL, "stripes"),
            UNWELL,
            610,
            500,
            size=1.25,
            flip=True,
            lean=-12,
            legs=None,
            hat=thermometer,
            arms=(CLOSE, CLOSE),
        ),
        quilt,
        box(290, 520, 470, 22, BROWN),
        box(284, 430, 22, 130, BROWN, 10),
        at(380, 278, soup),
        figure(
            HANA.wearing(RED, "jacket"),
            CONCERNED,
            205,
            size=1.15,
            lean=9,
            tilt=6,
            gaze=(1, 0.4),
            arms=(ON_HEART, Reach(358, 278, "flat", 16)),
        ),
    ]


@card(
    "q_1763",
    "I sympathize with others' feelings.",
    "A man sheds a tear too as he puts an arm around a crying friend on a sofa.",
)
def shares_a_tear() -> list[str]:
    return [
        glow(LILAC),
        at(400, 770, sofa(GOLD, 480), size=1.4),
        line("M340,434 Q450,404 550,430", KOFI.top, 44),
        figure(
            TESS,
            CRYING,
            490,
            606,
            size=1.6,
            flip=True,
            lean=5,
            tilt=9,
            arms=(DOWN, ON_CHIN.holding(burst(14, 22, WHITE, 5))),
        ),
        at(560, 414, hand("flat", KOFI.skin), angle=120, size=1.7),
        figure(KOFI, SAD, 270, 600, size=1.6, lean=6, tilt=8, arms=(ON_HEART, None)),
        at(388, 140, heart(), at(0, 0, DROP, size=0.55), size=2),
    ]


@card(
    "q_851",
    "I feel sympathy for those who are worse off than myself.",
    "A woman kneels to give a box of food to a man who sits on the pavement with his bag.",
)
def gives_food() -> list[str]:
    food = (
        line("M-22,-40 L-34,-88", GOLD, 20)
        + at(6, -60, APPLE)
        + box(20, -84, 22, 40, WHITE, 6)
        + box(-50, -52, 100, 58, WOOD)
        + at(0, -24, heart(), size=0.6)
    )
    patch = at(540, 470, box(-11, -11, 22, 22, WOOD), angle=20)
    return [
        street(PEACH),
        shape("M450,540 H770 L790,574 H420Z", WOOD),
        box(690, 440, 84, 110, GREEN, 30),
        box(706, 490, 54, 42, darker(GREEN), 10),
        figure(
            SAM.wearing(SLATE, "jacket", BROWN),
            KIND,
            640,
            516,
            size=1.2,
            flip=True,
            legs=KNEES_UP,
            tilt=-5,
            gaze=(1, -0.4),
            arms=(ON_LAP, Reach(506, 400, "open")),
        ),
        patch,
        figure(
            NOOR,
            KIND,
            230,
            size=1.25,
            legs=KNEEL,
            lean=10,
            tilt=5,
            gaze=(1, 0.3),
            arms=(ON_HEART, Reach(376, 376, "flat", -10)),
            under_arms=at(404, 362, food, size=1.1),
        ),
    ]


@card(
    "q_1832",
    "I think of others first.",
    "A young man gets wet in the rain as he holds his umbrella over an older woman.",
)
def lends_the_umbrella() -> list[str]:
    drops = scatter(110)
    rain = [line(f"M{x},{y} l-7,24", BLUE, 3.5) for x, y in drops if not (350 < x < 690 and y > 60)]
    canopy = shape("M-170,0 C-150,-130 150,-130 170,0 Q128,-26 85,0 Q42,-26 0,0 Q-42,-26 -85,0 Q-128,-26 -170,0Z", RED)
    umbrella = (
        line("M0,-104 V190 q0,20 -18,16", INK, 6)
        + canopy
        + shape("M0,-97 Q-66,-74 -85,0 Q-42,-26 0,0Z", CORAL)
        + shape("M0,-97 Q140,-90 170,0 Q128,-26 85,0 Q66,-74 0,-97Z", CORAL)
    )
    return [
        street(SKY),
        oval(220, 560, 140, 18, WATER),
        figure(RUTH, HAPPY, 570, size=0.88, flip=True, arms=(DOWN.holding(box(-28, 4, 56, 56, GOLD, 8)), ON_HEART)),
        at(506, 124, umbrella, angle=12),
        figure(
            LEO.wearing(GOLD, "sweater"),
            GLAD,
            260,
            size=1.08,
            lean=8,
            legs=AT_EASE,
            arms=(DOWN, Reach(448, 262, "fist", -20)),
        ),
        faint(0.55, *rain),
        strewn(DROP, (196, 120, 0.6), (316, 84, 0.6), (164, 230, 0.6)),
    ]
