"""The held-out layout of `quiz export`."""

from collections.abc import Iterator

from pictrait.api.quiz.v1.held_out_pb2 import ExportHeldOutRequest
from pictrait.api.quiz.v1.held_out_pb2_grpc import HeldOutServiceStub
from pictrait.cli.output import warn
from pictrait.runtime.channels import Connection

HELD_OUT = "held-out"


def held_out_chunks(connection: Connection, quiz: str, version: int) -> Iterator[bytes]:
    erased = 0
    for part in connection.stub(HeldOutServiceStub).ExportHeldOut(ExportHeldOutRequest(quiz=quiz, version=version)):
        erased = part.erased
        yield part.chunk
    if erased:
        warn(f"People erased since the report was made: {erased:,}. The file no longer gives its figures exactly.")
