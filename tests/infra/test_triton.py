import asyncio
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2

from pictrait.runtime.errors import PreconditionError, UnavailableError
from pictrait.runtime.inference.triton.client import open_triton
from pictrait.runtime.inference.triton.repository import Target, write_model
from tests.infra.triton import TritonServer
from tests.runtime.inference import tiny


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("triton")


@pytest.fixture(scope="module")
def spec(folder):
    spec = tiny.tiny_spec(tiny.write_model(folder / "weights"))
    write_model(spec, folder / "cache", folder / "models", Target("python"))
    return spec


@pytest.fixture(scope="module")
def triton(folder, spec):
    with TritonServer(folder / "models") as server:
        yield server


async def scores_of(network, pictures):
    return np.stack([outputs["scores"] for outputs in await asyncio.gather(*map(network.run, pictures))])


async def test_concurrent_pictures_are_batched_and_each_gets_its_own_answer(spec, triton):
    network, pictures = await open_triton(spec, triton.address), tiny.pictures(64)
    np.testing.assert_allclose(await scores_of(network, pictures), tiny.expected_scores(pictures), rtol=1e-5)
    statistics = triton.statistics("tiny")
    assert statistics["execution_count"] < statistics["inference_count"]


async def test_a_model_made_by_another_recipe_is_refused(spec, triton):
    with pytest.raises(PreconditionError, match="pictrait triton repository"):
        await open_triton(replace(spec, recipe=99), triton.address)


async def test_calls_spread_over_replicas_and_survive_the_loss_of_one(folder, spec, triton):
    pictures = tiny.pictures(32)
    with TritonServer(folder / "models") as second:
        network = await open_triton(spec, f"ipv4:{triton.address},{second.address}")
        await asyncio.sleep(0.5)
        warm_up = second.statistics("tiny")["inference_count"]
        await scores_of(network, pictures)
        assert second.statistics("tiny")["inference_count"] - warm_up == 16
    np.testing.assert_allclose(await scores_of(network, pictures), tiny.expected_scores(pictures), rtol=1e-5)


async def test_a_triton_that_comes_back_with_other_weights_is_not_used(folder, spec):
    repository = folder / "changing"
    write_model(spec, folder / "cache", repository, Target("python"))
    with TritonServer(repository) as server:
        network = await open_triton(spec, server.address)
        await network.check()
        server.stop()
        other = tiny.tiny_spec(tiny.write_model(folder / "other", -tiny.WEIGHT))
        write_model(other, folder / "cache", repository, Target("python"))
        server.start()
        await asyncio.sleep(1.5)
        with pytest.raises(UnavailableError, match="no longer has"):
            await network.check()
        with pytest.raises(UnavailableError):
            await network.run(tiny.pictures(1)[0])


@pytest.mark.parametrize("target", [Target(), Target(gpu=True), Target("python")])
def test_every_configuration_fits_tritons_schema(folder, spec, tmp_path, target):
    written = write_model(spec, folder / "cache", tmp_path, target) / "config.pbtxt"
    config = text_format.Parse(written.read_text(), model_config_pb2.ModelConfig())
    accelerators = config.optimization.execution_accelerators.gpu_execution_accelerator
    assert [(each.name, each.parameters["precision_mode"]) for each in accelerators] == [
        ("tensorrt", "FP16")
    ] * target.gpu
    assert (config.backend, config.input[0].data_type) == (target.backend, model_config_pb2.TYPE_UINT8)
    assert config.dynamic_batching.default_queue_policy.max_queue_size
    assert config.model_warmup


def tensorrt_parameters(spec, folder, repository):
    written = write_model(spec, folder / "cache", repository, Target(gpu=True, engine_cache=repository / "engines"))
    config = text_format.Parse((written / "config.pbtxt").read_text(), model_config_pb2.ModelConfig())
    (accelerator,) = config.optimization.execution_accelerators.gpu_execution_accelerator
    return config, accelerator.parameters


def test_tensorrts_profile_covers_every_batch_that_triton_forms(folder, spec, tmp_path):
    config, parameters = tensorrt_parameters(spec, folder, tmp_path)
    (pictures,) = config.input
    shape = "x".join(map(str, pictures.dims))
    assert parameters["trt_profile_min_shapes"] == f"{pictures.name}:1x{shape}"
    assert parameters["trt_profile_max_shapes"] == f"{pictures.name}:{config.max_batch_size}x{shape}"


def test_other_weights_never_get_the_same_cached_engine(folder, spec, tmp_path):
    other = tiny.tiny_spec(tiny.write_model(tmp_path / "other", -tiny.WEIGHT))
    first, second, again = (
        Path(tensorrt_parameters(each, folder, tmp_path)[1]["trt_engine_cache_path"]) for each in (spec, other, spec)
    )
    assert first == again != second
    # ONNX Runtime makes the last folder of the path, and no more.
    assert first.parent.is_dir()
