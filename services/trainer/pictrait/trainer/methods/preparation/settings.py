"""What a researcher can ask of a build."""

from collections.abc import Sequence
from dataclasses import dataclass

from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_QUESTIONS
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, RATE, picture_format_named
from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.formats.rate import MAX_ANSWERS
from pictrait.trainer.study import Study

TASTE, VGBDT = METHODS = ("taste", "vgbdt")
TASTE_QUESTIONS, QUESTIONS_PER_TRAIT = 25, 5
MAX_OPTIONS = 12


class PinConflictError(InvalidInputError):
    """place: among the pinned questions. picture: an index into the pool."""

    def __init__(self, place: int, picture: int, excluded: bool) -> None:
        self.place, self.picture, self._excluded = place, picture, excluded
        super().__init__(self.naming(str(place + 1), f"picture {picture}"))

    def naming(self, question: str, picture: str) -> str:
        why = "is excluded. Include it" if self._excluded else "is already pinned. Pin it once"
        return f"Pinned question {question} shows {picture}, which {why}, or drop this pin."


@dataclass(frozen=True)
class BuildSettings:
    """questions: in all; by default TASTE_QUESTIONS, or for vGBDT QUESTIONS_PER_TRAIT for each trait.

    format: by default like-any if the study has ratings or like-any answers, else pick-one.
    answers: how many a `rate` question has; by default one for each step of the study's rating scale.
    adaptive: choose each question by the answers so far. `questions` is then the most that are asked.
    precision: an adaptive quiz stops once this share (0 to 1) of what taste can tell about the traits is known.
    excluded_pictures: indices into the pool. excluded_concepts: ids or group names, whose pictures are all excluded.
    pinned: questions that form A must ask, each a list of any pictures of the pool. They count among `questions`.
    learned_pins: the places in `pinned` of those that an earlier build chose, with the help of everyone's traits.
    norms_by: a covariate whose groups get percentiles of their own.
    """

    questions: int | None = None
    options: int = 5
    seed: int = 0
    method: str = TASTE
    format: str | None = None
    adaptive: bool = False
    precision: float | None = None
    excluded_pictures: Sequence[int] = ()
    excluded_concepts: Sequence[str] = ()
    pinned: Sequence[Sequence[int]] = ()
    learned_pins: Sequence[int] = ()
    norms_by: str | None = None
    answers: int | None = None

    def __post_init__(self) -> None:
        if self.questions is not None and not 1 <= self.questions <= MAX_QUESTIONS:
            raise InvalidInputError(f"A quiz cannot have {self.questions} questions. Ask for 1 to {MAX_QUESTIONS}.")
        if not 2 <= self.options <= MAX_OPTIONS:
            raise InvalidInputError(f"A question cannot have {self.options} options. Ask for 2 to {MAX_OPTIONS}.")
        if self.seed < 0:
            raise InvalidInputError(f"The seed cannot be {self.seed}. Use 0 or more.")
        if self.method not in METHODS:
            raise InvalidInputError(f'"{self.method[:80]}" is not a method. Use {TASTE} or {VGBDT}.')
        asked_format = picture_format_named(self.format) if self.format else PICK_ONE
        if self.method == VGBDT and (asked_format != PICK_ONE or self.adaptive or self.pinned):
            raise InvalidInputError(
                f"The method {VGBDT} builds a fixed form of its own {PICK_ONE.name} questions. Use the method "
                f"{TASTE} for {LIKE_ANY.name}, {RATE.name}, adaptive order or pinned questions."
            )
        if self.precision is not None and not 0 < self.precision < 1:
            raise InvalidInputError(f"The precision cannot be {self.precision:g}. Use a share between 0 and 1.")
        if self.precision is not None and not self.adaptive:
            raise InvalidInputError("Only an adaptive quiz can stop at a precision. Ask for adaptive order too.")
        if self.answers is not None and not self.is_rate:
            raise InvalidInputError(f"Only {RATE.name} questions have answers in words. Ask for that format too.")
        if self.answers is not None and not 2 <= self.answers <= MAX_ANSWERS:
            raise InvalidInputError(f"A question cannot have {self.answers} answers. Give 2 to {MAX_ANSWERS}.")
        self._check_pinned()

    @property
    def is_rate(self) -> bool:
        return self.format == RATE.name

    @property
    def pictures_per_question(self) -> int:
        return 1 if self.is_rate else self.options

    def format_for(self, study: Study) -> PictureFormat:
        if self.format:
            return picture_format_named(self.format)
        has_likes = study.rating is not None or any(study.choices.in_format(one).any() for one in (LIKE_ANY, RATE))
        return LIKE_ANY if has_likes and self.method == TASTE else PICK_ONE

    def questions_for(self, study: Study) -> int:
        usual = TASTE_QUESTIONS if self.method == TASTE else QUESTIONS_PER_TRAIT * len(study.trait_names)
        return self.questions or min(max(usual, len(self.pinned)), MAX_QUESTIONS)

    def possible_questions(self, study: Study) -> int:
        """Of those asked for, as many as the pool has pictures for."""
        return min(self.questions_for(study), max(len(study.pool) // self.pictures_per_question, len(self.pinned)))

    def fair_pins(self, pins: Sequence[Sequence[int]], is_everyone: bool) -> list[Sequence[int]]:
        """A fold does without the learned pins, which were chosen by the traits of the very people whom it holds out.

        pins: `pinned`, and perhaps more after them. is_everyone: the design is on all people, and not on a fold.
        """
        return [pin for place, pin in enumerate(pins) if is_everyone or place not in self.learned_pins]

    def _check_pinned(self) -> None:
        if len(self.pinned) > (most := self.questions or MAX_QUESTIONS):
            raise InvalidInputError(f"{len(self.pinned)} questions are pinned, but the quiz has {most}. Pin fewer.")
        taken = set(self.excluded_pictures)
        for number, pictures in enumerate(self.pinned, 1):
            if self.is_rate and len(pictures) != 1:
                raise InvalidInputError(f"Pinned question {number} needs one picture, in the format {RATE.name}.")
            if not self.is_rate and not 2 <= len(pictures) <= MAX_OPTIONS:
                raise InvalidInputError(f"Pinned question {number} needs 2 to {MAX_OPTIONS} pictures.")
            for picture in pictures:
                if picture in taken:
                    raise PinConflictError(number - 1, picture, picture in self.excluded_pictures)
                taken.add(picture)
