"""Taking a study's data out."""

import io
from pathlib import Path
from typing import Annotated
from zipfile import ZipFile

import typer

from pictrait.api.trainer.v1.exports_pb2 import ExportStudyRequest
from pictrait.api.trainer.v1.exports_pb2_grpc import ExportsServiceStub
from pictrait.cli.deployment import calling
from pictrait.cli.interruption import uninterrupted
from pictrait.cli.options import KeepCareless, OutFolder, Server, StudyName
from pictrait.cli.output import remark, say
from pictrait.cli.output_files import save
from pictrait.runtime.errors import AlreadyExistsError

app = typer.Typer()


@app.command()
def export(
    name: StudyName,
    out: OutFolder,
    keep_careless: KeepCareless = False,
    replace: Annotated[bool, typer.Option("--replace", help="Replace other tables of the same names.")] = False,
    server: Server = None,
) -> None:
    """Write a study's tables as CSV. They hold its people, pictures, preferences and calibration answers."""
    with calling(server, ExportsServiceStub, "trainer", "quiz") as exports:
        parts = list(exports.ExportStudy(ExportStudyRequest(study=name, keep_careless=keep_careless)))
    with ZipFile(io.BytesIO(b"".join(part.chunk for part in parts))) as archive:
        tables = {out / Path(member).name: archive.read(member) for member in archive.namelist()}
    # The tables that a study was imported from often have these very names.
    for path, table in tables.items():
        if not replace and path.is_file() and path.read_bytes() != table:
            raise AlreadyExistsError(f"{path} exists and holds other data. Choose another folder, or add --replace.")
    with uninterrupted():
        for path, table in tables.items():
            save(path, [table])
    for note in parts[0].notes:
        remark(note)
    say(f"Wrote {', '.join(path.name for path in tables)} to {out}.")
