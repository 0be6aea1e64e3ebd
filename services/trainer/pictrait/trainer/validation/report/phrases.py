"""Lists and ranges as they read in a sentence."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def span(values: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(f"{value:z.2f}" for value in (min(values), max(values))))
