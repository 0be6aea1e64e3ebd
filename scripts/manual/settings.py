"""The reference of settings, from the descriptions of their fields."""

from collections.abc import Iterator
from pathlib import Path

from pydantic.fields import FieldInfo

from pictrait.concepts.settings import ConceptsSettings
from pictrait.faces.settings import FacesSettings
from pictrait.gateway.settings import GatewaySettings
from pictrait.quiz.settings import QuizSettings
from pictrait.runtime.photo_intake import IntakeSettings
from pictrait.runtime.settings import Settings
from scripts.manual.markup import one_line

# A class comes after the one that it extends, so that each setting is listed once.
SECTIONS = {
    "Every service and command": Settings,
    "The gateway": GatewaySettings,
    "The quiz service": QuizSettings,
    "The concepts and faces services": IntakeSettings,
    "The concepts service": ConceptsSettings,
    "The faces service": FacesSettings,
}


def blocks() -> Iterator[str]:
    yield "# Settings"
    yield "Each setting is an environment variable, which is read at start. Give every service the same limits."
    listed: set[str] = set()
    for title, settings in SECTIONS.items():
        yield f"## {title}"
        for name, field in settings.model_fields.items():
            if name not in listed:
                yield f"### `PICTRAIT_{name.upper()}{'__SERVICE' if field.default == {} else ''}`"
                yield one_line(field.description or "") + _default(field)
        listed.update(settings.model_fields)


def _default(field: FieldInfo) -> str:
    default = field.default
    # A default folder differs between machines, so its description gives it.
    if default in (None, "", {}) or isinstance(default, Path):
        return ""
    return f" The default is `{str(default).lower() if isinstance(default, bool) else default}`."
