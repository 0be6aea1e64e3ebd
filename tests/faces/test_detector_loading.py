import os
import subprocess
import sys

import pytest

from pictrait.faces.finding.loading import FAILURE_FILE, FILE_NAME, load_detector
from pictrait.runtime.errors import InvalidInputError
from tests.runtime.inference.hub import running_hub

NAME_OF_DETECTOR = "from pictrait.faces.settings import configured_detector; print(configured_detector().name)"


def detector_of_a_new_process(hub, scratch):
    environment = os.environ | hub.environment(scratch) | {"PICTRAIT_DETECTOR": "", "HF_HUB_ETAG_TIMEOUT": "1000"}
    command = [sys.executable, "-c", NAME_OF_DETECTOR]
    return subprocess.check_output(command, env=environment, text=True, timeout=120).split()[-1]


def test_yunet_is_downloaded_once(test_data, tmp_path):
    with running_hub(test_data / "yunet") as hub:
        assert detector_of_a_new_process(hub, tmp_path) == "yunet"
        assert f"/opencv/face_detection_yunet/resolve/main/{FILE_NAME}" in hub.calls
        hub.calls.clear()
        assert (detector_of_a_new_process(hub, tmp_path), hub.calls) == ("yunet", [])


@pytest.mark.parametrize("fault", [403, "is silent"])
def test_a_hub_that_fails_is_asked_again_only_the_next_day(test_data, tmp_path, fault):
    with running_hub(test_data / "yunet") as hub:
        hub.fault = fault
        assert detector_of_a_new_process(hub, tmp_path) == "cascade"
        assert len([call for call in hub.calls if FILE_NAME in call]) == 1
        hub.fault, hub.calls = None, []
        assert (detector_of_a_new_process(hub, tmp_path), hub.calls) == ("cascade", [])
        os.utime(tmp_path / "cache" / FAILURE_FILE, (0, 0))
        assert detector_of_a_new_process(hub, tmp_path) == "yunet"


@pytest.mark.parametrize("content", [None, b"", b"no network"])
def test_a_named_folder_without_yunet_is_refused_and_not_passed_over(tmp_path, content):
    if content is not None:
        (tmp_path / FILE_NAME).write_bytes(content)
    with pytest.raises(InvalidInputError, match=r"PICTRAIT_DETECTOR: .* is missing or damaged"):
        load_detector(tmp_path, tmp_path)
