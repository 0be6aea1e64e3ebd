import errno
import os
import stat
import subprocess
import sys

import pytest

from pictrait.cli.interruption import Interrupted
from pictrait.cli.output_files import save
from pictrait.runtime.errors import UnavailableError


def breaking_off(error):
    yield b"half"
    raise error


@pytest.fixture
def good(tmp_path):
    (tmp_path / "good.csv").write_bytes(b"good")
    return tmp_path / "good.csv"


def test_an_interrupted_file_leaves_the_old_one_and_nothing_else(good):
    with pytest.raises(Interrupted):
        save(good, breaking_off(Interrupted(2)))
    assert {path: path.read_bytes() for path in good.parent.iterdir()} == {good: b"good"}


def test_a_full_disk_names_the_users_file_and_leaves_it(good):
    with pytest.raises(UnavailableError, match=r"good\.csv: No space"):
        save(good, breaking_off(OSError(errno.ENOSPC, "No space left on device")))
    assert {path: path.read_bytes() for path in good.parent.iterdir()} == {good: b"good"}


def test_a_private_file_stays_private_and_a_link_stays_a_link(good):
    good.chmod(0o600)
    (link := good.with_name("link.csv")).symlink_to(good)
    save(link, [b"ne", b"w"])
    assert (link.is_symlink(), good.read_bytes(), stat.S_IMODE(good.stat().st_mode)) == (True, b"new", 0o600)


def test_standard_output_that_appends_to_a_file_keeps_what_it_holds(good):
    script = "from pictrait.cli.output_files import Path, save; save(Path('/dev/stdout'), [b' and more'])"
    with good.open("ab") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert good.read_bytes() == b"good and more"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(pipe, [b"rows"])
        assert (reader.read(), pipe.is_fifo()) == (b"rows", True)
