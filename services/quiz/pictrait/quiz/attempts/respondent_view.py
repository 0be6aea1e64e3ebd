"""All that a respondent is sent. It holds no weight, no concept and no score that has not been validated."""

from functools import lru_cache

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.quiz import notices
from pictrait.quiz.attempts.headline_cards import add_headline_cards
from pictrait.quiz.attempts.leans import add_leans
from pictrait.quiz.attempts.reading import add_headline, mark_same_scores, trait_result
from pictrait.quiz.attempts.scale_scores import add_scale_scores
from pictrait.quiz.attempts.stored import StoredAttempt
from pictrait.quiz.fieldwork.store import Standing
from pictrait.quiz.quizzes.content import pictures_of
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion, public_option, public_question
from pictrait.quiz.quizzes.wording import consent_id
from pictrait.runtime.clock import timestamp
from pictrait.scoring.formats import format_named

_COVER_PICTURES = 6


def published_quiz(version: ServedVersion, wording: Wording, standing: Standing) -> pb.PublishedQuiz:
    form, settings = version.choose_form(""), standing.settings
    # One picture from each of several concepts, which tells nothing about any one question.
    cover = {each.concept_id or each.id: pictures_of(each)[0] for each in form.questions if pictures_of(each)}
    message = pb.PublishedQuiz(
        name=version.quiz,
        title=wording.title,
        length=form.rules.length,
        consent=wording.consent,
        consent_id=consent_id(wording),
        evidence=version.evidence,
        notice=notices.before_starting(version),
        version=version.number,
        cover=[] if version.content.rating_task else map(public_option, list(cover.values())[:_COVER_PICTURES]),
        participant_ids=settings.participant_ids,
        participant_parameter=settings.participant_parameter,
        link_parameters=settings.link_parameters,
        closed_by=standing.closed_by,
        closed_message=notices.when_closed(settings, standing.closed_by),
        allowed_origins=settings.allowed_origins,
        retakes=settings.retakes,
        sample=version.content.report.sample,
        groups=version.groups,
        adaptive=form.rules.is_adaptive,
    )
    if standing.listed:
        message.report.CopyFrom(version.content.report)
        for researchers_alone in ("questions", "notes", "verdict"):
            message.report.ClearField(researchers_alone)
    return message


def attempt_message(
    attempt: StoredAttempt,
    version: ServedVersion,
    *,
    minimal: bool = False,
    token: str | None = None,
    redirect_url: str | None = None,
) -> pb.Attempt:
    """minimal: leave out the answered and the upcoming questions."""
    form = version.forms[attempt.form]
    remaining = form.rules.remaining(attempt.answers) if attempt.finish_time is None else ()
    message = pb.Attempt(
        id=attempt.id,
        token=token,
        quiz=version.quiz,
        version=version.number,
        form=form.id,
        answered=len(attempt.answers),
        total=form.rules.total(attempt.answers, remaining),
        adaptive=form.rules.is_adaptive,
        preview=attempt.is_preview,
        result=None if remaining else _result(attempt, version, form, redirect_url),
    )
    if remaining:
        _show(message.question, remaining[0], attempt, form)
        for option, position in form.rules.branches(attempt.answers, remaining[0]).items():
            _show(message.next_questions[message.question.options[option].id], position, attempt, form)
    if minimal:
        return message
    for position, chosen in attempt.answers:
        answered = message.history.add()
        _show(answered, position, attempt, form)
        option_ids = form.rules.questions[position].options
        answered.chosen.extend([option_ids[option] for option in chosen])
    for position in remaining[1:]:
        _show(message.upcoming.add(), position, attempt, form)
    return message


def attempt_copy(attempt: StoredAttempt, version: ServedVersion, agreed_to: Wording) -> pb.AttemptCopy:
    copy = pb.AttemptCopy(
        attempt=attempt_message(attempt, version),
        title=agreed_to.title,
        consent=agreed_to.consent,
        consent_time=timestamp(attempt.consent_time),
        finish_time=timestamp(attempt.finish_time),
        participant_id=attempt.participant_id,
        link_parameters=attempt.link_parameters,
        group=attempt.norm_group,
        milliseconds=attempt.milliseconds,
    )
    copy.attempt.ClearField("upcoming")
    return copy


def _show(message: pb.Question, position: int, attempt: StoredAttempt, form: ServedForm) -> None:
    """Fill `message` with the form's question at `position`, with its options in this attempt's order."""
    starts = form.rules.option_starts
    order = attempt.option_order[starts[position] : starts[position + 1]]
    private_to = attempt.id if attempt.is_preview or form.has_private_pictures else ""
    message.MergeFromString(_ordered_question(form, position, order, private_to))


# Every answer repeats the attempt's questions. They are kept serialized, which takes less memory than a message.
@lru_cache(8192)
def _ordered_question(form: ServedForm, position: int, order: bytes, private_to: str) -> bytes:
    question = public_question(form.questions[position], private_to) if private_to else form.public_questions[position]
    message = pb.Question()
    message.CopyFrom(question.wording)
    message.adaptive = form.rules.is_adaptive and position not in form.rules.follow_up
    for option in order:
        message.options.add().CopyFrom(question.options[option])
    return message.SerializeToString()


def _has_unusual_tap_rate(attempt: StoredAttempt, version: ServedVersion, form: ServedForm) -> bool:
    scored = [(form.rules.questions[position], chosen) for position, chosen in form.rules.scored(attempt.answers)]
    likes = [
        (len(chosen), len(question.options)) for question, chosen in scored if format_named(question.format).has_taps
    ]
    return bool(version.is_unusual_tap_rate(sum(liked for liked, _ in likes), sum(shown for _, shown in likes)))


def _result(attempt: StoredAttempt, version: ServedVersion, form: ServedForm, redirect_url: str | None) -> pb.Result:
    notice = notices.with_result(version, form, _has_unusual_tap_rate(attempt, version, form))
    result = pb.Result(
        evidence=version.evidence, notice=notice, fit_rating=attempt.fit_rating, redirect_url=redirect_url
    )
    if form.key:
        add_leans(result, version.content.traits, form, attempt.answers)
        return result
    if form.scorer is None:
        for questionnaire in version.content.questionnaires:
            add_scale_scores(result, questionnaire, form, attempt.answers)
        add_headline(result)
        return result
    answers = form.rules.scored(attempt.answers)
    scores = form.scorer.score([answers], attempt.norm_group)
    compared_with = form.scorer.norms
    if attempt.norm_group and attempt.norm_group in form.scorer.group_norms:
        result.group, compared_with = attempt.norm_group, list(form.scorer.group_norms[attempt.norm_group])
    for position, trait in enumerate(version.content.traits):
        if not form.scorer.validated[position]:
            continue
        estimate = scores.score[0, position], scores.low[0, position], scores.high[0, position]
        scale = form.scorer.lines[position].norms
        result.traits[trait.name].CopyFrom(trait_result(trait, position, estimate, scale, compared_with[position]))
    mark_same_scores(result, version.content.report.discriminant.same_scores)
    add_headline(result)
    add_headline_cards(result, form, answers)
    return result
