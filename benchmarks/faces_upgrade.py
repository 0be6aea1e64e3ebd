"""How far the scores of a stored face model move between a release and this code.

`python -m benchmarks.faces_upgrade CHECKOUT`, for a checkout of the release in which `make install` has been run.
The stored model is that release's starter, whose scales run from 0 to 100.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.faces_accuracy import kept_backbone
from benchmarks.measure import public_data
from pictrait.faces.model import STARTER_FILE, FaceModel
from pictrait.faces.predict import predict
from pictrait.faces.settings import configured_detector
from pictrait.faces.starter.rebuild import load_photo

SETS, FACES_OF_EACH = ("london", "3dsk", "omi"), 20


def released_scores(checkout: Path, photos: list[Path], names: list[str], cropped: bool) -> np.ndarray:
    """(n_photos, n_attributes), of each photo's largest face."""
    command = [checkout / ".venv/bin/pictrait", "faces", "predict", *photos, "--json", *["--cropped"] * cropped]
    with tempfile.TemporaryDirectory() as home:
        lines = subprocess.check_output(command, env=os.environ | {"PICTRAIT_HOME": home}, cwd=checkout).splitlines()
    faces = {record["file"]: record["faces"][0] for record in map(json.loads, lines)}
    return np.array([[faces[str(photo)]["perceived"][name]["score"] for name in names] for photo in photos])


def main(checkout: Path) -> None:
    [file] = (checkout / "services").rglob(STARTER_FILE.name)
    model = FaceModel.from_bytes(file.read_bytes(), str(file))
    backbone = kept_backbone()
    photos = [path for name in SETS for path in sorted((public_data() / name / "images").iterdir())[:FACES_OF_EACH]]
    pictures = [load_photo(path.parents[1], path.name) for path in photos]
    for cropped, framing in ((True, "marked as cropped"), (False, f"searched by {configured_detector().name}")):
        faces = [predict(model, backbone, pixels, cropped=cropped)[0] for pixels in pictures]
        scores = np.array([[face.perceived[name].score for name in model.names] for face in faces])
        shifts = np.abs(scores - released_scores(checkout, photos, model.names, cropped))
        print(
            f"{len(photos)} photos {framing}: scores move by {shifts.mean():.2f} on average, "
            f"under {np.quantile(shifts, 0.95):.2f} for 95%, and {shifts.max():.2f} at most."
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
