"""Extraversion: being looked at."""

from art.deck import card
from art.kit.backdrops import glow, plain, room, street
from art.kit.cast import ADA, ELSA, HUGO, JUN, KOFI, LEO, MEI, NOOR, RUTH, TESS
from art.kit.figure import figure
from art.kit.furniture import counter, leaf, table
from art.kit.moods import AMAZED, BEAMING, EMBARRASSED, GLAD, HAPPY, SINGING, Mood
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CORAL,
    GOLD,
    GREY,
    INK,
    LILAC,
    MINT,
    NAVY,
    ORANGE,
    PINK,
    PLUM,
    RED,
    ROSE,
    SLATE,
    TEAL,
    darker,
    lighter,
)
from art.kit.poses import BRACED, CLAP, CLOSE, DOWN, ON_CHEEK, ON_HIP, RAISED, WALK, WAVE, Arm, Legs
from art.kit.props import PARTY_HAT, SUNGLASSES, bunting, cake
from art.kit.shapes import at, box, disc, line, oval, shape, silhouette
from art.kit.symbols import note, sparkle, star, strewn


@card(
    "q_565",
    "I dislike being the center of attention.",
    "A man blushes and looks away while friends applaud him over his birthday cake.",
)
def awkward_birthday() -> list[str]:
    candles = strewn(
        box(-3, -26, 6, 26, BLUE, 1) + oval(0, -35, 5, 8, ORANGE), (-30, -50, 1), (0, -50, 1), (30, -50, 1)
    )
    return [
        glow(MINT),
        bunting(),
        figure(ADA, BEAMING, 140, 500, size=1.25, lean=5, arms=(CLAP, CLAP)),
        figure(ELSA, HAPPY, 670, 500, size=1.25, flip=True, lean=5, arms=(CLAP, CLAP)),
        figure(
            JUN,
            EMBARRASSED,
            400,
            540,
            size=1.5,
            turn=-0.2,
            tilt=6,
            gaze=(-1, 0.8),
            hat=PARTY_HAT,
            arms=(CLOSE, ON_CHEEK),
        ),
        counter(510, CORAL),
        at(400, 574, cake(PINK, 1), candles, size=1.2),
    ]


@card(
    "q_1027",
    "I hate being the center of attention.",
    "A woman cringes, with her hands on her burning cheeks, in a spotlight on a stage in front of an audience.",
)
def caught_in_the_spotlight() -> list[str]:
    curtain = shape("M0,0 H150 Q140,240 60,340 Q100,420 90,500 H0Z", RED) + line(
        "M50,0 Q56,200 26,330 M100,0 Q96,200 46,330", darker(RED), 6
    )
    audience = [
        figure(person, GLAD, 50 + index * 140, 748) for index, person in enumerate((LEO, MEI, HUGO, KOFI, NOOR, ADA))
    ]
    return [
        plain(NAVY),
        box(0, 450, 800, 150, BROWN, 0),
        shape("M290,0 H510 L600,490 H200Z", BUTTER),
        oval(400, 490, 200, 36, lighter(BUTTER)),
        curtain,
        at(800, 0, curtain, flip=True),
        figure(
            TESS,
            Mood("squeezed", "teeth", 6, 0, ("blush", "sweat")),
            400,
            290,
            size=1.06,
            tilt=10,
            turn=0,
            legs=Legs(((-6, 92), (-40, 184), 0), ((8, 92), (40, 184), 0), 202, left_foot=-1),
            arms=(ON_CHEEK, ON_CHEEK),
        ),
        silhouette(INK, *audience),
    ]


@card(
    "q_1416",
    "I make myself the center of attention.",
    "A man sings into a microphone on top of a table while everyone looks up at him.",
)
def sings_on_the_table() -> list[str]:
    microphone = line("M4,12 L-8,-18", INK, 9) + disc(-11, -26, 11, SLATE)
    return [
        room(ROSE),
        strewn(star(), (230, 110, 1.1), (190, 220, 0.8), (560, 60, 0.7), (270, 290, 0.6)),
        table(270, 530, 470),
        figure(
            KOFI.wearing(PLUM, "jacket"),
            SINGING,
            400,
            276,
            size=0.95,
            legs=BRACED,
            lean=-5,
            tilt=-8,
            arms=(RAISED, Arm((74, -70), (54, -122)).holding(microphone)),
        ),
        strewn(note(PLUM), (540, 150, 1.1), (610, 200, 0.8)),
        figure(RUTH, AMAZED, 70, 560, size=1.05, tilt=-12, gaze=(1, -1)),
        figure(LEO.wearing(GOLD), HAPPY, 190, 640, size=1.1, tilt=-14, gaze=(1, -1)),
        figure(NOOR, HAPPY, 730, 560, size=1.05, flip=True, tilt=-12, gaze=(1, -1)),
        figure(MEI, AMAZED, 610, 640, size=1.1, flip=True, tilt=-14, gaze=(1, -1)),
    ]


@card(
    "q_1296",
    "I like to attract attention.",
    "A woman struts down the street in a feathered hat and sunglasses, and heads turn.",
)
def turns_heads() -> list[str]:
    feathers = [
        at(-10, -36, leaf(colour), angle=angle, size=0.62) for angle, colour in ((-70, TEAL), (-42, GOLD), (-14, PLUM))
    ]
    hat = "".join(feathers) + shape("M-32,-28 C-34,-72 34,-72 32,-28Z", RED) + oval(0, -28, 68, 11, RED) + SUNGLASSES
    return [
        street(LILAC),
        figure(HUGO.wearing(SLATE), AMAZED, 110, 350, size=0.85, gaze=(1.2, 0), arms=(DOWN, CLOSE)),
        figure(ADA.wearing(GREY), AMAZED, 690, 350, size=0.85, flip=True, gaze=(1.2, 0), arms=(DOWN, ON_CHEEK)),
        figure(
            MEI.wearing(GOLD, "dress", RED),
            HAPPY,
            400,
            size=1.02,
            legs=WALK,
            lean=-5,
            tilt=-6,
            hat=hat,
            arms=(ON_HIP, WAVE),
        ),
        strewn(sparkle(), (250, 190, 1.5), (560, 110, 1.3), (540, 340, 1.5), (250, 380, 1)),
    ]
