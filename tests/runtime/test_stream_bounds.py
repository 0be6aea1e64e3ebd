from itertools import count

import pytest

from pictrait.api.concepts.v1.concepts_pb2 import AnalyzeImagesRequest
from pictrait.runtime import stream_bounds
from pictrait.runtime.stream_bounds import in_bounded_streams


@pytest.mark.parametrize(
    ("photos", "photo_bytes", "seconds_each", "streams"),
    [(0, 1, 0, []), (130, 1, 0, [64, 64, 2]), (5, 11_000_000, 0, [3, 2]), (9, 1, 6, [4, 4, 1])],
    ids=["none", "many", "large", "slow"],
)
def test_each_request_is_answered_once_and_in_order(monkeypatch, photos, photo_bytes, seconds_each, streams):
    clock = count(step=seconds_each)
    monkeypatch.setattr(stream_bounds, "monotonic", lambda: next(clock))
    sizes = []

    def call(requests):
        names = [request.name for request in requests]
        sizes.extend([len(names)] if names else [])
        return names

    requests = (AnalyzeImagesRequest(name=str(number), image=bytes(photo_bytes)) for number in range(photos))
    assert list(in_bounded_streams(call, requests)) == list(map(str, range(photos)))
    assert sizes == streams
