"""What respondents and researchers must be told about a version."""

from pictrait.api.quiz.v1.fieldwork_pb2 import Fieldwork
from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion
from pictrait.scoring.findings import group_biases, weak_traits
from pictrait.scoring.keyed import AUTHORED

DEFAULT_TITLE = "Which pictures do you like?"
DEFAULT_CONSENT = (
    "Your answers are used to measure or infer your personality or other traits. "
    "Your choices and the time you took are stored for the people who run this quiz, with your participant id if "
    "you were given one. Your name, address and device are not. You can stop at any point, and erase your answers "
    "whenever you like."
)
CALIBRATES = (
    "The last questions, about which pictures you like, do not change your result. The people who run this quiz use "
    "those answers, together with your scores, to build a quiz made of pictures alone."
)

SIMULATED = (
    "This quiz was built on simulated people. Its scores mean nothing about you: it only shows how such a quiz works."
)
_UNTESTED = "This quiz is untested."
_BEFORE_STARTING = {"simulated": SIMULATED, AUTHORED: _UNTESTED}
IN_EXPORTS = {
    "simulated": "Built on simulated people: the scores mean nothing about the respondent.",
    AUTHORED: "Untested: the leans follow the author's key alone.",
}
ID_IS_TAKEN = (
    "This participant id has already been used for this quiz. To go on, use the browser in which you started, or "
    "ask the researcher to let you start again."
)
_CLOSED = {
    "hand": "This quiz is closed. Thank you for your interest.",
    "time": "This quiz has ended. Thank you for your interest.",
    "quota": "This quiz has all the participants that it needs. Thank you for your interest.",
}
_WHY_CLOSED = {"hand": "it is closed", "time": "its time is up", "quota": "its quota is full"}
_NO_SCORER = "This quiz only collects answers, so there is no score. Thank you for taking part."
_LEANS = (
    "Its author decided what each picture stands for, and nobody has checked that against real people. It shows which "
    "way your choices lean, and does not measure you or compare you with anyone."
)
_QUESTIONNAIRE_SCORES = (
    "These are your scores on the statements that you rated; your picture choices do not change them. The ranges come "
    "from each scale's reliability. Percentiles are approximate, and compare you with a reference group that may "
    "differ from you."
)
_NOT_VALIDATED = (
    "There is no score, because in testing this quiz did not predict any trait better than a guess of the average."
)
_UNUSUAL_TAP_RATE = (
    " You liked more, or fewer, of the pictures than nearly all of those people, so yours are less sure still."
)
# In SDs of the trait. A large study also finds biases that are too small to matter to a respondent.
_NOTABLE_BIAS = 0.1
_TESTED_LIVE = "These are estimates, tested on other people who took this quiz. The ranges show how unsure they are."
_BY_EVIDENCE = {
    "observed": _TESTED_LIVE,
    "unverified": _TESTED_LIVE,
    "replayed": "These are estimates, tested on what other people thought of these pictures. The ranges show how "
    "unsure they are.",
    "inferred": "These are rough estimates, tested on other people's favorite photos and not yet on people who took "
    "this quiz. They may be less sure than the ranges show.",
}


def consent_for(text: str, calibrates: bool) -> str:
    """A text that was inherited from another version says that it calibrates a study only if this one does too."""
    plain = text.replace(f" {CALIBRATES}", "")
    return f"{plain} {CALIBRATES}" if calibrates else plain


def before_starting(version: ServedVersion) -> str:
    return _BEFORE_STARTING.get(version.evidence, "")


def when_closed(settings: Fieldwork, closed_by: str) -> str:
    return closed_by and (settings.closed_message or _CLOSED[closed_by])


def with_result(version: ServedVersion, form: ServedForm, unusual_tap_rate: bool) -> str:
    if form.key:
        about_scores = _LEANS
    elif form.scorer is None:
        shows_scores = any(one.shown_scales for one in version.content.questionnaires)
        about_scores = _QUESTIONNAIRE_SCORES if shows_scores else _NO_SCORER
    elif not any(form.scorer.validated):
        about_scores = _NOT_VALIDATED
    else:
        report = version.content.report
        took_it = version.evidence == "replayed" and report.answered_as_asked
        about_scores = report.sample or (_TESTED_LIVE if took_it else _BY_EVIDENCE.get(version.evidence, ""))
        about_scores += _UNUSUAL_TAP_RATE * unusual_tap_rate
    return f"{before_starting(version)} {about_scores}".strip()


def _source(version: ServedVersion) -> str:
    study = version.content.report.study
    return f'the study "{study}"' if study else "a ready-made deck"


def before_publishing(version: ServedVersion, live: ServedVersion | None, closed_by: str) -> list[str]:
    warnings = []
    if closed_by:
        warnings.append(f"No one can start until you change the quiz's fieldwork settings: {_WHY_CLOSED[closed_by]}.")
    if live and live.content.report.study != version.content.report.study:
        warnings.append(
            f"This version comes from {_source(version)}, and takes the link over from version {live.number}, which "
            f"comes from {_source(live)}. Rolling back undoes that."
        )
    if live and live.content.calibrated_study not in ("", version.content.calibrated_study):
        warnings.append(f'The link will stop collecting people for the study "{live.content.calibrated_study}".')
    if live and live.evidence == AUTHORED and live.content.questionnaires and not version.content.questionnaires:
        warnings.append(f'The link will stop collecting people for the study "{live.content.report.study}".')
    if version.evidence == AUTHORED:
        warnings.append("The quiz is untested. Respondents will be told so, and see only which way their choices lean.")
    if version.evidence == "simulated":
        warnings.append("The quiz was built on simulated people. Its pages will say that its scores mean nothing.")
    for form in version.forms.values():
        if form.scorer is None:
            continue
        place = f" on form {form.id}" if len(version.forms) > 1 else ""
        traits = zip(version.content.traits, form.scorer.validated, strict=True)
        hidden = [trait.name for trait, validated in traits if not validated]
        if not any(form.scorer.validated):
            warnings.append(
                f"No trait is validated{place}. Respondents will see the pictures they chose, and no score."
            )
        elif hidden:
            warnings.append(f"Not validated{place}, and so not shown to respondents: {', '.join(hidden)}.")
    return warnings + _findings(version.content.report)


def _findings(report: Report) -> list[str]:
    warnings = []
    if weak := [f"{trait.trait} (r = {trait.r:.2f})" for trait in weak_traits(report)]:
        warnings.append(f"Shown to respondents, but too weak to judge any one person by: {', '.join(weak)}.")
    for same in report.discriminant.same_scores:
        warnings.append(f"The quiz cannot tell these apart, and shows them as one score: {', '.join(same.traits)}.")
    if biases := group_biases(report, _NOTABLE_BIAS):
        biased = (f"{trait} (by {', '.join(covariates)})" for trait, covariates in biases.items())
        warnings.append(f"Some groups are scored too high or too low on: {', '.join(biased)}.")
    if report.evidence == "unverified":
        warnings.append("The quiz may have been built on some of the people who evaluated it, which would flatter it.")
    return warnings
