"""The concepts service's own settings."""

from pictrait.concepts.classifier.spec import DEFAULT_CLASSIFIER, classifier_spec
from pictrait.runtime.inference.network import ModelSpec
from pictrait.runtime.photo_intake import IntakeSettings


class ConceptsSettings(IntakeSettings):
    classifier: str = DEFAULT_CLASSIFIER


def configured_spec() -> ModelSpec:
    return classifier_spec(ConceptsSettings.load().classifier)
