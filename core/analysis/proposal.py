"""A whole reading of a file for the user to confirm: each question with its answer, and the study that results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.asking import Answer, guessed_through, in_turn, with_answers
from core.analysis.options import Option, Options
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.problems import InputError, Question, Topic
from core.roles.columns import WHICH_OUTCOME, WHICH_PREDICTION
from core.roles.logarithms import Logarithm
from core.roles.roles import HIGHER, LOWER, NO_COLUMN, RolePicks, Task
from core.wording import quoted, without_flags

MOST_SUBJECTS = 100


@dataclass(frozen=True)
class Entry:
    """One line of the page. Lines that follow one another may share a `heading`."""

    heading: str
    answer: Answer
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Proposal:
    """`given` is what to apply to the analysis. `entries` also show what the file settles by itself."""

    given: tuple[Answer, ...]
    entries: tuple[Entry, ...]
    result: Study | InputError

    @property
    def answers(self) -> list[Answer]:
        return in_turn({one.key: one for one in (*self.given, *(entry.answer for entry in self.entries))}.values())

    @property
    def open_entries(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.answer.is_open]

    @property
    def previewed(self) -> Study | InputError:
        """The result, with the focus on a model whose direction is in question."""
        asked = (entry.answer.subject for entry in self.open_entries if entry.answer.topic is Topic.DIRECTION)
        if isinstance(self.result, Study) and (model := next(asked, None)):
            return replace(self.result, analysis=choices.FOCUS.set(self.result.analysis, model))
        return self.result

    @property
    def unlisted(self) -> int:
        """How many guesses are past what a page can list."""
        return sum(answer.is_open for answer in self.given) - len(self.open_entries)


def _settled(topic: Topic, text: str, *texts: str, options: Sequence[str] = (), subject: str | None = None) -> Answer:
    return Answer(Question(topic, text, options), texts, subject, is_open=False)


def _as_picked(picks: RolePicks) -> Iterator[Answer]:
    """Where there is no study, other columns are the way to get one."""
    yield _settled(Topic.ACTUAL, WHICH_OUTCOME, *([] if picks.actual is None else [picks.actual]))
    yield _settled(Topic.PREDICTION, WHICH_PREDICTION, *picks.predictions)


def _as_studied(study: Study, options: Options) -> Iterator[Answer]:
    roles, first = study.roles, study.roles.models[0]
    yield _settled(Topic.ACTUAL, WHICH_OUTCOME, roles.actual or NO_COLUMN)
    yield _settled(Topic.PREDICTION, WHICH_PREDICTION, *roles.listed)
    for column, kind in study.analysis.logarithms:
        text = f"Does {quoted(column)} hold logarithms, to be turned back into amounts?"
        yield _settled(Topic.LOGARITHM, text, kind, options=tuple(Logarithm), subject=column)
    if roles.actual and roles.task is not Task.BINARY and options.could_be_classes_or_amounts(roles.actual):
        text = f"Are the numbers in {quoted(roles.actual)} classes, or amounts?"
        yield _settled(Topic.TASK, text, roles.task.value, options=(Task.MULTICLASS.value, Task.REGRESSION.value))
    if roles.actual and len(roles.classes) > 1:
        every = [""] if len(roles.classes) > 2 and (first.label or first.class_scores) else []
        yield _settled(
            Topic.POSITIVE, "Which class are you looking for?", roles.positive, options=(*every, *roles.classes)
        )
    for model in study.scored_models:
        if not (model.columns.is_confidence or model.columns.class_scores):
            way = LOWER if model.columns.lower_is_positive else HIGHER
            yield _settled(Topic.DIRECTION, "", way, options=(HIGHER, LOWER), subject=model.name)


def _listed(given: Sequence[Answer], found: Sequence[Answer]) -> list[Answer]:
    answers = {answer.key: answer for answer in found}
    for answer in given:
        if answer.is_open or answer.key not in answers:
            answers[answer.key] = answer
        else:
            answers[answer.key] = replace(answers[answer.key], is_said=answer.is_said)
    by_topic: dict[Topic, list[Answer]] = {}
    for answer in in_turn(answers.values()):
        by_topic.setdefault(answer.topic, []).append(answer)
    return [answer for some in by_topic.values() for answer in some[:MOST_SUBJECTS]]


def _heading(answer: Answer) -> str:
    return "Which way do the scores point?" if answer.topic is Topic.DIRECTION else without_flags(str(answer.question))


def proposed(start: Analysis, source: Source, given: Sequence[Answer] = (), earlier: Study | None = None) -> Proposal:
    """`source` is the data of `start`, and `earlier` its study if it has one."""
    analysis = start

    def attempt(answers: Sequence[Answer]) -> Study:
        nonlocal analysis, source
        analysis = with_answers(start, answers, source.table)
        source = load(analysis, source)
        return study_of(analysis, source, earlier)

    given, result = guessed_through(attempt, given)
    if isinstance(result, Study):
        options = Options(source.table, result.roles.actual, result.roles.positive)
        found = list(_as_studied(result, options))
    else:
        options = Options(source.table, analysis.picks.actual, analysis.picks.positive)
        found = list(_as_picked(analysis.picks))
    entries = (Entry(_heading(answer), answer, options.of(answer)) for answer in _listed(given, found))
    return Proposal(tuple(given), tuple(entries), result)
