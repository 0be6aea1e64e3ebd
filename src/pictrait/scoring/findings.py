"""What a report finds wrong with the traits that respondents are shown. Its verdict and publishing both warn of it."""

from pictrait.api.quiz.v1.report_pb2 import Report, TraitValidity

# Below this correlation, a score is too rough to judge one person by.
STRONG_R = 0.7


def shown_traits(report: Report) -> list[TraitValidity]:
    """The validated ones, on the first form."""
    return [trait for form in report.forms[:1] for trait in form.traits if trait.validated]


def weak_traits(report: Report) -> list[TraitValidity]:
    return [trait for trait in shown_traits(report) if trait.r < STRONG_R]


def group_biases(report: Report, least: float = 0) -> dict[str, list[str]]:
    """By trait, the covariates that have a group whose mean error is clear of 0, and at least `least` SDs."""
    shown = {trait.trait for trait in shown_traits(report)}
    biases = {}
    for detail in report.details:
        clear = (group for group in detail.groups if group.bias_low > 0 or group.bias_high < 0)
        covariates = [group.covariate for group in clear if abs(group.bias) >= least * detail.sd]
        if covariates and detail.trait in shown:
            biases[detail.trait] = list(dict.fromkeys(covariates))
    return biases
