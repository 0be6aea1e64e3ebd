"""Extraversion: seeking company, or avoiding it."""

from art.deck import card
from art.kit.backdrops import MOON, SUN, cloud, glow, meadow, plain, room, street, tree
from art.kit.cast import (
    ADA,
    AMOS,
    BEN,
    CHILD,
    ELSA,
    FINN,
    HUGO,
    INES,
    JUN,
    KOFI,
    LEO,
    LUZ,
    MEI,
    NOOR,
    OMAR,
    PRIYA,
    RUTH,
    TESS,
    ZURI,
)
from art.kit.figure import figure
from art.kit.furniture import sofa
from art.kit.moods import BEAMING, DECLINING, EMBARRASSED, GLAD, HAPPY, LAUGHING, SINGING, TALKING, WINCING, Mood
from art.kit.palette import (
    BLUE,
    BUTTER,
    CORAL,
    GOLD,
    GREEN,
    LEAF,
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
)
from art.kit.poses import (
    CARRY,
    CLOSE,
    CROSSED,
    DANCE,
    DOWN,
    FIST_UP,
    KNEES_UP,
    OFFER,
    ON_BELLY,
    ON_CHEEK,
    ON_EAR,
    ON_HEART,
    POINT,
    RAISED,
    SHRUG,
    SIT,
    STOP,
    SWING,
    WALK,
    WAVE,
    Arm,
    Reach,
)
from art.kit.props import APPLE, GLASS, HEADPHONES, bunting, open_book
from art.kit.shapes import at, box, clipped, disc, dotted, faint, line, ring, shape, silhouette
from art.kit.symbols import CHATTER, heart, note, rays, speech, star, strewn


@card(
    "q_1904", "I usually like to spend my free time with people.", "Three friends chat and laugh on a picnic blanket."
)
def picnic() -> list[str]:
    return [
        meadow(),
        at(50, 480, tree(), size=1.35),
        at(690, 90, SUN),
        at(450, 90, cloud()),
        shape("M110,470 H690 L780,586 H20Z", CORAL),
        faint(0.4, line("M90,505 H712 M58,548 H742 M230,474 L180,582 M400,474 V582 M570,474 L620,582", WHITE, 12)),
        figure(ADA, BEAMING, 400, 450, size=1.15, legs=CROSSED, turn=0.2, arms=(SHRUG, CARRY.holding(GLASS))),
        figure(JUN, HAPPY, 150, 515, size=1.05, legs=KNEES_UP, arms=(DOWN, Reach(246, 446))),
        figure(
            NOOR.wearing(BLUE),
            BEAMING,
            660,
            515,
            size=1.05,
            flip=True,
            legs=KNEES_UP,
            arms=(CLOSE.holding(at(0, -10, APPLE)), Reach(566, 446)),
        ),
        at(
            400,
            572,
            strewn(APPLE, (-24, -34, 1), (4, -40, 1), (28, -32, 1)),
            shape("M-56,-30 H56 Q46,0 0,0 Q-46,0 -56,-30Z", WHITE),
        ),
    ]


@card("q_312", "I avoid company.", "A man tiptoes away behind a bush so that a chatting group will not see him.")
def sneaks_away() -> list[str]:
    hedge = [disc(x, y, radius, GREEN) for x, y, radius in ((360, 470, 56), (430, 436, 64), (490, 480, 50))]
    return [
        meadow(BUTTER, flip=True),
        figure(ELSA, TALKING, 570, 352, size=0.66, arms=(DOWN, CLOSE.holding(GLASS))),
        figure(AMOS, BEAMING, 745, 352, size=0.66, flip=True, arms=(DOWN, CLOSE.holding(GLASS))),
        figure(PRIYA, HAPPY, 660, 376, size=0.68, flip=True, arms=(DOWN, CLOSE)),
        speech(650, 120, 100, 60, (604, 184), CHATTER),
        at(410, 480, tree(LEAF), size=1.15),
        *hedge,
        box(310, 470, 226, 62, GREEN, 24),
        dotted("M640,560 Q480,600 330,566", WHITE),
        figure(
            FINN.wearing(RED),
            Mood("open", "flat", 4, 2),
            210,
            size=1.1,
            flip=True,
            legs=WALK,
            lean=15,
            turn=-0.7,
            gaze=(-1.2, 0),
            arms=(CLOSE, CARRY),
        ),
    ]


