"""Agreeableness: honesty, trust and being easy to please."""

from art.deck import card
from art.kit.backdrops import cloud, glow, meadow, street
from art.kit.cast import ADA, AMOS, BEN, ELSA, HUGO, INES, JUN, LEO, MEI, OMAR, PRIYA
from art.kit.figure import figure
from art.kit.furniture import PENDANT, counter, leaf
from art.kit.moods import AMAZED, BEAMING, CONCERNED, DECLINING, DISPLEASED, GLAD, HAPPY, SLY, TALKING, Mood
from art.kit.palette import (
    BLUE,
    BROWN,
    BUTTER,
    CREAM,
    GOLD,
    GREEN,
    GREY,
    INK,
    LEAF,
    LILAC,
    MINT,
    NAVY,
    ORANGE,
    PEACH,
    PINK,
    PLUM,
    RED,
    ROSE,
    SLATE,
    TEAL,
    WATER,
    WHITE,
    darker,
    lighter,
)
from art.kit.person import Person
from art.kit.poses import (
    AT_EASE,
    CARRY,
    CLOSE,
    DOWN,
    FOLDED,
    LOUNGE,
    LUNGE,
    OFFER,
    ON_HEART,
    ON_HIP,
    POINT,
    SHRUG,
    STOP,
    THUMB_UP,
    Arm,
    Reach,
)
from art.kit.props import APPLE, cake
from art.kit.shapes import at, box, clipped, disc, line, oval, ring, shape, silhouette, taper
from art.kit.symbols import CHATTER, TICK, heart, rays, speech, star, strewn, thought


def long_nose(person: Person) -> str:
    return taper((8, 9), (96, 2), 5.5, 3.5, darker(person.skin, 0.2)) + at(80, 8, leaf(LEAF), size=0.22, angle=24)


def fish(colour: str) -> str:
    return (
        shape("M-50,0 C-24,-38 20,-30 38,-4 L60,-22 V22 L38,4 C20,30 -24,38 -50,0Z", colour)
        + disc(-30, -4, 4, WHITE)
        + line("M-16,-14 q8,14 0,28", darker(colour), 3)
    )


@card(
    "q_4296",
    "I tell a lot of lies.",
    "A man with a long wooden-puppet nose boasts of a huge fish, while his real catch is tiny.",
)
def tells_a_tall_tale() -> list[str]:
    return [
        glow(MINT, 260),
        speech(570, 110, 320, 160, (370, 190), at(0, 0, fish(BLUE), size=2.1)),
        figure(PRIYA, AMAZED, 680, 580, size=1.35, flip=True, arms=(DOWN, CLOSE)),
        figure(HUGO, Mood("half", "grin", 0, 3), 250, 540, size=1.55, hat=long_nose(HUGO), arms=(SHRUG, OFFER)),
        at(
            490,
            540,
            disc(0, -10, 52, lighter(WATER, 0.3)),
            box(-36, -68, 72, 18, lighter(WATER, 0.6), 6),
            at(0, -14, fish(BLUE), size=0.42),
        ),
        counter(560),
    ]


@card(
    "q_2853",
    "I cannot imagine lying or cheating.",
    "At a card game, a woman with a hand on her heart refuses the ace that another player slips her.",
)
def refuses_the_ace() -> list[str]:
    ace = box(-22, -58, 44, 62, WHITE) + at(0, -32, heart(INK), size=0.5, angle=180) + shape("M0,-28 l-6,15 h12Z", INK)
    cards = [at(x, 546, ace, angle=angle, size=0.9) for x, angle in ((215, -24), (240, 0), (265, 24))]
    return [
        glow(BUTTER, 230),
        figure(
            BEN.wearing(PLUM),
            SLY,
            670,
            520,
            size=1.4,
            flip=True,
            lean=7,
            arms=(DOWN, OFFER.holding(at(6, -4, ace, angle=14))),
        ),
        figure(ADA.wearing(BLUE), DECLINING, 200, 500, size=1.55, lean=-4, turn=-0.5, tilt=-5, arms=(ON_HEART, STOP)),
        counter(480, GREEN),
        *cards,
        strewn(
            oval(0, 6, 24, 10, darker(GOLD)) + oval(0, 0, 24, 10, GOLD), (480, 550, 1), (480, 538, 1), (540, 556, 1)
        ),
        thought(
            450,
            116,
            230,
            210,
            (306, 170),
            disc(0, 0, 72, MINT),
            at(0, 42, ace, size=1.5),
            at(0, 0, ring(0, 0, 72, RED, 8), line("M-51,-51 L51,51", RED, 8)),
        ),
    ]


@card(
    "q_1896",
    "I use others for my own ends.",
    "A woman rides in a cart and eats an apple while a tired friend pulls her along.",
)
def rides_the_cart() -> list[str]:
    wheel = disc(0, 0, 38, INK) + disc(0, 0, 26, CREAM) + rays(0, 26, SLATE, width=3)
    cart = box(70, 430, 310, 70, RED, 12) + strewn(wheel, (130, 518, 1), (320, 518, 1))
    return [
        meadow(BUTTER, ORANGE, "#c9c25e"),
        at(440, 90, cloud()),
        figure(ELSA, SLY, 180, 416, size=1.2, lean=-14, legs=LOUNGE, arms=(CLOSE.holding(at(0, -12, APPLE)), POINT)),
        cart,
        line("M378,460 L520,344", BROWN, 7),
        figure(
            BEN,
            Mood("half", "teeth", 5, 0, ("sweat",)),
            590,
            size=1.05,
            legs=LUNGE,
            lean=24,
            arms=(Reach(530, 338, "fist"), CARRY),
        ),
    ]


