"""Openness: turning things over in one's mind."""

from art.deck import card
from art.kit.backdrops import SUN, glow, meadow, plain, tree
from art.kit.cast import ADA, AMOS, INES, JUN
from art.kit.figure import figure
from art.kit.furniture import PAINTING, PENDANT, counter, house
from art.kit.moods import GLAD, SERENE
from art.kit.palette import (
    BROWN,
    BUTTER,
    GREEN,
    LILAC,
    MINT,
    NAVY,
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
    lighter,
    mix,
)
from art.kit.poses import CLOSE, FOLDED, KNEES_UP, LOUNGE, ON_BELLY, ON_CHIN, Reach
from art.kit.props import STEAM, mug, open_book
from art.kit.shapes import at, box, clipped, disc, faint, line, oval, shape
from art.kit.symbols import CHATTER, heart, speech, spiral, thought


@card(
    "q_1389",
    "I love to reflect on things.",
    "A woman sits on a jetty at sunset, smiling over her thoughts beside the still water.",
)
def by_the_lake() -> list[str]:
    return [
        plain(PEACH),
        disc(590, 350, 150, lighter(PEACH)),
        disc(590, 350, 76, ORANGE),
        shape(
            "M0,370 V270 L110,200 L260,320 L350,280 L480,370Z M660,370 L760,290 L800,310 V370Z", mix(PEACH, PLUM, 0.4)
        ),
        box(0, 368, 800, 232, mix(WATER, LILAC, 0.4), 0),
        line("M526,390 h128 M544,418 h92 M560,446 h60 M578,474 h24", BUTTER, 10),
        line("M80,520 V600 M400,520 V600", BROWN, 22),
        box(-10, 508, 460, 28, WOOD),
        figure(
            INES.wearing(GREEN, "sweater", NAVY),
            SERENE,
            190,
            470,
            size=1.3,
            legs=KNEES_UP,
            lean=6,
            tilt=5,
            arms=(FOLDED, ON_CHIN),
        ),
        thought(420, 110, 200, 140, (300, 180), at(-30, 0, spiral(PLUM)), at(42, 2, heart(), size=0.9)),
    ]


@card(
    "q_1738",
    "I spend time reflecting on things.",
    "An older man sits with his chin in his hand beside an hourglass, going back over places and conversations.",
)
def with_an_hourglass() -> list[str]:
    hourglass = (
        shape("M-36,-130 H36 Q36,-84 5,-66 Q36,-48 36,-6 H-36 Q-36,-48 -5,-66 Q-36,-84 -36,-130Z", WHITE)
        + shape("M-22,-94 H22 L2,-70 V-40 L32,-8 H-32 L-2,-40 V-70Z", ORANGE)
        + line("M-42,-132 H42 M-42,-5 H42", BROWN, 11)
    )
    return [
        glow(MINT, 260),
        at(90, 100, PENDANT),
        figure(
            AMOS.wearing(PLUM, "sweater"),
            GLAD,
            250,
            560,
            size=1.65,
            lean=4,
            tilt=4,
            gaze=(1, -1),
            under_arms=counter(488),
            arms=(Reach(250, 500), ON_CHIN),
        ),
        at(640, 540, hourglass, size=1.5),
        at(460, 550, mug(), at(0, -44, STEAM), size=1.3),
        thought(
            570,
            140,
            360,
            220,
            (366, 220),
            at(-76, -8, PAINTING, angle=-8, size=0.9),
            speech(76, -20, 110, 64, (50, 30), CHATTER, colour=MINT),
            at(110, 40, spiral(PLUM), size=0.7),
        ),
    ]


@card(
    "q_755",
    "I enjoy examining myself and my life.",
    "A man with a journal smiles at himself in a mirror, under photographs from his life.",
)
def in_the_mirror() -> list[str]:
    glass = oval(570, 340, 126, 176, lighter(SKY, 0.3))
    pose = (CLOSE.holding(at(10, 4, open_book(RED), size=0.8)), ON_CHIN)
    snapshots = (
        at(0, 24, house(BUTTER), size=0.46),
        at(0, 0, heart()),
        at(0, 28, tree(), size=0.17),
        at(0, 0, SUN, size=0.5),
    )
    return [
        glow(PEACH, 240, 360, 230),
        line("M0,20 Q400,60 800,20", BROWN, 3),
        *[
            at(
                130 + index * 180,
                80,
                box(-44, -44, 88, 96, WHITE),
                box(-36, -36, 72, 68, SKY, 1),
                snapshot,
                angle=index % 2 * 12 - 6,
            )
            for index, snapshot in enumerate(snapshots)
        ],
        line("M570,520 V600", BROWN, 22),
        oval(570, 340, 142, 192, WOOD),
        glass,
        clipped(
            glass,
            figure(JUN, GLAD, 580, 550, size=1.3, flip=True, arms=pose),
            faint(0.25, line("M470,300 L600,160 M470,360 L650,170", WHITE, 18)),
        ),
        figure(JUN, GLAD, 230, 580, size=1.55, lean=3, gaze=(1, 0), arms=pose),
    ]


@card(
    "q_1310", "I like to get lost in thought.", "A woman daydreams under a tree, and her thoughts form a winding maze."
)
def in_a_maze() -> list[str]:
    walls = [
        at(0, 0, line(f"M{radius},0 A{radius},{radius} 0 1 1 {radius - 400 / radius},-28", PLUM, 8), angle=angle)
        for radius, angle in ((30, 40), (58, 200), (86, -40), (114, 150))
    ]
    return [
        meadow(LILAC, PINK),
        at(130, 545, tree(ORANGE), size=2.25),
        oval(135, 150, 120, 85, ORANGE),
        figure(ADA.wearing(TEAL), SERENE, 240, 520, size=1.1, legs=LOUNGE, lean=-18, tilt=-4, arms=(ON_BELLY, ON_CHIN)),
        thought(
            590,
            200,
            370,
            330,
            (320, 330),
            *walls,
            line("M0,-30 V-58 M58,0 H86 M0,86 V114 M-86,0 H-58", PLUM, 8),
            at(0, 0, heart(), size=0.6),
        ),
    ]
