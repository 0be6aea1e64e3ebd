"""Made-up pools and studies, for tests that need no photos."""

from dataclasses import replace

import numpy as np

from pictrait.concepts.features.names import FEATURE_NAMES
from pictrait.trainer.study import Choices, Pool


def made_up_pool(subjects=15, each=30, seed=0, restyles=False):
    """`each` pictures of every subject. Two subjects share a hypernym, and each has a second name too."""
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), each)
    styles = np.tile(np.arange(each), subjects) * restyles
    variation = 0.05 if restyles else 0.8
    embeddings = rng.normal(size=(subjects, 64))[subject] + variation * rng.normal(size=(len(subject), 64))
    # Like real features, these are a few qualities measured many times over.
    qualities = rng.normal(size=(len(subject), 12))
    features = qualities[:, np.arange(82) % 12] + 0.3 * rng.normal(size=(len(subject), 82))
    return Pool(
        features=features.astype(np.float32),
        feature_names=FEATURE_NAMES,
        embeddings=embeddings.astype(np.float32),
        concepts=[(f"kind-{s}", f"synonym-{s}", f"group-{s // 2}") for s in subject],
        families=[f"photo-{s}" if restyles else "" for s in subject],
        styles=styles,
    )


def with_ratings(simulation):
    """The simulated people as a study of ratings, as if they were real."""
    ratings = simulation.ratings()
    person, image = np.indices(ratings.shape, np.int32).reshape(2, -1)
    rating = ratings.ravel().astype(np.float32)
    return replace(simulation.study, person=person, image=image, rating=rating, simulated=False)


def keeping(study, kept):
    rating = None if study.rating is None else study.rating[kept]
    return replace(study, person=study.person[kept], image=study.image[kept], rating=rating)


def block_sparse(simulation, each=30):
    """Ratings, where each person rated a quarter of the subjects."""
    study = with_ratings(simulation)
    subjects = len(study.pool) // each
    rated = np.random.default_rng(0).random((len(study.traits), subjects)).argsort(axis=1) < subjects // 4
    return keeping(study, rated[study.person, study.image // each])


def choices_of(answer_format, answers):
    """answers: each is a person, the pictures shown and those chosen."""
    return Choices(
        [(answer_format, tuple(shown)) for _, shown, _ in answers],
        np.array([person for person, _, _ in answers], np.int32),
        np.arange(len(answers), dtype=np.int32),
        np.array([sum(1 << list(shown).index(one) for one in chosen) for _, shown, chosen in answers], np.uint16),
    )


def with_choices(simulation, answer_format, questions, each=30, people=None):
    """A study of quiz answers alone: each person answers that many questions, of five pictures of one subject."""
    rng, ratings, choices = np.random.default_rng(0), simulation.ratings(), []
    for person, row in enumerate(ratings[:people]):
        pictures = rng.permuted(np.arange(len(row)).reshape(-1, each), axis=1).reshape(-1, 5)
        for shown in rng.permutation(pictures)[:questions]:
            chosen = shown[row[shown] >= 5] if answer_format == "like-any" else shown[[row[shown].argmax()]]
            choices.append((person, shown, chosen))
    return replace(keeping(simulation.study, slice(0)), choices=choices_of(answer_format, choices), simulated=False)
