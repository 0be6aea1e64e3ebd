"""The scores of a batch of attempts, finished or not."""

from collections import defaultdict

import numpy as np

from pictrait.quiz.data.batch import Batch, Flags
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats

PARTS = ("score", "standard_error", "low", "high", "percentile", "raw")


def scores_of(batch: Batch) -> tuple[Floats, Flags]:
    """(n_attempts, n_traits, n_parts), and which attempts have any: one with no scorer or no answer has none."""
    forms = batch.questions.forms
    has_scores = np.array([form.scorer is not None for form in forms])[batch.form] & (batch.answered > 0)
    scores = np.zeros((len(batch), len(batch.version.content.traits), len(PARTS)))
    alike: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    for attempt in np.flatnonzero(has_scores).tolist():
        alike[batch.form[attempt], batch.columns["norm_group"][attempt]].append(attempt)
    seen, chosen = _responses(batch)
    for (form, group), attempts in alike.items():
        scorer = forms[form].scorer
        assert scorer
        # The options that the scorer reads come before those of the follow-up.
        own = np.s_[attempts, : scorer.model.option_starts[-1]]
        found = scorer.score_responses(Responses(seen[own], chosen[own]), group)
        scores[attempts] = np.stack([getattr(found, part) for part in PARTS], axis=2)
    return scores, has_scores


def leans_of(batch: Batch) -> tuple[Floats, Flags]:
    """(n_attempts, n_traits), and which attempts have any: the finished ones at an authored form."""
    forms = batch.questions.forms
    has_leans = np.array([form.key is not None for form in forms])[batch.form] & batch.is_finished
    leans = np.zeros((len(batch), len(batch.version.content.traits)))
    for number in np.unique(batch.form[has_leans]).tolist():
        attempts, key = has_leans & (batch.form == number), forms[number].key
        assert key
        leans[attempts] = key.leans(_responses(batch)[1][attempts])
    return leans, has_leans


def unusual_tap_rates(batch: Batch) -> Flags:
    counted = (batch.questions.has_taps & ~batch.questions.is_follow_up)[batch.question]
    liked, shown = np.bitwise_count(batch.bits), batch.questions.size[batch.question]
    return batch.version.is_unusual_tap_rate(batch.sums(liked * counted), batch.sums(shown * counted))


def _responses(batch: Batch) -> tuple[Flags, Flags]:
    """Seen and chosen: (n_attempts, most_options)."""
    seen, chosen = np.zeros((2, len(batch), batch.questions.most_options), np.bool_)
    first = batch.attempt * batch.questions.most_options + batch.questions.option_start[batch.question]
    cells = first[batch.shown.answer] + batch.shown.option
    seen.ravel()[cells], chosen.ravel()[cells] = True, batch.shown.is_chosen
    return seen, chosen
