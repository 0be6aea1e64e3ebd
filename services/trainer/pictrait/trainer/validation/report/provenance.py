"""What it takes to get a report's figures again: the seed, the settings, the software and the data."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version

import numpy as np

from pictrait.api.quiz.v1.report_pb2 import Provenance
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.study import Study

KEY_AS_PRIOR = "prior"
_LIBRARIES = ("numba", "numpy", "scikit-learn", "scipy")


def provenance(seed: int, settings: Mapping[str, object], data: Sequence[object], people: int) -> Provenance:
    """settings: those that are None or empty are left out. data: arrays, and values that JSON can hold."""
    return Provenance(
        seed=seed,
        settings={name: _text(value) for name, value in settings.items() if value not in (None, "", [])},
        software_version=version("pictrait"),
        libraries={name: version(name) for name in _LIBRARIES},
        data_digest=_digest(data),
        people=people,
    )


def build_provenance(
    study: Study, settings: BuildSettings, names: Sequence[str], hashes: Sequence[str], **others: object
) -> Provenance:
    """names, hashes: of the pool's pictures. others: settings that chose the study's people."""
    asked_for = {
        "method": settings.method,
        "format": settings.format_for(study).name,
        "questions": settings.questions_for(study),
        "options": None if settings.is_rate else settings.options,
        "answers": settings.answers,
        "adaptive": settings.adaptive,
        "precision": settings.precision,
        "norms_by": settings.norms_by,
        "key": None if study.key is None else KEY_AS_PRIOR,
        "excluded_pictures": [names[picture] for picture in settings.excluded_pictures],
        "excluded_concepts": list(settings.excluded_concepts),
        "pinned": [[names[picture] for picture in pictures] for pictures in settings.pinned],
    }
    choices = study.choices
    data = [
        list(hashes),
        {name: list(pictures) for name, pictures in study.picture_groups.items()},
        *(study.trait_names, study.traits, study.key),
        *(study.person, study.image, study.rating),
        *(choices.asked, choices.person, choices.question, choices.marks),
        *(part for covariate in study.covariates.items() for part in covariate),
    ]
    return provenance(settings.seed, asked_for | others, data, int(study.with_preferences().sum()))


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _digest(parts: Sequence[object]) -> str:
    """The SHA-256 of the parts' own hashes, so that no value can pass for part of its neighbor."""
    digest = sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            # One type and one NaN, whatever the platform and the arithmetic gave.
            values = np.ascontiguousarray(np.where(np.isnan(part), np.nan, part), "<f8")
            digest.update(sha256(values.tobytes()).digest())
        else:
            digest.update(sha256(json.dumps(part).encode()).digest())
    return digest.hexdigest()
