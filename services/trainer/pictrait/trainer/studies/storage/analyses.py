"""Analyses by the hash of their photo, so that no bytes are analyzed twice."""

import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa

from pictrait.api.concepts.v1.concepts_pb2 import Analysis, Model
from pictrait.runtime.database.connecting import Database, Row, Select
from pictrait.runtime.errors import PreconditionError
from pictrait.trainer.studies.storage.schema import analyses, depictions
from pictrait.trainer.study import Embeddings, Pool, in_eight_bits

# Embeddings are most of a pool's memory, so a larger pool than this holds them in 8 bits.
MOST_EXACT_EMBEDDINGS = 20_000
_HASHES_PER_QUERY = 500


@dataclass(frozen=True)
class AnalyzedPool:
    """concept_names: by concept id. credits: from each picture's own metadata."""

    pool: Pool
    concept_names: dict[str, str]
    credits: list[str]


class AnalysisStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def known(self, sha256s: Sequence[str], model: Model) -> set[str]:
        with self._database.reading() as connection:
            return {row.sha256 for row in _rows(connection, sa.select(analyses.c.sha256), sha256s, model)}

    def save(self, by_hash: dict[str, Analysis], model: Model) -> None:
        with self._database.writing() as connection:
            # Another job may have analyzed the same photo meanwhile.
            saved = {row.sha256 for row in _rows(connection, sa.select(analyses.c.sha256), list(by_hash), model)}
            new = {sha256: one for sha256, one in by_hash.items() if sha256 not in saved}
            if new:
                connection.execute(analyses.insert(), [_to_row(sha256, one, model) for sha256, one in new.items()])
            if rows := [
                {"sha256": sha256, "model_version": model.version, "concept": concept, "name": name}
                for sha256, one in new.items()
                for concept, name in {concept.id: concept.name for concept in one.concepts}.items()
            ]:
                connection.execute(depictions.insert(), rows)

    def pool(self, sha256s: Sequence[str], model: Model) -> AnalyzedPool:
        """sha256s: distinct, in the pool's order."""
        count = len(sha256s)
        position_of = {sha256: position for position, sha256 in enumerate(sha256s)}
        features = np.empty((count, len(model.feature_names)), np.float32)
        is_large = count > MOST_EXACT_EMBEDDINGS
        embeddings: Embeddings = np.empty((count, 0), np.int8 if is_large else np.float32)
        concepts: list[tuple[str, ...]] = [()] * count
        families = [""] * count
        styles = np.zeros(count, int)
        credits = [""] * count
        names: dict[str, str] = {}
        with self._database.reading() as connection:
            for row in _rows(connection, analyses.select(), sha256s, model):
                position = position_of.pop(row.sha256)
                embedding = np.frombuffer(row.embedding, "<f4")
                if not embeddings.size:
                    embeddings = np.empty((count, len(embedding)), embeddings.dtype)
                embeddings[position] = in_eight_bits(embedding) if is_large else embedding
                features[position] = np.frombuffer(row.features, "<f4")
                # Messages are large in memory, so none is kept, and pictures share the strings of their concepts.
                details = Analysis.FromString(row.details)
                concepts[position] = tuple(sys.intern(concept.id) for concept in details.concepts)
                names |= {concept.id: concept.name for concept in details.concepts}
                families[position] = details.restyle.family
                styles[position] = details.restyle.style
                credits[position] = details.credit
        if position_of:
            raise PreconditionError("Some of the photos were deleted, with their study, during this job. Start again.")
        pool = Pool(features, tuple(model.feature_names), embeddings, concepts, families, styles)
        return AnalyzedPool(pool, {concept: names[concept] for own in concepts for concept in own}, credits)

    def hashes(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(sa.select(analyses.c.sha256)))

    def delete(self, sha256s: Collection[str]) -> None:
        if sha256s:
            with self._database.writing() as connection:
                for table in (analyses, depictions):
                    statement = table.delete().where(table.c.sha256 == sa.bindparam("hash"))
                    connection.execute(statement, [{"hash": sha256} for sha256 in sha256s])


def _rows(connection: sa.Connection, query: Select, sha256s: Sequence[str], model: Model) -> Iterator[Row]:
    for start in range(0, len(sha256s), _HASHES_PER_QUERY):
        wanted = analyses.c.sha256.in_(sha256s[start : start + _HASHES_PER_QUERY])
        yield from connection.execute(query.where(wanted, analyses.c.model_version == model.version))


def _to_row(sha256: str, analysis: Analysis, model: Model) -> dict[str, str | bytes]:
    details = Analysis()
    details.CopyFrom(analysis)
    details.ClearField("features")
    details.ClearField("embedding")
    return {
        "sha256": sha256,
        "model_version": model.version,
        "details": details.SerializeToString(),
        "features": np.array([analysis.features[name] for name in model.feature_names], "<f4").tobytes(),
        "embedding": np.array(analysis.embedding, "<f4").tobytes(),
    }
