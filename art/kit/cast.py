"""The people of the deck. Each of them turns up under several traits, and at both ends of them."""

from art.kit.palette import BLUE, BROWN, CORAL, GOLD, GREEN, NAVY, ORANGE, PINK, PLUM, RED, SLATE, TEAL
from art.kit.person import Person

FAIR = "#f6c5a4"
LIGHT = "#ecb48c"
OLIVE = "#d99c6c"
TAN = "#bf7f52"
UMBER = "#a46844"
DEEP = "#87523a"

BLACK = "#2a1f30"
CHESTNUT = "#5e3628"
GINGER = "#c4562b"
BLOND = "#dca23e"
SILVER = "#a9a7b8"

ADA = Person(UMBER, "afro", BLACK, GOLD, NAVY, "tee", earrings=True)
BEN = Person(FAIR, "quiff", GINGER, GREEN, NAVY, beard=True, build=1.15)
MEI = Person(LIGHT, "bob", BLACK, RED, NAVY, build=0.94)
OMAR = Person(TAN, "short", BLACK, BLUE, BROWN, "jacket", beard=True, build=1.06)
NOOR = Person(OLIVE, "headscarf", PLUM, TEAL, NAVY)
RUTH = Person(FAIR, "bun", SILVER, PLUM, SLATE, "jacket", build=1.1, older=True, glasses=True)
KOFI = Person(DEEP, "crop", BLACK, CORAL, NAVY, "collar", build=1.06)
INES = Person(OLIVE, "long", CHESTNUT, CORAL, GREEN, "dress", build=1.22, earrings=True)
JUN = Person(LIGHT, "short", BLACK, TEAL, SLATE, "stripes", glasses=True)
ELSA = Person(FAIR, "ponytail", BLOND, BLUE, NAVY, "stripes", build=0.96)
AMOS = Person(UMBER, "bald", SILVER, GREEN, BROWN, "collar", build=1.2, older=True, glasses=True, beard=True)
PRIYA = Person(TAN, "braid", BLACK, ORANGE, PLUM, "tee", earrings=True)
LEO = Person(LIGHT, "curls", CHESTNUT, RED, BLUE, "tee")
ZURI = Person(DEEP, "bun", BLACK, TEAL, PLUM, "jacket", build=1.2, earrings=True)
HUGO = Person(FAIR, "quiff", SILVER, BLUE, SLATE, "collar", build=1.1, older=True)
TESS = Person(FAIR, "long", GINGER, GREEN, NAVY, glasses=True)
CHILD = Person(OLIVE, "curls", CHESTNUT, PLUM, BLUE, "stripes", build=1.1, head_size=1.65)
DARA = Person(DEEP, "braid", BLACK, GOLD, BLUE, "stripes", earrings=True)
SAM = Person(OLIVE, "bald", CHESTNUT, ORANGE, NAVY, "tee", build=1.3, beard=True)
HANA = Person(LIGHT, "bob", SILVER, GREEN, SLATE, "jacket", older=True)
LUZ = Person(TAN, "ponytail", BLACK, PINK, NAVY, build=1.25, earrings=True)
FINN = Person(FAIR, "curls", BLOND, TEAL, BROWN)
