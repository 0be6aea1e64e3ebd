"""Compares what a release read back with what today's code reads."""

import math
from contextlib import suppress

# Sentences that the server words anew for each reply. They may be reworded, but may not go missing.
_WORDED = {"notice", "notes"}


def differences(then, now, path=()):
    """Yields a line for each value that was lost or has changed. Today's objects may have more fields."""
    place = "/".join(map(str, path))
    if _is_worded(path):
        if then and not now:
            yield f"{place} is empty"
    elif isinstance(then, dict) and isinstance(now, dict):
        for name in then:
            if name in now:
                yield from differences(then[name], now[name], (*path, name))
            else:
                yield f"{place}/{name} is missing"
    elif isinstance(then, list) and isinstance(now, list):
        if len(then) != len(now):
            yield f"{place} had {len(then)} items, and has {len(now)}"
        for index, pair in enumerate(zip(then, now, strict=False)):
            yield from differences(*pair, (*path, index))
    elif not _is_same(then, now):
        yield f"{place} was {then!r}, and is {now!r}"


def _is_worded(path):
    is_results_text = "result" in path and path[-1] == "text"
    return is_results_text or not _WORDED.isdisjoint(path[-1:])


def _is_same(then, now):
    """Numbers may differ by rounding. Those of an export are text."""
    with suppress(TypeError, ValueError):
        return then == now or math.isclose(float(then), float(now), rel_tol=1e-5, abs_tol=1e-6)
    return False
