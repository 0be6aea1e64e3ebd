import pytest

from pictrait.api.trainer.v1.evaluation_pb2 import EvaluatedTrait
from pictrait.runtime.errors import InvalidInputError
from pictrait.trainer.validation.evaluations.trait_ranges import check_ranges, fitting_range


@pytest.mark.parametrize("given", [(0, 100), (1, 5), None])
def test_a_range_from_another_scale_or_none_is_refused(given):
    with pytest.raises(InvalidInputError, match='"pleasure" ran from 1 to 6'):
        fitting_range("pleasure", [1, 4, 6], given, None)


def test_a_trait_takes_its_own_range_or_that_of_its_calibration_however_little_it_varies():
    assert fitting_range("mood", [20, 90], (0, 100), None).highest == 100
    assert fitting_range("grit", [3, 3.5], None, (1, 7)).highest == 7


@pytest.mark.parametrize("ends", [[(5, 1)], [(1, float("nan"))], [(1, 5), (1, 7)]])
def test_a_backward_or_doubled_range_is_refused(ends):
    with pytest.raises(InvalidInputError, match="mood"):
        check_ranges([EvaluatedTrait(name="mood", lowest=low, highest=high) for low, high in ends])
