import pytest

from pictrait.faces.settings import configured_spec
from pictrait.runtime.inference.triton.repository import Target, model_config


@pytest.mark.parametrize(("setting", "expected"), [("", "FP32"), ("fp16", "FP16")])
def test_the_backbone_runs_in_fp16_only_on_request(monkeypatch, setting, expected):
    monkeypatch.setenv("PICTRAIT_BACKBONE_GPU_PRECISION", setting)
    config = model_config(configured_spec(), "0" * 16, {}, Target(gpu=True))
    (tensorrt,) = config.optimization.execution_accelerators.gpu_execution_accelerator
    assert tensorrt.parameters["precision_mode"] == expected
