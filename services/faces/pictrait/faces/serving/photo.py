"""A request's photo. It is decoded small for the search, and again where a face needs more of its detail."""

import math
from dataclasses import dataclass, replace

from pictrait.faces.finding.geometry import SMALLEST_TO_JUDGE, Face, Framing, Pixels, crop
from pictrait.faces.predict import SHORT_SIDE, Framed, frame_largest
from pictrait.faces.serving.allowances import Allowance
from pictrait.faces.settings import configured_detector

# From this longer side on, the usual search misses faces that have twice the pixels needed to judge them.
_DETAILED_SIDE = 5000
_SHARP_FACE = 1.5 * SMALLEST_TO_JUDGE


@dataclass(frozen=True)
class Photo:
    """width and height: of the whole photo, which is `scale` times as large as the pixels that were searched."""

    data: bytes
    name: str
    allowance: Allowance
    width: int
    height: int
    scale: float
    detector: str

    def around(self, face: Face) -> tuple[Pixels, float]:
        """Pixels in which the face is sharp, or all that there are, and their size against the searched ones."""
        needed = min(self.width, self.height) / self.scale * _SHARP_FACE / face.size
        pixels = self.allowance.decode(self.data, self.name, max(SHORT_SIDE, math.ceil(needed))).pixels
        return pixels, self.scale * max(pixels.shape[:2]) / max(self.width, self.height)

    def whole(self) -> tuple[Pixels, float]:
        return self.allowance.decode(self.data, self.name, None).pixels, self.scale

    def was_blurred(self, framed: Framed) -> bool:
        """By the reduction for the search, and not by the camera."""
        return self.scale > 1 and framed.face.too_small

    def sharpened(self, faces: list[Framed]) -> list[Framed]:
        pixels, factor = self.around(min((each.face for each in faces), key=lambda face: face.size))
        return [replace(each, crop=crop(pixels, each.frame.scaled(factor))) for each in faces]


def search(
    data: bytes, name: str, allowance: Allowance, framing: Framing, *, cropped: bool
) -> tuple[Photo, list[Framed], bool]:
    """The photo, its possible faces, and whether there may be more."""
    picture = allowance.decode(data, name, SHORT_SIDE)
    longest = max(picture.width, picture.height)
    detector = None if cropped else configured_detector()
    scale = longest / max(picture.pixels.shape[:2])
    photo = Photo(data, name, allowance, picture.width, picture.height, scale, detector.name if detector else "none")
    detailed, most = longest >= _DETAILED_SIDE, allowance.max_faces
    return photo, *frame_largest(picture.pixels, framing, most, cropped=cropped, detailed=detailed, detector=detector)
