"""Concepts in plain words. WordNet's own names, such as "instrumentality", mean little to a researcher."""

import csv
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pictrait.trainer.methods.preparation.concepts import CLUSTER_PREFIX, GROUP_PREFIX
from pictrait.trainer.studies.storage.analyses import AnalyzedPool
from pictrait.trainer.study import COMPOSED_PREFIX

_SUBJECTS_NAMED = 2


def plain_name(name: str) -> str:
    return _plain_names().get(name, name)


def concept_label(analyzed: AnalyzedPool, concept: str, pictures: Iterable[int]) -> str:
    """pictures: those of the concept that are shown. A cluster is named after what they most often show."""
    names = analyzed.concept_names
    if concept in names:
        # A folder keeps the name that the researcher gave it.
        return names[concept] if concept.startswith(GROUP_PREFIX) else plain_name(names[concept])
    if concept.startswith(CLUSTER_PREFIX):
        # A picture's likeliest class is the first of its concepts.
        subjects = Counter(one for picture in pictures for one in analyzed.pool.concepts[picture][:1] if one in names)
        examples = " and ".join(names[subject] for subject, _ in subjects.most_common(_SUBJECTS_NAMED))
        return f"look-alikes such as {examples}" if examples else "look-alikes"
    return concept.removeprefix(GROUP_PREFIX).replace(COMPOSED_PREFIX, "your question ")


@cache
def _plain_names() -> dict[str, str]:
    with Path(__file__).with_name("plain_names.csv").open(encoding="utf-8") as file:
        return {row["wordnet"]: row["plain"] for row in csv.DictReader(file)}
