"""How far a study's calibrations have come."""

import numpy as np

from pictrait.api.trainer.v1 import calibration_pb2 as pb
from pictrait.runtime.progress import no_progress
from pictrait.trainer.collecting.answers import collect
from pictrait.trainer.studies.questionnaires.instrument import cronbach_alpha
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
    shown = [not image.excluded for image in images]
    if samples and any(shown):
        views = np.sum([sample.choices().views(len(images)) for sample in samples], axis=0)[shown]
        progress.views_per_picture, progress.least_views = views.mean(), views.min()
    for instrument in dict.fromkeys(sample.instrument for sample in samples):
        responses = np.concatenate([sample.responses() for sample in samples if sample.instrument == instrument])
        for scale in instrument.scales:
            keyed = instrument.keyed(responses, scale)
            scores = keyed.mean(axis=1)
            progress.scales.add(
                questionnaire=instrument.name,
                scale=scale,
                people=len(scores),
                mean=scores.mean(),
                sd=scores.std(ddof=len(scores) > 1),
                alpha=cronbach_alpha(keyed),
            )
    return progress
