import io
import struct
import zipfile

import pytest

from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.trainer.studies.pictures.archives import photos_in_zip


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def entries(data, limit=1000):
    return {entry.name: entry.data or entry.error for entry in photos_in_zip(io.BytesIO(data), "all.zip", limit)}


def test_names_stay_inside_the_study_and_junk_is_passed_over():
    photos = ["../../up.jpg", "/top/a.JPG", "pets\\dog.png", "pets/../é.webp"]
    junk = ["__MACOSX/pets/._dog.png", ".DS_Store", "Thumbs.db", "pets/", ".hidden/a.jpg"]
    found = entries(zipped(dict.fromkeys(photos + junk, b"x")))
    assert found == dict.fromkeys(["pets/dog.png", "top/a.JPG", "up.jpg", "é.webp"], b"x")


def test_a_zip_in_a_zip_is_named_as_left_out():
    assert "not opened" in entries(zipped({"inner.zip": b"x", "a.jpg": b"x"}))["inner.zip"]


def test_a_name_in_unmarked_utf8_reads_as_its_author_typed_it():
    assert list(entries(zipped({"cafXX.jpg": b"x"}).replace(b"XX", "é".encode()))) == ["café.jpg"]


def test_a_large_or_damaged_entry_does_not_stop_the_others():
    data = zipped({"big.jpg": bytes(1001), "bad.jpg": b"intact", "good.jpg": b"x"}, zipfile.ZIP_STORED)
    found = entries(data.replace(b"intact", b"broken"))
    assert (found["good.jpg"], "limit" in found["big.jpg"], "damaged" in found["bad.jpg"]) == (b"x", True, True)


def test_an_entry_that_holds_more_than_it_declares_is_not_expanded():
    data = zipped({"a.jpg": bytes(5_000_000)}).replace(struct.pack("<I", 5_000_000), struct.pack("<I", 10))
    assert "damaged" in entries(data)["a.jpg"]


def test_a_zip_that_expands_past_the_limit_is_refused_before_anything_is_read():
    data = zipped({f"{number}.bmp": bytes(123_456) for number in range(5)})
    data = data.replace(struct.pack("<I", 123_456), struct.pack("<I", 45_000_000))
    with pytest.raises(TooLargeError, match="expands to more than 200 MB"):
        entries(data, 50_000_000)


def test_a_zip_that_was_cut_short_is_named():
    with pytest.raises(InvalidInputError, match=r"all\.zip: this is not a whole zip"):
        entries(zipped({"a.jpg": b"x"})[:-10])
