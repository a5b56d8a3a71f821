"""Finds every question that stands between a file and its figures.

A study stops at its first question. So that one gets its best guess, and the study is tried again, until none is left.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.choice import Choice
from core.analysis.fitting import refitted
from core.analysis.forms import Given
from core.analysis.study import Study
from core.analysis.suspects import IS_MISSING
from core.problems import InputError, Question, Topic
from core.progress import checkpoint
from core.reading.table import Table
from core.roles.roles import LOWER


@dataclass(frozen=True)
class Answer:
    """The answer to a question, or to it for one `subject`. Only the predictions can be several `texts`.

    It `is_open` if the file does not settle it, and `is_said` once the user has given it.
    """

    question: Question
    texts: tuple[str, ...]
    subject: str | None = None
    is_open: bool = True
    is_said: bool = False

    @property
    def topic(self) -> Topic:
        return self.question.topic

    @property
    def key(self) -> tuple[Topic, str | None]:
        return self.topic, self.subject

    @property
    def is_pairing(self) -> bool:
        """Whether it says what its subject goes with."""
        return self.subject is not None and self.topic not in (Topic.DIRECTION, Topic.MISSING, Topic.LOGARITHM)

    @property
    def choice(self) -> Choice:
        return next(one for one in choices.CHOICES if f"--{one.flag}" == self.topic.value)

    @property
    def turn(self) -> int:
        return choices.CHOICES.index(self.choice)

    @property
    def flag(self) -> tuple[str, list[str]]:
        """The flag that gives this answer, without its dashes, and what follows it."""
        if self.subject is None:
            return self.choice.flag, list(self.texts)
        if self.topic is Topic.DIRECTION:
            return self.choice.flag if self.texts == (LOWER,) else "higher-is-positive-for", [self.subject]
        if self.topic is Topic.MISSING:
            return (choices.MISSING if self.texts == (IS_MISSING,) else choices.NOT_MISSING).flag, [self.subject]
        return self.choice.flag, [f"{self.subject}={self.texts[0]}"]

    def applied(self, analysis: Analysis, table: Table) -> Analysis:
        """As its flag would be."""
        choice, subject, text = self.choice, self.subject, next(iter(self.texts), "")
        if subject is None:
            return choice.set(analysis, choice.form.parse(Given(self.topic, self.texts, choice.value(analysis), table)))
        if self.topic is not Topic.MISSING:
            return choice.to_entry(subject, text == LOWER if self.topic is Topic.DIRECTION else text)(analysis)
        if text != IS_MISSING:
            return choices.NOT_MISSING.set(analysis, (*analysis.not_missing, subject))
        # A fit that has just been made took the value for a real one.
        return refitted(choice.set(analysis, (*analysis.reading.missing, subject)))


def best_guesses(question: Question) -> list[Answer]:
    if not question.subjects:
        return [Answer(question, question.guesses)]
    guesses = question.guesses + question.options[:1] * len(question.subjects)
    return [Answer(question, (guess,), subject) for subject, guess in zip(question.subjects, guesses, strict=False)]


def in_turn(answers: Iterable[Answer]) -> list[Answer]:
    """In the order of the flags, in which no answer makes an earlier one stale."""
    return sorted(answers, key=lambda answer: answer.turn)


def with_answers(analysis: Analysis, answers: Iterable[Answer], table: Table) -> Analysis:
    for answer in in_turn(answers):
        analysis = answer.applied(analysis, table)
    return analysis


def guessed_through(
    attempt: Callable[[Sequence[Answer]], Study], given: Sequence[Answer]
) -> tuple[list[Answer], Study | InputError]:
    """The given answers with a best guess at each question that they leave, and what all those lead to."""
    answers = list(given)
    while True:
        checkpoint()
        try:
            return answers, attempt(answers)
        except Question as question:
            known = {answer.key for answer in answers}
            new = [guess for guess in best_guesses(question) if guess.key not in known and guess.texts]
            if not new:
                return answers, question.with_traceback(None)
            answers = in_turn([*answers, *new])
        except InputError as error:
            return answers, error.with_traceback(None)


def _clashes(other: Answer, changed: Answer) -> bool:
    """No column is both the outcome and the prediction."""
    roles = {other.topic, changed.topic} == {Topic.ACTUAL, Topic.PREDICTION}
    return roles and not set(other.texts).isdisjoint(changed.texts)


def _outlasts(other: Answer, changed: Answer) -> bool:
    if other.turn <= changed.turn:
        # An outcome that is in view must not be guessed anew because the prediction has changed.
        return other.is_open or other.is_said or (other.topic is Topic.ACTUAL and any(other.texts))
    is_stale = other.subject is not None or other.choice.place in changed.choice.stales or changed.topic is Topic.TASK
    return other.is_said and not is_stale


def revised(answers: Sequence[Answer], old: Answer, texts: tuple[str, ...]) -> list[Answer]:
    """What still stands once the user has changed one answer. The rest is left to be guessed again."""
    old = next((one for one in answers if one.key == old.key), old)
    new = replace(old, texts=texts, is_said=True)
    if clash := next((one for one in answers if _clashes(one, new)), None):
        answers = [one for one in answers if one.turn < clash.turn]
    standing = [new if one.key == new.key else one for one in answers if one.key == new.key or _outlasts(one, new)]
    if new.topic is Topic.CLASS_SCORE:  # A column is for one class, so the two classes trade columns.
        standing = [
            replace(one, texts=old.texts) if one is not new and (one.topic, one.texts) == (new.topic, texts) else one
            for one in standing
        ]
    return standing if new in standing else in_turn([*standing, new])
