"""A quiz's fieldwork settings: their defaults, and the checks on a change."""

from collections.abc import Sequence
from typing import Any

from pictrait.api.quiz.v1.fieldwork_pb2 import Fieldwork
from pictrait.quiz.fieldwork.addresses import check_redirect, checked_origin
from pictrait.quiz.fieldwork.links import check_parameter_names, check_placeholders
from pictrait.runtime.errors import InvalidInputError

_DEFAULTS = Fieldwork(
    participant_ids="off",
    participant_parameter="PROLIFIC_PID",
    quota=0,
    closed=False,
    closed_message="",
    unfinished_days=30,
    retention_days=0,
    retakes=False,
).SerializeToString()
_NAMES = tuple(Fieldwork.DESCRIPTOR.fields_by_name)
_ABOUT_PLACEHOLDERS = ("redirect_urls", "participant_ids", "link_parameters")
_MAX_LISTED = 50
_MAX_TEXT = 2000
_MAX_DAYS = 36_500


def with_defaults(stored: bytes) -> Fieldwork:
    return Fieldwork.FromString(_DEFAULTS + stored)


def updated(stored: bytes, changes: Fieldwork, mask: Sequence[str]) -> bytes:
    """The rules of a mask are AIP-134's."""
    given = {field.name: value for field, value in changes.ListFields()}
    names = _NAMES if "*" in mask else mask or list(given)
    for name in set(names).difference(_NAMES):
        raise InvalidInputError(f'"{name[:80]}" is not a fieldwork setting. Choose from: {", ".join(_NAMES)}.')
    values: dict[str, Any] = {field.name: value for field, value in Fieldwork.FromString(stored).ListFields()}
    values |= {name: given.get(name) for name in names}
    values["allowed_origins"] = dict.fromkeys(map(checked_origin, values.get("allowed_origins") or ())).keys()
    values["link_parameters"] = dict.fromkeys(values.get("link_parameters") or ()).keys()
    result = Fieldwork(**values).SerializeToString()
    before, after = with_defaults(stored), with_defaults(result)
    _check(after)
    # A stored link may predate this check, and must not stop anyone from closing the quiz.
    if any(getattr(before, name) != getattr(after, name) for name in _ABOUT_PLACEHOLDERS):
        check_placeholders(after)
    return result


def allows_origin(allowed: Sequence[str], origin: str) -> bool:
    return "*" in allowed or origin in allowed


def _check(settings: Fieldwork) -> None:
    if settings.participant_ids not in ("off", "optional", "required"):
        raise InvalidInputError(f'participant_ids is off, optional or required, not "{settings.participant_ids[:80]}".')
    check_parameter_names(settings)
    if settings.quota < 0:
        raise InvalidInputError("quota cannot be negative. Give 0 for no quota.")
    if len(settings.closed_message) > _MAX_TEXT:
        raise InvalidInputError(f"closed_message is longer than {_MAX_TEXT:,} characters. Shorten it.")
    if not (0 <= settings.close_time.seconds < 2 * 10**11 and 0 <= settings.close_time.nanos < 10**9):
        raise InvalidInputError("close_time is not a date of this era. Give one such as 2030-06-30T17:00:00Z.")
    for name in ("unfinished_days", "retention_days"):
        if not 0 <= getattr(settings, name) <= _MAX_DAYS:
            raise InvalidInputError(f"{name} runs from 1 to {_MAX_DAYS:,}, or is 0 for never.")
    for name in ("redirect_urls", "allowed_origins"):
        if len(getattr(settings, name)) > _MAX_LISTED:
            raise InvalidInputError(f"{name} takes at most {_MAX_LISTED} entries.")
    for url in settings.redirect_urls:
        check_redirect(url)
