"""From uploaded tables and photos to a stored study."""

import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.quiz.v1.content_pb2 import Trait
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.runtime import clock
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import checked_name
from pictrait.runtime.progress import part_of
from pictrait.tables.declarations import parse_declarations
from pictrait.tables.table import header_key, listed, quoted
from pictrait.trainer.studies.held_out_deletion import deleting_held_out
from pictrait.trainer.studies.pictures.analysis import analyze, check_photos
from pictrait.trainer.studies.questionnaires.choice import chosen_instrument
from pictrait.trainer.studies.quiz_client import is_simulated
from pictrait.trainer.studies.readers.captions import read_captions
from pictrait.trainer.studies.readers.people import read_people, study_people
from pictrait.trainer.studies.readers.preferences import RATING, read_favorites, read_ratings
from pictrait.trainer.studies.readers.roles import ColumnChoices
from pictrait.trainer.studies.storage.pictures import BY_CONCEPT, StudyImage
from pictrait.trainer.studies.storage.studies import StoredStudy
from pictrait.trainer.studies.tables import Caption, People, Preferences
from pictrait.trainer.studies.workbench import Workbench

_NAMED_AT_MOST = 10
_MAX_WORDS_CHARACTERS = 1000


def check_import(bench: Workbench, request: pb.ImportStudyRequest) -> None:
    checked_name(request.study, "study")
    tables = [request.people, request.favorites, request.ratings, request.captions, request.questionnaire.items]
    bench.note_uploads(request.study, [*tables, *request.images])
    check_photos(_photos(bench, request))
    if not request.HasField("people"):
        raise InvalidInputError("A study needs a table of people.")
    if request.WhichOneof("preferences") is None:
        raise InvalidInputError("A study needs a table of favorites or one of ratings.")
    parse_declarations(request.missing, request.ranges)
    if not request.replace:
        bench.studies.check_vacant(request.study, _fingerprint(request), keeps_pictures=not request.images)


def import_study(bench: Workbench, request: pb.ImportStudyRequest, job: RunningJob) -> dict[str, str]:
    # The tables come first: their mistakes are found in a moment, and analyzing photos may take an hour.
    job.progress(0, "Reading tables")
    photos = _photos(bench, request)
    kind = "ratings" if request.HasField("ratings") else "favorites"
    table = request.ratings if kind == "ratings" else request.favorites
    limit, names = bench.settings.max_table_bytes, [photo.name for photo in photos]
    people, preferences = _read_tables(bench, request, table, names)
    traits = _trait_summaries(people, request.trait_words)
    notes = [*people.notes, *preferences.notes]
    captions: dict[int, Caption] = {}
    if request.HasField("captions"):
        captions, remarks = read_captions(bench.table(request.captions), request.captions.name, names, max_bytes=limit)
        notes += remarks

    model, unreadable = analyze(bench, photos, job, part_of(job.progress, 0.02, 0.98))
    if not request.replace and bench.studies.holds(request.study, _fingerprint(request), model.version):
        return {"study": request.study}
    used = {photos[index].sha256 for index in np.flatnonzero(np.bincount(preferences.image)).tolist()}
    if needed := [error for sha256, error in unreadable.items() if sha256 in used]:
        raise InvalidInputError(
            f"{table.name} names photos that cannot be read ({len(needed)}), so nothing was imported. Replace them, or "
            "remove their rows.\n" + "\n".join(needed[:_NAMED_AT_MOST])
        )

    images: dict[str, StudyImage] = {}
    for index, photo in enumerate(photos):
        if photo.sha256 not in unreadable:
            image = images.setdefault(photo.sha256, StudyImage(photo.name, photo.sha256))
            # Identical files are one picture, whichever of them the caption names.
            if caption := captions.get(index):
                images[photo.sha256] = replace(
                    image, credit=image.credit or caption.credit, alt=image.alt or caption.alt
                )
    position_of = {sha256: position for position, sha256 in enumerate(images)}
    preferences = _merged(preferences, np.array([position_of.get(photo.sha256, -1) for photo in photos]))
    summary = pb.Study(
        name=request.study,
        people=len(people.ids),
        covariates=people.covariates,
        grouping=BY_CONCEPT,
        preferences=len(preferences.person),
        preference_kind=kind,
        traits=traits,
        simulated=any(map(is_simulated, people.ids)),
        model_version=model.version,
        notes=notes + _photo_notes(request, images, list(unreadable.values())),
        create_time=clock.timestamp(clock.now()),
    )
    files = [file for file in (*photos, request.people, table, request.captions) if file.sha256]
    bench.files.secure(files)
    job.commit()
    covariates = [[cells[person] for cells in people.covariates.values()] for person in range(len(people.ids))]
    study = StoredStudy(summary, model, list(images.values()), people.traits, preferences, covariates)
    save = bench.studies.save if request.images else bench.studies.save_people
    replaced = bench.studies.files_in_use(request.study)
    with deleting_held_out(bench, request.study) if request.replace else nullcontext():
        save(study, _fingerprint(request), sorted({file.sha256 for file in files}), request.replace)
    bench.release(replaced)
    return {"study": request.study}


