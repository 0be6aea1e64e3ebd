"""Adding and curating a study's pictures."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.trainer.v1 import pictures_pb2 as pb
from pictrait.api.trainer.v1.pictures_pb2_grpc import PicturesServiceStub
from pictrait.cli.deployment import calling, reach
from pictrait.cli.job_progress import every, run_job
from pictrait.cli.options import Captions, Json, Server, StudyName, file_to_write, names_in, text
from pictrait.cli.output import remark, show_list, show_result
from pictrait.cli.output_files import save
from pictrait.cli.uploads import send_file, send_photos
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.names import checked_name

app = typer.Typer()

PictureName = Annotated[str, typer.Argument(metavar="PICTURE", help="The picture's name or id, from `study pictures`.")]


@app.command()
def add(
    name: StudyName,
    photos: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", exists=True, help="Photos, folders of them, or zip files.")
    ] = None,
    captions: Captions = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Add photos to a study, and create it if it is new. The exit status is 1 if a photo could not be read.

    --captions also describes photos that the study already has, and needs no PATH.
    """
    checked_name(name, "study")
    if not photos and not captions:
        raise typer.BadParameter("Give photos, --captions or both.")
    with reach(server, "trainer", "concepts") as deployment:
        trainer = deployment.connect("trainer")
        request = pb.AddPhotosRequest(
            study=name, files=send_photos(trainer, *photos or ()), captions=send_file(trainer, captions)
        )
        deployment.connect("concepts")
        result = run_job(trainer, trainer.stub(PicturesServiceStub).AddPhotos, request)
    counts = {key: int(result[key]) for key in ("added", "duplicates", "unreadable", "captioned")}
    notes = result["notes"].splitlines()
    for note in notes:
        remark(note)
    summary = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
    show_result({"study": name, **counts, "notes": notes}, as_json, f"Photos for {name}: {summary}.")
    if counts["unreadable"]:
        raise typer.Exit(1)


@app.command()
def concepts(
    name: StudyName,
    usable: Annotated[bool, typer.Option("--usable", help="Only the concepts that can fill a question.")] = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """List what a study's pictures show, or its folders. The largest group is first."""
    with calling(server, PicturesServiceStub, "trainer") as service:
        found = every(
            service.ListConcepts, pb.ListConceptsRequest(study=name, usable=usable, page_size=1000), "concepts"
        )
        header = ("id", "concept", "pictures", "excluded")
        show_list(found, as_json, header, lambda each: [(each.id, each.label, each.pictures, each.excluded)])


@app.command()
def pictures(
    name: StudyName,
    concept: Annotated[str, text("ID", "Only those of this concept or folder, from `study concepts`.")] = "",
    search: Annotated[
        str, text("WORDS", "Only those with these words in their name, alt text, credit or concepts.")
    ] = "",
    excluded: Annotated[bool | None, typer.Option("--excluded/--included", help="Only these, or only those.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """List a study's pictures."""
    request = pb.ListPicturesRequest(study=name, concept=concept, search=search, excluded=excluded, page_size=1000)
    with calling(server, PicturesServiceStub, "trainer") as service:
        _show(every(service.ListPictures, request, "pictures"), as_json)


@app.command()
def picture(
    name: StudyName,
    picture: PictureName,
    exclude: Annotated[
        bool | None, typer.Option("--exclude/--include", help="Keep it out of new questions, or let it back in.")
    ] = None,
    alt: Annotated[str | None, text("TEXT", "What it looks like, for respondents who cannot see it.")] = None,
    credit: Annotated[str | None, text("TEXT", "Its author and license.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Exclude a picture, or set its alt text or credit. Versions that exist stay as they are."""
    request = pb.UpdatePictureRequest(study=name, picture=picture, excluded=exclude, alt=alt, credit=credit)
    with calling(server, PicturesServiceStub, "trainer") as service:
        _show([service.UpdatePicture(request)], as_json)


@app.command()
def exclude(
    name: StudyName,
    pictures: Annotated[list[str], typer.Argument(metavar="PICTURE", help="Names or ids, from `study pictures`.")],
    undo: Annotated[bool, typer.Option("--undo", help="Let them back in.")] = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Keep many pictures out of new questions. Versions that exist stay as they are."""
    request = pb.ExcludePicturesRequest(study=name, pictures=pictures, undo=undo)
    with calling(server, PicturesServiceStub, "trainer") as service:
        _show(service.ExcludePictures(request).pictures, as_json)


@app.command()
def questions(
    name: StudyName,
    add: Annotated[str, text("A.jpg,B.jpg", "Compose a question of these pictures.")] = "",
    prompt: Annotated[str, text("TEXT", "What that question asks, in place of the usual words.")] = "",
    remove: Annotated[str, text("ID", "Remove this question.")] = "",
    as_json: Json = False,
    server: Server = None,
) -> None:
    """List, add or remove a study's composed questions. Every calibration asks them, and a build can pin them."""
    if prompt and not add:
        raise InvalidInputError("--prompt is what a new question asks. Give --add too, or leave --prompt out.")
    with calling(server, PicturesServiceStub, "trainer") as service:
        if remove:
            service.DeleteQuestion(pb.DeleteQuestionRequest(study=name, question=remove))
        if add:
            service.ComposeQuestion(pb.ComposeQuestionRequest(study=name, pictures=names_in(add), prompt=prompt))
        found = service.ListQuestions(pb.ListQuestionsRequest(study=name)).questions
    show_list(
        found,
        as_json,
        ("id", "pictures", "prompt"),
        lambda each: [(each.id, ", ".join(one.name for one in each.pictures), each.prompt)],
    )


@app.command()
def thumbnail(
    name: StudyName,
    picture: PictureName,
    out: Annotated[Path, file_to_write("The WebP file to write.")],
    server: Server = None,
) -> None:
    """Save a small copy of a picture."""
    with calling(server, PicturesServiceStub, "trainer") as service:
        parts = service.GetThumbnail(pb.GetThumbnailRequest(study=name, picture=picture))
        save(out, (part.chunk for part in parts))


def _show(found: Iterable[pb.Picture], as_json: bool) -> None:
    header = ("picture", "", "alt", "credit")
    show_list(found, as_json, header, lambda each: [(each.name, "excluded" * each.excluded, each.alt, each.credit)])
