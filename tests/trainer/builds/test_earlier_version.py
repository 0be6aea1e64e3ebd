from dataclasses import replace
from types import SimpleNamespace

import pytest

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest
from pictrait.trainer.builds.earlier_version import inherit
from pictrait.trainer.builds.settings import study_settings
from pictrait.trainer.collecting.loaded_study import LoadedStudy
from pictrait.trainer.simulation import simulate
from pictrait.trainer.studies.storage.pictures import StudyImage
from tests.trainer.pools import made_up_pool

STUDY = replace(simulate(made_up_pool(4, 2), 2, 0).study, covariates={"country": ["Peru", "Spain"], "age": ["1", "2"]})
IMAGES = [StudyImage(f"{picture}.jpg", str(picture)) for picture in range(8)]
LOADED = LoadedStudy(STUDY, SimpleNamespace(images=IMAGES), SimpleNamespace(concept_names={}), [], {})


def earlier(norms_by="country", second=(2, 3)):
    """Its a1 is the researcher's own, a build chose a2, and a3 is not pinned."""
    questions = [
        {
            "id": name,
            "concept_id": concept,
            "pinned": name != "a3",
            "options": [{"image": f"{n}.jpg"} for n in pictures],
        }
        for name, concept, pictures in [("a1", "", (0, 1)), ("a2", "kind-1", second), ("a3", "kind-2", (4, 5))]
    ]
    return QuizContent(report={"study": "cats"}, forms=[{"scorer": {"norms_by": norms_by}, "questions": questions}])


def rebuilt(before=None, **fields):
    request, before = BuildQuizRequest(**{"study": "cats", **fields}), before or earlier()
    settings, notes = inherit(study_settings(request, LOADED, before), request, LOADED, before)
    return settings, " ".join(notes)


def test_a_rebuild_keeps_pins_and_norms_and_still_validates_without_the_pin_that_a_build_chose():
    settings, notes = rebuilt()
    assert (settings.pinned, settings.learned_pins, settings.norms_by) == ([[0, 1], [2, 3]], [1], "country")
    assert "its a1, a2" in notes


def test_new_pins_join_the_old_ones_and_none_is_pinned_twice():
    settings, _ = rebuilt(pins=[{"question": "a3"}, {"pictures": ["1.jpg", "0.jpg"]}], norms_by="age")
    assert (settings.pinned, settings.learned_pins, settings.norms_by) == ([[4, 5], [1, 0], [2, 3]], [0, 2], "age")


def test_none_starts_afresh():
    settings, notes = rebuilt(pins=[{"question": "none"}, {"question": "a3"}], norms_by="none")
    assert (settings.pinned, settings.norms_by, notes) == ([[4, 5]], None, "")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"exclude_pictures": ["3.jpg"]}, "is excluded"),
        ({"exclude_concepts": ["kind-1"]}, "is excluded"),
        ({"pins": [{"pictures": ["3.jpg", "7.jpg"]}]}, "a new pin shows"),
        ({"questions": 1}, "no room"),
        ({"method": "vgbdt"}, "takes no pins"),
        ({"before": earlier(second=(2, 99))}, "left the study"),
    ],
)
def test_a_pin_that_cannot_be_kept_is_dropped_with_its_reason(fields, reason):
    settings, notes = rebuilt(**fields)
    assert not any(2 in pin for pin in settings.pinned)
    assert "pinned a2, and this one does not" in notes
    assert reason in notes


def test_nothing_is_kept_from_another_study_or_of_a_covariate_that_is_gone():
    settings, notes = rebuilt(study="dogs")
    assert (settings.pinned, settings.norms_by) == ([], None)
    assert 'another study, "cats"' in notes
    settings, notes = rebuilt(earlier(norms_by="town"))
    assert settings.norms_by is None
    assert "no longer has that covariate" in notes
