"""What was assumed and what was left out."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from core.analysis.study import Study
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.scope import NO_OUTCOME
from core.metrics.calibration import certain_rows
from core.metrics.metric import Effort, Estimate
from core.metrics.ranks import roc_auc
from core.reading.options import DELIMITERS
from core.reading.table import Table
from core.roles.roles import ModelColumns, Scale, Task
from core.wording import counted, fixed, listed, percent, quoted, without_flags


class Remedy(Enum):
    """Where an assumption is changed."""

    NONE = auto()
    READING = auto()
    ROLES = auto()
    FLIP = auto()


@dataclass(frozen=True)
class Note:
    """An `urgent` note changes how the figures should be taken, and is shown without being asked for.

    A `routine` note is one that every file gets.
    """

    text: str
    remedy: Remedy = Remedy.NONE
    urgent: bool = False
    routine: bool = False
    model: ModelColumns | None = None


def _binary_notes(evaluation: Binary) -> list[Note]:
    notes, name = [], quoted(evaluation.name)
    area = roc_auc.measure(evaluation, 0, Effort.NONE)
    if isinstance(area, Estimate) and area.value < 0.5:
        text = f"{name} ranks worse than chance (ROC AUC {fixed(area.value)}). It may point the other way."
        notes.append(
            Note(
                text,
                Remedy.NONE if evaluation.columns.is_confidence else Remedy.FLIP,
                urgent=True,
                model=evaluation.columns,
            )
        )
    if evaluation.has_probabilities and (certain := certain_rows(evaluation)):
        text = f"The calibration slope and intercept leave out {counted(certain)} where {name} is exactly 0 or 1."
        notes.append(Note(text))
    return notes


def _multiclass_notes(evaluation: Multiclass) -> list[Note]:
    matrix, notes = evaluation.matrix, []
    for axis, never, figure in ((0, "is never predicted", "precision"), (1, "never really occurs", "recall")):
        if absent := [label for label, total in zip(matrix.labels, matrix.counts.sum(axis), strict=True) if not total]:
            subject = listed(absent) if len(absent) == 1 else f"Each of {listed(absent)}"
            notes.append(Note(f"{subject} {never}, so its {figure} counts as 0 in the averages."))
    return notes


def notes_of(study: Study) -> list[Note]:
    notes = [Note(text, Remedy.READING) for text in study.table.notes]
    notes += [Note(text, Remedy.ROLES) for text in study.roles.notes]
    notes += [Note(text) for text in (*study.prepared.notes, *(study.fit.notes if study.fit else ()))]
    for evaluation in study.evaluations:
        if isinstance(evaluation, Binary):
            notes += _binary_notes(evaluation)
        elif isinstance(evaluation, Multiclass):
            notes += _multiclass_notes(evaluation)
    if study.analysis.follows_goal:
        notes += [Note(choice.reason, urgent=True) for choice in study.choices if choice.reason]
    if study.binary and study.binary.prevalence:
        share, name = percent(study.binary.prevalence, 4), quoted(study.binary.positive)
        notes.append(Note(f"Figures assume that {share} of cases are {name} in real use. Counts are the file's own."))
    return notes


def how_it_was_read(table: Table) -> str:
    settings, parts = table.settings, []
    if settings.delimiter:
        parts += [f"{settings.encoding} text", f"{DELIMITERS.get(settings.delimiter, settings.delimiter)}-separated"]
        parts.append(f"header on line {settings.header_row}" if settings.header_row else "no header")
    else:
        parts.append(f"sheet {quoted(settings.sheet)}" if settings.sheet else "Parquet")
    if settings.decimal == "," or any(vars(column).get("mark") == "," for column in table.columns):
        parts.append("decimal commas")
    return f"Read as {', '.join(parts)}."


def reading_notes(table: Table) -> list[Note]:
    return [
        Note(how_it_was_read(table), Remedy.READING, routine=True),
        *(Note(text, Remedy.READING) for text in table.notes),
    ]


def assumptions(study: Study) -> list[Note]:
    """The reading and the roles in plain words, and then the notes."""
    roles, model = study.roles, study.evaluation.columns
    texts = [f"{quoted(roles.actual)} says what really happened."] if roles.actual else []
    if roles.task is Task.BINARY:
        texts.append(f"{quoted(roles.positive)} is the positive class, against {quoted(roles.negative_name)}.")
    kind = "predicted amounts" if roles.task is Task.REGRESSION else "predicted labels"
    if roles.task is not Task.REGRESSION and model.score_columns:
        kind = {Scale.PROBABILITY: "probabilities", Scale.PERCENT: "percentages", Scale.SCORE: "plain scores"}[
            model.scale
        ]
    if study.scored:
        kind += f", where {'lower' if model.lower_is_positive else 'higher'} means {quoted(roles.positive)}"
    texts.append(f"{quoted(model.name)} holds {kind}.")
    if roles.weight:
        meaning = "how many rows each row stands for" if roles.weights_are_counts else "each row's sampling weight"
        texts.append(f"{quoted(roles.weight)} is {meaning}.")
    conditions = study.analysis.scenario
    narrowing = [
        Note(f"Only rows where {quoted(name)} is {quoted(value)}.", routine=True) for name, value in conditions.where
    ]
    if conditions.tune_on:
        name, value = conditions.tune_on
        narrowing.append(
            Note(f"Rows where {quoted(name)} is {quoted(value)} choose the cutoff. The others are reported.")
        )
    notes = [replace(note, text=without_flags(note.text)) for note in notes_of(study)]
    reading = reading_notes(study.table)[0]
    return [reading, *(Note(text, Remedy.ROLES, routine=True) for text in texts), *narrowing, *notes]


def reason_text(reason: str, rows: int) -> str:
    if reason.startswith(("no ", "unusable ")):
        return f"{rows:,} {'has' if rows == 1 else 'have'} {'no usable ' + reason[9:] if reason[0] == 'u' else reason}"
    if reason == "training row":
        return counted(rows, reason)
    return f"{rows:,} {'of ' if reason == 'another class' else ''}{reason}"


def rows_used(study: Study) -> str:
    scope, total = study.prepared.scope, study.table.row_count
    if study.roles.actual is None:
        return f"{scope.left_out.get(NO_OUTCOME, 0):,} of {counted(total)} predicted"
    return f"{scope.used:,} of {counted(total)} used"
