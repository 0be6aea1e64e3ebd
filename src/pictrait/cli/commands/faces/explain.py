"""Explaining one photo, or a folder of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import grpc
import typer

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.cli.commands.faces.averages import MapAverages
from pictrait.cli.commands.faces.options import Cropped, Model, ModelVersion
from pictrait.cli.commands.faces.predictions import UNLEARNED, figures, no_face, notice, record, scale_ends
from pictrait.cli.commands.faces.scoring import Scorer
from pictrait.cli.commands.faces.tables import RegionTable, points_by_region
from pictrait.cli.deployment import connected
from pictrait.cli.options import Json, OutFolder, Server, number, text
from pictrait.cli.output import print_json, remark, say, show_table, warn
from pictrait.cli.output_files import save
from pictrait.cli.photo_stream import read_photo, stream_photos
from pictrait.cli.uploads import some_photos_in, text_of
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

# These concern one photo. After any other status, the next photo would fail too.
_BAD_PHOTO = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.OUT_OF_RANGE)


@app.command()
def explain(
    path: Annotated[Path, typer.Argument(metavar="PATH", exists=True, help="A photo, or a folder of them.")],
    attribute: Annotated[str, text("NAME", "The judgment to explain, such as trustworthy.")],
    out: OutFolder,
    face: Annotated[int, number("Which face, counted from the largest.")] = 1,
    model: Model = "starter",
    version: ModelVersion = None,
    cropped: Cropped = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Show how many points each region of a face adds to a judgment. A folder also gets tables and average maps."""
    if path.is_dir() and out.resolve().is_relative_to(path.resolve()):
        raise InvalidInputError(f"{out}: the maps would later be taken for photos. Give a folder outside {path}.")
    with connected(server, "faces") as connection:
        task = _Task(Scorer.prepare(connection, model, version, cropped), attribute, face, cropped, out, as_json)
        if path.is_dir():
            _Folder(task, path).explain()
        else:
            _explain_photo(task, path)


@dataclass(frozen=True)
class _Task:
    scorer: Scorer
    attribute: str
    face: int
    cropped: bool
    out: Path
    as_json: bool

    def ask(self, name: str, image: bytes, *, map_values: bool = False) -> pb.Explanation:
        reply = self.scorer.explain(name, image, attribute=self.attribute, face=self.face - 1, map_values=map_values)
        if not reply.prediction.faces:
            raise InvalidInputError(no_face(name, reply.prediction, self.cropped))
        for caution in reply.prediction.faces[self.face - 1].cautions:
            warn(f"{name}: {caution}")
        return reply

    def record(self, name: str, reply: pb.Explanation, overlay: Path) -> dict[str, object]:
        return record(name, reply.prediction) | {
            "face": self.face,
            "attribute": _chosen(reply).attribute,
            "regions": points_by_region(_chosen(reply)),
            "regions_by_attribute": {each.attribute: points_by_region(each) for each in reply.regions},
            "overlay": text_of(overlay),
            "full_color": _chosen(reply).full_color,
            "method": reply.method,
        }


def _explain_photo(task: _Task, path: Path) -> None:
    name = text_of(path)
    reply = task.ask(name, read_photo(path, task.scorer.max_image_bytes))
    faces, regions = reply.prediction.faces, _chosen(reply)
    stem = f"{path.stem}-face{task.face}-{_label(reply)}" if len(faces) > 1 else f"{path.stem}-{_label(reply)}"
    overlay = task.out / f"{stem}-regions.jpg"
    maps = {
        task.out / f"{stem}-{each.kind}{ending}": data
        for each in reply.maps
        for ending, data in ((".jpg", each.overlay), ("-raw.png", each.colors))
    }
    for target, data in {overlay: regions.overlay, **maps}.items():
        save(target, [data])

    about_maps = f"{reply.explains} {reply.maps[0].verdict}"
    if task.as_json:
        print_json(task.record(name, reply, overlay) | {"maps": list(map(text_of, maps)), "explains": about_maps})
    else:
        perceived = faces[task.face - 1].perceived[regions.attribute]
        say(f"Perceived {regions.attribute}: {figures(perceived)[0]}, on a scale of {_scale(reply)}")
        show_table(("region", "points"), [(each.region, f"{each.points:+.2f}") for each in regions.points])
        say(UNLEARNED if perceived.unlearned else reply.method)
        say(f"\n  {text_of(overlay)}")
        say(f"Orange adds points and blue takes them away. The strongest color is {regions.full_color:.2g} points.\n")
        say("\n".join([*(f"  {text_of(target)}" for target in maps), about_maps, "", notice(reply.prediction)]))
    if len(faces) > 1:
        remark(f"This is face {task.face} of {len(faces)}. Choose another with --face.")


