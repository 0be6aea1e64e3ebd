"""Openness: ideas and imagination."""

from art.deck import card
from art.kit.backdrops import cloud, glow, meadow, room
from art.kit.cast import BEN, DARA, KOFI, LEO, MEI, NOOR, RUTH
from art.kit.figure import figure
from art.kit.furniture import board, leaf
from art.kit.moods import BEAMING, GLAD, HAPPY, PLAIN, Mood
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CORAL,
    GOLD,
    GREY,
    INK,
    NAVY,
    NIGHT,
    PEACH,
    PINK,
    PLUM,
    RED,
    ROSE,
    SKY,
    SLATE,
    TEAL,
    WATER,
    WHITE,
    WOOD,
)
from art.kit.poses import (
    CARRY,
    CROSSED,
    DOWN,
    FOLDED,
    ON_CHIN,
    ON_HIP,
    SHRUG,
    SWING,
    WALK,
    Reach,
)
from art.kit.props import APPLE, BRIGHTS, PENCIL, balloon, open_book
from art.kit.shapes import at, box, disc, dotted, line, polar, shape
from art.kit.symbols import bulb, rays, star, strewn, thought


@card(
    "q_2745",
    "I am able to come up with new and different ideas.",
    "A man presents a board on which a bright light bulb with wings flies above a row of grey ones.",
)
def a_different_bulb() -> list[str]:
    wing = shape("M-14,22 Q-46,-14 -84,-6 Q-82,12 -68,14 Q-66,28 -50,26 Q-40,40 -14,28Z", TEAL)
    new_bulb = at(
        0, 0, wing, at(0, 0, wing, flip=True), rays(46, 58, GOLD, range(-140, -39, 25)), bulb(lit=False), size=1.45
    )
    return [
        room(ROSE, 180),
        line("M470,340 L430,550 M650,340 L690,550", BROWN, 12),
        at(
            560,
            220,
            board(380, 290),
            strewn(bulb(GREY, lit=False), (-130, 96, 0.8), (-50, 96, 0.8), (130, 96, 0.8)),
            dotted("M44,124 V44", GREY, 5),
            at(40, -42, new_bulb, angle=8),
        ),
        figure(KOFI.wearing(TEAL), HAPPY, 190, 440, size=1.4, arms=(ON_HIP, CARRY.holding(PENCIL))),
    ]


@card("q_128", "I am full of ideas.", "A delighted woman is surrounded by light bulbs of every colour.")
def many_bulbs() -> list[str]:
    inner = [
        at(*polar(195, angle, (400, 350)), bulb(BRIGHTS[(index + 1) % 6]), angle=(angle + 90) / 2)
        for index, angle in enumerate(range(-170, 0, 40))
    ]
    outer = [
        at(*polar(320, angle, (400, 350)), bulb(BRIGHTS[(index + 3) % 6]), size=0.9, angle=(angle + 90) / 2)
        for index, angle in enumerate((-200, -175, -150, -124, -56, -30, -5, 20))
    ]
    return [
        glow(BUTTER, 400, 350, 265),
        *inner,
        *outer,
        figure(
            DARA.wearing(TEAL),
            Mood("wide", "grin", 1, 4),
            400,
            620,
            size=1.55,
            turn=0,
            gaze=(0.3, -1),
            arms=(SHRUG, SHRUG),
        ),
    ]


@card(
    "q_2754",
    "I am an original thinker.",
    "Two people think of the same grey square, while the woman between them thinks of a many-coloured flower.",
)
def thinks_otherwise() -> list[str]:
    square = box(-28, -28, 56, 56, GREY)
    petals = [at(0, 0, leaf(colour), angle=index * 60 + 30, size=0.68) for index, colour in enumerate(BRIGHTS)]
    return [
        glow(SKY, 400, 380, 210),
        figure(BEN.wearing(SLATE), PLAIN, 130, 620, size=1.25, turn=0, gaze=(0, -1)),
        figure(MEI.wearing(SLATE), PLAIN, 670, 620, size=1.25, turn=0, gaze=(0, -1)),
        figure(RUTH.wearing(CORAL), GLAD, 400, 660, size=1.5, turn=0.1, tilt=5, gaze=(0.4, -1), arms=(FOLDED, ON_CHIN)),
        thought(120, 190, 160, 130, (126, 296), square),
        thought(680, 190, 160, 130, (674, 296), square),
        thought(400, 130, 290, 236, (478, 286), *petals, at(0, 0, *petals, size=0.7, angle=30), disc(0, 0, 16, GOLD)),
    ]


