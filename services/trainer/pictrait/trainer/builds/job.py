"""From a stored study to a new version in the quiz service."""

from dataclasses import replace

from pictrait.api.quiz.v1.content_pb2 import QuizContent, Trait
from pictrait.api.quiz.v1.quizzes_pb2 import CreateVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.trainer.builds.algorithms.build import build_quiz
from pictrait.trainer.builds.earlier_version import (
    check_build_target,
    earlier_rate_words,
    inherit,
    mark_pins,
    newest_content,
)
from pictrait.trainer.builds.keyed_build import KeyedBuild
from pictrait.trainer.builds.messages import form_message, report_message
from pictrait.trainer.builds.settings import study_settings
from pictrait.trainer.collecting.loaded_study import load_study
from pictrait.trainer.studies.held_out_deletion import delete_held_out_if_stale
from pictrait.trainer.studies.pictures.options import send_pictures
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.held_out_rows import save_held_out
from pictrait.trainer.validation.report.provenance import build_provenance
from pictrait.trainer.validation.report.psychometrics import add_psychometrics


def build_version(bench: Workbench, request: pb.BuildQuizRequest, job: RunningJob) -> dict[str, str]:
    loaded = load_study(bench, request.study, part_of(job.progress, 0, 0.02), request.keep_careless)
    words = {trait.name: trait for trait in request.trait_words}
    for unknown in words.keys() - set(loaded.study.trait_names):
        raise InvalidInputError(
            f'The study has no usable trait "{unknown[:80]}". It has {", ".join(loaded.study.trait_names)}.'
        )
    with bench.connect("quiz") as quiz_service:
        quiz_name = request.quiz or request.study
        earlier = newest_content(quiz_service, quiz_name)
        check_build_target(quiz_name, earlier)
        settings, inherited = inherit(study_settings(request, loaded, earlier), request, loaded, earlier)
        # Before the key adds its questions, which a later build may shorten.
        pins = [frozenset(loaded.stored.images[picture].name for picture in pin) for pin in settings.pinned]
        keyed, rate_words = None, None
        if loaded.stored.summary.HasField("key"):
            keyed = KeyedBuild(loaded, settings, request.ignore_key)
            loaded, settings, rate_words = keyed.loaded, keyed.settings, keyed.rate_words
        if settings.is_rate:
            rate_words = rate_words or earlier_rate_words(quiz_service, earlier, loaded)
            rate_words = rate_words.updated(bench, request.rate, loaded.stored.images)
            settings = replace(settings, answers=len(rate_words.answers) or None)
        quiz = build_quiz(loaded.study, settings, part_of(job.progress, 0.02, 0.85))
        shown = (picture for form in quiz.forms for question in form.questions for picture in question.pictures)
        sizes = send_pictures(bench, quiz_service, loaded.stored, shown, part_of(job.progress, 0.85, 1))
        job.commit()
        content = QuizContent(
            title=request.title,
            consent=request.consent,
            traits=[_trait(name, loaded.stored.summary, words) for name in loaded.study.trait_names],
            forms=[
                form_message(form, loaded.stored, loaded.analyzed, sizes, loaded.prompts, rate_words)
                for form in quiz.forms
            ],
            report=report_message(quiz, loaded.stored, bench.studies.count_build(request.study, job.id)),
        )
        mark_pins(content, pins, earlier, bench.pictures.questions(request.study))
        if keyed:
            keyed.finish(content)
        content.report.notes.extend([*loaded.notes, *inherited])
        add_psychometrics(content, quiz.tested, settings.seed)
        names, hashes = zip(*((image.name, image.sha256) for image in loaded.stored.images), strict=True)
        record = build_provenance(loaded.study, settings, names, hashes, keep_careless=request.keep_careless)
        content.report.provenance.CopyFrom(record)
        version = quiz_service.stub(QuizzesServiceStub).CreateVersion(
            CreateVersionRequest(quiz=quiz_name, content=content, request_id=job.id)
        )
        save_held_out(quiz_service, version, record, quiz.tested, loaded.people, request.study)
    delete_held_out_if_stale(bench, loaded.stored.summary)
    return {"quiz": version.quiz, "version": str(version.number)}


def _trait(name: str, study: pb.Study, asked_for: dict[str, Trait]) -> Trait:
    """With the words that the import gave it, where the request has none."""
    imported = next((trait for trait in study.traits if trait.name == name), pb.TraitSummary())
    trait = Trait(name=name, description=imported.description, low_pole=imported.low_pole, high_pole=imported.high_pole)
    trait.MergeFrom(asked_for.get(name, Trait()))
    return trait
