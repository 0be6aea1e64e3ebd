"""Links to and from a recruiting platform: what is taken from the one, and filled into the other."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from pictrait.api.quiz.v1.fieldwork_pb2 import Fieldwork
from pictrait.quiz.attempts.stored import StoredAttempt
from pictrait.runtime.errors import InvalidInputError

_MAX_VALUE_LENGTH = 128
_MAX_PARAMETERS = 20
_PARAMETER_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
# What a link holds if its platform did not fill it in: {{%PROLIFIC_PID%}}, ${e://Field/id}, %SURVEY_CODE%, [ID] and
# the like. A GUID in braces is a real id. The page has the same pattern, in link.js.
_UNFILLED = re.compile(
    r"(?!\{[0-9a-f-]{36}\}$)(\$?\{.*\}|\[.*\]|<.*>|%.*%|#.*#|%7B.*%7D|undefined|null)", re.IGNORECASE
)
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def participant_id_from(settings: Fieldwork, given: str) -> str | None:
    """The id to store, if any."""
    given = given.strip()
    if settings.participant_ids == "required" and not given:
        raise InvalidInputError("This quiz needs your participant id. Open it from the link that you were given.")
    if settings.participant_ids == "off" or not given:
        return None
    _check_value("A participant id", given)
    if _UNFILLED.fullmatch(given):
        raise InvalidInputError("That is a placeholder, not a participant id. Give the id that you were given.")
    return given


def parameters_from(settings: Fieldwork, given: Mapping[str, str]) -> dict[str, str]:
    """The values to store: those that the quiz names and the platform filled in."""
    stored = {}
    for name in settings.link_parameters:
        value = given.get(name, "").strip()
        _check_value(f"The link's {name}", value)
        if value and not _UNFILLED.fullmatch(value):
            stored[name] = value
    return stored


def completion_link(settings: Fieldwork, attempt: StoredAttempt) -> str | None:
    """The address that the attempt asked for at its start counts only while it is still listed."""
    wanted = attempt.redirect_url
    url = wanted if wanted in settings.redirect_urls else next(iter(settings.redirect_urls), None)
    values = {"attempt_id": attempt.id, "participant_id": attempt.participant_id or ""}
    values |= {name: (attempt.link_parameters or {}).get(name, "") for name in settings.link_parameters}

    def filled(placeholder: re.Match[str]) -> str:
        return quote(values[placeholder[1]], safe="") if placeholder[1] in values else placeholder[0]

    return url and _PLACEHOLDER.sub(filled, url)


def check_parameter_names(settings: Fieldwork) -> None:
    rule = "1 to 64 letters, digits, dots, hyphens and underscores"
    if not _PARAMETER_NAME.fullmatch(settings.participant_parameter):
        raise InvalidInputError(f"participant_parameter takes {rule}.")
    if len(settings.link_parameters) > _MAX_PARAMETERS:
        raise InvalidInputError(f"link_parameters takes at most {_MAX_PARAMETERS} names.")
    for name in settings.link_parameters:
        if not _PARAMETER_NAME.fullmatch(name):
            raise InvalidInputError(f'link_parameters: "{name[:80]}" is not a name. Each takes {rule}.')
        if name in ("participant_id", settings.participant_parameter):
            raise InvalidInputError(
                f'link_parameters: "{name}" is the participant id. Leave it out, and store it with participant_ids.'
            )


def check_placeholders(settings: Fieldwork) -> None:
    """Refuses a completion link that would be sent with a hole in it."""
    known = ["participant_id", "attempt_id", *settings.link_parameters]
    for url in settings.redirect_urls:
        if "{participant_id}" in url and settings.participant_ids == "off":
            raise InvalidInputError(
                "redirect_urls: {participant_id} cannot be filled in while participant_ids is off. "
                "Make ids optional or required, or take it out of the address."
            )
        rest = _PLACEHOLDER.sub(lambda found: "" if found[1] in known else found[0], url)
        if unknown := re.search(r"\{[^&]*|\}", rest):
            choices = ", ".join(f"{{{name}}}" for name in known)
            raise InvalidInputError(
                f'redirect_urls: "{unknown[0][:80]}" would not be filled in. '
                f"Use {choices}, or add the parameter's name to link_parameters."
            )


def _check_value(what: str, value: str) -> None:
    if len(value) > _MAX_VALUE_LENGTH or not value.isprintable():
        raise InvalidInputError(f"{what} is up to {_MAX_VALUE_LENGTH} characters on one line.")
