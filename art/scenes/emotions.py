"""Neuroticism: the strength and steadiness of feelings."""

from art.deck import card
from art.kit.backdrops import SUN, cloud, glow, plain, room, street
from art.kit.cast import AMOS, CHILD, HUGO, INES, KOFI, NOOR, ZURI
from art.kit.faces import head
from art.kit.figure import figure
from art.kit.furniture import board, sofa
from art.kit.moods import GLAD, MOVED, SERENE, SINGING, Mood
from art.kit.palette import (
    BLUE,
    BUTTER,
    CORAL,
    GOLD,
    GREY,
    INK,
    LILAC,
    MINT,
    ORANGE,
    PEACH,
    PINK,
    PLUM,
    RED,
    SKY,
    TEAL,
    WATER,
    WHITE,
    WOOD,
    darker,
    lighter,
    mix,
)
from art.kit.poses import BRACED, CARRY, DOWN, FIST_UP, ON_HEAD, ON_HEART, ON_LAP, SIT, Arm, Reach
from art.kit.props import held_mug
from art.kit.shapes import at, box, clipped, disc, line, oval, shape
from art.kit.symbols import DROP, bolt, burst, heart, note, rays, sparkle, strewn


@card(
    "q_979",
    "I get overwhelmed by emotions.",
    "A man holds his head, deep in water, as a great wave of hearts, tears and lightning curls over him.",
)
def under_a_wave() -> list[str]:
    wave = (
        "M0,600 V300 C30,60 260,-10 470,40 C580,70 630,150 590,200 C540,140 420,120 330,170 C200,250 200,440 320,600Z"
    )
    return [
        glow(LILAC, 460, 350),
        shape(wave, BLUE),
        line("M30,330 C60,130 220,40 380,42 M190,330 C200,200 300,130 420,122", WATER, 5),
        *[
            disc(x, y, radius, WHITE)
            for x, y, radius in (
                (604, 160, 20),
                (596, 192, 24),
                (560, 176, 22),
                (528, 158, 19),
                (496, 148, 16),
                (468, 143, 12),
                (620, 232, 8),
                (584, 236, 6),
            )
        ],
        strewn(heart(PINK), (130, 290, 1.4), (400, 80, 1.1), (690, 400, 1)),
        strewn(bolt(), (225, 150, 1.1), (70, 420, 1), (680, 250, 0.9)),
        strewn(DROP, (305, 100, 1.2), (160, 400, 1.4), (510, 100, 1.1), (620, 290, 1)),
        figure(
            KOFI,
            Mood("squeezed", "wobble", 6, 0, ("streams",)),
            450,
            600,
            size=1.5,
            turn=0,
            tilt=5,
            arms=(ON_HEAD, ON_HEAD),
        ),
        shape("M0,520 q50,-44 100,0" + " t100,0" * 7 + " V600 H0Z", mix(BLUE, WATER, 0.5)),
    ]


@card(
    "q_793",
    "I experience my emotions intensely.",
    "A woman weeps with joy, hands on her chest, in front of a huge blazing heart.",
)
def heart_ablaze() -> list[str]:
    return [
        plain(BUTTER),
        at(400, 300, burst(290, 470, GOLD, 16)),
        at(400, 310, heart(ORANGE), size=12),
        at(400, 305, heart(RED), size=9.6),
        figure(
            INES.wearing(TEAL), MOVED, 400, 600, size=1.8, turn=0.1, tilt=-8, arms=(ON_HEART, Arm((60, -46), (18, -58)))
        ),
        strewn(sparkle(), (220, 220, 1.3), (580, 210, 1.5)),
    ]


