"""Every choice that has a flag. Flags are applied in this order, so a choice makes only later ones stale."""

from contextlib import suppress
from functools import partial
from typing import Any

from core.analysis import follow_ups, forms, reshaping
from core.analysis.analysis import EXTRA_TOPICS, Analysis, Axes, Topic
from core.analysis.choice import Choice, Group
from core.analysis.follow_ups import CLASSES, INTERVALS, STAKES
from core.analysis.style_choices import STYLE_CHOICES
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


def _add(group: Group, owner: str, flag: str, form: forms.Form, about: str, place: str = "", **details: Any) -> Choice:
    """Without a `place`, it is the field of `owner` that is called as the flag is."""
    CHOICES.append(Choice(flag, group, place or owner + flag.replace("-", "_"), form, about, **details))
    return CHOICES[-1]


_reading = partial(_add, Group.READING, "reading.")
_parsing = partial(_reading, follow_up=follow_ups.read_otherwise)
_files = partial(_add, Group.FILES, "")
_columns = partial(_add, Group.COLUMNS, "picks.")
_rows = partial(_add, Group.ROWS, "")
_probabilities = partial(_add, Group.PROBABILITIES, "")
_cutoff = partial(_add, Group.CUTOFF, "")
_looks = partial(_add, Group.LOOKS, "looks.")
_style = partial(_add, Group.STYLE, "looks.")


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


