"""The questionnaire that a request chooses: a built-in one, or one from a table."""

from pictrait.api.trainer.v1.calibration_pb2 import QuestionnaireChoice
from pictrait.runtime.errors import InvalidInputError
from pictrait.tables.table import quoted
from pictrait.trainer.studies.questionnaires.built_in import BUILT_IN, DEFAULT
from pictrait.trainer.studies.questionnaires.instrument import Instrument
from pictrait.trainer.studies.questionnaires.item_table import MAX_BYTES, read_scale, read_wording
from pictrait.trainer.studies.workbench import Workbench


def chosen_instrument(bench: Workbench, choice: QuestionnaireChoice, *, to_ask: bool = True) -> Instrument:
    """to_ask: whether its wording is needed, or only its key."""
    table = bench.files.read(choice.items, MAX_BYTES) if choice.HasField("items") else None
    if table is not None and not choice.name:
        return read_scale(table, choice.items.name)
    built_in = BUILT_IN.get(choice.name.lower() or DEFAULT)
    if built_in is None:
        raise InvalidInputError(
            f"{quoted(choice.name)} is not a questionnaire. Use {', '.join(BUILT_IN)}, or give a table of items."
        )
    if table is not None:
        return read_wording(table, choice.items.name, built_in.instrument)
    if to_ask and built_in.needs_wording:
        raise InvalidInputError(
            f"The wording of the {built_in.title} is under copyright, so only its key is built in. Give a table with "
            f'a column "text" and its {len(built_in.instrument.items)} items in order.'
        )
    return built_in.instrument
