"""The Big Five questionnaires that Pictrait knows. A key lists the items in order: the scale, and R if reversed."""

from collections.abc import Iterable
from dataclasses import dataclass

from pictrait.trainer.studies.questionnaires import wording
from pictrait.trainer.studies.questionnaires.instrument import Instrument, Item

BIG_FIVE = {"O": "openness", "C": "conscientiousness", "E": "extraversion", "A": "agreeableness", "N": "neuroticism"}
DEFAULT = "mini-ipip"
AGREEMENT_INSTRUCTION = "How much do you agree that this describes you?"
AGREEMENT = ("Disagree strongly", "Disagree a little", "Neither agree nor disagree", "Agree a little", "Agree strongly")


@dataclass(frozen=True)
class BuiltIn:
    title: str
    source: str
    instrument: Instrument

    @property
    def needs_wording(self) -> bool:
        return not self.instrument.items[0].text


def _items(key: str, texts: Iterable[str] | None = None) -> tuple[Item, ...]:
    codes = key.split()
    pairs = zip(codes, texts or [""] * len(codes), strict=True)
    return tuple(Item(text, BIG_FIVE[code[0]], code.endswith("R")) for code, text in pairs)


def _ipip(name: str, key: str) -> Instrument:
    """In this key, an item also has its number within its scale of the IPIP-50."""
    texts = [wording.IPIP_ITEMS[code[0]][int(code[1:].rstrip("R")) - 1] for code in key.split()]
    return Instrument(name, wording.IPIP_INSTRUCTION, wording.IPIP_ANSWERS, _items(key, texts))


def _bfi(name: str, key: str) -> Instrument:
    """The BFI's wording is under copyright."""
    return Instrument(name, AGREEMENT_INSTRUCTION, AGREEMENT, _items(key))


_MINI_IPIP = "E1 A4 C5 N8 O3  E2R A5R C6R N2R O4R  E7 A9 C7 N6 O2R  E4R A7R C4R N4R O6R"
_IPIP_50 = """
    E1 A1R C1 N1 O1  E2R A2 C2R N2R O2R  E3 A3R C3 N3 O3  E4R A4 C4R N4R O4R  E5 A5R C5 N5 O5
    E6R A6 C6R N6 O6R  E7 A7R C7 N7 O7  E8R A8 C8R N8 O8  E9 A9 C9 N9 O9  E10R A10 C10 N10 O10
"""
# The TIPI's emotional stability is scored as its opposite, so that all five questionnaires give the same traits.
_TIPI = "E AR C N O  ER A CR NR OR"
_BFI_10 = "ER A CR NR OR  E AR C N O"
_BFI_44 = """
    E AR C N O  ER A CR NR O  E AR C N O  E A CR N O  ER A CR NR O
    E AR C N O  ER A C NR OR  E AR C N O  OR A CR O
"""

BUILT_IN = {
    one.instrument.name: one
    for one in (
        BuiltIn("Mini-IPIP", "Donnellan, Oswald, Baird and Lucas 2006", _ipip(DEFAULT, _MINI_IPIP)),
        BuiltIn("IPIP-50", "Goldberg 1992", _ipip("ipip-50", _IPIP_50)),
        BuiltIn(
            "Ten-Item Personality Inventory",
            "Gosling, Rentfrow and Swann 2003",
            Instrument("tipi", wording.TIPI_INSTRUCTION, wording.TIPI_ANSWERS, _items(_TIPI, wording.TIPI_ITEMS)),
        ),
        BuiltIn("BFI-10", "Rammstedt and John 2007", _bfi("bfi-10", _BFI_10)),
        BuiltIn("BFI-44", "John, Donahue and Kentle 1991", _bfi("bfi-44", _BFI_44)),
    )
}


# Each scale's mean, SD and Cronbach's alpha among 19,718 volunteers of the Open-Source Psychometrics Project. They
# answered the IPIP-50, which holds the Mini-IPIP's items.
NORMS = {
    "mini-ipip": {
        "openness": (4.026, 0.771, 0.678),
        "conscientiousness": (3.193, 0.901, 0.678),
        "extraversion": (2.896, 1.029, 0.799),
        "agreeableness": (3.912, 0.870, 0.799),
        "neuroticism": (2.948, 0.897, 0.665),
    },
    "ipip-50": {
        "openness": (3.909, 0.626, 0.794),
        "conscientiousness": (3.347, 0.731, 0.813),
        "extraversion": (3.011, 0.922, 0.892),
        "agreeableness": (3.845, 0.715, 0.832),
        "neuroticism": (3.097, 0.862, 0.869),
    },
}
