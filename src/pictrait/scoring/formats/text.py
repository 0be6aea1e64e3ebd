"""An item of a text questionnaire."""

from pictrait.scoring.formats.base import QuestionFormat


class Text(QuestionFormat):
    """A statement or question, and one answer from a list. `scales.ScaleKey` scores it."""

    name = "text"
    has_ordered_options = True
