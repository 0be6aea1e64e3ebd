"""How much a caller may send. Anyone who opens an app can hold a visitor's token, so it is allowed less than a key."""

import asyncio
from dataclasses import dataclass, replace

from pictrait.faces.settings import FacesSettings
from pictrait.faces.storage.models import STARTER
from pictrait.imaging.decode import Picture, decode
from pictrait.runtime.admission import RateLimit
from pictrait.runtime.errors import ForbiddenError
from pictrait.runtime.hosting import Context, Host
from pictrait.runtime.keys.credentials import bearer_secret
from pictrait.runtime.keys.store import model_of_token
from pictrait.runtime.photo_intake import Intake


@dataclass(frozen=True)
class Allowance:
    max_bytes: int
    max_pixels: int
    max_faces: int
    intake: Intake
    turns: asyncio.Semaphore
    only_model: str = ""

    def check_model(self, name: str) -> None:
        """The refusal is the same whether or not there is such a model."""
        if self.only_model and (name or STARTER) != self.only_model:
            raise ForbiddenError(f'This token can only use the face model "{self.only_model}". Name that model.')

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
        secret = bearer_secret(context.invocation_metadata())
        key = await self._guard.identify(secret)
        if key.role != "visitor":
            return self._of_keys
        if spend:
            self._rate.spend(key.id)
        return replace(self._of_visitors, only_model=model_of_token(secret))
