"""How much a caller may send. Anyone who opens an app can hold a visitor's token, so it is allowed less than a key."""

import asyncio
from dataclasses import dataclass

from pictrait.faces.settings import FacesSettings
from pictrait.imaging.decode import Picture, decode
from pictrait.runtime.admission import RateLimit
from pictrait.runtime.hosting import Context, Host
from pictrait.runtime.keys.credentials import bearer_secret
from pictrait.runtime.photo_intake import Intake


@dataclass(frozen=True)
class Allowance:
    max_bytes: int
    max_pixels: int
    max_faces: int
    intake: Intake
    turns: asyncio.Semaphore

    def decode(self, data: bytes, name: str, short_side: int | None) -> Picture:
        return decode(data, name, short_side=short_side, max_bytes=self.max_bytes, max_pixels=self.max_pixels)


class Allowances:
    """Visitors have their own intake and fewer turns, so that they cannot fill the queue or the threads for keys."""

    def __init__(self, host: Host, settings: FacesSettings, cores: int) -> None:
        self._guard = host.guard
        max_bytes, max_pixels = host.settings.max_image_bytes, host.settings.max_image_pixels
        self._of_keys = Allowance(
            max_bytes, max_pixels, settings.max_faces, Intake(2 * cores, settings), asyncio.Semaphore(4 * cores)
        )
        self._of_visitors = Allowance(
            min(max_bytes, settings.visitor_image_bytes),
            min(max_pixels, settings.visitor_image_pixels),
            min(settings.max_faces, settings.visitor_max_faces),
            Intake(2 * cores, settings),
            asyncio.Semaphore(max(1, cores // 2)),
        )
        per_minute = settings.visitor_photos_per_minute
        refusal = f"This token may send {per_minute:g} photos a minute. Wait a moment and try again."
        self._rate = RateLimit(per_minute / 60, per_minute, refusal)

    async def of(self, context: Context, *, spend: bool = True) -> Allowance:
        """Asked again for each photo of a stream, which can then neither outlive its token nor pass its rate."""
        key = await self._guard.identify(bearer_secret(context.invocation_metadata()))
        if key.role != "visitor":
            return self._of_keys
        if spend:
            self._rate.spend(key.id)
        return self._of_visitors
