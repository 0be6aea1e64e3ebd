"""Makes a build ask the questions that an author wrote, in place of putting together its own."""

from dataclasses import replace

from pictrait.scoring.formats.base import PictureFormat
from pictrait.trainer.methods.preparation.imported_answers import Questions
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.study import Study


def confined_to(
    questions: Questions, question_format: PictureFormat, study: Study, settings: BuildSettings
) -> tuple[Study, BuildSettings]:
    """All of the questions are asked. If fewer are wanted, or adaptive order, the method chooses among them."""
    pinned = {picture for pin in settings.pinned for picture in pin}
    free = [question for question in questions if pinned.isdisjoint(question)]
    available = len(settings.pinned) + len(free)
    asks_all = not settings.adaptive and (settings.questions or available) >= available
    others = sorted(set(range(len(study.pool))).difference(*questions))
    # With every picture in a group and none in a concept, no other question can be formed.
    groups = {f"key-{number}": question for number, question in enumerate([*questions, others], 1)}
    study = replace(study, pool=replace(study.pool, concepts=[()] * len(study.pool)), picture_groups=groups)
    return study, replace(
        settings,
        format=question_format.name,
        options=settings.options if question_format.has_one_picture else min(map(len, questions)),
        questions=settings.questions or available,
        pinned=[*settings.pinned, *free] if asks_all else settings.pinned,
        excluded_pictures=sorted({*settings.excluded_pictures, *others} - pinned),
    )
