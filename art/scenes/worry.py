"""Neuroticism: worry and fear."""

from art.deck import card
from art.kit.backdrops import MOON, SUN, cloud, glow, meadow, plain, room, window
from art.kit.cast import ELSA, HUGO, LEO, NOOR, RUTH, TESS
from art.kit.figure import figure
from art.kit.furniture import PLANT, chair, counter, house
from art.kit.limbs import hand
from art.kit.moods import NERVOUS, PANICKED, WORRIED
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    GOLD,
    GREY,
    INK,
    LILAC,
    MINT,
    NAVY,
    NIGHT,
    ORANGE,
    PEACH,
    PINK,
    PLUM,
    RED,
    SKY,
    SLATE,
    TEAL,
    WHITE,
    WOOD,
    lighter,
)
from art.kit.poses import ON_CHEEK, ON_CHIN, ON_HEAD, RAISED, SIT, WAVE, Arm
from art.kit.props import PAPER, clock, mug
from art.kit.shapes import at, box, disc, line, ring, shape
from art.kit.symbols import DROP, SHIVER, bolt, burst, heart, rays, strewn, tangle, thought


@card("q_4252", "I am a worrier.", "A woman lies awake in bed at night with a tangle of thoughts above her head.")
def awake_at_night() -> list[str]:
    quilt = shape("M90,600 Q100,450 190,440 Q320,410 450,440 Q540,450 550,600Z", TEAL) + line(
        "M170,452 Q320,416 470,452", WHITE, 30
    )
    return [
        glow(NIGHT, 320),
        window(680, 300, at(-36, -46, MOON, size=0.8), NAVY),
        box(100, 280, 440, 320, BROWN, 60),
        box(170, 250, 300, 170, LILAC, 50),
        figure(
            RUTH.wearing(PINK, "tee"),
            WORRIED,
            320,
            580,
            size=1.6,
            turn=0.1,
            gaze=(0.6, -1),
            legs=None,
            arms=(None, None),
        ),
        quilt,
        *[at(x, 462, hand("fist", ELSA.skin), angle=-90, size=1.7) for x in (256, 384)],
        thought(480, 100, 280, 180, (384, 206), at(0, 0, tangle(), size=1.4)),
        box(590, 520, 170, 80, WOOD),
        at(675, 478, clock()),
    ]


@card(
    "q_1989",
    "I worry about things.",
    "A woman holds her face at a table while thoughts of money, home, time and health circle her.",
)
def many_worries() -> list[str]:
    coin = disc(0, 0, 26, GOLD) + ring(0, 0, 18, ORANGE, 3)
    return [
        glow(SKY, 400, 380),
        figure(
            NOOR,
            WORRIED,
            400,
            590,
            size=1.65,
            turn=0,
            gaze=(-0.8, -0.8),
            under_arms=counter(480),
            arms=(ON_CHEEK, ON_CHEEK),
        ),
        thought(130, 290, 180, 150, (262, 300), strewn(coin, (-24, 12, 1), (24, 14, 1), (0, -18, 1))),
        thought(250, 100, 200, 160, (326, 204), at(0, 44, house(BUTTER), size=0.85)),
        thought(550, 100, 200, 160, (476, 204), clock()),
        thought(
            670,
            290,
            180,
            150,
            (538, 300),
            at(0, 0, heart(), line("M-26,-2 h14 l5,-10 l8,20 l6,-10 h18", WHITE, 3), size=1.6),
        ),
        at(220, 540, PAPER, angle=70),
        at(400, 546, PAPER, angle=-80),
        at(610, 550, mug(), size=1.4),
    ]


@card(
    "q_4249",
    "I would call myself a nervous person.",
    "A young man trembles and bites his nails on a waiting-room chair.",
)
def bites_nails() -> list[str]:
    return [
        room(MINT, 380),
        at(660, 130, clock(SLATE), size=1.15),
        at(680, 545, PLANT, size=1.2),
        at(130, 556, chair(BLUE), size=1.2),
        at(350, 556, chair(BLUE), size=1.35),
        figure(
            LEO,
            NERVOUS,
            356,
            size=1.35,
            legs=SIT,
            lean=5,
            turn=0.4,
            gaze=(1, 0),
            arms=(Arm((36, -52), (4, -118), "fist"), Arm((50, -56), (26, -118), "fist")),
        ),
        strewn(SHIVER, (270, 150, 1.2), (476, 150, 1.2), (486, 280, 1.2), (550, 470, 1.2)),
        at(470, 80, DROP, size=0.7, angle=220),
    ]


@card("q_1505", "I panic easily.", "A woman shrieks and throws up her arms at a wisp of smoke from a toaster.")
def burnt_toast() -> list[str]:
    toaster = (
        shape("M-32,-60 V-100 C-54,-134 54,-134 32,-100 V-60Z", BROWN)
        + box(-22, -112, 44, 50, WOOD, 10)
        + box(56, -58, 20, 9, INK)
        + box(-62, -76, 124, 76, TEAL, 20)
        + disc(36, -24, 8, WHITE)
        + line("M-40,-54 v30", lighter(TEAL), 6)
    )
    return [
        plain(PEACH),
        at(290, 290, burst(200, 270, lighter(PEACH, 0.6), 14)),
        figure(
            TESS.wearing(PLUM, "tee", trousers=NAVY),
            PANICKED,
            310,
            530,
            size=1.6,
            lean=-9,
            gaze=(1, 0.5),
            arms=(RAISED, WAVE),
        ),
        box(520, 490, 280, 110, WHITE, 0),
        box(505, 474, 300, 22, WOOD),
        at(660, 474, toaster),
        line("M650,334 q-20,-22 0,-44 t0,-44 M680,334 q-16,-18 0,-36", GREY, 9),
        at(270, 230, rays(125, 160, RED, range(-95, -44, 25), 8)),
    ]


@card(
    "q_808",
    "I fear for the worst.",
    "On a sunny day, a man in a life ring sees one small cloud and pictures a storm that floods his house.",
)
def expects_a_flood() -> list[str]:
    flood = at(0, 70, house(BUTTER), angle=14) + shape(
        "M-120,44 q20,-22 40,0 t40,0 t40,0 t40,0 t40,0 t40,0 Q100,92 0,92 Q-100,92 -120,44Z", BLUE
    )
    life_ring = line("M150,462 C80,476 130,516 220,516 C310,516 360,476 290,462", RED, 42) + shape(
        "M158,488 l24,5 l-8,42 l-28,-8Z M282,488 l-24,5 l8,42 l28,-8Z", WHITE
    )
    return [
        meadow(),
        at(80, 80, SUN),
        at(336, 46, cloud(GREY), size=0.5),
        figure(
            HUGO.wearing(GOLD),
            WORRIED,
            220,
            520,
            size=1.55,
            gaze=(1, -0.7),
            tilt=-4,
            under_arms=life_ring,
            arms=(ON_HEAD, ON_CHIN),
        ),
        thought(
            560,
            165,
            400,
            300,
            (330, 230),
            at(0, 20, flood),
            at(84, -16, bolt()),
            at(-60, -64, cloud(SLATE)),
            at(56, -70, cloud(NAVY)),
            line("M-110,-22 l-8,22 M-84,-16 l-8,22 M124,-26 l-8,22", BLUE, 4),
        ),
    ]
