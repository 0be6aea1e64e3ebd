"""A message's JSON as a Python type, from which pydantic checks requests and writes OpenAPI schemas."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from types import GenericAlias
from typing import Annotated, Any, NotRequired

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from pydantic import AfterValidator, AwareDatetime, Base64Bytes, ConfigDict, FailFast, Field, FiniteFloat, with_config
from typing_extensions import TypedDict

from pictrait.gateway.api.proto_comments import comment

_SCALARS: dict[int, Any] = {
    FieldDescriptor.TYPE_STRING: str,
    FieldDescriptor.TYPE_BOOL: bool,
    FieldDescriptor.TYPE_BYTES: Base64Bytes,
    FieldDescriptor.TYPE_DOUBLE: FiniteFloat,
    FieldDescriptor.TYPE_FLOAT: FiniteFloat,
    FieldDescriptor.TYPE_INT32: Annotated[int, Field(ge=-(2**31), le=2**31 - 1)],
    FieldDescriptor.TYPE_UINT32: Annotated[int, Field(ge=0, le=2**32 - 1)],
    # Protobuf's JSON writes these as text, since JavaScript would round them.
    FieldDescriptor.TYPE_INT64: Annotated[str, Field(pattern=r"^-?[0-9]{1,18}$"), AfterValidator(int)],
}
_TIME = Annotated[AwareDatetime, Field(ge=datetime.min.replace(tzinfo=UTC), le=datetime.max.replace(tzinfo=UTC))]
_typed_dict: Callable[..., Any] = TypedDict  # type: ignore[assignment]


@cache
def input_shape(message: Descriptor, without: frozenset[str] = frozenset()) -> Any:
    """What a caller may send: any field may be left out, and none added."""
    fields = {field.name: _described(field, input_shape) for field in message.fields if field.name not in without}
    name = message.name if message.name.endswith("Request") else f"{message.name}Input"
    shape = with_config(ConfigDict(extra="forbid"))(_named(name, message, fields, total=False))
    choices = [[field.name for field in oneof.fields] for oneof in message.oneofs if len(oneof.fields) > 1]
    return Annotated[shape, AfterValidator(partial(_at_most_one_of_each, choices))] if choices else shape


@cache
def output_shape(message: Descriptor) -> Any:
    """What the gateway sends: zeros and empty lists are present; only a field that can be unset may be absent."""
    fields = {}
    for field in message.fields:
        shape = _described(field, output_shape)
        fields[field.name] = NotRequired[shape] if field.has_presence else shape
    return _named(message.name, message, fields, total=True)


def object_shape(name: str, **fields: Any) -> Any:
    """For a reply that is not a message."""
    return _typed_dict(name, fields)


def _named(name: str, message: Descriptor, fields: dict[str, Any], total: bool) -> Any:
    shape = _typed_dict(name, fields, total=total)
    shape.__doc__ = comment(message.full_name)
    shape.__module__ = message.file.package
    return shape


def _described(field: Any, shape_of: Callable[[Descriptor], Any]) -> Any:
    return Annotated[_field_shape(field, shape_of), Field(description=comment(field.full_name) or None)]


def _field_shape(field: Any, shape_of: Callable[[Descriptor], Any]) -> Any:
    nested, one = field.message_type, _SCALARS.get(field.type)
    if nested and nested.GetOptions().map_entry:
        return GenericAlias(dict, (str, _field_shape(nested.fields_by_name["value"], shape_of)))
    if nested:
        one = _TIME if nested.full_name == "google.protobuf.Timestamp" else shape_of(nested)
    if one is None:
        raise NotImplementedError(f"{field.full_name} has a type with no JSON shape. Add it to {__name__}.")
    # Only the first error is reported, and a long list could have millions.
    return Annotated[GenericAlias(list, one), FailFast()] if field.is_repeated else one


def _at_most_one_of_each(choices: list[list[str]], given: dict[str, Any]) -> dict[str, Any]:
    for names in choices:
        if sum(name in given for name in names) > 1:
            raise ValueError(f"send only one of {', '.join(names)}")
    return given
