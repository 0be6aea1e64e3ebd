"""The paper's maps, averaged over faces. The command line alone has neither numpy nor Pillow."""

import math
import statistics
import struct
import zlib
from collections.abc import Iterable, Iterator

from pictrait.api.faces.v1 import faces_pb2 as pb

# As in a single face's map, only the strongest values clip.
_CLIPPED_ONE_IN = 200


class MapAverages:
    def __init__(self) -> None:
        self._totals: dict[str, list[float]] = {}

    def add(self, maps: Iterable[pb.FaceMap]) -> None:
        for each in maps:
            total = self._totals.get(each.kind, [0.0] * len(each.values))
            self._totals[each.kind] = [before + value for before, value in zip(total, each.values, strict=True)]

    def pictures(self) -> Iterator[tuple[str, bytes]]:
        """Each kind with its PNG, which is gray where the average is zero."""
        for kind, total in self._totals.items():
            # The colors are relative, so the sum gives the same picture as the mean.
            strongest = statistics.quantiles(map(abs, total), n=_CLIPPED_ONE_IN, method="inclusive")[-1] or 1
            yield kind, _square_png(bytes(round(127.5 + 127.5 * max(-1, min(1, value / strongest))) for value in total))


def _square_png(rgb: bytes) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    side = math.isqrt(len(rgb) // 3)
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)  # 8 bits for each of red, green and blue
    unfiltered_rows = b"".join(b"\0" + rgb[start : start + 3 * side] for start in range(0, len(rgb), 3 * side))
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(unfiltered_rows)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)
