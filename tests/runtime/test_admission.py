import pytest

from pictrait.runtime.admission import Capacity
from pictrait.runtime.errors import OverloadedError


def test_a_request_alone_may_pass_the_limit_and_others_get_what_is_left():
    capacity = Capacity(100, "Full.")
    with capacity.reserve(60), capacity.reserve(10) as second:
        second.grow_to(40)
        with pytest.raises(OverloadedError, match="Full"):
            second.grow_to(41)
    with capacity.reserve(500), pytest.raises(OverloadedError):
        capacity.reserve(1)


def test_a_request_that_fails_or_is_refused_leaves_nothing_taken():
    capacity = Capacity(1, "Full.")
    with pytest.raises(OverloadedError), capacity.reserve():
        capacity.reserve()
    assert capacity.used == 0


def test_what_arrives_after_a_request_has_ended_takes_nothing():
    capacity = Capacity(100, "Full.")
    with capacity.reserve(10) as ended:
        pass
    ended.grow_to(90)
    assert capacity.used == 0
