from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from pictrait.runtime.errors import TooLargeError
from pictrait.trainer.collecting.algorithms.coverage import cover
from pictrait.trainer.collecting.algorithms.sizing import people_to_validate
from pictrait.trainer.methods.preparation.concepts import Concept
from pictrait.trainer.study import Pool
from pictrait.trainer.validation.algorithms.statistics import measure_validity


def pool_of(sizes):
    count = sum(sizes)
    embeddings = np.random.default_rng(0).standard_normal((count, 32)).astype(np.float32)
    pool = Pool(np.zeros((count, 1), np.float32), ("x",), embeddings, [()] * count, [""] * count, np.zeros(count, int))
    groups = np.split(np.arange(count), np.cumsum(sizes)[:-1])
    return pool, [Concept(f"c{number}", pictures) for number, pictures in enumerate(groups)]


def test_forms_cover_a_large_pool_evenly_within_concepts_and_overlap():
    pool, concepts = pool_of([400, 200, 113, 57, 22, 9, 6, 5])
    forms = cover(pool, concepts, 30, 5, seed=0)
    shown = [[picture for question in form for picture in question.pictures] for form in forms]
    views = Counter(picture for form in shown for picture in form)
    members = {concept.id: set(concept.pictures.tolist()) for concept in concepts}
    assert all(len(set(form)) == len(form) == 150 for form in shown)
    assert all(set(question.pictures) <= members[question.concept] for form in forms for question in form)
    assert len(views) == len(pool)
    assert max(views.values()) - min(views.values()) <= 2
    links = csr_array([np.isin(np.arange(len(pool)), form).astype(int) for form in shown])
    assert connected_components(links @ links.T)[0] == 1


def test_copies_of_one_photo_never_share_a_question():
    pool, concepts = pool_of([12])
    pool.embeddings[1] = pool.embeddings[0]
    questions = [set(question.pictures) for form in cover(pool, concepts, 5, 5, seed=0) for question in form]
    assert not any({0, 1} <= question for question in questions)
    assert set().union(*questions) == set(range(12))


def test_a_pool_too_large_to_cover_is_refused():
    with pytest.raises(TooLargeError, match="can cover 500 pictures"):
        cover(*pool_of([501]), 1, 5, seed=0)


def test_the_people_needed_validate_a_quiz_of_that_strength_four_times_in_five():
    rng, people, passed = np.random.default_rng(0), people_to_validate(traits=5), []
    for _ in range(400):
        raw, noise = rng.standard_normal((2, people))
        truth = 0.3 * raw + np.sqrt(1 - 0.09) * noise
        passed.append(measure_validity("t", truth, raw, 0.3 * raw, np.zeros(people)).p_value < 0.05 / 5)
    assert np.mean(passed) == pytest.approx(0.8, abs=0.06)


def test_more_people_are_needed_when_each_sees_little_of_the_pool():
    # A tenth of a quiz of reliability 0.85 has 0.085 / 0.235 = 0.362, so r² falls from 0.09 to 0.0383.
    assert people_to_validate(5, answered=0.1) / people_to_validate(5) == pytest.approx(2.41, abs=0.02)
