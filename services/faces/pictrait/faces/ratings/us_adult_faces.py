"""The two workbooks of the 10k US Adult Faces database (Bainbridge, Isola and Oliva 2013), read as the paper does."""

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.ratings.layouts import Found, raters_in
from pictrait.tables.declarations import Declarations
from pictrait.tables.images import ImageIndex
from pictrait.tables.table import Table, header_key

SINGLE_RATINGS, MEANS = "All Data", "Final Values"
KEYS = ("Filename", "Image #")
PSYCHOLOGICAL = (
    "attractive", "calm", "caring", "common", "confident", "egotistic", "emotional", "emotStable", "familiar",
    "friendly", "happy", "intelligent", "interesting", "kind", "memorable", "responsible", "sociable", "trustworthy",
    "typical", "weird",
)  # fmt: skip
DEMOGRAPHIC = ("age", "gender")


def is_demographic(table: Table) -> bool:
    return all(map(table.has, DEMOGRAPHIC))


def find_ratings(table: Table, names: list[str], declared: Declarations) -> Found:
    index = ImageIndex(names)
    # The photos are given out both by number and under their original names.
    key = max(KEYS, key=lambda key: sum(bool(index.matches(cell)) for cell in table.distinct(key)[0]))
    images = index.find_all(table, key)
    wanted = list(filter(table.has, DEMOGRAPHIC if is_demographic(table) else PSYCHOLOGICAL))
    first = min(map(table.position, wanted), default=0)
    found = Found(declared, notes=[f"Of {table.name}, only the paper's attributes are read; race is never learned."])
    for attribute in wanted:
        catch, answer, rater = (_in_block(table, name, attribute, first) for name in ("catch", "catchAns", "subID"))
        keep: NDArray[np.bool_] = np.full(len(table), True)
        if catch is not None and answer is not None:
            keep = table.numbers(catch) == table.numbers(answer)
        found.add(attribute, table, [attribute], images[:, None], raters_in(table, rater), keep)
    return found


def _in_block(table: Table, name: str, attribute: str, first_attribute: int) -> int | None:
    """Each survey block has its own column of this name, which either opens the block or closes it."""
    places = [at for at, other in enumerate(table.header) if header_key(other).partition(".")[0] == header_key(name)]
    if not places:
        return None
    position = table.position(attribute)
    if places[0] < first_attribute:
        return max(at for at in places if at < position)
    return min((at for at in places if at > position), default=places[-1])
