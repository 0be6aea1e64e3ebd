"""Limits on how often one caller may call."""

import time

from cachetools import LRUCache

from pictrait.runtime.errors import OverloadedError

_MAX_CALLERS = 100_000


class RateLimit:
    """A token bucket for each caller. For use from one event loop."""

    def __init__(self, per_second: float, burst: float, refusal: str) -> None:
        self._per_second = per_second
        self._burst = max(burst, 1)
        self._refusal = refusal
        self._buckets: LRUCache[str, tuple[float, float]] = LRUCache(_MAX_CALLERS)

    def spend(self, caller: str) -> None:
        now = time.monotonic()
        tokens, then = self._buckets.get(caller, (self._burst, now))
        tokens = min(self._burst, tokens + (now - then) * self._per_second)
        if tokens < 1:
            raise OverloadedError(self._refusal)
        self._buckets[caller] = (tokens - 1, now)
