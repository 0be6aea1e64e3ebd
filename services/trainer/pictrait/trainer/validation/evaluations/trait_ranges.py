"""The ends of each trait's scale, which an evaluation maps to those of its questionnaires."""

from collections.abc import Sequence

from pictrait.api.trainer.v1.evaluation_pb2 import EvaluatedTrait
from pictrait.runtime.errors import InvalidInputError

# Values that span less of a range than this were measured on some other scale.
_LEAST_SPAN = 0.2


def check_ranges(ranges: Sequence[EvaluatedTrait]) -> None:
    named = set()
    for one in ranges:
        if not -1e12 < one.lowest < one.highest < 1e12:
            raise InvalidInputError(f'Give both ends of the range of "{one.name[:80]}", the lowest below the highest.')
        if one.name in named:
            raise InvalidInputError(f'"{one.name[:80]}" has two ranges. Give one.')
        named.add(one.name)


def fitting_range(
    name: str, norms: Sequence[float], given: tuple[float, float] | None, calibrated: tuple[float, float] | None
) -> EvaluatedTrait:
    """norms: the study's values, rising. calibrated: the ends of the questionnaire that gave them, if one did."""
    ran = f'In the quiz\'s study, "{name}" ran from {norms[0]:g} to {norms[-1]:g}'
    way_out = "Give that trait a range: the lowest and highest values that its own scale allows, such as 1 and 5."
    if (ends := given or calibrated) is None:
        raise InvalidInputError(f"{ran}. {way_out}")
    lowest, highest = ends
    outside = norms[0] < lowest - 1e-6 or norms[-1] > highest + 1e-6
    too_wide = ends != calibrated and norms[-1] - norms[0] < _LEAST_SPAN * (highest - lowest)
    if outside or too_wide:
        raise InvalidInputError(f"{ran}, which does not fit a scale of {lowest:g} to {highest:g}. {way_out}")
    return EvaluatedTrait(name=name, lowest=lowest, highest=highest)