@card(
    "q_1392",
    "I love to think up new ways of doing things.",
    "A woman floats her shopping home under balloons while a man lugs his by hand.",
)
def shopping_by_balloon() -> list[str]:
    bag = (
        line("M14,20 L26,-20", GOLD, 16)
        + at(-16, 12, APPLE)
        + shape("M-42,16 H42 L36,100 H-36Z", WOOD)
        + line("M-22,24 Q0,-22 22,24", BROWN, 5)
    )
    balloons = balloon(CORAL, -62, -150) + balloon(TEAL, 62, -150) + balloon(GOLD, 0, -184) + balloon(PLUM, 4, -116)
    return [
        meadow(SKY, flip=True),
        figure(
            BEN.wearing(SLATE),
            Mood("wide", "round", 3, 2, ("sweat",)),
            120,
            380,
            size=0.78,
            lean=12,
            legs=WALK,
            arms=(DOWN.holding(bag), SWING.holding(bag)),
        ),
        at(640, 270, balloons, bag, size=1.1),
        line("M490,250 Q540,370 604,340", SLATE, 3),
        figure(NOOR.wearing(CORAL), BEAMING, 380, size=1.05, legs=WALK, arms=(SWING, CARRY)),
        at(280, 90, bulb(), size=0.9),
    ]


@card(
    "q_1058",
    "I have a vivid imagination.",
    "A young man reads on the floor while a whale, a castle and planets swirl out of his book.",
)
def whale_from_a_book() -> list[str]:
    whale = (
        shape(
            "M-110,0 C-110,-70 0,-70 50,-20 Q80,0 92,-34 Q70,-50 76,-70"
            " Q96,-62 102,-50 Q114,-64 134,-62 Q130,-40 112,-32 C100,60 -110,80 -110,0Z",
            WATER,
        )
        + line("M-104,12 Q-80,26 -56,14", NAVY, 4)
        + disc(-64, -8, 5, INK)
        + shape("M-24,22 Q-10,70 20,56 Q14,30 -24,22Z", BLUE)
        + line("M-56,-60 v-18 q-6,-14 -20,-8 M-56,-78 q6,-14 20,-8", WHITE, 5)
    )
    tower = box(-16, -70, 32, 70, PINK, 0) + shape("M-23,-68 L0,-112 L23,-68Z", GOLD) + box(-5, -54, 10, 18, NAVY, 5)
    castle = (
        box(-40, -44, 80, 44, ROSE, 0)
        + strewn(tower, (-44, 0, 0.8), (44, 0, 0.8), (0, -16, 1))
        + at(0, 12, cloud(), size=1.1)
    )
    return [
        room(PEACH, 180),
        shape(
            "M320,400 C380,300 240,200 310,90 C380,0 690,0 760,80 C810,170 800,380 660,410 C520,440 430,370 320,400Z",
            NIGHT,
        ),
        at(600, 300, whale, size=1.15, angle=8),
        at(450, 170, castle),
        at(680, 110, disc(0, 0, 36, CORAL), line("M-36,-6 C-100,20 100,20 36,-6", GOLD, 6), angle=-18),
        strewn(
            star(), (570, 70, 0.7), (400, 290, 0.7), (750, 190, 0.5), (380, 350, 0.4), (580, 170, 0.4), (345, 130, 0.4)
        ),
        figure(
            LEO.wearing(TEAL),
            Mood("wide", "grin", 1, 3),
            170,
            size=1.3,
            legs=CROSSED,
            tilt=-8,
            gaze=(1, -0.8),
            arms=(ON_CHIN, Reach(286, 444)),
            under_arms=at(322, 412, open_book(RED), angle=10),
        ),
    ]
