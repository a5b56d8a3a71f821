"""The ways in which input stops an analysis."""

from collections.abc import Sequence
from enum import StrEnum


class InputError(Exception):
    """Input that can't be used. The message names the place, the cause and the way out."""


class NothingToJudge(InputError):
    """A table in which no choice of columns could give a prediction."""


class Topic(StrEnum):
    """What a question is about. The value is the flag that answers it."""

    DECIMAL = "--decimal"
    MISSING = "--missing"
    DATE_ORDER = "--date-order"
    MODEL_COLUMN = "--model-column"
    KEY = "--key"
    UNMATCHED = "--unmatched"
    BLANK_SETS = "--blank-sets"
    LOGARITHM = "--logarithm"
    ACTUAL = "--actual"
    PREDICTION = "--prediction"
    POSITIVE = "--positive"
    DIRECTION = "--lower-is-positive-for"
    TASK = "--task"
    CLASS_SCORE = "--class-score"
    SAME_CLASS = "--same-class"


class Question(InputError):
    """Input that could mean several things.

    The answer is one of `options`, which come likeliest first. If there are `subjects`, each of them is paired
    with an option. `guesses` is the likeliest answer: one option, or one for each subject. If the file
    favours no option, the question `is_toss_up`, and its first option only stands in until the user answers.
    """

    def __init__(
        self,
        topic: Topic,
        text: str,
        options: Sequence[str],
        subjects: Sequence[str] = (),
        guesses: Sequence[str] = (),
        is_toss_up: bool = False,
    ) -> None:
        super().__init__(text)
        self.topic = topic
        self.options = tuple(options)
        self.subjects = tuple(subjects)
        self.guesses = tuple(guesses) or self.options[:1]
        self.is_toss_up = is_toss_up
