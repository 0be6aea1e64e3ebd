"""Words for how pictures look, for respondents who cannot see them. They never name the concept."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MAIN_COLOR_SHARE = 0.15
_EXTREMES = {
    "brightness": ("darkest", "brightest"),
    "saturation": ("most muted", "most vivid"),
    "brightness_sd": ("lowest in contrast", "highest in contrast"),
    "edge_share": ("smoothest", "most detailed"),
}


def describe(features: NDArray[np.float32], feature_names: Sequence[str]) -> list[str]:
    """A sentence or two for each picture of one question. features: (n_options, n_features)."""
    columns = dict(zip(feature_names, features.T, strict=True))
    descriptions = []
    for option, row in enumerate(features):
        # Restyles of one photo get much the same first sentence; the second is what sets them apart.
        extremes = [
            word
            for name, words in _EXTREMES.items()
            for word, extreme in zip(words, (columns[name].argmin(), columns[name].argmax()), strict=True)
            if extreme == option and np.ptp(columns[name]) > 0
        ]
        comparison = f" The {' and '.join(extremes[:2])} here." if extremes else ""
        descriptions.append(_on_its_own(dict(zip(feature_names, row.tolist(), strict=True))) + comparison)
    return descriptions


def _on_its_own(features: dict[str, float]) -> str:
    light = _grade(features["brightness"], 0.35, 0.65, ("dark", "softly lit", "bright"))
    color = _grade(features["saturation"], 0.2, 0.5, ("muted", "natural", "vivid"))
    shares = {name.removeprefix("share_"): share for name, share in features.items() if name.startswith("share_")}
    first, second = sorted(shares, key=shares.__getitem__, reverse=True)[:2]
    colors = f"{first} and {second}" if shares[second] >= _MAIN_COLOR_SHARE else first
    return f"A {light} picture in {color} tones, mostly {colors}."


def _grade(value: float, low: float, high: float, words: tuple[str, str, str]) -> str:
    return words[(value >= low) + (value > high)]
