from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from pictrait.api.concepts.v1.concepts_pb2 import Analysis, Model
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.settings import Settings
from pictrait.trainer.building import BuildSettings
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.clusters import directions
from pictrait.trainer.simulation import simulate
from pictrait.trainer.studies.storage import analyses, schema
from tests.trainer.pools import made_up_pool

POOL = made_up_pool(4, 10)
# The last picture is a copy of the first.
POOL.embeddings[-1] = POOL.embeddings[0]
MODEL = Model(version="made-up", feature_names=POOL.feature_names)
HASHES = [f"{number:064x}" for number in np.random.default_rng(0).permutation(len(POOL))]


@pytest.fixture
def store(tmp_path):
    by_hash = {
        sha256: Analysis(
            features=dict(zip(POOL.feature_names, POOL.features[picture].tolist(), strict=True)),
            embedding=POOL.embeddings[picture],
            concepts=[{"id": concept, "name": concept.upper()} for concept in POOL.concepts[picture]],
            credit=f"photographer {picture}",
        )
        for picture, sha256 in enumerate(HASHES)
    }
    with closing(Database(Settings(home=tmp_path), "trainer", schema.MIGRATIONS)) as database:
        store = analyses.AnalysisStore(database)
        store.save(by_hash, MODEL)
        yield store


def test_a_pool_is_read_back_exactly_and_in_the_order_asked_for(store):
    analyzed = store.pool(HASHES, MODEL)
    np.testing.assert_array_equal(analyzed.pool.embeddings, POOL.embeddings)
    np.testing.assert_array_equal(analyzed.pool.features, POOL.features)
    assert analyzed.pool.concepts == POOL.concepts
    assert analyzed.concept_names["kind-2"] == "KIND-2"
    assert analyzed.credits[7] == "photographer 7"


def test_a_photo_that_is_gone_is_an_error(store):
    with pytest.raises(PreconditionError, match="were deleted"):
        store.pool([*HASHES, "f" * 64], MODEL)


def test_a_large_pool_keeps_its_cosines_in_a_quarter_of_the_memory(store, monkeypatch):
    monkeypatch.setattr(analyses, "MOST_EXACT_EMBEDDINGS", len(POOL) - 1)
    pool = store.pool(HASHES, MODEL).pool
    assert 4 * pool.embeddings.nbytes == POOL.embeddings.nbytes
    found = directions(pool.embeddings)
    np.testing.assert_allclose(found @ found.T, cosine_similarity(POOL.embeddings), atol=0.005)

    study = replace(simulate(POOL, 100, 0.7).study, pool=pool)
    (form,) = draft_quiz(study, BuildSettings(questions=20, options=2), lambda *_: None).forms
    shown = {picture for question in form.questions for picture in question.pictures}
    assert len(shown & {0, len(POOL) - 1}) == 1