@card(
    "q_1923",
    "I want to be left alone.",
    "A woman in headphones reads inside a bubble and holds up a hand to someone at the door.",
)
def do_not_disturb() -> list[str]:
    visitor = figure(BEN, Mood("open", "round", 3, 2), 716, 328, size=0.82, flip=True, lean=22, arms=(None, CLOSE))
    door = box(600, 130, 170, 372, WHITE, 6) + box(612, 142, 146, 360, BUTTER, 0)
    return [
        room(LILAC, 285, 330),
        door,
        clipped(box(612, 142, 146, 360, BUTTER, 0), visitor),
        shape("M684,134 L780,120 V530 L684,504Z", TEAL),
        disc(706, 350, 7, GOLD),
        faint(0.8, disc(285, 330, 256, SKY)),
        ring(285, 330, 256, WHITE, 7),
        line("M76,270 Q96,190 166,144", WHITE, 12),
        at(285, 540, sofa(CORAL, 290)),
        figure(
            MEI.wearing(NAVY, trousers=TEAL),
            DECLINING,
            270,
            384,
            size=1.2,
            legs=SIT,
            turn=-0.3,
            hat=HEADPHONES,
            arms=(CLOSE.holding(at(10, -6, open_book(GOLD), size=0.85)), STOP),
        ),
    ]


@card(
    "q_4243", "I like going out a lot.", "A woman dances down a city street at night, towards a club with neon lights."
)
def night_out() -> list[str]:
    cocktail = line("M-40,-40 H40 L0,8Z M0,8 V46 M-22,46 H22", PINK, 7) + line("M4,-20 L30,-62", GOLD, 5)
    return [
        street(NIGHT),
        at(90, 80, MOON),
        box(520, 60, 280, 432, PLUM, 0),
        at(660, 150, cocktail, size=1.1),
        box(580, 240, 160, 252, GOLD, 0),
        silhouette(CORAL, figure(LEO, GLAD, 660, 400, size=0.45, legs=DANCE, arms=(RAISED, WAVE))),
        faint(0.3, shape("M580,492 H740 L660,600 H220Z", GOLD)),
        strewn(note(GOLD), (470, 130, 1.2), (560, 130, 0.8), (760, 110, 0.9)),
        figure(OMAR.wearing(TEAL), HAPPY, 120, size=0.92, legs=WALK, arms=(SWING, CARRY)),
        figure(
            INES.wearing(RED, trousers=INES.skin),
            BEAMING,
            340,
            size=1.08,
            legs=WALK,
            lean=-4,
            tilt=-5,
            arms=(FIST_UP, POINT),
        ),
    ]


@card(
    "q_684",
    "I don't like crowded events.",
    "A man winces and covers his ears in the middle of a tightly packed concert crowd.",
)
def squeezed_in_a_crowd() -> list[str]:
    back_row = (TESS, KOFI, ELSA, ZURI, LEO, NOOR, BEN)
    crowd = [
        figure(person, SINGING, 30 + index * 124, 370 + index % 2 * 34, size=0.95, flip=index > 3, arms=(DOWN, RAISED))
        for index, person in enumerate(back_row)
    ]
    return [
        plain(PLUM),
        faint(0.3, shape("M100,0 L0,400 H340Z M700,0 L460,400 H800Z", GOLD)),
        strewn(note(GOLD), (250, 60, 1), (420, 50, 1.2), (570, 70, 1)),
        *crowd,
        faint(0.4, plain(PLUM)),
        figure(PRIYA.wearing(TEAL), SINGING, 140, 640, size=1.35, lean=6, arms=(FIST_UP, DOWN)),
        figure(HUGO, BEAMING, 670, 640, size=1.35, flip=True, lean=6, arms=(FIST_UP, DOWN)),
        figure(OMAR.wearing(GOLD, "sweater"), WINCING, 400, 620, size=1.65, turn=0, arms=(ON_EAR, ON_EAR)),
    ]


