"""pictrait images"""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.cli.deployment import connected
from pictrait.cli.options import OutFolder, Seed, Server, number, photo_folder
from pictrait.cli.output import complain, progress_bar, say
from pictrait.cli.output_files import download
from pictrait.cli.restyled_photos import restyled
from pictrait.cli.uploads import send_photos
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

# Every restyle says so in its EXIF block, which is within the first 64 KB of a JPEG.
_MARK, _MARK_WITHIN = b"Pictrait restyle", 65_536


@app.command()
def restyle(
    out: OutFolder,
    images: Annotated[
        Path | None, photo_folder("Your photos. By default the 12 samples that come with Pictrait.")
    ] = None,
    styles: Annotated[int, number("Versions of each photo, the unchanged one included.", most=1000)] = 12,
    seed: Seed = 0,
    server: Server = None,
) -> None:
    """Write versions of each photo in different styles.

    They differ in crop, warmth, saturation, light, contrast and depth of field.
    """
    if images and out.resolve().is_relative_to(images.resolve()):
        raise InvalidInputError(f"{out} is inside {images}, so its pictures would be mixed with these. Choose another.")
    with connected(server, "trainer") as trainer:
        files, errors = restyled(trainer, send_photos(trainer, images) if images else [], styles, seed)
        for file in files:
            _check_target(out, file.name)
        with progress_bar() as progress:
            for done, file in enumerate(files):
                progress(done / len(files), "Writing pictures")
                download(trainer, file.sha256, out / file.name)
    say(f"Wrote {len(files):,} pictures to {out}.")
    for error in errors:
        complain(error)
    if errors:
        raise typer.Exit(1)


def _check_target(out: Path, name: str) -> None:
    target = out / name
    if not target.resolve().is_relative_to(out.resolve()):
        raise InvalidInputError(f"{name} would be written outside {out}.")
    if target.exists():
        with target.open("rb") as opened:
            if _MARK not in opened.read(_MARK_WITHIN):
                raise InvalidInputError(f"{target} exists and is not a restyle. Choose another folder.")
