import hashlib
import io
import os
import random

import pytest
from obstore.store import LocalStore

from pictrait.api.files.v1 import files_pb2 as pb
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.cli.output_files import download
from pictrait.runtime import stream_bounds
from pictrait.runtime.errors import NotFoundError
from pictrait.runtime.files.store import FileStore
from pictrait.runtime.files.transfer import upload
from tests.server import refused


@pytest.mark.parametrize("size", [0, 1, 1 << 20, 3_500_000])
def test_a_file_comes_back_as_it_was_sent(toy, tmp_path, size):
    data, connection = random.Random(size).randbytes(size), toy.connect("toy")
    first, copy = upload(connection, [("a", data), ("b", data)])
    download(connection, first.sha256, tmp_path / "back")
    assert first.sha256 == copy.sha256 == hashlib.sha256(data).hexdigest()
    assert (tmp_path / "back").read_bytes() == data


def test_a_file_past_the_limit_is_refused_by_name(toy):
    with refused("OUT_OF_RANGE", "huge.csv", "5 MB"):
        upload(toy.connect("toy"), [("huge.csv", bytes(6_000_000))])


def test_an_upload_that_breaks_off_stores_nothing(toy):
    stub, sha256 = toy.connect("toy").stub(FilesServiceStub), hashlib.sha256(b"half").hexdigest()
    with refused("INVALID_ARGUMENT", "cut.jpg"):
        stub.UploadFiles(iter([pb.UploadFilesRequest(name="cut.jpg", chunk=b"half")]))
    assert stub.FindMissingFiles(pb.FindMissingFilesRequest(sha256s=[sha256])).sha256s == [sha256]


def test_a_path_cannot_pass_for_a_hash(toy, tmp_path):
    with refused("INVALID_ARGUMENT", "SHA-256"):
        download(toy.connect("toy"), "../../admin.key", tmp_path / "stolen")
    assert not list(tmp_path.iterdir())


def test_a_sweep_deletes_only_files_that_are_old_and_unused(tmp_path):
    store = FileStore(LocalStore(tmp_path), "toy")
    hashes = used, unused, promised, _recent = [store.add("", bytes([number])).sha256 for number in range(4)]
    for sha256 in (used, unused, promised):
        os.utime(tmp_path / store.path(sha256), (0, 0))
    old_draft, new_draft = (tmp_path / f"{store.path(used)}#{number}" for number in (1, 2))
    for draft in (old_draft, new_draft):
        draft.touch()
    os.utime(old_draft, (0, 0))
    store.promise([promised])
    store.sweep(lambda: {used})
    assert store.missing(hashes) == [unused]
    assert (old_draft.exists(), new_draft.exists()) == (False, True)


def test_a_damaged_file_is_reported_and_can_be_sent_again(tmp_path):
    store = FileStore(LocalStore(tmp_path), "toy")
    file = store.add("cat.jpg", b"whole")
    (tmp_path / store.path(file.sha256)).write_bytes(b"")
    with pytest.raises(NotFoundError, match="damaged"):
        store.read(file, 100)
    assert store.missing([file.sha256]) == [file.sha256]


def test_slow_files_are_spread_over_calls_and_arrive_whole(toy, tmp_path, monkeypatch):
    # Every stream's time is then up after its first message.
    monkeypatch.setattr(stream_bounds, "MAX_STREAM_SECONDS", 1e-9)
    connection = toy.connect("toy")
    contents = [random.Random(size).randbytes(size) for size in (10, 3_400_000, 2 << 20, 20)]
    for file, data in zip(upload(connection, [("slow", data) for data in contents]), contents, strict=True):
        download(connection, file.sha256, tmp_path / "back")
        assert (tmp_path / "back").read_bytes() == data
    with refused("OUT_OF_RANGE", "huge.csv", "5 MB"):
        upload(connection, [("huge.csv", bytes(6_000_000))])


def test_a_piece_is_gone_once_its_file_is_whole(toy):
    send = toy.connect("toy").stub(FilesServiceStub).UploadFiles
    start = pb.UploadFilesRequest(name="a", chunk=b"one ", pause=True)
    end = pb.UploadFilesRequest(name="a", chunk=b"two", last=True, earlier_pieces=[send(iter([start])).piece])
    assert send(iter([end])).files[0].sha256 == hashlib.sha256(b"one two").hexdigest()
    with refused("NOT_FOUND", "from its start"):
        send(iter([end]))
    with refused("INVALID_ARGUMENT", "after a pause"):
        send(iter([start, start]))
    with refused("INVALID_ARGUMENT", "not a piece"):
        send(iter([pb.UploadFilesRequest(last=True, earlier_pieces=["../files"])]))


def test_a_sweep_deletes_the_pieces_of_an_upload_that_was_given_up(tmp_path):
    store = FileStore(LocalStore(tmp_path), "toy")
    old, recent = (store.pieces.add(io.BytesIO(b"part")) for _ in range(2))
    os.utime(tmp_path / "toy/pieces" / old, (0, 0))
    store.sweep(set)
    assert [path.name for path in (tmp_path / "toy/pieces").iterdir()] == [recent]
