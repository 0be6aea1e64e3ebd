"""How far a study's calibrations have come."""

import numpy as np

from pictrait.api.trainer.v1 import calibration_pb2 as pb
from pictrait.runtime.progress import no_progress
from pictrait.trainer.collecting.answers import collect
from pictrait.trainer.studies.workbench import Workbench


def calibration_progress(bench: Workbench, study: str) -> pb.CalibrationProgress:
    summary, images = bench.studies.summary(study), bench.pictures.all(study)
    collected = collect(bench, summary, images, False, no_progress)
    samples = collected.samples
    progress = pb.CalibrationProgress(
        people=sum(sample.people for sample in samples),
        real_people=sum(sample.people for sample in samples if not sample.simulated),
        simulated_people=collected.simulated_people,
        careless=collected.careless,
        simulated=collected.simulated,
        notes=collected.notes,
    )
    planned = [one for one in summary.calibrations if not one.simulated] or summary.calibrations
    progress.people_needed = planned[-1].people_needed if planned else 0
    imported = 0 if summary.simulated else summary.people
    progress.people_still_needed = max(progress.people_needed - progress.real_people - imported, 0)
    shown = [not image.excluded for image in images]
    if samples and any(shown):
        views = np.sum([sample.choices().views(len(images)) for sample in samples], axis=0)[shown]
        progress.views_per_picture, progress.least_views = views.mean(), views.min()
    for instrument in dict.fromkeys(sample.instrument for sample in samples):
        responses = np.concatenate([sample.responses() for sample in samples if sample.instrument == instrument])
        for scale, scores in zip(instrument.scales, instrument.score(responses).T, strict=True):
            progress.scales.add(
                questionnaire=instrument.name,
                scale=scale,
                people=len(scores),
                mean=scores.mean(),
                sd=scores.std(ddof=len(scores) > 1),
                alpha=instrument.alpha(responses, scale),
            )
    return progress