@dataclass(frozen=True)
class _Outcome:
    reply: pb.Explanation | None = None
    error: str = ""


class _Folder:
    def __init__(self, task: _Task, folder: Path) -> None:
        self._task = task
        self._folder = folder
        self._photos = {text_of(photo): photo for photo in some_photos_in(folder)}
        self._table = RegionTable()
        self._averages = MapAverages()
        self._last: pb.Explanation | None = None

    def explain(self) -> None:
        photos, max_bytes = list(self._photos.values()), self._task.scorer.max_image_bytes
        stream_photos(
            photos, max_bytes, self._ask, self._keep, self._task.as_json, self._table.add_problem, self._finish
        )

    def _ask(self, files: Iterator[tuple[str, bytes]]) -> Iterator[_Outcome]:
        for name, image in files:
            try:
                yield _Outcome(self._task.ask(name, image, map_values=True))
            except InvalidInputError as error:
                yield _Outcome(error=str(error))
            except grpc.RpcError as error:
                if error.code() not in _BAD_PHOTO:
                    raise
                yield _Outcome(error=str(error.details()))

    def _keep(self, name: str, outcome: _Outcome) -> None:
        assert outcome.reply
        reply = self._last = outcome.reply
        # The whole name, since two photos may differ only in their folder or their ending.
        overlay = self._task.out / f"{self._photos[name].relative_to(self._folder)}-{_label(reply)}-regions.jpg"
        save(overlay, [_chosen(reply).overlay])
        self._table.add(name, self._task.face, reply)
        self._averages.add(reply.maps)
        if self._task.as_json:
            print_json(self._task.record(name, reply, overlay))

    def _finish(self) -> None:
        if not (reply := self._last):
            return
        table, summary = self._task.out / "regions.csv", self._task.out / "regions-summary.csv"
        self._table.save(table)
        self._table.save_summaries(summary)
        averages = {
            self._task.out / f"average-{_label(reply)}-{kind}.png": png for kind, png in self._averages.pictures()
        }
        for target, png in averages.items():
            save(target, [png])
        if self._task.as_json:
            return
        attribute = _chosen(reply).attribute
        rows = [
            (each.region, each.faces, f"{each.mean:+.2f}", f"{each.sd:.2f}", f"{each.mean_absolute:.2f}")
            for each in self._table.summaries()
            if each.attribute == attribute
        ]
        say(f"Points of perceived {attribute}, on a scale of {_scale(reply)}:")
        show_table(("region", "faces", "mean", "sd", "mean absolute"), rows)
        if self._table.flagged:
            say(f"Flagged faces in these means: {self._table.flagged:,}. To leave them out, filter {table.name}.")
        say(UNLEARNED if reply.prediction.faces[0].perceived[attribute].unlearned else reply.method)
        say(f"\n  {text_of(table)}\n  {text_of(summary)}\nThese hold every attribute. Each face also has an overlay.\n")
        say("\n".join([*(f"  {text_of(target)}" for target in averages), reply.explains, "", notice(reply.prediction)]))


def _chosen(reply: pb.Explanation) -> pb.Regions:
    return next(each for each in reply.regions if each.overlay)


def _scale(reply: pb.Explanation) -> str:
    return next(scale_ends(scale) for scale in reply.prediction.scales if scale.attribute == _chosen(reply).attribute)


def _label(reply: pb.Explanation) -> str:
    return re.sub(r"[^\w-]+", "_", _chosen(reply).attribute)
