"""Every choice that has a flag. Flags are applied in this order, so a choice makes only later ones stale."""

from contextlib import suppress
from typing import Any

from core.analysis import follow_ups, forms, reshaping
from core.analysis.analysis import Analysis, Axes, Topic
from core.analysis.choice import Choice, Group, cleared
from core.analysis.follow_ups import CLASSES, INTERVALS, STAKES
from core.analysis.style_choices import STYLE_CHOICES
from core.evaluation.cutoff_text import parse_top
from core.evaluation.groups import PERIODS, GroupBy
from core.evaluation.places import CAPACITY_PERIODS
from core.problems import InputError
from core.reading.numbers import typed_number
from core.reading.options import DATE_ORDERS, DECIMAL_MARKS, DELIMITERS
from core.roles.class_names import class_named
from core.roles.logarithms import Logarithm
from core.roles.roles import NO_COLUMN, Scale, Task
from core.shapes.events import UNKNOWN
from core.shapes.label_sets import BLANK_MEANINGS

CHOICES: list[Choice] = []

_COLUMN = forms.Form("COL")


def _choice(*description: Any, **details: Any) -> Choice:
    CHOICES.append(Choice(*description, **details))
    return CHOICES[-1]


def _reading(flag: str, form: forms.Form, about: str, **details: Any) -> Choice:
    return _choice(flag, Group.READING, f"reading.{flag.replace('-', '_')}", form, about, **details)


def _pick(flag: str, form: forms.Form, about: str, place: str = "", **details: Any) -> Choice:
    return _choice(flag, Group.COLUMNS, f"picks.{place or flag.replace('-', '_')}", form, about, **details)


def _guessed(role: str) -> Any:
    return lambda analysis: (analysis.roles and getattr(analysis.roles, role)) or getattr(analysis.picks, role)


def _a_level(analysis: Analysis, level: float | None) -> float | None:
    if level is not None and not 0 < level < 1:
        raise InputError("An interval's level must be above 0% and below 100%, such as 80% or 0.8 (--interval-level).")
    return level


def _class_named(analysis: Analysis, label: str | None) -> str | None:
    with suppress(InputError):
        return class_named(label, analysis.roles.classes, "") if label and analysis.roles else label
    return label


class _Topics(forms.Form):
    def read(self, text: str, flag: str) -> tuple[Topic, ...]:
        named = {forms.one_of(Topic).read(name.strip(), flag) for name in text.split(",")}
        return tuple(topic for topic in Topic if topic in named)

    def spell(self, value: Any) -> list[str]:
        return [",".join(value)] if value else []


class _Places(forms.Form):
    def read(self, text: str, flag: str) -> int:
        return parse_top(text)


