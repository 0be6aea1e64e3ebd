"""Analyses by the hash of their photo, so that no bytes are analyzed twice."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa

from pictrait.api.concepts.v1.concepts_pb2 import Analysis, Model
from pictrait.runtime.database.connecting import Database, Row, Select
from pictrait.runtime.errors import PreconditionError
from pictrait.trainer.studies.storage.schema import analyses, depictions
from pictrait.trainer.study import Pool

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
        position_of = {sha256: position for position, sha256 in enumerate(sha256s)}
        details: dict[int, Analysis] = {}
        features = np.empty((len(sha256s), len(model.feature_names)), np.float32)
        embeddings = np.empty((len(sha256s), 0), np.float32)
        with self._database.reading() as connection:
            for row in _rows(connection, analyses.select(), sha256s, model):
                position, embedding = position_of[row.sha256], np.frombuffer(row.embedding, "<f4")
                if not details:
                    embeddings = np.empty((len(sha256s), len(embedding)), np.float32)
                features[position], embeddings[position] = np.frombuffer(row.features, "<f4"), embedding
                details[position] = Analysis.FromString(row.details)
        if len(details) < len(sha256s):
            raise PreconditionError("Some of the photos were deleted, with their study, during this job. Start again.")
        ordered = [details[position] for position in range(len(sha256s))]
        pool = Pool(
            features,
            tuple(model.feature_names),
            embeddings,
            concepts=[tuple(concept.id for concept in one.concepts) for one in ordered],
            families=[one.restyle.family for one in ordered],
            styles=np.array([one.restyle.style for one in ordered]),
        )
        names = {concept.id: concept.name for one in ordered for concept in one.concepts}
        return AnalyzedPool(pool, names, [one.credit for one in ordered])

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
