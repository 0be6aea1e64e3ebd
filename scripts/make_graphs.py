"""Exports the default models' graphs without their weights. Run `make graphs` after changing a network's module."""

import onnx

from pictrait.concepts.classifier.spec import classifier_spec
from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.runtime.inference.export import build_module, export_without_weights
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings

if __name__ == "__main__":
    for spec in (classifier_spec(), backbone_spec()):
        module = build_module(spec, find_weights(spec, Settings.load().cache))
        onnx.save(export_without_weights(spec, module), spec.default.graph)
        print(f"Wrote {spec.default.graph}")
