"""The names that users give to studies, quizzes and models. They appear in URLs and file names."""

import re

from pictrait.runtime.errors import InvalidInputError

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
# The mark is in the ids so that it survives any editing of the tables, and no import can miss it.
SIMULATED_ID_PREFIX = "simulated-"


def checked_name(name: str, kind: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidInputError(
            f'"{name[:80]}" cannot name a {kind}. Use up to 64 letters (A to Z), digits, dots, hyphens and '
            "underscores, and start with a letter or digit."
        )
    return name
