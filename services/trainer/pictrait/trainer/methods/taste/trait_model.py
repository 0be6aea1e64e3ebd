"""Taste and the traits' direct effects together, as the one set of latent dimensions that a scorer takes."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.covariance import oas

from pictrait.scoring.formats import picture_format_named
from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Floats
from pictrait.scoring.taste import MAX_TASTE_DIMENSIONS
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.settings import MAX_OPTIONS
from pictrait.trainer.methods.taste.direct_effects import direct_effects
from pictrait.trainer.methods.taste.factors import fit_factors_and_slopes
from pictrait.trainer.methods.taste.trait_weights import trait_weights
from pictrait.trainer.study import Study

_LEAST_SHRINKAGE = 0.05


@dataclass(frozen=True)
class TraitModel:
    """offsets: (n_pictures,). loadings: (n_pictures, k). weights: (k, n_traits), in the traits' SDs.

    has_direct_effects: if so, the dimensions hold some traits themselves, and not only what taste tells of them.
    """

    offsets: Floats
    loadings: Floats
    weights: Floats
    has_direct_effects: bool = False


def fit_trait_model(catalog: Catalog, people: NDArray[np.bool_], question_format: PictureFormat) -> TraitModel:
    """people: (n_people,), whom to learn from."""
    traits = catalog.study.traits[people]
    standardized = _standardized(traits)
    factors, slopes = fit_factors_and_slopes(catalog.tables, catalog.basis, people, question_format, standardized)
    loadings, correlations = factors.loadings, _correlations(standardized)
    effects = direct_effects(
        slopes, loadings, correlations, _centered_key(catalog.study), _question_groups(catalog.study)
    )
    if not effects.any():
        return TraitModel(factors.offsets, loadings, trait_weights(factors, traits))

    # Each person's taste was estimated without the effects, and so has absorbed a part of them.
    covariance = factors.cohorts.mean(factors.covariances)
    absorbed = covariance @ loadings.T @ (slopes.information[:, None] * effects) / len(traits)
    weights = trait_weights(replace(factors, tastes=factors.tastes - standardized @ absorbed.T), traits)
    # A missing value counted as the mean, which flattened the slopes.
    effects /= np.sqrt(np.maximum(np.isfinite(traits).mean(axis=0), 1e-9))
    joint = _with_traits(loadings, loadings @ weights + effects @ correlations, correlations)
    return TraitModel(factors.offsets, *joint, has_direct_effects=True)


def _centered_key(study: Study) -> Floats:
    """(n_pictures, n_traits), all 0 without a key. A pick shows only how a picture differs from its rivals."""
    if study.key is None:
        return np.zeros((len(study.pool), len(study.trait_names)))
    key = study.key.astype(np.float64)
    for name, shown in study.choices.asked:
        if picture_format_named(name).is_comparison:
            key[list(shown)] = study.key[list(shown)] - study.key[list(shown)].mean(axis=0)
    return key


def _question_groups(study: Study) -> NDArray[np.intp]:
    """(n_pictures,), one number for the pictures of a researcher's group that is no larger than a question."""
    groups = np.arange(len(study.pool))
    for number, pictures in enumerate(study.picture_groups.values(), len(groups)):
        if len(pictures) <= MAX_OPTIONS:
            groups[list(pictures)] = number
    return groups


def _standardized(traits: Floats) -> Floats:
    """With 0 for a missing value, and then a mean square of 1."""
    known = np.ma.masked_invalid(traits)
    centered = (known - known.mean(axis=0)).filled(0)
    return np.asarray(centered / np.maximum(centered.std(axis=0), 1e-9))


def _correlations(standardized: Floats) -> Floats:
    """Shrunk toward 0, so that neither chance nor two copies of one trait make the inverse large."""
    shrinkage = max(oas(standardized, assume_centered=True)[1], _LEAST_SHRINKAGE)
    correlations = (1 - shrinkage) * standardized.T @ standardized / len(standardized)
    np.fill_diagonal(correlations, 1)
    return np.asarray(correlations)


def _with_traits(loadings: Floats, covariances: Floats, correlations: Floats) -> tuple[Floats, Floats]:
    """Loadings and weights under which the appeals have these covariances with the traits, (n_pictures, n_traits).

    With R = L L', the traits are L times their own dimensions, on which the pictures load by U = covariances L'^-1.
    Taste keeps what it explains beyond those: the positive part of V V' - U U'.
    """
    root = np.linalg.cholesky(correlations)
    on_traits = np.linalg.solve(root, covariances.T).T
    span, parts = np.linalg.qr(np.column_stack([loadings, on_traits]))
    of_taste, of_traits = np.split(parts, [loadings.shape[1]], axis=1)
    variances, axes = np.linalg.eigh(of_taste @ of_taste.T - of_traits @ of_traits.T)
    joint = np.column_stack([of_traits, axes * np.sqrt(np.maximum(variances, 0))])
    weights = np.pad(root.T, [(0, len(axes)), (0, 0)])

    # Dimensions on which no picture loads can never be known, so they are left out. One is spare for the tap level.
    _, sizes, rotation = np.linalg.svd(joint, full_matrices=False)
    rotation = rotation[sizes > 1e-4 * sizes[0]][: MAX_TASTE_DIMENSIONS - 1]
    return span @ joint @ rotation.T, rotation @ weights