@card(
    "q_1585",
    "I rarely get irritated.",
    "A woman smiles calmly at the wheel in a traffic jam while the driver behind her fumes.",
)
def calm_in_traffic() -> list[str]:
    def car(colour: str, driver: str) -> str:
        cabin = "M-150,-120 Q-130,-290 -60,-290 H50 Q110,-290 150,-120Z"
        wheels = strewn(disc(0, 0, 44, INK) + disc(0, 0, 20, GREY), (-115, -30, 1), (125, -30, 1))
        body = (
            box(-195, -134, 410, 106, colour, 40)
            + oval(200, -98, 11, 16, BUTTER)
            + line("M-50,-104 h30", darker(colour), 7)
        )
        return (
            shape(cabin, lighter(SKY))
            + clipped(shape(cabin, SKY), driver)
            + line("M84,-180 L100,-130", INK, 9)
            + line(cabin, colour, 16)
            + body
            + wheels
        )

    fuming = figure(
        HUGO, Mood("open", "shout", -6, 0, ("blush",)), 20, -50, size=0.95, legs=None, lean=6, arms=(DOWN, CARRY)
    )
    calm = figure(
        ZURI.wearing(PLUM),
        Mood("smiling", "smile", 1, 2),
        -20,
        -56,
        size=0.8,
        legs=None,
        turn=0.3,
        gaze=(0, 0),
        arms=(DOWN, Reach(74, -150, "fist")),
    )
    return [
        street(PEACH),
        at(70, 500, car(RED, fuming), size=0.85),
        at(850, 500, car(BLUE, ""), size=0.85),
        at(130, 200, burst(34, 56, WHITE, 9), at(0, 0, bolt(RED), size=0.7)),
        at(440, 566, car(GOLD, calm), size=1.25),
        strewn(note(TEAL), (480, 140, 1.2), (550, 110, 0.9)),
    ]


@card("q_176", "I am not easily annoyed.", "A man serenely sips his tea while a child bangs a drum right beside him.")
def tea_and_drums() -> list[str]:
    drum = (
        box(-60, -90, 120, 90, RED, 8)
        + line("M-56,-80 L-28,-10 L0,-80 L28,-10 L56,-80", GOLD, 5)
        + oval(0, -90, 60, 14, WHITE)
    )
    stick = line("M0,6 L22,-46", WOOD, 7) + disc(23, -48, 9, WHITE)
    return [
        room(SKY, 250),
        at(230, 556, sofa(GOLD, 300)),
        figure(AMOS, SERENE, 220, 396, size=1.22, legs=SIT, arms=(ON_LAP, CARRY.holding(held_mug(CORAL)))),
        figure(
            CHILD, SINGING, 660, size=0.72, flip=True, legs=BRACED, arms=(FIST_UP.holding(stick), CARRY.holding(stick))
        ),
        at(560, 560, drum),
        at(550, 450, rays(70, 110, RED, range(-190, -109, 26), 7)),
        strewn(bolt(ORANGE), (500, 260, 0.9), (580, 170, 1), (750, 320, 0.8)),
    ]


@card(
    "q_1840",
    "I think that my moods don't change more than most people's do.",
    "A woman points to a chart on which her sunny and cloudy spells follow the same gentle wave as other people's.",
)
def gentle_waves() -> list[str]:
    rows = [
        at(-150, y, head(person, GLAD, 0, (0, 0)), size=0.85)
        + line(f"M-96,{y} q35,-22 70,0 t70,0 t70,0 t70,0", colour, 9)
        + at(-61, y - 14, SUN, size=0.45)
        + at(9, y + 10, cloud(GREY), size=0.4)
        + at(79, y - 14, SUN, size=0.45)
        + at(149, y + 10, cloud(GREY), size=0.4)
        for person, colour, y in ((KOFI, GREY, -110), (NOOR, TEAL, 0), (HUGO, GREY, 122))
    ]
    return [
        glow(BUTTER, 170),
        at(555, 270, board(430, 380), box(-206, -56, 412, 128, lighter(MINT), 14), *rows),
        figure(NOOR, GLAD, 140, 560, size=1.5, arms=(DOWN, Arm((60, -52), (104, -92), "point"))),
    ]
