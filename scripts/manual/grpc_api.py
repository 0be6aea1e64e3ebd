"""The reference of the gRPC API, from the protos and their comments."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorSet,
    MethodDescriptorProto,
)

from pictrait.api.keys.v1.access_pb2 import least_role
from pictrait.gateway.api.proto_comments import comments_as_written
from scripts.manual.markup import one_line, paragraphs, table

_PREFIX = ".pictrait.api."


def blocks() -> Iterator[str]:
    yield "# gRPC API"
    yield "These are the contracts in `proto/`. [The gRPC guide](../grpc.md) shows how to connect and call them."
    protos = FileDescriptorSet.FromString((files("pictrait.api") / "descriptors.binpb").read_bytes()).file
    for package, in_package in groupby(sorted(protos, key=lambda file: file.name), lambda file: file.package):
        package_files = list(in_package)
        yield f"## {package}"
        for service in (service for file in package_files for service in file.service):
            yield f"### {service.name}"
            yield from paragraphs(comments_as_written()[f"{package}.{service.name}"])
            for method in service.method:
                yield from _method(method, f"{package}.{service.name}")
        yield f"### Messages of {package}"
        for message in (message for file in package_files for message in file.message_type):
            yield from _message(message, package)


def _method(method: MethodDescriptorProto, service: str) -> Iterator[str]:
    request = "a stream of " * method.client_streaming + _type_link(method.input_type)
    response = "a stream of " * method.server_streaming + _type_link(method.output_type)
    role = method.options.Extensions[least_role] or "admin"  # type: ignore[index]
    yield f"#### {method.name}"
    yield from paragraphs(comments_as_written()[f"{service}.{method.name}"])
    yield f"It takes {request} and returns {response}. The least role is `{role}`."


def _message(message: DescriptorProto, parent: str) -> Iterator[str]:
    name = f"{parent}.{message.name}"
    maps = {f".{name}.{nested.name}": nested for nested in message.nested_type if nested.options.map_entry}
    yield f"#### {_heading(f'.{name}')}"
    yield from paragraphs(comments_as_written()[name])
    rows = [
        (f"`{field.name}`", _field_type(field, message, maps), one_line(comments_as_written()[f"{name}.{field.name}"]))
        for field in message.field
    ]
    yield table(("Field", "Type", "Meaning"), rows) if rows else "It has no fields."
    for nested in message.nested_type:
        if not nested.options.map_entry:
            yield from _message(nested, name)


def _field_type(field: FieldDescriptorProto, message: DescriptorProto, maps: dict[str, DescriptorProto]) -> str:
    if field.type_name in maps:
        key, value = maps[field.type_name].field
        return f"map from {_value_type(key)} to {_value_type(value)}"
    if field.label == field.LABEL_REPEATED:
        return f"repeated {_value_type(field)}"
    if field.proto3_optional:
        return f"optional {_value_type(field)}"
    if field.HasField("oneof_index"):
        return f"{_value_type(field)}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return _value_type(field)


def _value_type(field: FieldDescriptorProto) -> str:
    if field.type_name:
        return _type_link(field.type_name)
    return FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()


def _type_link(full_name: str) -> str:
    if not full_name.startswith(_PREFIX):
        return full_name.removeprefix(".")
    return f"[{full_name.rpartition('.')[2]}](#{_heading(full_name).replace('.', '').lower()})"


def _heading(full_name: str) -> str:
    """With its package, since two packages may have messages of one name."""
    return full_name.removeprefix(_PREFIX)
