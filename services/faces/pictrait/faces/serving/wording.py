"""Scores in plain words."""

from pictrait.faces.predict import Impression
from pictrait.faces.storage.models import STARTER, Version

# The starter model's scales that do not run from less to more of their name.
_STARTER_ENDS = {"age": ("younger", "older"), "gender": ("feminine", "masculine")}
_MOST_NAMED = 3
_MEDIAN = 50


def scale_ends(version: Version, attribute: str) -> tuple[str, str]:
    """Words for the low end and the high end. A user's table does not say which way its scales run."""
    if version.name != STARTER:
        return "rated low", "rated high"
    return _STARTER_ENDS.get(attribute, (f"less {attribute}", f"more {attribute}"))


def summary(version: Version, impression: Impression) -> str:
    """Names the attributes that stand out most, of those whose whole interval is on one side of the median face."""
    model = version.model
    high, low = [], []
    for attribute, median in zip(model.attributes, model.head.quantiles[_MEDIAN], strict=True):
        if attribute.unlearned or (version.name == STARTER and attribute.name in _STARTER_ENDS):
            continue
        if impression.perceived[attribute.name].low > median:
            high.append(attribute.name)
        elif impression.perceived[attribute.name].high < median:
            low.append(attribute.name)

    def listed(names: list[str]) -> str:
        ranked = sorted(names, key=lambda name: -abs(impression.perceived[name].percentile - _MEDIAN))
        *others, last = ranked[:_MOST_NAMED]
        return f"{', '.join(others)} and {last}" if others else last

    parts = [f"{side} on {listed(names)}" for side, names in (("high", high), ("low", low)) if names]
    ratings = ", and ".join(parts) or "neither clearly high nor clearly low"
    return f"Among the faces that the model learned from, this one would probably be rated {ratings}."
