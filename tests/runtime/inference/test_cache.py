import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.inference import cpu
from pictrait.runtime.inference.cache import path_of
from pictrait.runtime.inference.cpu import load_cpu_engine
from tests.runtime.inference.tiny import WEIGHT, expected_scores, pictures, tiny_spec, write_model


def assert_computes(engine, weight=WEIGHT):
    np.testing.assert_allclose(engine(pictures(3))["scores"], expected_scores(pictures(3), weight), rtol=1e-5)


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    """A model that three callers asked for at once, with an empty cache."""
    folder = tmp_path_factory.mktemp("raced")
    spec = tiny_spec(write_model(folder / "model"))
    with ThreadPoolExecutor(3) as threads:
        return folder, spec, list(threads.map(load_cpu_engine, [spec] * 3, [folder / "cache"] * 3, [None] * 3))


def test_callers_at_the_same_time_share_one_conversion(raced):
    folder, _, engines = raced
    assert (folder / "builds.log").read_text() == "built\n"
    for engine in engines:
        assert_computes(engine)


def test_a_warm_start_loads_neither_torch_nor_the_hub_and_turns_telemetry_off(raced):
    folder, spec, _ = raced
    script = f"""
import os, pathlib, subprocess, sys
from pictrait.runtime.inference.cpu import load_cpu_engine
from pictrait.runtime.inference.network import ModelSpec
subprocess.Popen = None
load_cpu_engine({spec!r}, pathlib.Path({str(folder / "cache")!r}), None)
assert not {{"torch", "onnx", "huggingface_hub"}} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
"""
    subprocess.run([sys.executable, "-c", script], check=True, env={"HOME": str(folder)})


@pytest.mark.parametrize("kept", [0, 100])
def test_a_conversion_cut_short_on_disk_is_made_anew(raced, tmp_path, monkeypatch, kept):
    _, spec, (engine, *_) = raced
    (model := tmp_path / engine.model.name).write_bytes(engine.model.read_bytes()[:kept])
    if not kept:  # One real conversion is enough.
        monkeypatch.setattr(cpu, "converted", lambda *_: model if model.exists() else engine.model)
    assert_computes(load_cpu_engine(spec, tmp_path, None))


def test_a_full_disk_names_the_way_out_and_leaves_nothing_behind(raced, tmp_path):
    if not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    _, spec, _ = raced
    path_of(spec, tmp_path, None).with_suffix(".partial").symlink_to("/dev/full")
    with pytest.raises(UnavailableError, match=rf"saved in {tmp_path} \(No space.*PICTRAIT_CACHE"):
        load_cpu_engine(spec, tmp_path, None)
    assert [path.suffix for path in tmp_path.iterdir()] == [".lock"]


def test_new_weights_in_a_folder_replace_the_old_and_change_the_digest(tmp_path):
    spec = tiny_spec(write_model(tmp_path / "model"))
    old = load_cpu_engine(spec, tmp_path / "cache", None)
    write_model(tmp_path / "model", -WEIGHT)
    new = load_cpu_engine(spec, tmp_path / "cache", None)
    assert_computes(new, -WEIGHT)
    assert new.weights != old.weights


def test_a_failed_conversion_says_why_and_leaves_no_model(tmp_path):
    spec = tiny_spec(write_model(tmp_path / "model"))
    (tmp_path / "model/model.safetensors").write_bytes(b"cut short")
    with pytest.raises(UnavailableError, match=r"tiny model could not be prepared.*model\.safetensors cannot be read"):
        load_cpu_engine(spec, tmp_path / "cache", None)
    assert not list((tmp_path / "cache").glob("*.onnx"))


def test_a_converter_that_crashes_is_reported(tmp_path):
    spec = replace(tiny_spec(write_model(tmp_path / "model")), build="os:_exit")
    with pytest.raises(UnavailableError, match="converter ended with status 1"):
        load_cpu_engine(spec, tmp_path / "cache", None)


def test_a_converter_ends_with_the_process_that_started_it(tmp_path):
    spec = replace(tiny_spec(write_model(tmp_path / "model")), build="tests.runtime.inference.tiny:build_for_ever")
    script = f"""
import pathlib
from pictrait.runtime.inference.cache import ModelSpec, converted
converted({spec!r}, pathlib.Path({str(tmp_path)!r}), None)
"""
    parent = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, cwd=Path(__file__).parents[3])
    assert b"building\n" in parent.stderr
    parent.kill()
    parent.communicate(timeout=10)  # The converter shares this pipe, which ends only when both are gone.
