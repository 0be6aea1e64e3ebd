import json
import math
from random import Random

import pytest
from google.protobuf.json_format import MessageToDict

from pictrait.api.quiz.v1.attempts_pb2 import Attempt
from pictrait.gateway.api.reply_json import json_of

_VALUES = {
    str: ["", 'é "\\\n\0'],
    bytes: [b"", b"\xff"],
    bool: [False, True],
    int: [0, 7, 999_999_999],
    float: [0.0, -0.25, 0.1, math.nan, -math.inf],
}
_TYPES = {"STRING": str, "BYTES": bytes, "BOOL": bool, "DOUBLE": float}


def any_value(field, random):
    kind = next((kind for name, kind in _TYPES.items() if field.type == getattr(field, f"TYPE_{name}")), int)
    return random.choice(_VALUES[kind])


def fill(message, random):
    message.SetInParent()
    for field in (field for field in message.DESCRIPTOR.fields if random.random() < 0.7):
        held, nested = getattr(message, field.name), field.message_type
        if nested and nested.GetOptions().map_entry:
            if (value := nested.fields_by_name["value"]).message_type:
                fill(held["key"], random)
            else:
                held["key"] = any_value(value, random)
        elif nested:
            for one in [held.add(), held.add()] if field.is_repeated else [held]:
                fill(one, random)
        elif field.is_repeated:
            held.extend([any_value(field, random), any_value(field, random)])
        else:
            setattr(message, field.name, any_value(field, random))
    return message


@pytest.mark.parametrize("seed", range(20))
def test_an_attempt_has_the_json_that_protobuf_gives_it_and_is_left_as_it_was(seed):
    attempt = fill(Attempt(), Random(seed))
    expected = MessageToDict(attempt, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
    for _ in ("converted", "cached"):
        assert json.loads(json_of(attempt)) == expected
