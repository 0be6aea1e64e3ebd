"""The classifier as a torch module. After a change here, run `make graphs`."""

from pathlib import Path

import torch
from transformers import AutoModelForImageClassification
from transformers.utils import logging

from pictrait.concepts.classifier.parameters import read_normalization
from pictrait.concepts.classifier.spec import SIZE
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.inference.network import Tensors


class Classifier(torch.nn.Module):
    """8-bit pixels (n, size, size, 3) to logits (n, 1000) and the embedding that the logits are a linear map of."""

    mean: torch.Tensor
    scale: torch.Tensor

    def __init__(self, body: torch.nn.Module, head: torch.nn.Module, normalization: Tensors) -> None:
        super().__init__()
        self.body = body
        self.head = head
        self.register_buffer("mean", torch.from_numpy(normalization["mean"]))
        self.register_buffer("scale", torch.from_numpy(normalization["scale"]))

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        normalized = (pixels.to(self.mean.dtype).permute(0, 3, 1, 2) - self.mean) * self.scale
        embedding = self.body(pixel_values=normalized).logits.flatten(1)
        return self.head(embedding), embedding


def build(folder: Path) -> Classifier:
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        normalization = read_normalization(folder)
        model, report = AutoModelForImageClassification.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    except (OSError, KeyError, ValueError) as error:
        raise _unfit(folder, str(error).partition("\n")[0]) from error
    if report["missing_keys"]:
        raise _unfit(folder, f"it has no weights for {min(report['missing_keys'])}")
    if model.config.num_labels != 1000 or "tench" not in model.config.id2label[0]:
        raise _unfit(folder, "its labels are not the 1,000 ImageNet classes")
    if not hasattr(model, "classifier"):
        raise _unfit(folder, "it has no `classifier` layer")
    # With its last layer taken off, the model's "logits" are the embedding.
    head, model.classifier = model.classifier, torch.nn.Identity()
    classifier = Classifier(model, head, normalization).eval()
    try:
        classifier(torch.zeros(1, SIZE, SIZE, 3, dtype=torch.uint8))
    except (RuntimeError, ValueError) as error:
        raise _unfit(folder, str(error)) from error
    return classifier


def _unfit(folder: Path, cause: str) -> InvalidInputError:
    return InvalidInputError(
        f"{folder} cannot serve as the classifier: {cause.rstrip('.')}. "
        f"Choose a Transformers model that classifies {SIZE}-pixel pictures into ImageNet's 1,000 classes."
    )
