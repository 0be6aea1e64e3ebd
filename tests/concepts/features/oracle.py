"""The 82 features by plain library calls. It shares only the color-name table with the code under test."""

import functools
import itertools
from types import SimpleNamespace

import cv2
import numpy as np
import pywt
from scipy import ndimage, sparse, stats
from skimage import color, feature, filters

from pictrait.concepts.features.color_names import color_name_table

SIZE = 256
NAME_TABLE = color_name_table()


def oracle_features(pixels, width, height):
    exact = SimpleNamespace(
        regions=mean_shift_regions,
        local_entropy=local_entropy,
        coarseness=coarseness,
        directionality=directionality,
        gist=gist,
        face_count=face_count,
    )
    return library_features(pixels, width, height, exact)


def library_features(pixels, width, height, costly):
    """`costly` has the features that Pictrait only estimates. A benchmark passes those estimates, for equal work."""
    shrunk = cv2.resize(pixels, np.minimum(pixels.shape[1::-1], SIZE), interpolation=cv2.INTER_AREA)
    rgb = cv2.resize(shrunk, (SIZE, SIZE))
    gray = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    hsv = h, s, v = np.moveaxis(color.rgb2hsv(rgb), -1, 0)
    details = [pywt.wavedec2(plane, "db4", mode="periodization", level=3)[:0:-1] for plane in hsv]
    texture = np.array([[np.abs(level).mean() for level in levels] for levels in details])
    features = [
        *(v.mean(), s.mean(), s.std(), v.std()),
        *np.array([[0.69, 0.22], [-0.76, 0.32], [-0.31, 0.60]]) @ [v.mean(), s.mean()],
        1 - abs(np.average(np.exp(2j * np.pi * h), weights=s)) if s.any() else 0,
        colorfulness(rgb),
        *np.bincount(NAME_TABLE[tuple(rgb.reshape(-1, 3).T // 8)], minlength=11) / SIZE**2,
        np.mean(cv2.Canny(cv2.GaussianBlur(gray, (5, 5), 0), 50, 100) > 0),
        *costly.regions(rgb),
        *(depth_of_field(levels[2]) for levels in details),
        *(s[85:171, 85:171].mean(), v[85:171, 85:171].mean()),
        width * height / 1e6,
        costly.local_entropy(gray),
        *texture.ravel(),
        *texture.sum(axis=1),
        costly.coarseness(gray),
        gray.std() / 255 / stats.kurtosis(gray.ravel() / 255, fisher=False) ** 0.25 if np.ptp(gray) else 0,
        costly.directionality(gray),
        *(statistic for plane in hsv for statistic in cooccurrence(plane)),
        *costly.gist(gray),
        costly.face_count(pixels),
    ]
    return np.array(features, np.float64)


def colorfulness(rgb):
    counts, _ = np.histogramdd(rgb.reshape(-1, 3), bins=4, range=[(0, 256)] * 3)
    bins = np.array(list(itertools.product(range(4), repeat=3)))
    picture = np.column_stack([counts.ravel() / counts.sum(), bins]).astype(np.float32)
    uniform = np.column_stack([np.full(64, 1 / 64), bins]).astype(np.float32)
    return 1 - cv2.EMD(picture, uniform, cv2.DIST_L2)[0] / np.linalg.norm(bins, axis=1).mean()


def mean_shift_regions(rgb):
    """Filter by mean shift, join neighbors that reach about the same color, and drop the specks."""
    modes = cv2.pyrMeanShiftFiltering(rgb, sp=8, sr=16).astype(int)
    ids = np.arange(SIZE**2).reshape(SIZE, SIZE)
    across = np.abs(np.diff(modes, axis=1)).max(axis=2) <= 4
    down = np.abs(np.diff(modes, axis=0)).max(axis=2) <= 4
    pairs = np.r_[ids[:, :-1][across], ids[:-1][down]], np.r_[ids[:, 1:][across], ids[1:][down]]
    graph = sparse.coo_array((np.ones(len(pairs[0])), pairs), shape=(SIZE**2, SIZE**2))
    areas = np.bincount(sparse.csgraph.connected_components(graph, directed=False)[1])
    areas = areas[areas >= 64]
    return len(areas), areas.mean() / SIZE**2 if len(areas) else 0


def local_entropy(gray):
    return filters.rank.entropy(gray, np.ones((9, 9), bool)).mean()


def depth_of_field(bands):
    energy = np.square(bands).sum(axis=0)
    return energy[8:24, 8:24].sum() / energy.sum() if energy.sum() > 1e-6 else 0


def coarseness(gray):
    windows = np.array([2, 4, 8, 16, 32])
    padded = np.pad(gray.astype(float), 32, mode="symmetric")
    differences = []
    for window in windows:
        means = cv2.blur(padded, (window, window), anchor=(0, 0))
        here, before = slice(32, 32 + SIZE), slice(32 - window, 32 - window + SIZE)
        across, down = means[here, here] - means[here, before], means[here, here] - means[before, here]
        differences.append(np.maximum(abs(across), abs(down)))
    return windows[np.argmax(differences, axis=0)].mean()


def directionality(gray):
    dy, dx = (ndimage.sobel(gray.astype(float), axis, mode="mirror") for axis in (0, 1))
    angles = np.arctan2(dy, dx)[np.hypot(dx, dy) > 48.5]
    counts = np.bincount(np.round(angles * 16 / np.pi).astype(int) % 16, minlength=16)
    return 1 - stats.entropy(counts, base=16) if counts.any() else 0


def cooccurrence(plane):
    levels = np.minimum(plane * 16 + 1e-9, 15).astype(np.uint8)
    matrix = feature.graycomatrix(levels, [1], [0], levels=16, symmetric=True, normed=True)
    return [feature.graycoprops(matrix, name).item() for name in ("contrast", "correlation", "ASM", "homogeneity")]


def gist(gray):
    for frequency, degrees in itertools.product((0.3, 0.15), (0, 60, 120)):
        magnitude = np.hypot(*filters.gabor(gray / 255, frequency, np.radians(degrees)))
        yield from magnitude.reshape(2, SIZE // 2, 2, SIZE // 2).mean(axis=(1, 3)).ravel()


@functools.cache
def cascade():
    return cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")


def face_count(pixels):
    scale = SIZE / np.sqrt(pixels.shape[0] * pixels.shape[1])
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    gray = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    return len(cascade().detectMultiScale(gray, scaleFactor=1.2, minNeighbors=3, minSize=(40, 40)))
