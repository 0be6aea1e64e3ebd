"""The 82 aesthetic features on one thread: speed against library calls, then agreement with the oracle."""

from types import SimpleNamespace

import cv2
import numpy as np
from scipy import stats

from benchmarks.measure import print_row, public_data, race
from pictrait.concepts.features.complexity import local_entropy
from pictrait.concepts.features.extract import aesthetic_features, face_count
from pictrait.concepts.features.gist import gist
from pictrait.concepts.features.regions import regions
from pictrait.concepts.features.tamura import coarseness, directionality
from tests.concepts.features.agreement import ESTIMATED, EXACT, columns, features_of, held_out_photos
from tests.concepts.features.oracle import library_features, oracle_features

TIMED_PHOTOS = 20
ESTIMATES = SimpleNamespace(
    regions=regions,
    local_entropy=local_entropy,
    coarseness=coarseness,
    directionality=directionality,
    gist=gist,
    face_count=face_count,
)


def peer_features(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    """Where Pictrait saves work by estimating a feature, the peer gets the same estimate."""
    return library_features(pixels, width, height, ESTIMATES)


def print_agreement(ours: np.ndarray, oracle: np.ndarray) -> None:
    print(f"\nAgreement on {len(ours)} photos")
    print(f"Exact features: largest difference {np.abs(ours - oracle)[:, EXACT].max():.1g}\n")
    print("| Feature | Median error | 99th percentile | Lowest rank correlation |")
    for prefix in ESTIMATED:
        fast, plain = ours[:, columns(prefix)], oracle[:, columns(prefix)]
        correlation = min(stats.spearmanr(a, b).statistic for a, b in zip(fast.T, plain.T, strict=True))
        median, high = np.percentile(np.abs(fast - plain)[plain > 0] / plain[plain > 0], [50, 99])
        print(f"| {prefix} | {median:.2%} | {high:.2%} | {correlation:.4f} |")
    fast, plain = ours[:, columns("face_count")], oracle[:, columns("face_count")]
    print(
        f"\nface_count is equal on {np.mean(fast == plain):.1%}. Photos with a face: {np.sum(plain > 0)} by the oracle,"
        f" {np.sum(fast > 0)} by the fast search, {np.sum((fast > 0) & (plain > 0))} by both."
    )


def main() -> None:
    cv2.setNumThreads(1)
    flickr = held_out_photos(public_data(), "flickr", 100)
    timed = flickr[:TIMED_PHOTOS]
    seconds = race(
        {"ours": lambda: features_of(aesthetic_features, timed), "peer": lambda: features_of(peer_features, timed)}
    )
    ours, peer = seconds["ours"] / len(timed), seconds["peer"] / len(timed)
    print_row("82 features of a photo", ours, "library calls", peer)
    photos = flickr + held_out_photos(public_data(), "oasis", 197)
    print_agreement(features_of(aesthetic_features, photos), features_of(oracle_features, photos))


if __name__ == "__main__":
    main()
