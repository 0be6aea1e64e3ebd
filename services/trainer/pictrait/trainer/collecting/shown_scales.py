"""The norms with which a calibration shows its participants their questionnaire scores."""

from pictrait.api.quiz.v1.content_pb2 import ScaleNorms
from pictrait.api.trainer.v1.calibration_pb2 import CalibrationDesign
from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.scales import check_norms
from pictrait.trainer.studies.questionnaires.built_in import NORMS
from pictrait.trainer.studies.questionnaires.instrument import LOWEST, Instrument
from pictrait.trainer.studies.questionnaires.trait_names import scale_for


def shown_scales(design: CalibrationDesign, instrument: Instrument) -> list[ScaleNorms]:
    """In the order of the instrument's scales. The design's own norms take the place of those that are built in."""
    if not design.show_scores:
        if design.norms:
            raise InvalidInputError("Norms are used only to show participants their scores. Ask for that too.")
        return []
    known = {} if design.questionnaire.HasField("items") else dict(NORMS.get(instrument.name, {}))
    for norms in design.norms:
        place = scale_for(norms.scale, instrument)
        if place is None:
            raise InvalidInputError(
                f'The questionnaire has no scale "{norms.scale[:80]}". It has {", ".join(instrument.scales)}.'
            )
        check_norms(norms.scale, norms.mean, norms.sd, norms.reliability)
        if not LOWEST < norms.mean < instrument.highest or norms.sd > (instrument.highest - LOWEST) / 2:
            raise InvalidInputError(
                f'The norms of "{norms.scale[:80]}" do not fit scores from {LOWEST} to {instrument.highest}. Give them '
                "for the mean of the items, not for their sum."
            )
        known[instrument.scales[place]] = norms.mean, norms.sd, norms.reliability
    if missing := [scale for scale in instrument.scales if scale not in known]:
        raise InvalidInputError(
            f"To show scores, give the norms of {', '.join(missing)}: each one's mean, SD and reliability. Take them "
            "from the questionnaire's manual, or from the progress of a pilot."
        )
    return [
        ScaleNorms(scale=scale, mean=known[scale][0], sd=known[scale][1], reliability=known[scale][2])
        for scale in instrument.scales
    ]
