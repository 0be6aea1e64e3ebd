"""The hub's real client, against a stand-in for the hub on this machine."""

import os
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.inference.network import DefaultModel, Part
from pictrait.runtime.inference.weights import checksum_of, find_weights, read_tensors
from tests.runtime.inference.hub import running_hub
from tests.runtime.inference.tiny import WEIGHT, tiny_spec, write_model

NAME, PINNED_COMMIT = "someone/tiny", "a" * 40
SPEC = tiny_spec(NAME)
WANTED = {"wanted.weight": np.random.default_rng(0).random((1000, 500), np.float32)}


@pytest.fixture
def find(tmp_path):
    return lambda spec, *progress: find_weights(spec, tmp_path / "cache", *progress)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The model at the pinned commit: 2 MB that are wanted, after 40 MB that are not."""
    folder = write_model(tmp_path_factory.mktemp("published"))
    save_file({"unwanted": np.ones(10_000_000, np.float32), **WANTED}, folder / "model.safetensors")
    return folder


@pytest.fixture
def whole(find, published):
    digest = find(tiny_spec(published)).digest
    return replace(SPEC, default=DefaultModel(NAME, PINNED_COMMIT, digest, Path("unused"), "unused"))


@pytest.fixture
def part(whole):
    return replace(whole, default=replace(whole.default, part=Part("wanted.", checksum_of(WANTED))))


@pytest.fixture
def hub(tmp_path, published, monkeypatch):
    """Its main branch has moved on from the pinned commit. Xet is off unless a test turns it on."""
    with running_hub(write_model(tmp_path / "edited"), {PINNED_COMMIT: published}) as hub:
        template = hub.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads/hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(time, "sleep", lambda _: None)  # The client pauses between its tries.
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
        yield hub


def run_with_xet(hub, scratch, script):
    """In a process of its own, since Xet reads its settings once."""
    environment = os.environ | hub.environment(scratch)
    del environment["HF_HUB_DISABLE_XET"]
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert any(call.startswith("/xorbs/") for call in hub.calls)
    hub.calls.clear()
    return done


def assert_has_what_is_wanted(weights, spec):
    assert weights.digest == spec.default.digest
    np.testing.assert_array_equal(read_tensors(weights.folder)["wanted.weight"], WANTED["wanted.weight"])


def test_a_download_has_the_digest_of_the_same_files_in_a_folder(hub, find):
    assert find(SPEC).digest == find(tiny_spec(hub.folder)).digest


def test_a_download_through_xet_is_announced_reported_and_kept(hub, find, whole, tmp_path):
    script = f"""
