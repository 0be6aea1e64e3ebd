"""Writes a model into a Triton model repository."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2 as pb

from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.inference.cpu import load_cpu_engine
from pictrait.runtime.inference.network import INPUT_NAME, ModelSpec
from pictrait.runtime.inference.triton.identity import hub_name_of, recipe_of, version_of

BACKENDS = ("onnxruntime", "python")
_GPU_BATCH, _CPU_BATCH = 64, 8
# The size of batch for which TensorRT picks its kernels.
_USUAL_GPU_BATCH = 16
_MAX_WAITING = 1024
_BATCH_WAIT_MICROSECONDS = 2000


@dataclass(frozen=True)
class Target:
    backend: str = "onnxruntime"
    gpu: bool = False
    engine_cache: Path | None = None

    def __post_init__(self) -> None:
        if self.backend not in BACKENDS:
            raise InvalidInputError(f'"{self.backend}" is not a backend. Choose {" or ".join(BACKENDS)}.')
        if self.gpu and self.backend != "onnxruntime":
            raise InvalidInputError("A GPU needs the onnxruntime backend.")
        if self.engine_cache and not self.gpu:
            raise InvalidInputError("Only TensorRT has an engine cache. Add --gpu, or leave out --engine-cache.")


def write_model(spec: ModelSpec, cache: Path, repository: Path, target: Target) -> Path:
    """Replaces the model's folder. The graph is fp32: 8-bit graphs suit one processor, and some depend on the batch."""
    folder = repository / spec.name
    if folder.exists() and not (folder / "config.pbtxt").exists():
        raise InvalidInputError(f"{folder} exists and is not a Triton model. Choose another folder.")
    engine = load_cpu_engine(spec, cache, None)
    shapes = {name: array.shape[1:] for name, array in engine(np.zeros((1, spec.size, spec.size, 3), np.uint8)).items()}
    repository.mkdir(parents=True, exist_ok=True)
    if target.engine_cache:
        target.engine_cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=repository) as scratch:
        draft = Path(scratch, "new")
        version = draft / version_of(spec, engine.weights)
        version.mkdir(parents=True)
        shutil.copyfile(engine.model, version / "model.onnx")
        if target.backend == "python":
            shutil.copyfile(Path(__file__).with_name("python_model.py"), version / "model.py")
        (draft / "config.pbtxt").write_text(
            text_format.MessageToString(model_config(spec, engine.weights, shapes, target))
        )
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        draft.rename(folder)
    return folder


def model_config(spec: ModelSpec, weights: str, output_shapes: dict[str, tuple[int, ...]], target: Target) -> Any:
    picture, max_batch = [spec.size, spec.size, 3], _GPU_BATCH if target.gpu else _CPU_BATCH
    config = pb.ModelConfig(name=spec.name, backend=target.backend, max_batch_size=max_batch)
    config.input.add(name=INPUT_NAME, data_type=pb.TYPE_UINT8, dims=picture)
    for name, shape in output_shapes.items():
        # Triton's way to declare one number for each picture.
        single = {} if shape else {"dims": [1], "reshape": pb.ModelTensorReshape()}
        config.output.add(name=name, data_type=pb.TYPE_FP32, **(single or {"dims": shape}))
    config.dynamic_batching.max_queue_delay_microseconds = _BATCH_WAIT_MICROSECONDS
    config.dynamic_batching.default_queue_policy.max_queue_size = _MAX_WAITING
    config.instance_group.add(
        count=1, kind=pb.ModelInstanceGroup.KIND_GPU if target.gpu else pb.ModelInstanceGroup.KIND_CPU
    )
    for batch_size in (max_batch, 1) if target.gpu else (1,):
        warm_up = config.model_warmup.add(name=f"batch of {batch_size}", batch_size=batch_size)
        warm_up.inputs[INPUT_NAME].CopyFrom(pb.ModelWarmup.Input(data_type=pb.TYPE_UINT8, dims=picture, zero_data=True))
    if target.gpu:
        accelerators = config.optimization.execution_accelerators.gpu_execution_accelerator
        accelerators.add(name="tensorrt", parameters=_tensorrt_parameters(spec, weights, target.engine_cache))
    identity = {"weights": weights, "recipe": recipe_of(spec), "hub_name": hub_name_of(spec)}
    for name, value in identity.items():
        config.parameters[f"pictrait_{name}"].string_value = value
    return config


def _tensorrt_parameters(spec: ModelSpec, weights: str, engine_cache: Path | None) -> dict[str, str]:
    parameters = {"precision_mode": spec.gpu_precision.upper(), "max_workspace_size_bytes": str(1 << 31)}
    # With a shape profile the engine is built once, at load. Without, it is built again for each new extreme of size.
    for bound, batch_size in {"min": 1, "opt": _USUAL_GPU_BATCH, "max": _GPU_BATCH}.items():
        parameters[f"trt_profile_{bound}_shapes"] = f"{INPUT_NAME}:{batch_size}x{spec.size}x{spec.size}x3"
    if engine_cache:
        # ONNX Runtime names an engine by the graph's names, not its weights, so other weights need another folder.
        folder = engine_cache.absolute() / f"{spec.name}-{version_of(spec, weights)}-{spec.gpu_precision}"
        parameters |= {"trt_engine_cache_enable": "true", "trt_engine_cache_path": str(folder)}
    return parameters
