"""A reply as JSON, in protobuf's own mapping: snake_case, with zeros and empty lists present."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from pictrait.api.quiz.v1.attempts_pb2 import Attempt, Option, Question

Values = dict[str, Any]

_QUESTION_FIELDS = ("question", "history", "upcoming", "next_questions")


def json_of(reply: Message) -> bytes:
    return orjson.dumps(_attempt_values(reply) if isinstance(reply, Attempt) else _values(reply))


def json_of_results(replies: Iterable[Message]) -> bytes:
    return orjson.dumps({"results": [_values(reply) for reply in replies]})


def _values(message: Message) -> Values:
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)


def _attempt_values(attempt: Attempt) -> Values:
    """What `_values` gives. Every answer repeats the attempt's questions, so their conversions are cached."""
    others = {field.name: value for field, value in attempt.ListFields() if field.name not in _QUESTION_FIELDS}
    values = _values(Attempt(**others))
    if attempt.HasField("question"):
        values["question"] = _question_values(attempt.question.SerializeToString())
    values["history"] = [_question_values(question.SerializeToString()) for question in attempt.history]
    values["upcoming"] = [_question_values(question.SerializeToString()) for question in attempt.upcoming]
    values["next_questions"] = {
        option_id: _question_values(question.SerializeToString())
        for option_id, question in attempt.next_questions.items()
    }
    return values


# A message cannot be hashed, so its bytes are the key. The sizes suit about 300 respondents at a time.
@lru_cache(8192)
def _question_values(serialized: bytes) -> Values:
    question = Question.FromString(serialized)
    # Each attempt has its own order of options, so an option recurs far more often than a whole question does.
    options = [_option_values(option.SerializeToString()) for option in question.options]
    question.ClearField("options")
    return _values(question) | {"options": options}


@lru_cache(4096)
def _option_values(serialized: bytes) -> Values:
    return _values(Option.FromString(serialized))
