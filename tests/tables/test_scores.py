"""Codes for a missing answer, slips and second scales."""

import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.cut_off import main_range
from pictrait.tables.declarations import parse_declarations
from pictrait.tables.reading import read_table
from pictrait.tables.scores import Raters, read_scores
from tests.tables.files import as_text

LIKERT = [1, 2, 3, 4, 5] * 8
SUMS = list(range(10, 51))
HONEST = {
    "normal": lambda random, n: random.normal(size=n),
    "exponential": lambda random, n: random.exponential(size=n),
    "lognormal": lambda random, n: random.lognormal(size=n),
    "counts": lambda random, n: random.negative_binomial(1, 0.3, n),
    "floor": lambda random, n: random.choice(7, n, p=[0.6, 0.2, 0.1, 0.05, 0.03, 0.01, 0.01]),
}


def scores_of(values, missing=(), ranges=()):
    table = read_table(as_text([["person", "x"], *(["p", value] for value in values)]).encode(), "t")
    return read_scores(table, ["x"], "x", parse_declarations(missing, ranges))


def ratings_of(matrix, ranges=()):
    rows = [["person", *(f"i{at}" for at in range(matrix.shape[1]))], *(["p", *row] for row in matrix.tolist())]
    raters = Raters([f"p{at}" for at in range(len(matrix))], np.arange(len(matrix)))
    table = read_table(as_text(rows).encode(), "t")
    return read_scores(table, range(1, len(rows[0])), "rating", parse_declarations((), ranges), raters)


def is_refused(values):
    return main_range(values.astype(float)) != (values.min(), values.max())


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        ([2, 1, 4, 3, 5, 3], [996, 998]),
        (SUMS, [99, 99]),
        (LIKERT, [-99, -55, -44]),
        (LIKERT, [9, 9]),
        (LIKERT, [-9, 9, -9, 9]),
        (LIKERT, [97, 98, 99] * 20),
        (LIKERT, [999] * 200),
        ([1, 2] * 20, [9, 9]),
        ([round(1.1**power, 2) for power in range(40)], [999, 999]),
    ],
)
def test_codes_are_refused_by_name_and_count_as_missing_once_declared(real, codes):
    named = ",".join(map(str, sorted(set(codes))))
    with pytest.raises(InvalidInputError, match=rf'row {len(real) + 2}, column "x".* cut off .*--missing {named}\)'):
        scores_of(real + codes)
    assert np.nanmean(scores_of(real + codes, [named]).values) == pytest.approx(np.mean(real))


@pytest.mark.parametrize("shape", HONEST)
@pytest.mark.parametrize(("people", "most"), [(10, 0.12), (40, 0.03), (200, 0.02)])
def test_honest_traits_pass_however_skewed(shape, people, most):
    random = np.random.default_rng(0)
    assert np.mean([is_refused(HONEST[shape](random, people)) for _ in range(100)]) <= most


@pytest.mark.parametrize(
    "file", ["oasis/people.csv", "spi/answers.csv.gz", "omi/attribute_means.csv", "3dsk/ratings.csv"]
)
def test_no_real_column_is_refused(test_data, file):
    table = read_table((test_data / file).read_bytes(), file)
    columns = [table.numbers(name) for name in table.header if table.is_numeric(name)]
    assert len(columns) >= 5
    assert not any(is_refused(values[np.isfinite(values)]) for values in columns)


@pytest.mark.parametrize("declared", ["X=1:60", "0:100"])
def test_a_range_admits_real_extremes(declared):
    with pytest.raises(InvalidInputError, match="--range x=1:52"):
        scores_of([*LIKERT, 52])
    assert scores_of([*LIKERT, 52], ranges=[declared]).values.max() == 52


def test_a_range_admits_nothing_beyond_it_and_a_columns_own_is_strict():
    with pytest.raises(InvalidInputError, match="999 is cut off"):
        scores_of([*LIKERT, 999], ranges=["0:100"])
    with pytest.raises(InvalidInputError, match=r"row 42.*0 is outside the range given, 1 to 5"):
        scores_of([*LIKERT, 0], ranges=["x=1:5"])


def test_a_code_for_every_column_spares_one_in_which_it_is_a_score():
    slider = list(range(101))
    spared = scores_of(slider, ["99"])
    assert spared.values[:, 0].tolist() == slider
    assert "--missing x=99" in spared.notes[0]
    assert np.flatnonzero(np.isnan(scores_of(slider, ["x=99"]).values)).tolist() == [99]


@pytest.mark.parametrize(
    ("missing", "ranges"), [(["x"], []), (["nan"], []), ([""], []), ([], ["5:1"]), ([], ["1-5"]), ([], ["1:5", "1:7"])]
)
def test_a_faulty_declaration_is_refused(missing, ranges):
    with pytest.raises(InvalidInputError, match="--missing" if missing else "--range"):
        parse_declarations(missing, ranges)


@pytest.mark.parametrize(("low", "high"), [(0, 100), (1, 10)])
def test_two_scales_are_refused_with_both_groups(low, high):
    random = np.random.default_rng(0)
    ratings = np.vstack([random.integers(1, 6, (20, 15)), random.integers(low, high + 1, (25, 15))])
    groups = rf'two scales. 20 people \("p0".*gave 1 to 5, and 25 people \("p20".*gave {low} to {high}'
    with pytest.raises(InvalidInputError, match=groups):
        ratings_of(ratings)
    assert ratings_of(ratings, [f"rating={low}:{high}"]).values.tolist() == ratings.tolist()


def test_people_who_use_little_of_one_scale_pass():
    random = np.random.default_rng(0)
    for _ in range(20):
        ratings = (100 * random.beta(0.7, 2, (40, 12)) * random.beta(1.5, 1, (40, 1))).round()
        assert ratings_of(ratings).notes == []


@pytest.mark.parametrize("skipped", [1, 12])
def test_codes_among_some_peoples_ratings_are_no_second_scale(skipped):
    ratings = np.random.default_rng(0).integers(1, 8, (40, 12))
    ratings[:20, :skipped] = 99
    with pytest.raises(InvalidInputError, match="--missing 99"):
        ratings_of(ratings)