_parsing("encoding", forms.Form("NAME"), "such as utf-8, cp1252 or shift_jis")
_parsing(
    "delimiter",
    forms.Word("D", words={name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t"}, closed=False),
    "one character, or tab or space",
)
_parsing(
    "decimal",
    forms.Word("MARK", words={name: mark for mark, name in DECIMAL_MARKS.items()}, closed=False),
    "the decimal mark: . or ,",
)
_parsing("header-row", forms.Count("LINE"), "the line that holds the column names; 0 for none")
_reading("sheet", forms.Form("NAME"), "the sheet of a workbook", follow_up=follow_ups.after_sheet)
MISSING = _parsing("missing", forms.Names("TEXT"), "a marker for a missing value, such as -999; repeatable")
NOT_MISSING = _reading(
    "not-missing",
    forms.Names("NUMBER"),
    "a number such as -999 that is a real value; repeatable",
    "not_missing",
    as_spelled=lambda analysis, texts: tuple(f"{typed_number(text):.15g}" for text in texts),
)
_reading(
    "date-order",
    forms.Word("ORDER", words={order: order for order in DATE_ORDERS}),
    "for dates such as 01/02/2026: day-first or month-first",
)

OUTCOMES = _files(
    "outcomes",
    forms.File("FILE"),
    "a second file with the outcomes",
    in_force=lambda analysis: "to be asked" if analysis.earlier_outcomes else analysis.outcomes,
    follow_up=follow_ups.after_outcomes,
)
PREDICTIONS_FROM = _files(
    "predictions-from",
    forms.Files("FILE"),
    "another model's predictions for the same cases; repeatable",
    "more_predictions",
    in_force=lambda analysis: "to be asked" if analysis.earlier_predictions else analysis.more_predictions,
    follow_up=follow_ups.after_model_files,
)
REFERENCE = _files(
    "reference",
    forms.File("FILE"),
    "a file to compare with, such as last month's or the development sample",
    stales=("reference_rows", "earlier_reference"),
)
MODEL_COLUMN = _files(
    "model-column",
    forms.Form("COL", NO_COLUMN),
    "the column that names the model, where each case has a row for each",
    in_force=lambda analysis: (analysis.layout.model_column or NO_COLUMN) if analysis.layout else analysis.model_column,
    follow_up=reshaping.after_model_column,
)
KEY = _files("key", _COLUMN, "the column that tells which case a row is about", follow_up=reshaping.after_key)
UNMATCHED = _files(
    "unmatched",
    forms.Form("CLASS"),
    "the outcome of rows that the outcomes file does not list, or unknown",
    stales=("goal",),
    as_spelled=lambda analysis, label: UNKNOWN if label and label.casefold() == UNKNOWN else label,
    follow_up=follow_ups.after_unmatched,
)
BLANK_SETS = _files(
    "blank-sets",
    forms.Word("{empty,missing}", words={meaning: meaning for meaning in BLANK_MEANINGS}),
    "among sets of labels, whether a blank cell has no labels or is missing",
    stales=("goal",),
    follow_up=follow_ups.after_new_values,
)
_files(
    "logarithm",
    forms.PairList("COL=KIND", fits=lambda left, right, table: "=" not in right, right=forms.one_of(Logarithm)),
    "a column of logarithms to turn back into amounts: ln, log1p, log10, log2 or none",
    "logarithms",
    follow_up=follow_ups.after_new_values,
)

ACTUAL = _columns(
    "actual",
    forms.Form("COL", NO_COLUMN),
    "the column that says what really happened",
    stales=(*CLASSES, "picks.score_is_for", *STAKES, *INTERVALS),
    in_force=_guessed("actual"),
    follow_up=follow_ups.after_actual,
)
PREDICTIONS = _columns(
    "prediction",
    forms.Names("COL"),
    "scores, labels or values; repeat for several models",
    "picks.predictions",
    follow_up=follow_ups.after_predictions,
)
_columns(
    "class-score",
    forms.PairList("CLASS=COL", fits=lambda left, right, table: table.find(right)),
    "the probability column of a class",
    "picks.class_scores",
    stales=("goal",),
)
_columns(
    "same-class",
    forms.PairList("PREDICTED=ACTUAL", fits=lambda left, right, table: left and left[-1] not in "<>"),
    "a predicted label that is spelled differently",
    stales=("goal",),
)
TASK = _columns(
    "task",
    forms.one_of(Task),
    "two classes, several classes or amounts",
    stales=("picks.negative", *STAKES, *INTERVALS),
    in_force=_guessed("task"),
    follow_up=follow_ups.after_task,
)
POSITIVE = _columns(
    "positive",
    forms.Form("CLASS"),
    "the positive class",
    stales=("picks.negative", *STAKES, *INTERVALS),
    in_force=_guessed("positive"),
    as_spelled=_class_named,
    follow_up=follow_ups.after_positive,
)
NEGATIVE = _columns(
    "negative",
    forms.Form("CLASS"),
    "the negative class; rows of other classes are left out",
    stales=("goal",),
    in_force=_guessed("negative"),
    as_spelled=_class_named,
)
SCORE_IS_FOR = _columns(
    "score-is-for", forms.Form("COL", NO_COLUMN), "the score is the confidence in this column's label", stales=("goal",)
)
# Naming the scale that is in force still counts, since it answers a doubt about the scores.
SCALE = _columns(
    "scale",
    forms.one_of(Scale),
    "how to take the scores",
    stales=("picks.scales",),
    in_force=lambda analysis: ...,
    follow_up=follow_ups.after_scale,
)
SCALE_OF = _columns(
    "scale-of",
    forms.PairList("COL=SCALE", right=forms.one_of(Scale)),
    "the same, for one model",
    "picks.scales",
    in_force=lambda analysis: ...,
    follow_up=follow_ups.after_scale,
)
_columns(
    "lower-is-positive", forms.Switch(None), "low scores mean the positive class", stales=("picks.directions", "goal")
)
DIRECTIONS = _columns(
    "lower-is-positive-for",
    forms.Marked("COL"),
    "the same, for one model",
    "picks.directions",
    follow_up=follow_ups.after_direction,
)
_columns(
    "higher-is-positive-for",
    forms.Marked("COL", mark=False),
    "high scores of this model mean the positive class",
    "picks.directions",
    follow_up=follow_ups.after_direction,
)
WEIGHT = _columns("weight", _COLUMN, "sampling weights", stales=("picks.count", "goal"))
COUNT = _columns("count", _COLUMN, "how many rows each row stands for", stales=("picks.weight", "goal"))
CLUSTER = _columns(
    "cluster",
    forms.ColumnOrNone("COL", NO_COLUMN),
    "rows with the same value belong together, such as a patient's; or none",
    follow_up=follow_ups.after_belonging,
)
TIME = _columns(
    "time",
    forms.ColumnOrNone("COL", NO_COLUMN),
    "the rows' time order, along which errors may run in streaks; or none",
    follow_up=follow_ups.after_belonging,
)
LOWER = _columns("lower", forms.ForModels("[MODEL=]COL"), "the lower end of a prediction interval, or none; repeatable")
UPPER = _columns("upper", forms.ForModels("[MODEL=]COL"), "its upper end")
INTERVAL_LEVEL = _columns(
    "interval-level", forms.Number("X"), "the share of actual values that it is meant to hold", as_spelled=_a_level
)
TOLERANCE = _columns(
    "tolerance",
    forms.Margin("X"),
    "the miss that still counts as right: an amount, or a percent of the actual value",
    "scenario.tolerance",
)
PREDICTORS = _columns(
    "predictors", forms.Count("P"), "the number of predictors, for adjusted R²", "scenario.predictors"
)

WHERE = _rows("where", forms.Filters("COL=VALUE"), "use only these rows; COL!=VALUE leaves them out", "scenario.where")
TUNE_ON = _rows(
    "tune-on",
    forms.Filter("COL=VALUE"),
    "choose the cutoff on these rows, and report on the others",
    "scenario.tune_on",
)
REFERENCE_ROWS = _rows(
    "reference-rows",
    forms.Filters("COL=VALUE"),
    "compare the other rows with these; with --reference, take only these rows of that file",
    stales=("earlier_reference",),
)
SEGMENT = _rows("segment", _COLUMN, "also report for each value of this column", stales=("segment_by", "edges"))
SEGMENT_BY = _rows("segment-by", forms.one_of(GroupBy), "how to form the segments", stales=("edges",))
EDGES = _rows("edges", forms.Edges("X,X", ()), "cut the segments' column here; a value on an edge goes up")

RECALIBRATE = _probabilities(
    "recalibrate",
    forms.Recalibrations("[MODEL=]METHOD"),
    "logistic or isotonic: adds a model with adjusted probabilities after each model, or after MODEL",
    "recalibrations",
)

PAYOFFS = _cutoff(
    "value",
    forms.PairList("CELL=X", fits=lambda left, right, table: True),
    "the payoff of tp, fp, fn or tn: a number, a column, or such as 0.8*amount-5",
    "scenario.payoffs",
    follow_up=follow_ups.after_payoffs,
)
_cutoff(
    "rank-by-value",
    forms.EveryValuation(None),
    "after each model with probabilities, add one that ranks rows by their expected gain from being flagged",
    "valuations",
)
RANK_BY_VALUE = _cutoff(
    "rank-by-value-of", forms.Valuations("MODEL"), "the same, for one model; repeatable", "valuations"
)
PREVALENCE = _cutoff(
    "prevalence", forms.Number("X"), "the share of positives where the model will be used", "scenario.prevalence"
)
TOP = _cutoff(
    "top",
    forms.Places("N"),
    "flag the top N rows, in place of a cutoff",
    stales=("goal", "top_set_on"),
    follow_up=follow_ups.after_top,
)
PER = _cutoff(
    "per", forms.one_of(CAPACITY_PERIODS), "so many for each period of the --time column", stales=("top_set_on",)
)

FOCUS = _looks("focus", forms.Form("MODEL"), "the model to show, among several")
TIME_METRIC = _looks("time-metric", forms.Form("KEY"), "the figure to follow over time")
PERIOD = _looks("period", forms.one_of(PERIODS), "the periods to follow it by")
SERIES = _looks("series", forms.Filters("COL=VALUE"), "the series to draw actual and forecast for")
DRIFT_COLUMN = _looks("drift-column", _COLUMN, "the column to draw against the reference")
SEGMENT_METRIC = _looks("segment-metric", forms.Form("KEY"), "the figure to draw the segments by")
SEGMENT_ALSO = _looks(
    "segment-also", forms.Names("KEY"), "another figure for their table; repeatable", "looks.segment_extras"
)
LEAVE_OUT = _looks(
    "leave-out",
    forms.SomeOf("PART,PART", (), forms.one_of(Topic).words),
    f"parts of the report: {', '.join(Topic)}",
    "looks.omitted",
)
INCLUDE = _looks(
    "include",
    forms.SomeOf("PART,PART", (), forms.one_of(EXTRA_TOPICS).words),
    f"further parts of the report: {', '.join(EXTRA_TOPICS)}",
    "looks.included",
)
REPORT_TITLE = _looks("report-title", forms.Form("TEXT"), "the report's title", "looks.report_title")

AXES = _style("axes", forms.one_of(Axes), "for amounts; by default, log if they need it")
COLOUR_BY = _style("colour-by", _COLUMN, "colour a scatter's dots by this column")

CHOICES += STYLE_CHOICES
