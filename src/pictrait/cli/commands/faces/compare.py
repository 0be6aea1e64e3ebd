"""The difference between the impressions of two faces."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.cli.commands.faces.options import Cropped, Model, ModelVersion
from pictrait.cli.commands.faces.predictions import UNLEARNED, no_face, notice, record, scale_ends
from pictrait.cli.commands.faces.scoring import Scorer
from pictrait.cli.deployment import connected
from pictrait.cli.options import Json, Server
from pictrait.cli.output import print_json, remark, say, show_table, significant, warn
from pictrait.cli.photo_stream import read_photo
from pictrait.cli.uploads import text_of
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

_INTERVAL = (
    "Each interval is for the difference in mean rating. It takes the model's errors on the two photos as independent, "
    "and holds for faces and raters like those that the model learned from."
)


@dataclass(frozen=True)
class Difference:
    """B less A, with its 90% interval."""

    difference: float
    low: float
    high: float
    unlearned: bool

    @property
    def verdict(self) -> str:
        if self.unlearned:
            return "not learned"
        return "B" if self.low > 0 else "A" if self.high < 0 else "unclear"


def difference(a: pb.Perceived, b: pb.Perceived) -> Difference:
    """The variances of independent errors add: margin = sqrt(margin_a^2 + margin_b^2)."""
    # An interval is cut off at the end of its scale, so its longer half is the model's margin.
    margin = math.hypot(*(max(one.score - one.low, one.high - one.score) for one in (a, b)))
    gap = b.score - a.score
    return Difference(significant(gap, 6), significant(gap - margin, 6), significant(gap + margin, 6), a.unlearned)


@app.command()
def compare(
    a: Annotated[Path, typer.Argument(metavar="A", exists=True, dir_okay=False, help="A photo.")],
    b: Annotated[Path, typer.Argument(metavar="B", exists=True, dir_okay=False, help="The photo to compare with it.")],
    model: Model = "starter",
    version: ModelVersion = None,
    cropped: Cropped = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print how differently raters would judge two faces. Each difference is B less A, with its interval."""
    with connected(server, "faces") as connection:
        scorer = Scorer.prepare(connection, model, version, cropped)
        first, second = _with_a_face(scorer, a, cropped), _with_a_face(scorer, b, cropped)
    of_a, of_b = first.faces[0].perceived, second.faces[0].perceived
    differences = {scale.attribute: difference(of_a[scale.attribute], of_b[scale.attribute]) for scale in first.scales}
    if as_json:
        records = {"a": record(text_of(a), first), "b": record(text_of(b), second)}
        print_json(records | {"differences": {name: asdict(each) for name, each in differences.items()}})
        return
    say(f"A is {text_of(a)} and B is {text_of(b)}.")
    rows = [
        (
            name,
            f"{of_a[name].score:.3g}",
            f"{of_b[name].score:.3g}",
            f"{each.difference:+.3g} ({each.low:+.3g} to {each.high:+.3g})",
            each.verdict,
            scale_ends(scale),
        )
        for scale, (name, each) in zip(first.scales, differences.items(), strict=True)
    ]
    show_table(("perceived", "A", "B", "B less A (90% interval)", "higher", "scale"), rows)
    if any(each.unlearned for each in differences.values()):
        say(UNLEARNED)
    say(f"\n{_INTERVAL}\n{notice(first)}")


def _with_a_face(scorer: Scorer, photo: Path, cropped: bool) -> pb.Prediction:
    name = text_of(photo)
    prediction = scorer.predict(name, read_photo(photo, scorer.max_image_bytes))
    if not prediction.faces:
        raise InvalidInputError(no_face(name, prediction, cropped))
    for caution in prediction.faces[0].cautions:
        warn(f"{name}: {caution}")
    if len(prediction.faces) > 1:
        remark(f"{name} has {len(prediction.faces)} faces. The largest is compared.")
    return prediction
