"""Admission control: work that is past a limit is refused at once, so that no queue grows without end.

A `Capacity` limits how much is held at one time, and a `RateLimit` how often one caller may call. Neither takes a
lock, so each is for use from one event loop.
"""

import time
from typing import Self

from cachetools import LRUCache

from pictrait.runtime.errors import OverloadedError

_MAX_CALLERS = 100_000


class Capacity:
    """A limit on calls, streams or bytes. refusal: what a caller is told when it is reached."""

    def __init__(self, limit: int, refusal: str) -> None:
        self.limit = limit
        self.refusal = refusal
        self.used = 0

    def reserve(self, amount: int = 1) -> "Reservation":
        """Take `amount` until the end of a `with` block, or raise OverloadedError."""
        reservation = Reservation(self)
        reservation.grow_to(amount)
        return reservation


class Reservation:
    """One request's share of a capacity."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._amount = 0
        self._has_ended = False

    def grow_to(self, amount: int) -> None:
        """For a request whose size becomes known only as it arrives."""
        # The task that feeds a refused stream may read one more piece, which nothing would ever give back.
        if amount <= self._amount or self._has_ended:
            return
        used_by_others = self._capacity.used - self._amount
        # A request that is alone may pass the limit, since trying again could never help it.
        if used_by_others and used_by_others + amount > self._capacity.limit:
            raise OverloadedError(self._capacity.refusal)
        self._amount = amount
        self._capacity.used = used_by_others + amount

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._capacity.used -= self._amount
        self._has_ended = True


class RateLimit:
    """A token bucket for each caller."""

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
