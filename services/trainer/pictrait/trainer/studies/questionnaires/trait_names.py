"""Which names mean the same trait, and so which of a questionnaire's scales measures it."""

from pictrait.tables.table import header_key
from pictrait.trainer.studies.questionnaires.built_in import BIG_FIVE
from pictrait.trainer.studies.questionnaires.instrument import Instrument

_OTHER_NAMES = {letter.lower(): name for letter, name in BIG_FIVE.items()} | {
    "extroversion": "extraversion",
    "openness to experience": "openness",
}


def scale_for(trait: str, instrument: Instrument) -> int | None:
    """Its place among the instrument's scales."""
    return next((place for place, scale in enumerate(instrument.scales) if trait_key(scale) == trait_key(trait)), None)


def trait_key(name: str) -> str:
    return _OTHER_NAMES.get(header_key(name), header_key(name))
