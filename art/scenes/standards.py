"""Conscientiousness: perfectionism and standards."""

from art.deck import card
from art.kit.backdrops import MOON, glow, meadow, window
from art.kit.cast import ADA, ELSA, INES, LEO, OMAR, ZURI
from art.kit.figure import figure
from art.kit.furniture import PENDANT, PLANT, counter, shelf
from art.kit.moods import AMAZED, FOCUSED, GLAD, STERN
from art.kit.palette import (
    BROWN,
    BUTTER,
    CORAL,
    GOLD,
    INK,
    LILAC,
    NAVY,
    PEACH,
    PINK,
    PLUM,
    RED,
    SKY,
    SLATE,
    TEAL,
    WATER,
    WHITE,
    lighter,
)
from art.kit.poses import BRACED, CARRY, DOWN, ON_HIP, RAISED, Arm, Reach
from art.kit.props import APPLE, cake, checklist
from art.kit.shapes import at, box, disc, line, oval, ring
from art.kit.symbols import CROSS, sparkle, strewn


@card(
    "q_530",
    "I continue until everything is perfect.",
    "Late at night, a baker sets the last cherry on a flawless cake, with her earlier attempts behind her.",
)
def one_more_cake() -> list[str]:
    return [
        glow(LILAC, 400),
        window(690, 130, at(-36, -46, MOON, size=0.8), NAVY),
        at(110, 190, shelf(180), at(0, -2, cake(PINK, 2), angle=-9, size=0.7), at(60, -70, CROSS, size=0.6)),
        at(110, 350, shelf(180), at(0, -2, cake(PINK, 3), angle=7, size=0.7), at(60, -80, CROSS, size=0.6)),
        figure(
            ZURI.wearing(TEAL, "apron"),
            FOCUSED,
            296,
            510,
            size=1.5,
            lean=9,
            gaze=(1, 0.3),
            under_arms=counter(500),
            arms=(Arm((56, -34), (10, -14)), Arm((84, -116), (126, -170), "point", 92)),
        ),
        at(566, 530, cake(PINK, 3), size=1.45),
        at(566, 318, APPLE, size=0.9),
        strewn(sparkle(GOLD), (660, 350, 1.3), (700, 430, 0.9)),
    ]


@card(
    "q_1915",
    "I want every detail taken care of.",
    "A man with a checklist inspects a table setting through a magnifying glass.",
)
def inspects_the_table() -> list[str]:
    fork = line("M0,-4 V30 M-8,-28 V-10 Q0,2 8,-10 V-28 M0,-28 V0", SLATE, 4)
    setting = oval(0, 0, 58, 30, WHITE) + oval(0, 0, 38, 18, SKY) + at(-78, 0, fork) + line("M78,-28 V30", SLATE, 6)
    lens = (
        line("M470,410 L430,440", BROWN, 15)
        + disc(530, 370, 72, lighter(SKY, 0.6))
        + at(520, 372, fork, size=1.8)
        + at(562, 346, sparkle(GOLD), size=0.9)
        + ring(530, 370, 72, INK, 11)
    )
    cloth = counter(470, CORAL) + strewn(setting, (170, 540, 1), (420, 540, 1), (670, 540, 1))
    return [
        glow(BUTTER, 330),
        at(560, 120, PENDANT),
        at(700, 160, PENDANT),
        at(710, 480, PLANT, size=0.9),
        figure(
            OMAR.wearing(NAVY, "jacket"),
            FOCUSED,
            280,
            490,
            size=1.55,
            lean=14,
            tilt=8,
            gaze=(1, 1),
            under_arms=cloth + lens,
            arms=(CARRY.holding(at(10, -52, checklist(4, 5), size=0.9, flip=True)), Reach(418, 436, "fist")),
        ),
    ]


@card("q_571", "I dislike imperfect work.", "A woman frowns and points at the one cracked, crooked tile in a wall.")
def one_crooked_tile() -> list[str]:
    tile = box(-44, -44, 88, 88, lighter(WATER, 0.3), 6) + at(0, 0, sparkle(), size=1.3)
    tiles = [at(x, y, tile) for x in range(450, 850, 96) for y in range(24, 650, 96) if (x, y) != (546, 312)]
    crooked = box(-46, -46, 92, 92, SLATE) + at(
        4, 4, box(-44, -44, 88, 88, WATER, 6), line("M-10,-44 l14,30 l-16,16 l18,40", INK, 3), angle=21
    )
    return [
        glow(PEACH, 200),
        box(398, 0, 402, 600, WHITE, 0),
        *tiles,
        at(546, 312, crooked, ring(0, 0, 82, RED, 7)),
        figure(
            INES.wearing(PLUM),
            STERN,
            190,
            520,
            size=1.55,
            gaze=(1, 0.3),
            arms=(ON_HIP, Arm((84, -84), (140, -110), "point")),
        ),
    ]


@card(
    "q_1694",
    "I set high standards for myself and others.",
    "An athlete raises the high-jump bar far overhead while her two teammates look up at it.",
)
def raises_the_bar() -> list[str]:
    notches = [line(f"M{x - 10},{y} h20", SLATE, 4) for x in (90, 710) for y in range(130, 500, 60)]
    bar = line("M76,70 H724", WHITE, 14) + line("M160,70 h60 M370,70 h60 M580,70 h60", RED, 14)
    return [
        meadow(),
        box(0, 500, 800, 100, CORAL, 0),
        line("M90,50 V530 M710,50 V530", NAVY, 12),
        *notches,
        bar,
        figure(LEO.wearing(GOLD, trousers=NAVY), AMAZED, 500, size=0.85, flip=True, tilt=-14, gaze=(0.5, -1.2)),
        figure(
            ELSA.wearing(GOLD, "tee"), GLAD, 625, size=0.85, flip=True, tilt=-14, gaze=(0.5, -1.2), arms=(ON_HIP, DOWN)
        ),
        figure(ADA, FOCUSED, 270, size=1.05, legs=BRACED, tilt=-8, gaze=(0.6, -1), arms=(RAISED, RAISED)),
        line("M440,170 V108 M420,128 l20,-22 l20,22", WHITE, 9),
    ]
