"""The concepts service's own settings."""

from pydantic import Field

from pictrait.concepts.classifier.spec import DEFAULT_CLASSIFIER, classifier_spec
from pictrait.runtime.inference.network import ModelSpec
from pictrait.runtime.photo_intake import IntakeSettings


class ConceptsSettings(IntakeSettings):
    classifier: str = Field(
        default=DEFAULT_CLASSIFIER,
        description="A model's name on the Hugging Face hub, or a folder with `config.json`, "
        "`preprocessor_config.json` and safetensors weights. It must be a Transformers classifier of "
        "224-pixel pictures into ImageNet's 1,000 classes.",
    )


def configured_spec() -> ModelSpec:
    return classifier_spec(ConceptsSettings.load().classifier)
