from pictrait.api.quiz.v1.quizzes_pb2 import Version
from pictrait.cli.version_summary import show_version


def test_a_version_shows_tiny_errors_and_no_empty_facts(capsys):
    trait = {"trait": "grit", "rmse": 0.00031, "baseline_rmse": 0.00042}
    content = {"forms": [{"id": "A", "questions": [{}]}], "report": {"forms": [{"form": "A", "traits": [trait]}]}}
    show_version(Version(content=content))
    shown = "".join(capsys.readouterr())
    assert [text in shown for text in ("0.00031", "0.00042", "folds", "Evidence")] == [True, True, False, False]
