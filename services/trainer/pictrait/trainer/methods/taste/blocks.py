"""A table of people by pictures, cut into blocks of people who saw much the same pictures.

Everyone who took one form of a calibration saw the same ones, so a block is mostly dense even where the whole table is
nearly empty. It is then multiplied at the speed of dense arrays, in memory that grows only with its rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceRows

Singles = NDArray[np.float32]

_ROWS_A_BLOCK = 100_000
_DENSE_SHARE = 0.1


def in_blocks(tables: Sequence[PreferenceRows], n_people: int) -> Iterator[list[PreferenceRows]]:
    """For each block, its rows of each table. All of a person's rows are in one block, in their first order."""
    counts = np.sum([np.bincount(one.person, minlength=n_people) for one in tables], axis=0)
    # The sum of the numbers of someone's pictures is the same for all who saw those pictures.
    order = np.sum([np.bincount(one.person, one.image, n_people) for one in tables], axis=0).argsort(kind="stable")
    block_of = np.empty(n_people, np.uint16)
    block_of[order] = (np.cumsum(counts[order]) - counts[order]) // _ROWS_A_BLOCK
    blocks = [block_of[one.person] for one in tables]
    ends = [np.cumsum(np.bincount(one, minlength=int(block_of.max(initial=0)) + 1))[:-1] for one in blocks]
    for rows in zip(
        *(np.split(one.argsort(kind="stable"), at) for one, at in zip(blocks, ends, strict=True)), strict=True
    ):
        if any(map(len, rows)):
            yield [table.rows(some) for table, some in zip(tables, rows, strict=True)]


class Block:
    """Where a block's rows lie in the table. people, columns: those that it has, in rising order."""

    def __init__(self, person: NDArray[np.integer], column: NDArray[np.integer]) -> None:
        (self.people, row), (self.columns, column) = _renumbered(person), _renumbered(column)
        self._shape = len(self.people), len(self.columns)
        cells = self._shape[0] * self._shape[1]
        self._dense = len(row) > _DENSE_SHARE * cells
        self._cells = (row * self._shape[1] + column).astype(np.min_scalar_type(-cells))

    def products(self, by_person: Singles, by_column: Singles) -> Singles:
        """For each row, the dot product of its person's vector and its column's."""
        left, right = by_person.take(self.people, axis=0), by_column.take(self.columns, axis=0)
        if self._dense:
            return np.asarray((left @ right.T).take(self._cells))
        row, column = self._places()
        return np.asarray(np.einsum("nk,nk->n", left[row], right[column]))

    def matrix(self, values: Singles) -> Singles:
        """Dense or sparse. Rows of one cell add up."""
        if self._dense:
            sums = np.bincount(self._cells, values, self._shape[0] * self._shape[1])
            return sums.reshape(self._shape).astype(np.float32)
        sparse: Singles = coo_array((values, self._places()), self._shape).tocsr()
        return sparse

    def _places(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return np.divmod(self._cells.astype(np.intp), self._shape[1])


@dataclass(frozen=True)
class BlockMatrix:
    """shape: (n_people, n_columns). parts: each block's people, columns and matrix, for which singles are enough."""

    shape: tuple[int, int]
    parts: Sequence[tuple[NDArray[np.intp], NDArray[np.intp], Singles]]

    def of(self, people: NDArray[np.intp]) -> Self:
        """The rows of these people, who are in rising order."""
        if len(people) == self.shape[0]:
            return self
        places = np.full(self.shape[0], -1)
        places[people] = np.arange(len(people))
        parts = []
        for own, columns, part in self.parts:
            if len(kept := np.flatnonzero(places[own] >= 0)):
                parts.append((places[own[kept]], columns, part[kept]))
        return type(self)((len(people), self.shape[1]), parts)

    def times(self, factor: float) -> Self:
        return replace(self, parts=[(people, columns, part * factor) for people, columns, part in self.parts])

    def to_people(self, by_column: NDArray[np.floating]) -> Floats:
        """The matrix times (n_columns, m)."""
        sums, values = np.zeros((self.shape[0], by_column.shape[1])), by_column.astype(np.float32, copy=False)
        for people, columns, part in self.parts:
            sums[people] = part @ values[columns]
        return sums

    def to_columns(self, by_person: NDArray[np.floating]) -> Floats:
        """Its transpose times (n_people, m)."""
        sums, values = np.zeros((self.shape[1], by_person.shape[1])), by_person.astype(np.float32, copy=False)
        for people, columns, part in self.parts:
            sums[columns] += part.T @ values.take(people, axis=0)
        return sums

    def column_sums(self) -> Floats:
        return self.to_columns(np.ones((self.shape[0], 1)))[:, 0]


def _renumbered(values: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """What `np.unique` gives with its inverse, by counting instead of sorting."""
    present = np.bincount(values) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[values]
