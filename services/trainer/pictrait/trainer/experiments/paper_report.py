"""The results of the paper's experiments as files: an HTML page, JSON and CSV."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from pictrait.tables.writing import write_csv
from pictrait.trainer.experiments.paper.fold import METHODS
from pictrait.trainer.experiments.paper.running import PaperResults
from pictrait.trainer.validation.algorithms.statistics import SIGNIFICANCE
from pictrait.trainer.validation.report import page, plots

Row = dict[str, Any]

_templates = page.templates.overlay(
    loader=ChoiceLoader(
        [PackageLoader("pictrait.trainer.experiments"), PackageLoader("pictrait.trainer.validation.report")]
    )
)


def render_page(record: Row) -> str:
    """record: the results as they are written to JSON."""
    winners = {trait: _winners(record, trait) for trait in record["traits"]}
    return _templates.get_template("paper.html").render(record, winners=winners, sweep_plot=_sweep_plot)


def _winners(record: Row, trait: str) -> list[str]:
    """Table 2's methods, and Table 1's best concepts, that stay significant after Bonferroni's correction."""
    methods, concepts = (
        [row for row in record[table] if row["trait"] == trait] for table in ("methods", "single_concepts")
    )
    return [row["method"] for row in methods if row["p_value"] * len(METHODS) < SIGNIFICANCE] + [
        f'{row["method"]} on "{row["concept_name"]}"'
        for row in concepts
        if row["rank"] <= 3 and row["p_corrected"] < SIGNIFICANCE
    ]


def _sweep_plot(rows: Sequence[Row], of_trait: Sequence[Row]) -> plots.Plot:
    """A trait's plots share one scale, which always shows the baseline."""
    ends = [
        row["baseline_rmse"] * ratio for row in of_trait for ratio in (row["ratio_low"], row["ratio_high"], 0.99, 1.01)
    ]
    x = plots.Scale(0, 1.04 * rows[-1]["value"], plots.LEFT, plots.RIGHT)
    y = plots.Scale(min(ends), max(ends), plots.BOTTOM, plots.TOP)
    points = []
    for row in rows:
        middle, low, high = (y(row["baseline_rmse"] * row[field]) for field in ("ratio", "ratio_low", "ratio_high"))
        points.append((x(row["value"]), middle, low, high))
    return plots.Plot(x, y, points)


_FORMAT_VERSION = 1
_TABLES = {"single_concepts": "single-concepts.csv", "methods": "methods.csv", "sweeps": "sweeps.csv"}


def result_files(study: str, results: PaperResults, concept_names: Mapping[str, str]) -> dict[str, bytes]:
    record = {"version": _FORMAT_VERSION, "study": study, **asdict(results)}
    for row in record["single_concepts"]:
        row["concept_name"] = concept_names.get(row["concept"], row["concept"])
    for table in _TABLES:
        for row in record[table]:
            row.update(row.pop("accuracy"))
    return {
        "report.html": render_page(record).encode(),
        "results.json": json.dumps(record, indent=1, allow_nan=False).encode(),
        **{name: _csv(record[table], results.simulated) for table, name in _TABLES.items()},
    }


def _csv(rows: Sequence[Mapping[str, Any]], simulated: bool) -> bytes:
    return write_csv([*(rows[0] if rows else ()), "simulated"], ([*row.values(), simulated] for row in rows))
