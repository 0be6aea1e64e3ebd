"""The paper's model as a scikit-learn estimator."""

from pictrait.trainer.methods.vgbdt.estimator import ViewBoostingRegressor

__all__ = ["ViewBoostingRegressor"]
