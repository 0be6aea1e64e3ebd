"""The OpenAPI document, from the route table and the protos."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from pictrait.gateway import problems
from pictrait.gateway.api.examples import body_example, parameter_examples
from pictrait.gateway.api.json_shapes import input_shape, object_shape
from pictrait.gateway.api.proto_comments import comment
from pictrait.gateway.api.route import JSON, Route

Json = dict[str, Any]

_ABOUT = """Picture quizzes that measure traits, and first impressions of faces. Taking a published quiz needs no key.
Every other call needs an API key: the first is in the file `admin.key` of the server's home. A failure is an RFC 9457
problem document.

The examples work on the server of `pictrait demo`. Fill in what is blank or in `<angle brackets>` from an earlier
reply."""
_SCHEMES = {
    "key": {"type": "http", "scheme": "bearer", "description": "An API key."},
    "attempt": {"type": "http", "scheme": "bearer", "description": "The token that starting the attempt returned."},
}
_PROBLEM = object_shape("Problem", type=str, title=str, status=int, detail=str, code=str)
_FILE = {"type": "string", "format": "binary"}
_FILES = {
    "multipart/form-data": {"schema": {"type": "object", "properties": {"file": {"type": "array", "items": _FILE}}}},
    "application/octet-stream": {"schema": _FILE},
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def document(routes: Sequence[Route]) -> Json:
    shapes = {_PROBLEM, *(route.output for route in routes if route.output), *map(_body_shape, routes)} - {None}
    found, definitions = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes],
        ref_template="#/components/schemas/{model}",
        schema_generator=_Untitled,
    )
    schemas = {shape: schema for (shape, _), schema in found.items()}
    uses = Counter(route.name for route in routes)
    paths: dict[str, Json] = {}
    for route in routes:
        name = route.name if uses[route.name] == 1 else f"{route.name}On{route.rpc.service.title()}"
        paths.setdefault(route.path, {})[route.verb.lower()] = {"operationId": name, **_operation(route, schemas)}
    apis = {_tag(route): comment(route.rpc.method.containing_service.full_name) for route in routes}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Pictrait", "version": version("pictrait"), "description": _ABOUT},
        "tags": [{"name": name, "description": about} for name, about in apis.items()],
        "paths": paths,
        "components": {"schemas": definitions["$defs"], "securitySchemes": _SCHEMES},
    }


def _operation(route: Route, schemas: dict[Any, Json]) -> Json:
    role = route.role
    responses = {"204": {"description": "Done."}}
    if route.output:
        responses = {"200": _response("Done.", route.media_type, schemas[route.output])}
    operation = {
        "tags": [_tag(route)],
        "summary": " ".join(route.description.split()).partition(". ")[0].removesuffix("."),
        "description": route.description + ("" if role == "anyone" else f"\n\nLeast role: `{role}`."),
        "x-least-role": role,
        "security": _security(route),
        "parameters": [*_parameters(route), *route.extra_parameters],
        "responses": {**responses, "default": _response("A failure.", problems.MEDIA_TYPE, schemas[_PROBLEM])},
    }
    if route.takes_files:
        operation["requestBody"] = {"required": True, "content": _FILES}
    elif shape := _body_shape(route):
        operation["requestBody"] = {"content": {JSON: {"schema": schemas[shape], "example": body_example(route)}}}
    return operation


def _parameters(route: Route) -> list[Json]:
    if route.takes_files:
        return []
    fields = TypeAdapter(input_shape(route.rpc.method.input_type)).json_schema(schema_generator=_Untitled)
    examples = parameter_examples(route)
    return [
        {
            "name": name,
            "in": "path" if name in route.path_fields else "query",
            "required": name in route.path_fields,
            "description": schema.pop("description", ""),
            "schema": schema,
            **({"example": examples[name]} if name in examples else {}),
        }
        for name, schema in fields["properties"].items()
        if name in route.path_fields or not route.has_body
    ]


def _body_shape(route: Route) -> Any:
    return route.input if route.has_body and not route.takes_files else None


def _security(route: Route) -> list[Json]:
    if route.role != "anyone":
        return [{"key": []}]
    return [{"attempt": []}] if "attempt_id" in route.path_fields else []


def _response(description: str, media_type: str, schema: Json) -> Json:
    return {"description": description, "content": {media_type: {"schema": schema}}}


def _tag(route: Route) -> str:
    return str(route.rpc.method.containing_service.name).removesuffix("Service")
