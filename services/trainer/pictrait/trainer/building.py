"""Building a quiz in a notebook. The steps are in `builds/algorithms/build.py`."""

from pictrait.trainer.builds.algorithms.build import build_quiz
from pictrait.trainer.methods.preparation.settings import BuildSettings

__all__ = ["BuildSettings", "build_quiz"]
