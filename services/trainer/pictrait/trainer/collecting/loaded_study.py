"""A stored study as the arrays that the algorithms take."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.progress import Progress, no_progress
from pictrait.trainer.collecting.algorithms.pooling import Source, pool_traits
from pictrait.trainer.collecting.answers import collect
from pictrait.trainer.methods.preparation.concepts import GROUP_PREFIX
from pictrait.trainer.methods.preparation.requirements import with_usable_traits
from pictrait.trainer.studies.storage.analyses import AnalyzedPool
from pictrait.trainer.studies.storage.pictures import BY_FOLDER, folder_name
from pictrait.trainer.studies.storage.studies import StoredStudy
from pictrait.trainer.studies.tables import Cell, PersonId, Preferences
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.study import COMPOSED_PREFIX, Choices, Covariate, Study


@dataclass(frozen=True)
class LoadedStudy:
    """`stored.images` and `analyzed.concept_names` name the pool's pictures and concepts.

    `stored.summary` counts the calibrations' people and answers too. notes: who was left out, in plain words.
    prompts: those of the composed questions, by their pictures in rising order. people: who each of the study's is.
    """

    study: Study
    stored: StoredStudy
    analyzed: AnalyzedPool
    notes: list[str]
    prompts: dict[tuple[int, ...], str]
    people: list[PersonId] = field(default_factory=list)

    @property
    def excluded(self) -> list[int]:
        """The pictures that no question may show. People's preferences for them still count."""
        return [position for position, image in enumerate(self.stored.images) if image.excluded]


def load_study(
    bench: Workbench, name: str, progress: Progress = no_progress, keep_careless: bool = False
) -> LoadedStudy:
    """With only the traits that can be validated."""
    loaded = load_whole_study(bench, name, progress, keep_careless)
    study, unusable = with_usable_traits(loaded.study)
    return replace(loaded, study=study, notes=loaded.notes + unusable)


def load_whole_study(
    bench: Workbench, name: str, progress: Progress = no_progress, keep_careless: bool = False
) -> LoadedStudy:
    """The imported people, then those who finished one of the study's calibrations."""
    progress(0, "Loading the study")
    stored = bench.studies.load(name)
    analyzed, summary = load_pool(bench, stored), stored.summary
    collected = collect(bench, summary, stored.images, keep_careless, progress)
    sources, liked, rows = [], Preferences(np.empty(0, np.int32), np.empty(0, np.int32), None), []
    if summary.people and summary.simulated == collected.simulated:
        sources.append(Source("the imported table", None, [trait.name for trait in summary.traits], stored.traits))
        liked, rows = stored.preferences, stored.covariates
    choices, people = Choices(), len(rows)
    for sample in collected.samples:
        instrument = sample.instrument
        sources.append(Source(instrument.name, instrument, instrument.scales, instrument.score(sample.responses())))
        choices = choices.followed_by(sample.choices(), people)
        people += sample.people
    if not people:
        way_out = "Publish its calibration and collect answers" if summary.calibrations else "Calibrate it"
        raise PreconditionError(
            " ".join([f'The study "{name}" has no people yet. {way_out}, or import people.', *collected.notes])
        )
    pooled = pool_traits(sources)
    columns = zip(summary.covariates, zip(*rows, strict=True), strict=False)
    asked: list[dict[str, str]] = [{}] * len(rows)
    asked += [values for sample in collected.samples for values in sample.covariates]
    covariates: dict[str, Covariate] = {
        covariate: [values.get(covariate, "") for values in asked]
        for covariate in dict.fromkeys(covariate for values in asked for covariate in values)
    }
    covariates = joined_covariates(covariates, {name: _covariate(cells, people) for name, cells in columns})
    composed = {f"{COMPOSED_PREFIX}{number}": pictures for number, pictures in enumerate(collected.composed, 1)}
    study = Study(
        analyzed.pool,
        pooled.trait_names,
        pooled.traits,
        liked.person,
        liked.image,
        liked.rating,
        collected.simulated,
        choices,
        covariates,
        {**composed, **folders(stored)},
    )
    summary.people, summary.simulated = people, collected.simulated
    summary.preferences = len(liked.person) + int(choices.views(len(stored.images)).sum())
    ids = [*map(PersonId, liked.people_ids), *(person for sample in collected.samples for person in sample.ids)]
    return LoadedStudy(study, stored, analyzed, collected.notes + pooled.notes, collected.composed, ids)


def load_pool(bench: Workbench, stored: StoredStudy) -> AnalyzedPool:
    """In a study that is grouped by folder, the folders take the place of the concepts."""
    if not stored.images:
        raise PreconditionError(f'The study "{stored.summary.name}" has no pictures. Add photos to it.')
    analyzed = bench.analyses.pool([image.sha256 for image in stored.images], stored.model)
    if stored.summary.grouping != BY_FOLDER:
        return analyzed
    names = {GROUP_PREFIX + folder: folder_name(folder) for folder in folders(stored)}
    return replace(analyzed, pool=replace(analyzed.pool, concepts=[()] * len(stored.images)), concept_names=names)


def folders(stored: StoredStudy) -> dict[str, list[int]]:
    """Each folder's pictures, if the study is grouped by folder."""
    pictures: dict[str, list[int]] = {}
    for position, image in enumerate(stored.images if stored.summary.grouping == BY_FOLDER else ()):
        pictures.setdefault(image.folder, []).append(position)
    return pictures


def joined_covariates(asked: dict[str, Covariate], imported: dict[str, Covariate]) -> dict[str, Covariate]:
    """A table may use an asked covariate's name, in any case, for other values: years beside age bands."""
    taken = {name.casefold() for name in imported}
    return {f"{name}-asked" if name.casefold() in taken else name: values for name, values in asked.items()} | imported


def _covariate(cells: Sequence[Cell], people: int) -> Covariate:
    """Of an imported column, so only imported people have a value."""
    padded = [*cells, *[None] * (people - len(cells))]
    if any(isinstance(cell, str) for cell in cells):
        return [str(cell or "") for cell in padded]
    return np.array(padded, np.float64)
