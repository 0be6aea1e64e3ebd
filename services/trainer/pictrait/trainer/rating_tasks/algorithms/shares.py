"""Which faces each rater sees, in which order, and for which attribute."""

import math
from dataclasses import dataclass

import numpy as np

# Every share is stored as a form, so this bounds the size of a task.
MAX_JUDGMENTS = 12_000
MAX_ROUNDS = 40


@dataclass(frozen=True)
class Share:
    attribute: int
    faces: list[int]


def deal_shares(n_faces: int, n_attributes: int, faces_per_rater: int, rng: np.random.Generator) -> list[Share]:
    """Shares to hand out in turn, starting again after the last.

    A round shuffles the faces anew for each attribute, and cuts them into shares whose sizes differ by one at most.
    So each round gives every face one rating on every attribute. Consecutive shares take the attributes in turn.
    """
    n_blocks = math.ceil(n_faces / faces_per_rater)
    n_rounds = min(MAX_ROUNDS, MAX_JUDGMENTS // (n_faces * n_attributes))
    shares = []
    for _ in range(n_rounds):
        blocks = [np.array_split(rng.permutation(n_faces), n_blocks) for _ in range(n_attributes)]
        for block in range(n_blocks):
            shares += [Share(attribute, blocks[attribute][block].tolist()) for attribute in range(n_attributes)]
    return shares