_reading("encoding", forms.Form("NAME"), "such as utf-8, cp1252 or shift_jis", follow_up=follow_ups.read_otherwise)
_reading(
    "delimiter",
    forms.Word("D", words={name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t"}, closed=False),
    "one character, or tab or space",
    follow_up=follow_ups.read_otherwise,
)
DECIMAL = _reading(
    "decimal",
    forms.Word("MARK", words={name: mark for mark, name in DECIMAL_MARKS.items()}, closed=False),
    "the decimal mark: . or ,",
    follow_up=follow_ups.read_otherwise,
)
_reading(
    "header-row",
    forms.Count("LINE"),
    "the line that holds the column names; 0 for none",
    follow_up=follow_ups.read_otherwise,
)
_reading("sheet", forms.Form("NAME"), "the sheet of a workbook", follow_up=follow_ups.after_sheet)
MISSING = _reading(
    "missing",
    forms.Names("TEXT"),
    "a marker for a missing value, such as -999; repeatable",
    follow_up=follow_ups.read_otherwise,
)
NOT_MISSING = _choice(
    "not-missing",
    Group.READING,
    "not_missing",
    forms.Names("NUMBER"),
    "a number such as -999 that is a real value; repeatable",
    as_spelled=lambda analysis, texts: tuple(f"{typed_number(text):.15g}" for text in texts),
)
_reading(
    "date-order",
    forms.Word("ORDER", words={order: order for order in DATE_ORDERS}),
    "for dates such as 01/02/2026: day-first or month-first",
)

OUTCOMES = _choice(
    "outcomes",
    Group.FILES,
    "outcomes",
    forms.File("FILE"),
    "a second file with the outcomes",
    in_force=lambda analysis: "to be asked" if analysis.earlier_outcomes else analysis.outcomes,
    follow_up=follow_ups.after_outcomes,
)
PREDICTIONS_FROM = _choice(
    "predictions-from",
    Group.FILES,
    "more_predictions",
    forms.Files("FILE"),
    "another model's predictions for the same cases; repeatable",
    in_force=lambda analysis: "to be asked" if analysis.earlier_predictions else analysis.more_predictions,
    follow_up=follow_ups.after_model_files,
)
REFERENCE = _choice(
    "reference",
    Group.FILES,
    "reference",
    forms.File("FILE"),
    "a file to compare with, such as last month's or the development sample",
    stales=("reference_rows", "earlier_reference"),
)
MODEL_COLUMN = _choice(
    "model-column",
    Group.FILES,
    "model_column",
    forms.Form("COL", NO_COLUMN),
    "the column that names the model, where each case has a row for each",
    in_force=lambda analysis: (analysis.layout.model_column or NO_COLUMN) if analysis.layout else analysis.model_column,
    follow_up=reshaping.after_model_column,
)
KEY = _choice(
    "key", Group.FILES, "key", _COLUMN, "the column that tells which case a row is about", follow_up=reshaping.after_key
)
UNMATCHED = _choice(
    "unmatched",
    Group.FILES,
    "unmatched",
    forms.Form("CLASS"),
    "the outcome of rows that the outcomes file does not list, or unknown",
    stales=("goal",),
    as_spelled=lambda analysis, label: UNKNOWN if label and label.casefold() == UNKNOWN else label,
    follow_up=follow_ups.after_unmatched,
)
BLANK_SETS = _choice(
    "blank-sets",
    Group.FILES,
    "blank_sets",
    forms.Word("{empty,missing}", words={meaning: meaning for meaning in BLANK_MEANINGS}),
    "among sets of labels, whether a blank cell has no labels or is missing",
    stales=("goal",),
    follow_up=lambda before, after: after if after.carried_from else cleared(after, "roles", "targets"),
)
LOGARITHMS = _choice(
    "logarithm",
    Group.FILES,
    "logarithms",
    forms.PairList("COL=KIND", fits=lambda left, right, table: "=" not in right, right=forms.one_of(Logarithm)),
    "a column of logarithms to turn back into amounts: ln, log1p, log10, log2 or none",
    follow_up=lambda before, after: after if after.carried_from else cleared(after, "roles", "targets"),
)

ACTUAL = _pick(
    "actual",
    forms.Form("COL", NO_COLUMN),
    "the column that says what really happened",
    stales=(*CLASSES, "picks.score_is_for", *STAKES, *INTERVALS),
    in_force=_guessed("actual"),
    follow_up=follow_ups.after_actual,
)
PREDICTIONS = _pick(
    "prediction",
    forms.Names("COL"),
    "scores, labels or values; repeat for several models",
    "predictions",
    follow_up=follow_ups.after_predictions,
)
CLASS_SCORES = _pick(
    "class-score",
    forms.PairList("CLASS=COL", fits=lambda left, right, table: table.find(right)),
    "the probability column of a class",
    "class_scores",
    stales=("goal",),
)
SAME_CLASS = _pick(
    "same-class",
    forms.PairList("PREDICTED=ACTUAL", fits=lambda left, right, table: left and left[-1] not in "<>"),
    "a predicted label that is spelled differently",
    stales=("goal",),
)
TASK = _pick(
    "task",
    forms.one_of(Task),
    "two classes, several classes or amounts",
    stales=("picks.negative", *STAKES, *INTERVALS),
    in_force=_guessed("task"),
    follow_up=follow_ups.after_task,
)
POSITIVE = _pick(
    "positive",
    forms.Form("CLASS"),
    "the positive class",
    stales=("picks.negative", *STAKES, *INTERVALS),
    in_force=_guessed("positive"),
    as_spelled=_class_named,
    follow_up=follow_ups.after_positive,
)
NEGATIVE = _pick(
    "negative",
    forms.Form("CLASS"),
    "the negative class; rows of other classes are left out",
    stales=("goal",),
    in_force=_guessed("negative"),
    as_spelled=_class_named,
)
SCORE_IS_FOR = _pick(
    "score-is-for", forms.Form("COL", NO_COLUMN), "the score is the confidence in this column's label", stales=("goal",)
)
# Naming the scale that is in force still counts, since it answers a doubt about the scores.
SCALE = _pick(
    "scale",
    forms.one_of(Scale),
    "how to take the scores",
    stales=("picks.scales",),
    in_force=lambda analysis: ...,
    follow_up=follow_ups.after_scale,
)
SCALE_OF = _pick(
    "scale-of",
    forms.PairList("COL=SCALE", right=forms.one_of(Scale)),
    "the same, for one model",
    "scales",
    in_force=lambda analysis: ...,
    follow_up=follow_ups.after_scale,
)
_pick(
    "lower-is-positive", forms.Switch(None), "low scores mean the positive class", stales=("picks.directions", "goal")
)
DIRECTIONS = _pick(
    "lower-is-positive-for",
    forms.Marked("COL"),
    "the same, for one model",
    "directions",
    follow_up=follow_ups.after_direction,
)
_pick(
    "higher-is-positive-for",
    forms.Marked("COL", mark=False),
    "high scores of this model mean the positive class",
    "directions",
    follow_up=follow_ups.after_direction,
)
WEIGHT = _pick("weight", _COLUMN, "sampling weights", stales=("picks.count", "goal"))
COUNT = _pick("count", _COLUMN, "how many rows each row stands for", stales=("picks.weight", "goal"))
CLUSTER = _pick(
    "cluster",
    forms.ColumnOrNone("COL", NO_COLUMN),
    "rows with the same value belong together, such as a patient's; or none",
    follow_up=follow_ups.after_belonging,
)
TIME = _pick(
    "time",
    forms.ColumnOrNone("COL", NO_COLUMN),
    "the rows' time order, along which errors may run in streaks; or none",
    follow_up=follow_ups.after_belonging,
)
LOWER = _pick("lower", forms.ForModels("[MODEL=]COL"), "the lower end of a prediction interval, or none; repeatable")
UPPER = _pick("upper", forms.ForModels("[MODEL=]COL"), "its upper end")
INTERVAL_LEVEL = _pick(
    "interval-level", forms.Number("X"), "the share of actual values that it is meant to hold", as_spelled=_a_level
)
TOLERANCE = _choice(
    "tolerance",
    Group.COLUMNS,
    "scenario.tolerance",
    forms.Margin("X"),
    "the miss that still counts as right: an amount, or a percent of the actual value",
)
PREDICTORS = _choice(
    "predictors", Group.COLUMNS, "scenario.predictors", forms.Count("P"), "the number of predictors, for adjusted R²"
)

WHERE = _choice(
    "where", Group.ROWS, "scenario.where", forms.Filters("COL=VALUE"), "use only these rows; COL!=VALUE leaves them out"
)
TUNE_ON = _choice(
    "tune-on",
    Group.ROWS,
    "scenario.tune_on",
    forms.Filter("COL=VALUE"),
    "choose the cutoff on these rows, and report on the others",
)
REFERENCE_ROWS = _choice(
    "reference-rows",
    Group.ROWS,
    "reference_rows",
    forms.Filters("COL=VALUE"),
    "compare the other rows with these; with --reference, take only these rows of that file",
    stales=("earlier_reference",),
)
SEGMENT = _choice(
    "segment",
    Group.ROWS,
    "segment",
    _COLUMN,
    "also report for each value of this column",
    stales=("segment_by", "edges"),
)
SEGMENT_BY = _choice(
    "segment-by", Group.ROWS, "segment_by", forms.one_of(GroupBy), "how to form the segments", stales=("edges",)
)
EDGES = _choice(
    "edges", Group.ROWS, "edges", forms.Edges("X,X", ()), "cut the segments' column here; a value on an edge goes up"
)

RECALIBRATE = _choice(
    "recalibrate",
    Group.PROBABILITIES,
    "recalibrations",
    forms.Recalibrations("[MODEL=]METHOD"),
    "logistic or isotonic: adds a model with adjusted probabilities after each model, or after MODEL",
)

PAYOFFS = _choice(
    "value",
    Group.CUTOFF,
    "scenario.payoffs",
    forms.PairList("CELL=X", fits=lambda left, right, table: True),
    "the payoff of tp, fp, fn or tn: a number, a column, or such as 0.8*amount-5",
    follow_up=follow_ups.after_payoffs,
)
_choice(
    "rank-by-value",
    Group.CUTOFF,
    "valuations",
    forms.EveryValuation(None),
    "after each model with probabilities, add one that ranks rows by their expected gain from being flagged",
)
RANK_BY_VALUE = _choice(
    "rank-by-value-of", Group.CUTOFF, "valuations", forms.Valuations("MODEL"), "the same, for one model; repeatable"
)
PREVALENCE = _choice(
    "prevalence",
    Group.CUTOFF,
    "scenario.prevalence",
    forms.Number("X"),
    "the share of positives where the model will be used",
)
TOP = _choice(
    "top",
    Group.CUTOFF,
    "top",
    _Places("N"),
    "flag the top N rows, in place of a cutoff",
    stales=("goal",),
    follow_up=lambda before, after: after if after.top else cleared(after, "per"),
)
PER = _choice(
    "per",
    Group.CUTOFF,
    "per",
    forms.one_of(CAPACITY_PERIODS),
    "so many for each period of the --time column",
)

FOCUS = _choice("focus", Group.LOOKS, "looks.focus", forms.Form("MODEL"), "the model to show, among several")
TIME_METRIC = _choice(
    "time-metric", Group.LOOKS, "looks.time_metric", forms.Form("KEY"), "the figure to follow over time"
)
PERIOD = _choice("period", Group.LOOKS, "looks.period", forms.one_of(PERIODS), "the periods to follow it by")
SERIES = _choice(
    "series", Group.LOOKS, "looks.series", forms.Filters("COL=VALUE"), "the series to draw actual and forecast for"
)
DRIFT_COLUMN = _choice(
    "drift-column", Group.LOOKS, "looks.drift_column", _COLUMN, "the column to draw against the reference"
)
SEGMENT_METRIC = _choice(
    "segment-metric", Group.LOOKS, "looks.segment_metric", forms.Form("KEY"), "the figure to draw the segments by"
)
SEGMENT_ALSO = _choice(
    "segment-also",
    Group.LOOKS,
    "looks.segment_extras",
    forms.Names("KEY"),
    "another figure for their table; repeatable",
)
LEAVE_OUT = _choice(
    "leave-out", Group.LOOKS, "looks.omitted", _Topics("PART,PART", ()), f"parts of the report: {', '.join(Topic)}"
)
AXES = _choice("axes", Group.STYLE, "looks.axes", forms.one_of(Axes), "for amounts; by default, log if they need it")
COLOUR_BY = _choice("colour-by", Group.STYLE, "looks.colour_by", _COLUMN, "colour a scatter's dots by this column")

CHOICES += STYLE_CHOICES
