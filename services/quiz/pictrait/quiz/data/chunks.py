"""Streams cut into messages of a size that any gRPC client takes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from pictrait.api.quiz.v1.quizzes_pb2 import AttemptRecord, StreamAttemptsResponse
from pictrait.runtime.files.transfer import CHUNK_BYTES

Piece = TypeVar("Piece")


def in_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    for run in _runs(pieces, len, CHUNK_BYTES):
        joined = b"".join(run)
        for start in range(0, len(joined), CHUNK_BYTES):
            yield joined[start : start + CHUNK_BYTES]


def in_responses(records: Iterable[AttemptRecord]) -> Iterator[StreamAttemptsResponse]:
    for run in _runs(records, AttemptRecord.ByteSize, CHUNK_BYTES // 4):
        yield StreamAttemptsResponse(attempts=run)


def _runs(pieces: Iterable[Piece], size_of: Callable[[Piece], int], least_bytes: int) -> Iterator[list[Piece]]:
    """Consecutive pieces that add up to `least_bytes` or more. Only the last run may be shorter."""
    run: list[Piece] = []
    size = 0
    for piece in pieces:
        run.append(piece)
        size += size_of(piece)
        if size >= least_bytes:
            yield run
            run = []
            size = 0
    if run:
        yield run
