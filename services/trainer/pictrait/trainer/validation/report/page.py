"""A version's report as one HTML file that needs nothing else."""

import math
from base64 import b64encode
from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined

from pictrait.api.quiz.v1.content_pb2 import FormOption, QuizContent
from pictrait.runtime.errors import PreconditionError
from pictrait.trainer.study import plain
from pictrait.trainer.validation.report import plots
from pictrait.trainer.validation.report.phrases import listed
from pictrait.trainer.validation.report.reviewer_tables import reviewer_tables
from pictrait.trainer.validation.report.verdict import verdict


def _number(value: float, unit: float = 1.0, signed: bool = False) -> str:
    """With two decimals for a quantity whose `unit` is about 1, and as many more or fewer as its scale asks."""
    decimals = max(0, 2 - math.floor(math.log10(unit) + 0.35)) if 0 < unit < math.inf else 2
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def _p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else _number(value, 0.1)


templates = Environment(
    loader=PackageLoader("pictrait.trainer.validation.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(number=_number, p_value=_p_value, plain=plain, percent="{:.0%}".format, count="{:,}".format)
templates.filters.update(listed=listed)
templates.globals.update(plots=plots)


def render_report(content: QuizContent, picture: Callable[[str], bytes]) -> str:
    """picture: gives a rendition's WebP bytes by its sha256. Every figure comes from `content.report`."""
    report = content.report
    if not report.forms:
        raise PreconditionError("This version only collects answers, so it has no report. Build a quiz from them.")

    def thumbnail(option: FormOption) -> str:
        return "data:image/webp;base64," + b64encode(picture(option.renditions[0].sha256)).decode()

    names = [trait.name for trait in content.traits]
    questions = {(form.id, question.id): question for form in content.forms for question in form.questions}
    for item in report.questions.items:
        is_known = (item.form, item.id) in questions and item.trait in names
        if not is_known or any(len(option.weights) != len(names) for option in item.options):
            raise PreconditionError(
                f'The report on question "{item.id[:80]}" does not fit this version\'s forms and traits. Add the '
                "version again as it was built."
            )
    weights = [option.weights for item in report.questions.items for option in item.options]
    return templates.get_template("report.html").render(
        title=content.title or report.study,
        report=report,
        verdict=report.verdict or verdict(report),
        details={detail.trait: detail for detail in report.details},
        trait_names=names,
        r_range=plots.correlation_range(report),
        questions=questions,
        heaviest=[max(map(abs, trait)) or 1 for trait in zip(*weights, strict=True)],
        thumbnail=thumbnail,
        **reviewer_tables(report),
    )
