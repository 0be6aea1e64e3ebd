"""From uploaded photos and zip files to more pictures in a study."""

from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.trainer.v1 import pictures_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.files.store import not_uploaded
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import checked_name
from pictrait.runtime.progress import Progress, part_of
from pictrait.trainer.studies.pictures.analysis import analyze
from pictrait.trainer.studies.pictures.archives import Entry, is_photo, photos_in_zip, plain_path
from pictrait.trainer.studies.readers.captions import read_captions
from pictrait.trainer.studies.storage.pictures import StudyImage
from pictrait.trainer.studies.workbench import Workbench

_NAMED_AT_MOST = 50
_NO_PHOTOS = "There are no photos among these files. Give JPEG, PNG, WebP, HEIC or similar files, or a zip of them."


def check_addition(bench: Workbench, request: pb.AddPhotosRequest) -> None:
    checked_name(request.study, "study")
    bench.note_uploads(request.study, [*request.files, request.captions])
    if request.HasField("captions") and not request.files:
        if not bench.studies.summary(request.study).images:
            raise InvalidInputError(f'The study "{request.study}" has no photos to caption. Give the photos too.')
    elif not any(_is_zip(file) or is_photo(plain_path(file.name)) for file in request.files):
        raise InvalidInputError(_NO_PHOTOS)


def add_photos(bench: Workbench, request: pb.AddPhotosRequest, job: RunningJob) -> dict[str, str]:
    photos, errors = unpack_photos(bench, request.files, part_of(job.progress, 0, 0.1))
    bench.note_uploads(request.study, photos)
    earlier = [File(name=image.name, sha256=image.sha256) for image in bench.pictures.all(request.study)]
    captioned, notes = (
        _captioned(bench, request.captions, photos, earlier) if request.HasField("captions") else ([], [])
    )
    # The study's own pictures cost nothing here unless the model has changed, and one study never mixes models.
    model, unreadable = analyze(bench, [*photos, *earlier], job, part_of(job.progress, 0.1, 0.98))
    errors += unreadable.values()
    readable = [StudyImage(photo.name, photo.sha256) for photo in photos if photo.sha256 not in unreadable]
    captioned = [image for image in captioned if image.sha256 not in unreadable]
    if request.files and not readable:
        reasons = "\n".join(errors[:_NAMED_AT_MOST])
        raise InvalidInputError(f"None of the photos can be read.\n{reasons}" if errors else _NO_PHOTOS)
    bench.files.secure([photo for photo in photos if photo.sha256 not in unreadable])
    job.commit()
    added = bench.studies.add_pictures(request.study, [*readable, *captioned], model)

    notes += [f"Left out: {error}" for error in errors] + notes_on_renaming(readable, added)
    if len(notes) > _NAMED_AT_MOST:
        notes[_NAMED_AT_MOST:] = [f"There are {len(notes) - _NAMED_AT_MOST:,} more like these."]
    counts = {
        "added": len(added),
        "duplicates": len(readable) - len(added),
        "unreadable": len(errors),
        "captioned": len({image.sha256 for image in captioned}),
    }
    return {"study": request.study, "notes": "\n".join(notes), **{key: str(count) for key, count in counts.items()}}


def notes_on_renaming(given: Sequence[StudyImage], added: Sequence[StudyImage]) -> list[str]:
    """added: those of the given pictures that were new to the study, under the names that it gave them."""
    names = {image.sha256: image.name for image in reversed(given)}
    return [
        f"The name {names[image.sha256]} was taken, so this photo is {image.name}."
        for image in added
        if image.name != names[image.sha256]
    ]


def _captioned(
    bench: Workbench, table: File, photos: list[File], earlier: list[File]
) -> tuple[list[StudyImage], list[str]]:
    """The pictures that the table describes, and notes on it. A name that both lists have means the new photo."""
    new_names = {photo.name for photo in photos}
    new_hashes = {photo.sha256 for photo in photos}
    named = photos + [one for one in earlier if one.name not in new_names and one.sha256 not in new_hashes]
    names = [photo.name for photo in named]
    captions, notes = read_captions(bench.table(table), table.name, names, max_bytes=bench.settings.max_table_bytes)
    return [
        StudyImage(named[index].name, named[index].sha256, credit=caption.credit, alt=caption.alt)
        for index, caption in captions.items()
        if caption.credit or caption.alt
    ], notes


def _is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip")


def unpack_photos(bench: Workbench, files: Sequence[File], progress: Progress) -> tuple[list[File], list[str]]:
    """The photos, and why each other one in a zip cannot be had."""
    photos, errors = [], []
    for index, file in enumerate(files):
        if _is_zip(file):
            for entry in _entries(bench, file):
                progress((index + entry.done) / len(files), "Unpacking photos")
                if entry.error:
                    errors.append(entry.error)
                else:
                    photos.append(bench.files.add(entry.name, entry.data))
        elif is_photo(name := plain_path(file.name)):
            photos.append(File(name=name, sha256=file.sha256))
    return photos, errors


def _entries(bench: Workbench, archive: File) -> Iterator[Entry]:
    with TemporaryFile() as copy:
        try:
            copy.writelines(bench.files.blobs.get(bench.files.path(archive.sha256)).stream())
        except FileNotFoundError:
            raise not_uploaded(archive.name) from None
        yield from photos_in_zip(copy, archive.name, bench.settings.max_image_bytes)