@card(
    "q_254",
    "I am skilled in handling social situations.",
    "A relaxed host introduces two guests to each other at a party.",
)
def introduces_guests() -> list[str]:
    return [
        glow(PEACH),
        bunting(),
        figure(TESS, HAPPY, 100, 550, size=1.3, lean=3, arms=(CLOSE.holding(GLASS), DOWN)),
        figure(HUGO, BEAMING, 700, 550, size=1.3, flip=True, lean=3, arms=(DOWN, CLOSE.holding(GLASS))),
        figure(ZURI, HAPPY, 400, 530, size=1.55, turn=0.4, tilt=5, arms=(SHRUG, SHRUG)),
        speech(200, 170, 120, 76, (150, 236), CHATTER),
        speech(590, 160, 130, 86, (490, 236), at(0, 0, star(), size=1.2)),
    ]


@card(
    "q_901",
    "I find it difficult to approach others.",
    "A young woman hesitates with a half-raised hand, a long way from a chatting group.",
)
def hesitates() -> list[str]:
    return [
        room(SKY, 170),
        figure(KOFI, TALKING, 590, 370, size=0.76, arms=(DOWN, CLOSE.holding(GLASS))),
        figure(RUTH, BEAMING, 730, 370, size=0.76, flip=True, arms=(DOWN, CLOSE.holding(GLASS))),
        speech(660, 120, 100, 60, (614, 180), CHATTER),
        dotted("M250,560 C400,570 440,520 380,520 C330,520 420,580 510,540", WHITE),
        figure(
            PRIYA,
            EMBARRASSED,
            160,
            size=1.12,
            lean=-4,
            tilt=6,
            gaze=(1.2, 0),
            arms=(CLOSE, Arm((52, -50), (76, -104), "open")),
        ),
        speech(340, 100, 120, 66, (240, 146), strewn(disc(0, 0, 7, SLATE), (-26, 0, 1), (0, 0, 1), (26, 0, 1))),
    ]


@card("q_1243", "I laugh a lot.", "A man throws back his head and laughs until he cries, and a child giggles along.")
def belly_laugh() -> list[str]:
    return [
        glow(BUTTER, 400, 300, 270),
        figure(CHILD, BEAMING, 690, 600, size=0.95, flip=True, tilt=-8, arms=(DOWN, ON_CHEEK)),
        at(336, 200, rays(135, 180, CORAL, range(-200, -139, 28), 9), rays(145, 190, CORAL, range(-50, 11, 28), 9)),
        figure(
            AMOS, LAUGHING, 380, 570, size=2, lean=-5, tilt=-12, turn=0.3, arms=(ON_BELLY, Arm((66, -56), (30, -56)))
        ),
        strewn(star(ORANGE), (110, 380, 1), (660, 90, 0.7), (120, 70, 0.7)),
    ]


@card(
    "q_803",
    "I express myself easily.",
    "A woman talks with open hands, and colourful bubbles of feelings and ideas flow from her.",
)
def speaks_freely() -> list[str]:
    return [
        glow(MINT, 240, 340),
        speech(670, 256, 170, 110, (536, 276), at(0, 0, note(WHITE), size=1.5), colour=PLUM),
        speech(650, 100, 180, 110, (540, 186), at(0, 0, star(WHITE), size=1.6), colour=ORANGE),
        speech(450, 130, 170, 120, (340, 236), at(0, 0, heart(WHITE), size=1.5), colour=CORAL),
        speech(440, 280, 120, 76, (336, 280), CHATTER),
        figure(LUZ.wearing(BLUE), TALKING, 230, 570, size=1.7, tilt=-4, arms=(ON_HEART, OFFER)),
        speech(660, 410, 160, 104, (540, 380), at(0, 0, SUN, size=0.75), colour=TEAL),
    ]