def _read_tables(
    bench: Workbench, request: pb.ImportStudyRequest, table: File, image_names: Sequence[str]
) -> tuple[People, Preferences]:
    """table: that of the favorites or ratings."""
    declared, limit = parse_declarations(request.missing, request.ranges), bench.settings.max_table_bytes
    has_items = request.HasField("questionnaire")
    people = read_people(
        bench.table(request.people),
        request.people.name,
        ColumnChoices(request.traits, request.covariates, request.items, request.ignored),
        instrument=chosen_instrument(bench, request.questionnaire, to_ask=False) if has_items else None,
        id_column=request.id_column,
        declared=declared,
        max_bytes=limit,
    )
    is_rated = request.HasField("ratings")
    declared.refuse_other_names([*people.columns, RATING] if is_rated else people.columns)
    read = partial(read_ratings, declared=declared) if is_rated else partial(read_favorites)
    preferences = read(
        bench.table(table),
        table.name,
        people.ids,
        image_names,
        left_out=people.left_out,
        id_column=request.id_column,
        max_bytes=limit,
    )
    return study_people(people, preferences)


def _photos(bench: Workbench, request: pb.ImportStudyRequest) -> Sequence[File]:
    if request.images:
        return request.images
    return [File(name=image.name, sha256=image.sha256) for image in bench.pictures.all(request.study)]


def _fingerprint(request: pb.ImportStudyRequest) -> str:
    data = pb.ImportStudyRequest()
    data.CopyFrom(request)
    data.ClearField("replace")
    data.ClearField("request_id")
    return hashlib.sha256(data.SerializeToString(deterministic=True)).hexdigest()


def _merged(preferences: Preferences, positions: NDArray[np.int64]) -> Preferences:
    """Sorted by person, with identical files as one picture; a person who rated several of them gets the mean."""
    pairs = preferences.person.astype(np.int64) * len(positions) + positions[preferences.image]
    if (rating := preferences.rating) is None:
        pairs.sort()
        distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    else:
        distinct, pair_of = np.unique(pairs, return_inverse=True)
        rating = (np.bincount(pair_of, rating) / np.bincount(pair_of)).astype(np.float32)
    person, image = np.divmod(distinct, len(positions))
    return Preferences(person.astype(np.int32), image.astype(np.int32), rating, preferences.people_ids)


def _trait_summaries(people: People, words: Sequence[Trait]) -> list[pb.TraitSummary]:
    summaries = {}
    for name, scores in zip(people.trait_names, people.traits.T, strict=True):
        if not len(known := scores[~np.isnan(scores)]):
            raise InvalidInputError(f"Nobody has a score for {quoted(name)}. Fill in its cells, or leave it out.")
        summaries[header_key(name)] = pb.TraitSummary(
            name=name,
            people=len(known),
            mean=known.mean(),
            sd=known.std(ddof=len(known) > 1),
            least=known.min(),
            greatest=known.max(),
        )
    for trait in words:
        if (summary := summaries.get(header_key(trait.name))) is None:
            raise InvalidInputError(
                f"{quoted(trait.name)} has a description or poles, but is no trait. Use {listed(people.trait_names)}."
            )
        if bool(trait.low_pole) != bool(trait.high_pole):
            raise InvalidInputError(f"{quoted(trait.name)} has words for one pole only. Give both, or neither.")
        if max(map(len, (trait.description, trait.low_pole, trait.high_pole))) > _MAX_WORDS_CHARACTERS:
            raise InvalidInputError(
                f"Shorten the words for {quoted(trait.name)} to {_MAX_WORDS_CHARACTERS:,} characters."
            )
        summary.MergeFrom(
            pb.TraitSummary(description=trait.description, low_pole=trait.low_pole, high_pole=trait.high_pole)
        )
    return list(summaries.values())


def _photo_notes(request: pb.ImportStudyRequest, images: dict[str, StudyImage], errors: list[str]) -> list[str]:
    copies: Sequence[File] = [
        photo for photo in request.images if photo.sha256 in images and images[photo.sha256].name != photo.name
    ]
    notes = [f"Left out: {error}" for error in errors[:_NAMED_AT_MOST]]
    if len(errors) > _NAMED_AT_MOST:
        notes.append(
            f"Left out {len(errors) - _NAMED_AT_MOST:,} more photos that cannot be read and that nobody chose."
        )
    if copies:
        example = f"{copies[0].name} and {images[copies[0].sha256].name}"
        notes.append(f"Identical files count as one picture ({len(copies):,} merged, such as {example}).")
    return notes
