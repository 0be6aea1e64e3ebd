"""The protos' comments, which the stubs drop and a descriptor set beside them keeps."""

import inspect
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from pictrait.gateway.problems import HTTP_STATUSES

_LISTS_OF_PARTS = {"message_type", "nested_type", "field", "service", "method"}
_HTTP_STATUS_OF = {code.name: str(status) for code, status in HTTP_STATUSES.items()}
# In quotes, a status's name is a field's value, which is the same over HTTP.
_GRPC_STATUS = re.compile(rf'(?<!")\b({"|".join(_HTTP_STATUS_OF)})\b')
_FOR_GRPC_ONLY = re.compile(r"\s*Over gRPC, .*", re.DOTALL)


def comment(full_name: str) -> str:
    """The comment above a message, field, service or method; "" if it has none.

    It is put in HTTP's terms: gRPC's statuses become HTTP's, and an ending that starts "Over gRPC, " is left out.
    """
    text = _FOR_GRPC_ONLY.sub("", comments_as_written().get(full_name, ""))
    return _GRPC_STATUS.sub(lambda found: f"status {_HTTP_STATUS_OF[found[1]]}", text)


@cache
def comments_as_written() -> dict[str, str]:
    """The comment of every message, field, service and method, by its full name."""
    found = {}
    for file in FileDescriptorSet.FromString((files("pictrait.api") / "descriptors.binpb").read_bytes()).file:
        by_path = {tuple(place.path): place.leading_comments for place in file.source_code_info.location}
        for name, path in _parts(file, file.package, ()):
            found[name] = inspect.cleandoc(by_path.get(path, "")).strip()
    return found


def _parts(parent: Any, name: str, path: tuple[int, ...]) -> Iterator[tuple[str, tuple[int, ...]]]:
    for field, parts in parent.ListFields():
        if field.name in _LISTS_OF_PARTS:
            for position, part in enumerate(parts):
                place = f"{name}.{part.name}", (*path, field.number, position)
                yield place
                yield from _parts(part, *place)
