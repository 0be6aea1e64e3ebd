"""How many faces are found and flagged, by skin tone, with the detector that the settings give.

`python -m benchmarks.faces_finding PART`. The faces are real; their masks, tilts and cut-outs are simulated.
"""

import math
import sys
from collections import Counter
from collections.abc import Callable

import numpy as np

from benchmarks.faces_accuracy import kept_backbone
from benchmarks.measure import public_data
from pictrait.faces.finding.detection import distance
from pictrait.faces.finding.geometry import Face, Pixels
from pictrait.faces.model import starter_model
from pictrait.faces.predict import Impression, predict
from pictrait.faces.scorer.backbone import Backbone
from pictrait.faces.settings import configured_detector
from pictrait.faces.starter.rebuild import load_photo
from tests.faces import alterations

# Model-labelled, by the look of each photo in the Face Research Lab London Set. The others are light.
DARK = (25, 42, 43, 44, 61, 62, 82, 96, 99, 114, 126, 137)
MEDIUM = (5, 6, 8, 17, 24, 30, 34, 38, 45, 64, 66, 67, 87, 94, 115, 119, 127, 129, 135, 142)
TONES = ("dark", "medium", "light")
TILTS, TURNS = (-45, -30, -15, 15, 30, 45), (90, 180, 270)
MASKS = (alterations.BLUE, alterations.BLACK, alterations.WHITE)
BACKGROUNDS = (alterations.GRAY, alterations.BLACK, alterations.WHITE)


def tone_of(name: str) -> str:
    number = int(name[:3])
    return "dark" if number in DARK else "medium" if number in MEDIUM else "light"


def names_in(source: str) -> list[str]:
    return sorted(path.name for path in (public_data() / source / "images").iterdir())


def variants(photo: Pixels, face: Face, index: int) -> dict[str, tuple[Pixels, float]]:
    """Each altered photo, and the tilt that was added. Faces take the angles and colors in turn."""
    tilt, turn = TILTS[index % len(TILTS)], TURNS[index % len(TURNS)]
    return {
        "plain": (photo, 0),
        "tilted": (alterations.tilted(photo, face, tilt), tilt),
        "turned": (alterations.tilted(photo, face, turn), turn),
        "masked": (alterations.masked(photo, face, MASKS[index % len(MASKS)]), 0),
        "cut out": (alterations.cut_out(photo, face, BACKGROUNDS[index % len(BACKGROUNDS)]), 0),
    }


def is_whole_and_upright(found: Face, true: Face, added_tilt: float) -> bool:
    tilt_error = math.remainder(found.tilt - true.tilt - added_tilt, 360)
    return distance(found, true) < 0.2 and 0.8 < found.size / true.size < 1.25 and abs(tilt_error) <= 20


def tones(backbone: Backbone, *kinds: str) -> None:
    """A face counts as found if it gets a score. Its true place is where it was found in the plain photo.

    kinds: the rows to measure, by default all.
    """
    counts: Counter[tuple[str, str]] = Counter()
    names = names_in("london")
    for index, name in enumerate(names):
        photo = load_photo(public_data() / "london", name)
        for plain in predict(starter_model(), backbone, photo)[:1]:
            true = plain.framed.face
            for kind, (altered, tilt) in variants(photo, true, index).items():
                if kinds and kind not in kinds:
                    continue
                impressions = predict(starter_model(), backbone, altered)
                hits = [one for one in impressions if is_whole_and_upright(one.framed.face, true, tilt)]
                counts[kind, tone_of(name)] += bool(hits)
                counts[kind, "covered"] += any(one.covered for one in hits)
                counts[kind, "cut out"] += any(one.cut_out for one in hits)
                counts[kind, "others"] += len(impressions) - len(hits)
    totals = Counter(map(tone_of, names))
    headings = [f"{tone} ({totals[tone]})" for tone in TONES]
    print("| Photo |", " | ".join(headings), "| Flagged as covered | Flagged as cut out | Other scores |")
    for kind in dict.fromkeys(kind for kind, _ in counts):
        columns = (*TONES, "covered", "cut out", "others")
        print(f"| {kind} |", " | ".join(str(counts[kind, column]) for column in columns), "|")


def false_alarms(backbone: Backbone) -> None:
    for source in ("london", "3dsk", "omi"):
        photos = (load_photo(public_data() / source, name) for name in names_in(source))
        faces: list[Impression] = [face for photo in photos for face in predict(starter_model(), backbone, photo)[:1]]
        covered, cut_out = np.sum([(face.covered, face.cut_out) for face in faces], axis=0)
        print(f"{source}: {len(faces)} of {len(names_in(source))} found, {covered} covered, {cut_out} cut out.")


def main() -> None:
    parts: dict[str, Callable[..., None]] = {part.__name__: part for part in (tones, false_alarms)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        raise SystemExit(f"Name one part: {', '.join(parts)}.")
    print(f"The detector is {configured_detector().name}.")
    parts[sys.argv[1]](kept_backbone(), *sys.argv[2:])


if __name__ == "__main__":
    main()