from pathlib import Path, PosixPath
from pictrait.runtime.inference.network import DefaultModel, ModelSpec
from pictrait.runtime.inference.weights import find_weights
find_weights({whole!r}, Path({str(tmp_path)!r}), lambda done, doing: print(doing))
"""
    done = run_with_xet(hub, tmp_path, script)
    assert "Downloading someone/tiny (42 MB)" in done.stderr
    reports = done.stdout.splitlines()
    assert (reports[0], reports[-1]) == tuple(f"Downloading the tiny model ({at} of 42 MB)" for at in (0, 42))
    assert_has_what_is_wanted(find(whole), whole)
    assert not hub.calls


def test_what_another_program_downloaded_is_used(hub, find, whole, part, tmp_path):
    script = f"import huggingface_hub; huggingface_hub.snapshot_download({NAME!r}, revision={PINNED_COMMIT!r})"
    run_with_xet(hub, tmp_path, script)
    for spec in (whole, part):
        assert_has_what_is_wanted(find(spec), spec)
    assert not hub.calls


def test_an_edit_on_the_hub_does_not_reach_the_default_model_even_from_the_cache(hub, find, whole):
    edited = find(SPEC)
    np.testing.assert_array_equal(read_tensors(edited.folder)["weight"], WEIGHT)
    assert_has_what_is_wanted(find(whole), whole)


def test_only_the_wanted_part_is_fetched_and_it_has_the_digest_of_the_whole(hub, find, part, capsys):
    reports = []
    assert_has_what_is_wanted(find(part, lambda *report: reports.append(report)), part)
    assert hub.sent < 20_000_000
    assert "(2 MB)" in capsys.readouterr().err
    assert reports[-1] == (1, "Downloading the tiny model (2 of 2 MB)")


@pytest.mark.parametrize("which", ["whole", "part"])
def test_the_hub_is_not_called_once_the_weights_are_on_disk(hub, find, which, request):
    find(spec := request.getfixturevalue(which))
    assert hub.calls
    hub.calls.clear()
    find(spec)
    assert not hub.calls


@pytest.mark.parametrize("which", ["whole", "part"])
@pytest.mark.parametrize("fault", [403, 404, 503, "is silent", "cuts", "garbles"])
def test_a_failed_download_gives_the_way_out_and_running_again_mends_it(hub, find, monkeypatch, fault, which, request):
    spec, hub.fault = request.getfixturevalue(which), fault
    message = "is broken" if fault == "garbles" else f"could not be downloaded from {hub.address}.*PICTRAIT_TINY"
    with monkeypatch.context() as patch:
        if fault == "is silent":
            patch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.05)
        with pytest.raises(UnavailableError, match=f'tiny" {message}'):
            find(spec)
    hub.fault = None
    assert_has_what_is_wanted(find(spec), spec)


def test_a_hub_that_refuses_connections_is_named(hub, find, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UnavailableError, match=rf"from {constants.ENDPOINT} .*refused"):
            find(SPEC)


@pytest.mark.parametrize("which", ["whole", "part"])
def test_offline_a_missing_model_names_the_switch_and_an_earlier_download_serves(
    hub, find, monkeypatch, which, request
):
    spec = request.getfixturevalue(which)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(UnavailableError, match=r"HF_HUB_OFFLINE is set.*PICTRAIT_TINY"):
        find(spec)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    find(spec)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_has_what_is_wanted(find(spec), spec)


def test_a_model_too_large_for_the_disk_is_refused_before_it_is_fetched(hub, find):
    hub.claimed_size = 10**18
    with pytest.raises(UnavailableError, match=r"MB are needed.*HF_HOME"):
        find(SPEC)
    assert not hub.sent


@pytest.mark.parametrize("which", ["whole", "part"])
@pytest.mark.parametrize("ending", [b"", b"?????"], ids=["cut short", "garbled"])
def test_weights_damaged_on_disk_are_downloaded_anew(hub, find, which, ending, request):
    weights = find(spec := request.getfixturevalue(which)).folder / "model.safetensors"
    weights.resolve().chmod(0o644)
    weights.write_bytes(weights.read_bytes()[:-5] + ending)
    assert_has_what_is_wanted(find(spec), spec)


def test_a_folder_that_does_not_exist_is_named(hub, find, tmp_path):
    with pytest.raises(UnavailableError, match=r"mistyped.* is not a folder.*PICTRAIT_TINY"):
        find(tiny_spec(tmp_path / "mistyped"))


def test_a_folder_with_only_pickled_weights_is_refused(find, tmp_path):
    (write_model(tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(InvalidInputError, match=r"weights in a \.safetensors file"):
        find(tiny_spec(tmp_path))


def test_a_file_that_the_model_does_not_read_leaves_its_digest_alone(find, tmp_path):
    spec = tiny_spec(write_model(tmp_path))
    before, reading_more = find(spec).digest, replace(spec, extra_files=("preprocessor_config.json",))
    with pytest.raises(InvalidInputError, match="preprocessor_config"):
        find(reading_more)
    (tmp_path / "preprocessor_config.json").write_text("{}")
    assert find(spec).digest == before != find(reading_more).digest


def test_weights_in_bfloat16_are_read(tmp_path):
    import ml_dtypes

    save_file({"weight": WEIGHT.astype(ml_dtypes.bfloat16)}, tmp_path / "model.safetensors")
    np.testing.assert_array_equal(read_tensors(tmp_path)["weight"], WEIGHT, strict=True)
