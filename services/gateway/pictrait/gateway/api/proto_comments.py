"""The protos' comments, which the stubs drop and a descriptor set beside them keeps."""

import inspect
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet

_LISTS_OF_PARTS = {"message_type", "nested_type", "field", "service", "method"}


def comment(full_name: str) -> str:
    """The comment above a message, field, service or method; "" if it has none."""
    return _comments().get(full_name, "")


@cache
def _comments() -> dict[str, str]:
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
