"""The report on a task's raters."""

import numpy as np
from scipy import stats

from pictrait.api.trainer.v1.rating_tasks_pb2 import AttributeAgreement, RaterAgreement
from pictrait.trainer.rating_tasks.algorithms.agreement import intraclass_correlation, more_raters, reliability_of_mean
from pictrait.trainer.rating_tasks.ratings import TaskRatings

_MOST_RATERS = 1_000_000


def rater_agreement(task: TaskRatings, target: float) -> RaterAgreement:
    attributes = [_of_attribute(task, name, target) for name in task.attributes]
    report = RaterAgreement(
        faces=len(task.images),
        points=task.points,
        target=target,
        attributes=attributes,
        raters_left_out=task.raters_left_out,
    )
    if all(each.HasField("more_raters") for each in attributes):
        report.more_raters = len(attributes) * max(each.more_raters for each in attributes)
    return report


def _of_attribute(task: TaskRatings, name: str, target: float) -> AttributeAgreement:
    ratings = [each for each in task.ratings if each.attribute == name]
    if not ratings:
        return AttributeAgreement(name=name)
    numbers = {image: number for number, image in enumerate(task.images)}
    faces = np.array([numbers[each.image] for each in ratings])
    counts = np.bincount(faces, minlength=len(task.images))
    # A mean's error variance goes with 1 / k, so it is the harmonic mean of k that sets their reliability.
    per_face = float(stats.hmean(counts[counts > 0]))
    row = AttributeAgreement(
        name=name,
        raters=len({each.rater for each in ratings}),
        faces=int(np.count_nonzero(counts)),
        ratings_per_face=per_face,
    )
    icc = intraclass_correlation(faces, np.array([each.rating for each in ratings], np.float64))
    if icc is None:
        return row
    row.icc = icc.value
    row.reliability = reliability_of_mean(icc.value, per_face)
    row.reliability_low = reliability_of_mean(icc.low, per_face)
    row.reliability_high = reliability_of_mean(icc.high, per_face)
    if icc.value > 0:
        row.more_raters = min(more_raters(icc.value, counts, task.faces_per_rater, target), _MOST_RATERS)
    return row
