"""The geometry of the report's plots. The templates draw it as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pictrait.api.quiz.v1 import report_pb2 as pb

WIDTH, HEIGHT = 280, 200
LEFT, RIGHT, TOP, BOTTOM = 44, 268, 10, 162


@dataclass(frozen=True)
class Scale:
    """From values between `least` and `greatest` to positions between `start` and `end`."""

    least: float
    greatest: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.least) / ((self.greatest - self.least) or 1)
        return round(self.start + min(max(share, 0), 1) * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """The positions and labels of a few round values."""
        rough = (self.greatest - self.least) / 6 or 1
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        steps = range(math.ceil(self.least / step - 1e-9), math.floor(self.greatest / step + 1e-9) + 1)
        return [(self(count * step), f"{count * step:g}".replace("-", "\N{MINUS SIGN}")) for count in steps]


@dataclass(frozen=True)
class Plot:
    """points: positions (x, y, y of the interval's low end, y of its high end)."""

    x: Scale
    y: Scale
    points: list[tuple[float, float, float, float]]


def correlation_range(report: pb.Report) -> tuple[float, float]:
    """One range for every plot of r, so that traits can be compared by eye."""
    validity = [trait for form in report.forms for trait in form.traits]
    validity += [one for detail in report.details for one in (detail.vgbdt, detail.taps)]
    curves = [point.accuracy for detail in report.details for point in (*detail.by_questions, *detail.by_people)]
    ends = [0.0, 0.3, *(end for one in validity for end in (one.r_low, one.r_high))]
    ends += [end for one in curves for end in (one.low, one.high)]
    return math.floor(10 * max(min(ends), -1)) / 10, math.ceil(10 * min(max(ends), 1)) / 10


def curve_plot(points: Sequence[pb.CurvePoint], r_range: tuple[float, float]) -> Plot:
    x, y = Scale(0, max(1.04 * points[-1].count, 5), LEFT, RIGHT), Scale(*r_range, BOTTOM, TOP)
    return Plot(x, y, [(x(one.count), y(one.accuracy.r), y(one.accuracy.low), y(one.accuracy.high)) for one in points])


def truth_plot(bins: Sequence[pb.CalibrationBin]) -> Plot:
    """Both axes have one range, so perfect scores lie on the diagonal."""
    values = [value for one in bins for value in (one.score, one.low, one.high)]
    margin = 0.05 * (max(values) - min(values))
    ends = min(values) - margin, max(values) + margin
    x, y = Scale(*ends, LEFT, RIGHT), Scale(*ends, BOTTOM, TOP)
    return Plot(x, y, [(x(one.score), y(one.truth), y(one.low), y(one.high)) for one in bins])
