"""Scores and regions as CSV files."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.cli.commands.faces.predictions import FLAGS, PARTS
from pictrait.cli.output import significant
from pictrait.cli.output_files import save
from pictrait.tables.writing import write_csv

Row = dict[str, object]

_FIRST_COLUMNS = ("file", "face", "problem")
_NO_FACE = "No face was found."


class Table:
    """Every photo has a row, so that one without scores is not silently missing from an analysis."""

    def __init__(self) -> None:
        self.rows: list[Row] = []

    def add_problem(self, name: str, problem: str) -> None:
        self.rows.append({"file": name, "problem": problem})

    def save(self, target: Path) -> None:
        header = list(dict.fromkeys([*_FIRST_COLUMNS, *(column for row in self.rows for column in row)]))
        save(target, [write_csv(header, ([row.get(column) for column in header] for row in self.rows))])


class ScoreTable(Table):
    """A row for each face."""

    def add(self, name: str, prediction: pb.Prediction) -> None:
        if not prediction.faces:
            self.add_problem(name, _NO_FACE)
        for number, face in enumerate(prediction.faces, 1):
            # With its ending, no attribute's column can take the name of another column.
            figures = {
                f"{scale.attribute}_{part}": significant(getattr(face.perceived[scale.attribute], part), 6)
                for scale in prediction.scales
                for part in PARTS
            }
            box = dict(zip(("left", "top", "width", "height"), face.box, strict=True))
            unlearned = ", ".join(sorted(name for name, each in face.perceived.items() if each.unlearned))
            about = {"truncated": int(prediction.truncated), "unlearned": unlearned, **_origin(prediction, face)}
            self.rows.append({"file": name, "face": number, **figures, **box, **about})

    def counts(self) -> str:
        faces = [row for row in self.rows if "face" in row]
        flagged = sum(any(row[flag] for flag in FLAGS) for row in faces)
        unscored = len(self.rows) - len(faces)
        return f"Faces scored: {len(faces):,}, of which flagged: {flagged:,}. Photos without a score: {unscored:,}."


class RegionSummary(NamedTuple):
    """A region's points over a folder. flagged: how many of those faces are too small, covered or cut out."""

    attribute: str
    region: str
    faces: int
    mean: float
    sd: float
    mean_absolute: float
    flagged: int
    unlearned: int


class RegionTable(Table):
    """A row for each face and attribute."""

    def __init__(self) -> None:
        super().__init__()
        self._points: dict[tuple[str, str], list[float]] = {}
        self._unlearned: dict[str, bool] = {}
        self.flagged = 0

    def add(self, name: str, number: int, explanation: pb.Explanation) -> None:
        face = explanation.prediction.faces[number - 1]
        self.flagged += any(getattr(face, flag) for flag in FLAGS)
        for regions in explanation.regions:
            perceived = face.perceived[regions.attribute]
            row = {
                "file": name,
                "face": number,
                "attribute": regions.attribute,
                "score": significant(perceived.score, 6),
            }
            about = {"unlearned": int(perceived.unlearned), **_origin(explanation.prediction, face)}
            self.rows.append(row | points_by_region(regions) | about)
            self._unlearned[regions.attribute] = perceived.unlearned
            for each in regions.points:
                self._points.setdefault((regions.attribute, each.region), []).append(each.points)

    def summaries(self) -> Iterator[RegionSummary]:
        for (attribute, region), points in self._points.items():
            yield RegionSummary(
                attribute,
                region,
                faces=len(points),
                mean=significant(statistics.fmean(points), 4),
                sd=significant(statistics.stdev(points), 4) if len(points) > 1 else float("nan"),
                mean_absolute=significant(statistics.fmean(map(abs, points)), 4),
                flagged=self.flagged,
                unlearned=int(self._unlearned[attribute]),
            )

    def save_summaries(self, target: Path) -> None:
        save(target, [write_csv(RegionSummary._fields, self.summaries())])


def points_by_region(regions: pb.Regions) -> dict[str, float]:
    return {each.region: significant(each.points, 4) for each in regions.points}


def _origin(prediction: pb.Prediction, face: pb.Face) -> Row:
    flags = {flag: int(getattr(face, flag)) for flag in FLAGS}
    return {**flags, "model": prediction.model, "version": prediction.version, "detector": prediction.detector}
