"""Reading favorites, at the usual size and at ten times that, and a 48-megapixel photo.

The peer reads the same bytes with pandas, finds each row's person and image, and looks for repeats.
"""

import io
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image

from benchmarks.measure import print_row, race
from pictrait.imaging.render import renditions
from pictrait.imaging.samples import sample_photos
from pictrait.trainer.studies.readers.preferences import read_favorites
from tests.server import peak_bytes

EACH, IMAGES, WIDE_IMAGES = 200, 60_000, 1000


def main() -> None:
    for people in (300, 3000):
        _favorites(people)
    _photo()


def _favorites(people: int) -> None:
    random, size = np.random.default_rng(0), f"{people * EACH:,} favorites"
    ids = [f"p{person}" for person in range(people)]
    names = [f"photos/{image:05}.jpg" for image in range(IMAGES)]
    rows = [(person, names[image]) for person in ids for image in random.choice(IMAGES, EACH, replace=False)]
    long = pd.DataFrame(rows, columns=["person", "image"])
    marks = random.permuted(np.tile(np.arange(WIDE_IMAGES) < EACH, (people, 1)), axis=1).astype(int)
    wide = pd.DataFrame(marks, pd.Index(ids, name="person"), names[:WIDE_IMAGES])
    tables = {
        "long CSV": (long.to_csv(index=False).encode(), pd.read_csv, names),
        "wide CSV": (wide.to_csv().encode(), pd.read_csv, names[:WIDE_IMAGES]),
        "long xlsx": (_workbook(rows), partial(pd.read_excel, engine="calamine"), names),
    }
    for form, (data, read, images) in tables.items():
        ours, peer = partial(read_favorites, data, form, ids, images), partial(_with_pandas, read, data, ids, images)
        _compare(f"Read {size}, {form}", ours, "pandas", peer, rounds=1 if "xlsx" in form else 3)


def _workbook(rows: list) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in [("person", "image"), *rows]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def _with_pandas(read, data: bytes, ids: list[str], names: list[str]) -> tuple:
    table = read(io.BytesIO(data), dtype={"person": str})
    person = pd.Index(ids).get_indexer(table.pop("person"))
    if "image" in table:
        image = pd.Index(names).get_indexer(table["image"])
    else:
        row, column = np.nonzero(table.to_numpy() == 1)
        person, image = person[row], pd.Index(names).get_indexer(table.columns)[column]
    assert min(person.min(), image.min()) >= 0
    assert pd.Index(person * len(names) + image).is_unique
    return person, image


def _photo() -> None:
    file = io.BytesIO()
    Image.open(io.BytesIO(next(sample_photos()).data)).resize((8000, 6000)).save(file, "JPEG", quality=92)
    data = file.getvalue()
    _compare("Render a 48-megapixel JPEG", partial(renditions, data, ""), "Pillow", partial(_with_pillow, data), 3)


def _with_pillow(data: bytes) -> None:
    image = Image.open(io.BytesIO(data))
    image.draft("RGB", (960, 960))
    for side in (960, 480, 240):
        image.thumbnail((side, side))
        image.save(io.BytesIO(), "WEBP", quality=80, method=2)


def _compare(work: str, ours, peer_name: str, peer, rounds: int) -> None:
    seconds = race({"ours": ours, "peer": peer}, rounds)
    memory = [_peak_megabytes(run) for run in (ours, peer)]
    print_row(f"{work} ({memory[0]} MB)", seconds["ours"], f"{peer_name} ({memory[1]} MB)", seconds["peer"])


def _peak_megabytes(run) -> int:
    """How far `run` raises the resident memory of a new process, which has no freed memory to reuse. Linux only."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["openpyxl", "pandas", "pictrait.imaging.render"])
    with ProcessPoolExecutor(1, context) as process:
        return process.submit(_rise, run).result()


def _rise(run) -> int:
    before = peak_bytes()
    run()
    return round((peak_bytes() - before) / 1e6)


if __name__ == "__main__":
    main()
