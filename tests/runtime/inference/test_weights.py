"""The hub's real client, against a stand-in for the hub on this machine."""

import socket
import time
from dataclasses import replace

import pytest
from huggingface_hub import constants

from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.inference.weights import find_weights
from tests.runtime.inference.hub import running_hub
from tests.runtime.inference.tiny import tiny_spec, write_model

SPEC = tiny_spec("someone/tiny")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with running_hub(write_model(tmp_path / "original")) as hub:
        template = hub.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(time, "sleep", lambda _: None)  # The client pauses between its tries.
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield hub


def assert_whole(hub):
    assert find_weights(SPEC).digest == find_weights(tiny_spec(hub.folder)).digest


def test_a_download_has_the_digest_of_the_same_files_in_a_folder(hub):
    assert_whole(hub)


def test_the_hub_is_not_called_once_the_files_are_on_disk(hub):
    find_weights(SPEC)
    assert hub.calls
    hub.calls = 0
    find_weights(SPEC)
    assert hub.calls == 0


@pytest.mark.parametrize("fault", [403, 404, 503, "is silent", "cuts"])
def test_a_failed_download_gives_the_way_out_and_running_again_mends_it(hub, monkeypatch, fault):
    hub.fault = fault
    with monkeypatch.context() as patch:
        if fault == "is silent":
            patch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.05)
        with pytest.raises(UnavailableError, match=rf"tiny. could not be downloaded from {hub.address}.*PICTRAIT_TINY"):
            find_weights(SPEC)
    hub.fault = None
    assert_whole(hub)


def test_a_file_is_not_judged_by_the_name_that_it_is_stored_under(tmp_path):
    folder = write_model(tmp_path / "model")
    before = find_weights(tiny_spec(folder)).digest
    (folder / "model.safetensors").symlink_to((folder / "model.safetensors").rename(tmp_path / ("e" * 64)))
    assert find_weights(tiny_spec(folder)).digest == before


def test_a_hub_that_refuses_connections_is_named(hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UnavailableError, match=rf"from {constants.ENDPOINT} .*refused"):
            find_weights(SPEC)


def test_offline_an_earlier_download_serves_and_a_missing_one_names_the_switch(hub, monkeypatch):
    find_weights(SPEC)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_whole(hub)
    with pytest.raises(UnavailableError, match=r"HF_HUB_OFFLINE is set.*PICTRAIT_TINY"):
        find_weights(tiny_spec("someone/other"))


def test_a_model_too_large_for_the_disk_is_refused_before_it_is_fetched(hub):
    hub.claimed_size = 10**18
    with pytest.raises(UnavailableError, match=r"MB are needed.*HF_HOME"):
        find_weights(SPEC)
    assert hub.calls == 1


def test_weights_cut_short_on_disk_are_downloaded_anew(hub):
    weights = find_weights(SPEC).folder / "model.safetensors"
    weights.resolve().chmod(0o644)
    weights.write_bytes(weights.read_bytes()[:-5])
    assert_whole(hub)


def test_a_folder_that_does_not_exist_is_named(hub, tmp_path):
    with pytest.raises(UnavailableError, match=r"mistyped.* is not a folder.*PICTRAIT_TINY"):
        find_weights(tiny_spec(tmp_path / "mistyped"))


def test_a_folder_with_only_pickled_weights_is_refused(tmp_path):
    (write_model(tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(InvalidInputError, match=r"weights in a \.safetensors file"):
        find_weights(tiny_spec(tmp_path))


def test_a_file_that_the_model_does_not_read_leaves_its_digest_alone(tmp_path):
    spec = tiny_spec(write_model(tmp_path))
    before, reading_more = find_weights(spec).digest, replace(spec, extra_files=("preprocessor_config.json",))
    with pytest.raises(InvalidInputError, match="preprocessor_config"):
        find_weights(reading_more)
    (tmp_path / "preprocessor_config.json").write_text("{}")
    assert find_weights(spec).digest == before != find_weights(reading_more).digest
