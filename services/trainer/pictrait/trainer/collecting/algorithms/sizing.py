"""How long a calibration takes, and how many people it needs."""

import math
from statistics import NormalDist

from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.scoring.formats.base import PictureFormat

ASSUMED_R, POWER = 0.3, 0.8
WANTED_VIEWS = 30
DEFAULT_MINUTES = 10
_LEVEL = 0.05
# Assumed for the whole quiz. The higher it is, the less a part of the quiz loses.
_RELIABILITY = 0.85
# Assumed, not measured. A quiz's statistics show what its respondents really take.
_CONSENT_SECONDS, _ITEM_SECONDS, _QUESTION_SECONDS = 30, 5, 2


def question_seconds(question_format: PictureFormat, options: int) -> float:
    return _QUESTION_SECONDS + options * question_format.seconds_per_picture


def other_seconds(text_items: int) -> float:
    return _CONSENT_SECONDS + _ITEM_SECONDS * text_items


def picture_questions(minutes: float, text_items: int, question_format: PictureFormat, options: int) -> int:
    """How many there is time for, beside the one that is repeated."""
    seconds = 60 * minutes - other_seconds(text_items)
    return min(int(seconds / question_seconds(question_format, options)), MAX_QUESTIONS - text_items) - 1


def people_to_validate(traits: int, answered: float = 1.0) -> int:
    """For a score that correlates ASSUMED_R with one of the traits to pass validation with POWER.

    In units of the trait's variance, a person's gain in squared error over guessing the mean has the mean r² and the
    variance 4r² - 2r⁴. Holm's correction tests the best trait at 5% over the number of traits.
    Validation sees only the `answered` share of the quiz, which lowers r as Spearman and Brown's formula says.
    """
    z = NormalDist().inv_cdf(1 - _LEVEL / traits) + NormalDist().inv_cdf(POWER)
    r_squared = ASSUMED_R**2 * answered / (1 - (1 - answered) * _RELIABILITY)
    return math.ceil(z**2 * (4 - 2 * r_squared) / r_squared)
