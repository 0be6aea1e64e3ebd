"""Authority and convention."""

from art.deck import card
from art.kit.backdrops import plain, room, street
from art.kit.cast import ELSA, HUGO, KOFI, LEO, MEI, OMAR, TESS, ZURI
from art.kit.figure import figure
from art.kit.furniture import house
from art.kit.moods import BEAMING, DEFIANT, GLAD, SERENE, STERN
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CREAM,
    GOLD,
    INK,
    LEAF,
    MINT,
    NAVY,
    RED,
    SKY,
    SLATE,
    TEAL,
    WHITE,
    WOOD,
    mix,
)
from art.kit.person import Person
from art.kit.poses import AT_EASE, BRACED, CARRY, DOWN, FIST_UP, ON_HEART, ON_HIP, ON_LAP, STOP, Arm
from art.kit.props import OFFICER_CAP
from art.kit.shapes import at, box, line, oval, shape
from art.kit.symbols import rays, strewn


@card("q_1624", "I respect authority.", "A man bows his head, hand on heart, before a judge at her bench.")
def before_the_judge() -> list[str]:
    scales = line(
        "M0,-44 V44 M-26,44 H26 M-52,-30 H52 M-52,-30 L-70,10 M-52,-30 L-34,10 M52,-30 L70,10 M52,-30 L34,10", GOLD, 5
    ) + shape("M-74,10 h44 q-22,26 -44,0Z M30,10 h44 q-22,26 -44,0Z", GOLD)
    gavel = line("M0,12 V-40", BROWN, 7) + box(-22, -58, 44, 22, BROWN, 6)
    return [
        room(SKY, 220),
        figure(
            ZURI.wearing(INK, "collar"),
            GLAD,
            610,
            340,
            size=1.1,
            flip=True,
            gaze=(1, 0.5),
            legs=None,
            arms=(ON_LAP, CARRY.holding(gavel)),
        ),
        box(460, 330, 300, 210, BROWN),
        box(444, 312, 332, 24, WOOD),
        at(610, 430, scales, size=1.2),
        figure(
            LEO.wearing(TEAL, "jacket", NAVY),
            SERENE,
            200,
            size=1.1,
            legs=AT_EASE,
            lean=17,
            tilt=12,
            arms=(ON_HEART, Arm((56, -50), (72, 8))),
        ),
    ]


@card(
    "q_1609",
    "I rebel against authority.",
    "A woman raises her fist and shouts through a megaphone at an officer who signals her to stop.",
)
def with_a_megaphone() -> list[str]:
    megaphone = (
        line("M0,8 V-24", INK, 10)
        + shape("M-26,-38 L60,-70 V10 L-26,-20Z", WHITE)
        + oval(60, -30, 11, 41, RED)
        + at(50, -30, rays(40, 66, RED, range(-34, 35, 34)))
    )
    barrier = (
        line("M500,450 V556 M750,450 V556", SLATE, 11)
        + box(470, 430, 310, 42, WHITE)
        + "".join(shape(f"M{x},430 h30 l-20,42 h-30Z", RED) for x in range(500, 770, 60))
    )
    return [
        street(BUTTER),
        figure(
            HUGO.wearing(NAVY, trousers=NAVY),
            STERN,
            680,
            350,
            size=0.92,
            flip=True,
            hat=OFFICER_CAP,
            arms=(ON_HIP, STOP),
        ),
        barrier,
        figure(
            ELSA.wearing(RED, "jacket"),
            DEFIANT,
            230,
            size=1.1,
            legs=BRACED,
            arms=(FIST_UP, Arm((66, -66), (64, -118)).holding(megaphone)),
        ),
    ]


@card(
    "q_747",
    "I enjoy being thought of as a normal mainstream person.",
    "A contented man gives a thumbs-up from a row of people in matching clothes, in front of matching houses.",
)
def fits_right_in() -> list[str]:
    def neighbour(person: Person) -> Person:
        return person.wearing(BLUE, "collar", BROWN)

    return [
        plain(SKY),
        box(0, 190, 800, 410, mix(MINT, LEAF, 0.4), 0),
        strewn(house(CREAM), *[(x, 196, 1.25) for x in range(80, 800, 160)]),
        box(0, 214, 800, 26, CREAM, 0),
        *[
            figure(neighbour(person), GLAD, x, 540, size=1.05, turn=0, gaze=(0, 0))
            for person, x in ((MEI, 70), (KOFI, 215), (TESS, 595), (HUGO, 735))
        ],
        figure(
            neighbour(OMAR), BEAMING, 400, 570, size=1.35, turn=0, arms=(DOWN, Arm((56, -50), (14, -62), "thumb", -10))
        ),
    ]
