"""Decides whether a call may go ahead."""

import asyncio

from cachetools import TTLCache

from pictrait.runtime import clock
from pictrait.runtime.admission import RateLimit
from pictrait.runtime.errors import UnauthenticatedError
from pictrait.runtime.keys.roles import check_role, no_key
from pictrait.runtime.keys.store import Key, KeyStore

# How long a revoked key may go on working.
_CACHE_SECONDS = 1.0


class Guard:
    def __init__(self, store: KeyStore, calls_per_second: float) -> None:
        self._store = store
        self._known: TTLCache[str, Key] = TTLCache(10_000, _CACHE_SECONDS)
        refusal = f"This key may make {calls_per_second:g} calls a second. Slow down and try again."
        self._rate = RateLimit(calls_per_second, 2 * calls_per_second, refusal)

    async def admit(self, secret: str, needed_role: str) -> Key:
        key = await self.identify(secret)
        check_role(key.role, needed_role)
        self._rate.spend(key.caller_id)
        return key

    async def identify(self, secret: str) -> Key:
        if not secret:
            raise no_key()
        key = self._known.get(secret)
        if key is None:
            key = await asyncio.to_thread(self._store.find, secret)
            if key is None:
                raise UnauthenticatedError("The API key is unknown, revoked or expired.")
            # Signing out takes effect at once, on every replica.
            if not key.is_session:
                self._known[secret] = key
        if key.expire_time is not None and key.expire_time < clock.now():
            raise UnauthenticatedError("The token or session has expired. Get a new one.")
        return key