@card(
    "q_4289",
    "I trust people to mainly tell the truth.",
    "A man listens to a friend with a calm smile, and her words get a tick in his mind.",
)
def takes_her_word() -> list[str]:
    return [
        glow(ROSE, 560, 360),
        figure(INES.wearing(BLUE), TALKING, 160, 560, size=1.45, arms=(ON_HIP, SHRUG)),
        figure(AMOS, GLAD, 630, 590, size=1.55, flip=True, tilt=7, arms=(DOWN, THUMB_UP)),
        speech(290, 120, 190, 110, (230, 226), at(0, 0, CHATTER, size=1.6)),
        thought(
            590,
            96,
            260,
            160,
            (600, 216),
            speech(-16, 0, 120, 70, (-56, 56), CHATTER, colour=MINT),
            at(56, 6, TICK, size=1.5),
        ),
    ]


@card(
    "q_377",
    "I believe that others have good intentions.",
    "A woman welcomes a stranger and pictures him with a halo, bringing a heart.",
)
def sees_a_halo() -> list[str]:
    halo = line("M-34,-66 a34,9 0 1 0 68,0 a34,9 0 1 0 -68,0", GOLD, 6)
    return [
        street(MINT),
        figure(OMAR, GLAD, 700, size=0.98, flip=True, legs=AT_EASE, arms=(DOWN, SHRUG)),
        figure(MEI, HAPPY, 170, 530, size=1.4, tilt=4, arms=(ON_HEART, OFFER)),
        thought(
            420,
            136,
            290,
            250,
            (256, 216),
            clipped(
                oval(0, 0, 140, 118, WHITE),
                figure(
                    OMAR,
                    BEAMING,
                    0,
                    128,
                    size=0.8,
                    turn=0,
                    hat=halo,
                    under_arms=at(0, 66, heart(), size=1.5),
                    arms=(Arm((56, -40), (34, -60)),) * 2,
                ),
            ),
        ),
    ]


@card(
    "q_871",
    "I feel that most people can't be trusted.",
    "A man grips his bag and eyes two friendly people, whose shadows have horns.",
)
def sees_horns() -> list[str]:
    horn = shape("M14,-36 Q44,-52 38,-92 Q66,-52 34,-18Z", INK)
    horns = horn + at(0, 0, horn, flip=True)
    shadows = figure(LEO, GLAD, 530, 350, size=1.05, hat=horns, arms=(SHRUG, DOWN)) + figure(
        HUGO, GLAD, 710, 350, size=1.05, hat=horns
    )
    bag = (
        box(128, 356, 150, 116, BROWN, 14)
        + box(128, 356, 150, 44, darker(BROWN), 14)
        + line("M193,404 v-12 a10,10 0 0 1 20,0 v12", GREY, 5)
        + box(186, 402, 34, 28, GOLD)
    )
    return [
        glow(LILAC, 200),
        silhouette(darker(LILAC, 0.3), shadows),
        figure(LEO, HAPPY, 500, 540, size=1.15, flip=True, arms=(DOWN, OFFER)),
        figure(HUGO.wearing(GOLD), GLAD, 680, 540, size=1.15, flip=True, arms=(DOWN, CLOSE)),
        figure(
            JUN,
            DISPLEASED,
            210,
            510,
            size=1.55,
            lean=-7,
            turn=-0.1,
            gaze=(1.2, 0),
            arms=(Arm((66, -56), (40, -30)), Arm((66, -70), (34, -84))),
            under_arms=bag,
        ),
    ]


@card("q_142", "I am hard to satisfy.", "An unimpressed diner waves away yet another fine cake and gives it one star.")
def waves_away_dessert() -> list[str]:
    stars = [at(index * 46 - 92, 0, star(GOLD if index == 0 else lighter(GREY)), size=0.85) for index in range(5)]
    return [
        glow(PEACH, 220),
        at(740, 60, PENDANT),
        figure(
            LEO.wearing(NAVY, "apron"),
            CONCERNED,
            670,
            450,
            size=1.3,
            flip=True,
            lean=4,
            arms=(DOWN, Arm((58, -52), (116, -76), "flat", 18)),
        ),
        at(492, 352, cake(PINK, 2), at(0, -104, APPLE, size=0.7), size=0.85),
        figure(PRIYA.wearing(PLUM, "jacket"), DISPLEASED, 170, 540, size=1.5, lean=-4, tilt=-8, arms=(FOLDED, STOP)),
        counter(505, TEAL),
        at(380, 566, cake(BROWN, 1), size=0.9),
        at(570, 572, cake(GOLD, 2), size=0.8),
        speech(390, 80, 270, 80, (280, 170), *stars),
    ]
