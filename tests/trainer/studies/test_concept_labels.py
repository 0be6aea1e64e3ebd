from types import SimpleNamespace

import pytest

from pictrait.trainer.studies.pictures.concept_labels import concept_label

NAMES = {"n1": "canoe", "n2": "lakeside", "n3": "instrumentality", "group:folder:device": "device"}
POOL = SimpleNamespace(concepts=[("n1", "n3"), ("n2",), ("n2",), ()])


@pytest.mark.parametrize(
    ("concept", "pictures", "label"),
    [
        ("n1", [0], "canoe"),
        ("n3", [0], "gear and gadgets"),
        ("cluster-13", [0, 1, 2, 3], "look-alikes such as lakeside and canoe"),
        ("cluster-2", [3], "look-alikes"),
        ("group:composed-2", [0, 1], "your question 2"),
        ("group:folder:device", [0], "device"),
        ("", [0], ""),
    ],
)
def test_a_concept_has_a_label_in_plain_words(concept, pictures, label):
    assert concept_label(SimpleNamespace(pool=POOL, concept_names=NAMES), concept, pictures) == label
