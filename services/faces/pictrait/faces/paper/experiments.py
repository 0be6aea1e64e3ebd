"""The paper's Tables I and II for any rated faces, with the two follow-ups that it proposes."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

from pictrait.faces.finding.geometry import Pixels, resize
from pictrait.faces.folds import assign_folds
from pictrait.faces.metrics import Floats, correlation
from pictrait.faces.network.deconvolution import Deconvolver, Maps
from pictrait.faces.network.device import best_device
from pictrait.faces.paper import convnets, human_baseline, significance
from pictrait.faces.paper.balanced_classes import accuracy, classes_of
from pictrait.faces.paper.results import Results, Row
from pictrait.faces.paper.svm_baseline import svm_decisions
from pictrait.faces.ratings.rated import RatedFaces
from pictrait.runtime.progress import Progress, no_progress, part_of

FOLDS = 11
PIXEL_SCALE = 64
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def run_paper(
    crops: Pixels, rated: RatedFaces, epochs: int = convnets.EPOCHS, progress: Progress = no_progress
) -> Results:
    """crops: (n_faces, side, side, 3), in the order of `rated`."""
    # II-B: small crops, and two equal classes. II-C: the folds.
    color = np.stack([resize(crop, convnets.SIDE) for crop in crops])
    classes = classes_of(rated)
    folds = assign_folds(rated.people, FOLDS)

    # II-C: the network. II-F: its deconvnet maps.
    odds, maps = _cross_validate(color, classes, folds, 2, epochs, part_of(progress, 0, 0.3), with_maps=True)

    # III-B: the same network on gray pictures.
    gray = np.repeat((color @ LUMA)[..., None], 3, axis=3)
    gray_odds, _ = _cross_validate(gray, classes, folds, 2, epochs, part_of(progress, 0.3, 0.6))

    # IV: regression on standard scores.
    standard = (rated.means - np.nanmean(rated.means, axis=0)) / np.nanstd(rated.means, axis=0)
    regressed, _ = _cross_validate(color, standard, folds, 1, epochs, part_of(progress, 0.6, 0.9))

    # II-D: the linear SVM.
    decisions = svm_decisions(color, classes, folds, part_of(progress, 0.9, 0.95))

    def r_of(predicted: Floats) -> Floats:
        return correlation(predicted, rated.means)

    # Where two classes were balanced by leaving faces out, the median lies between them.
    middle = np.nanmedian(np.where(np.isfinite(classes), standard, np.nan), axis=0)
    n_faces = np.isfinite(classes).sum(axis=0)

    # II-D: accuracy and correlation. II-E: the tests against chance.
    cnn_accuracy = accuracy(odds, classes)
    cnn_r = r_of(_probability(odds))
    figures = {
        "cnn_accuracy": cnn_accuracy,
        "cnn_r": cnn_r,
        "svm_accuracy": accuracy(decisions, classes),
        "svm_r": r_of(decisions),
        "regression_accuracy": accuracy(regressed - middle, classes),
        "regression_r": r_of(regressed),
        "gray_accuracy": accuracy(gray_odds, classes),
        "gray_r": r_of(_probability(gray_odds)),
        "p_accuracy_by_chance": significance.chance_of_accuracy(cnn_accuracy, n_faces),
        "p_r_by_chance": significance.chance_of_correlation(cnn_r, rated.means),
    }

    # II-D: the human baseline. II-E: the tests against it. III: a row of Table I for each attribute.
    rows = []
    for index, attribute in enumerate(rated.attributes):
        progress(0.95 + 0.05 * index / len(rated.attributes), "Comparing with the raters")
        mine = {name: float(values[index]) for name, values in figures.items()}
        baseline, of_humans = _human_figures(rated, index, mine["cnn_accuracy"], mine["cnn_r"])
        rows.append(Row(attribute, int(n_faces[index]), baseline, **mine, **of_humans))
    return Results(rows, maps.all, maps.positive, maps.negative)


def _cross_validate(
    pictures: NDArray[np.uint8] | NDArray[np.float32],
    targets: Floats,
    folds: NDArray[np.int64],
    n_outputs: int,
    epochs: int,
    progress: Progress,
    *,
    with_maps: bool = False,
) -> tuple[Floats, Maps]:
    """Held-out log odds or standard scores, and (n_attributes, n_outputs, side, side, 3) maps over held-out faces."""
    device, n_attributes = best_device(), targets.shape[1]
    faces = torch.from_numpy(pictures).to(device).permute(0, 3, 1, 2) / PIXEL_SCALE
    held_out = np.empty(targets.shape)
    maps = np.zeros((2, n_attributes, n_outputs, *pictures.shape[1:]), np.float32)
    for fold in range(FOLDS):
        test = folds == fold
        # II-B: less the mean, which is that of the training folds.
        centered = faces - faces[~test].mean(dim=(0, 2, 3), keepdim=True)
        networks = convnets.SideBySide(n_attributes, n_outputs, seed=fold).to(device)
        convnets.fit(
            networks, centered[~test], targets[~test], epochs, part_of(progress, fold / FOLDS, (fold + 1) / FOLDS)
        )
        with torch.no_grad():
            outputs = torch.cat([networks(some) for some in centered[test].split(convnets.BATCH)], dim=1).cpu().numpy()
        held_out[test] = (outputs[..., 1] - outputs[..., 0] if n_outputs == 2 else outputs[..., 0]).T
        for index in range(n_attributes if with_maps else 0):
            mean = Deconvolver(networks.single(index)).mean_maps(centered[test].permute(0, 2, 3, 1).numpy(force=True))
            maps[:, index] += test.mean() * np.stack([mean.positive, mean.negative])
    return held_out, Maps(*maps)


def _probability(odds: Floats) -> Floats:
    return np.asarray(expit(odds))


def _human_figures(rated: RatedFaces, index: int, cnn_accuracy: float, cnn_r: float) -> tuple[str, dict[str, float]]:
    ratings = rated.singles[index]
    if raters := human_baseline.leave_one_out(ratings):
        return "leave-one-out", {
            "human_accuracy": float(raters.accuracy.mean()),
            "human_r": float(raters.r.mean()),
            "p_accuracy_by_humans": significance.chance_for_raters(cnn_accuracy, raters.accuracy),
            "p_r_by_humans": significance.chance_for_raters(cnn_r, raters.r),
        }
    if halves := human_baseline.split_half(ratings):
        return "split-half", {"human_accuracy": float(halves.accuracy.mean()), "human_r": float(halves.r.mean())}
    return "", {}
