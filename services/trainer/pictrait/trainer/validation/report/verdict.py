"""How good a quiz is, in plain words, from the figures of its report."""

from collections import Counter
from itertools import combinations

from pictrait.api.quiz.v1 import report_pb2 as pb
from pictrait.scoring.findings import STRONG_R, group_biases, shown_traits, weak_traits
from pictrait.trainer.study import plain
from pictrait.trainer.validation.report.phrases import listed, span

# The correlation from which a measure is called moderate.
_MODERATE = 0.4
_CAUTIONS = {
    "simulated": "The people are simulated, so this shows only that the software works.",
    "inferred": "Nobody has taken this quiz: answers were guessed from favorites, and live accuracy may be lower.",
    "replayed": "Nobody has taken this very quiz: answers were taken from people's ratings or earlier answers.",
    "observed": "These figures come from people who took this very quiz.",
    "unverified": "People took this very quiz, but it may have been built on some of them, which would flatter it.",
}
_ANSWERED_AS_ASKED = "The study's people answered these very questions, but no new sample has tested the scores."


def verdict(report: pb.Report) -> list[str]:
    """A headline, then a sentence for each finding about the first form."""
    traits = report.forms[0].traits
    passed = shown_traits(report)
    subject = "In simulated people, this quiz" if report.evidence == "simulated" else "This quiz"
    caution = [_CAUTIONS[report.evidence]] if report.evidence in _CAUTIONS else []
    if report.evidence == "replayed" and report.answered_as_asked:
        caution = [_ANSWERED_AS_ASKED]
    if not passed:
        return [
            f"{subject} has not been shown to measure anything.",
            "For no trait did it beat guessing the mean by more than chance would, so respondents get no score.",
            *caution,
        ]
    lines = [f"{subject} {_headline(report, passed)}."]
    lines.append(
        f"It beats guessing the mean for {listed([f'{plain(one.trait)} (r = {one.r:.2f})' for one in passed])}."
    )
    if failed := [plain(trait.trait) for trait in traits if not trait.validated]:
        lines.append(f"That has not been shown for {listed(failed)}, which respondents will not see.")
    weak = weak_traits(report)
    if len(weak) == len(passed):
        gain = max(1 - trait.rmse / trait.baseline_rmse if trait.baseline_rmse else 0 for trait in passed)
        lines.append(f"Its error is at most {gain:.0%} below that of the guess: too little to judge any one person by.")
    elif weak:
        lines.append(f"For {listed([plain(one.trait) for one in weak])}, it is too weak to judge any one person by.")
    names = {trait.trait for trait in passed}
    lines += [*_same_scores(report.discriminant), *_other_traits_followed(report.discriminant, names)]
    return [*lines, *_what_pictures_add(report, names), *_group_bias(report), *caution]


def _headline(report: pb.Report, passed: list[pb.TraitValidity]) -> str:
    """What follows the words "This quiz"."""
    strengths = Counter(_strength(r) for r in sorted((trait.r for trait in passed), reverse=True))
    is_mixed = len(strengths) > 1
    how = listed([f"{count} {strength}" if is_mixed else strength for strength, count in strengths.items()])
    if repeats := sum(len(same.traits) - 1 for same in report.discriminant.same_scores):
        distinct = "one score" if len(passed) - repeats == 1 else f"{len(passed) - repeats} distinct scores"
        return f"has only {distinct} for {len(passed)} traits, and predicts {'' if is_mixed else 'them '}{how}"
    if len(passed) == 1:
        return f"predicts {plain(passed[0].trait)} {how}"
    tested = len(report.forms[0].traits)
    counted = f"{len(passed)} of its {tested} traits"
    if len(passed) == tested:
        counted = "both of its traits" if tested == 2 else f"all {tested} of its traits"
    return f"predicts {counted}{':' * is_mixed} {how}"


def _strength(r: float) -> str:
    return "weakly" if r < _MODERATE else "moderately" if r < STRONG_R else "well"


def _same_scores(matrix: pb.Discriminant) -> list[str]:
    lines = []
    for same in matrix.same_scores:
        columns = [column for column, row in enumerate(matrix.rows) if row.trait in same.traits]
        pairs = [(matrix.rows[one], other) for one, other in combinations(columns, 2)]
        of_scores = span([row.score_with_scores[other].r for row, other in pairs])
        of_traits = span([row.trait_with_traits[other].r for row, other in pairs])
        lines.append(
            f"It cannot tell {listed([plain(name) for name in same.traits])} apart: their scores correlate "
            f"{of_scores}, and the traits themselves {of_traits}. Respondents see them under one heading."
        )
    return lines


def _other_traits_followed(matrix: pb.Discriminant, passed: set[str]) -> list[str]:
    """For each score whose own r lies below the whole interval of its correlation with another trait."""
    lines = []
    for column, row in enumerate(matrix.rows):
        own = row.score_with_traits[column]
        closest, other = max(zip(row.score_with_traits, matrix.rows, strict=True), key=lambda pair: abs(pair[0].r))
        if row.trait in passed and max(closest.low, -closest.high) > own.r and other.trait != row.trait:
            lines.append(
                f"The score for {plain(row.trait)} follows {plain(other.trait)} (r = {closest.r:.2f}) more closely "
                f"than its own trait ({own.r:.2f})."
            )
    return lines


def _group_bias(report: pb.Report) -> list[str]:
    biases = group_biases(report)
    biased = [f"{plain(trait)} (by {listed(list(map(plain, covariates)))})" for trait, covariates in biases.items()]
    if not biased:
        return []
    return [f"Some groups are scored too high or too low on {listed(biased)}, so scores misstate how groups differ."]


def _what_pictures_add(report: pb.Report, passed: set[str]) -> list[str]:
    details, lines = [detail for detail in report.details if detail.trait in passed], []
    by_taps = [one for one in details if one.HasField("beyond_taps")]
    if nothing := [plain(one.trait) for one in by_taps if one.beyond_taps.low <= 0]:
        lines.append(
            f"For {listed(nothing)}, which pictures people tap adds nothing detectable to how many they tap, and "
            "that may be a habit of answering."
        )
    r = {trait.trait: trait.r for trait in report.forms[0].traits}
    mostly = [one for one in by_taps if one.beyond_taps.low > 0 and one.taps.r > one.beyond_taps.r]
    if mostly:
        figures = [f"{plain(one.trait)} (taps alone give {one.taps.r:.2f} of {r[one.trait]:.2f})" for one in mostly]
        lines.append(f"The number of taps tells more than the choice of pictures for {listed(figures)}.")
    by_covariates = [one for one in details if one.HasField("beyond_covariates")]
    if nothing := [plain(one.trait) for one in by_covariates if one.beyond_covariates.low <= 0]:
        covariates = listed([plain(name) for name in report.covariates])
        lines.append(f"For {listed(nothing)}, the quiz adds nothing detectable to the covariates ({covariates}).")
    elif by_covariates:
        lines.append("Every validated trait is still predicted once the covariates are taken out.")
    return lines
