"""Puts plain text from the code into Markdown."""

import re
from collections.abc import Iterable, Sequence

_CODE_OR_MARKUP = re.compile(r"(`[^`]*`)|[*|$]|<(?!=)")


def escaped(text: str) -> str:
    """Backticks keep their meaning. Any other character that Markdown would act on is shown as it is."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"&#{ord(found[0])};", text)


def one_line(text: str) -> str:
    return escaped(" ".join(text.split()))


def paragraphs(text: str) -> list[str]:
    """An indented paragraph is laid out by hand, and keeps its lines."""
    parts = filter(None, text.split("\n\n"))
    return [f"```text\n{part}\n```" if re.search(r"(?m)^  ", part) else one_line(part) for part in parts]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
