"""Every choice that has a flag. Flags are applied in this order, so a choice makes only later ones stale."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.analysis import forms, reshaping, targets
from core.analysis.analysis import Analysis
from core.analysis.carrying import carried, with_stand_in
from core.analysis.choice import Choice, Group, cleared
from core.evaluation.groups import GroupBy
from core.problems import InputError
from core.reading.numbers import typed_number
from core.reading.options import DATE_ORDERS, DECIMAL_MARKS, DELIMITERS
from core.roles.class_names import class_named
from core.roles.roles import NO_COLUMN, Scale, Task
from core.shapes.events import UNKNOWN
from core.shapes.label_sets import BLANK_MEANINGS

CHOICES: list[Choice] = []

# These make sense only for one outcome and one positive class.
STAKES = ("goal", "scenario.payoffs", "scenario.prevalence", "looks.segment_metric")
_DIRECTIONS = ("picks.lower_is_positive", "picks.directions")
_CLASSES = ("picks.task", "picks.positive", "picks.negative", "picks.class_scores", "picks.same_class")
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


def _class_named(analysis: Analysis, label: str | None) -> str | None:
    with suppress(InputError):
        return class_named(label, analysis.roles.classes, "") if label and analysis.roles else label
    return label


def _read_otherwise(before: Analysis, after: Analysis) -> Analysis:
    return after if after.carried_from else cleared(after, "roles", "layout", "targets")


def _after_sheet(before: Analysis, after: Analysis) -> Analysis:
    return carried(after) if before.roles else after


def _without_unused_key(analysis: Analysis) -> Analysis:
    is_used = (
        analysis.outcomes or analysis.earlier_outcomes or analysis.more_predictions or analysis.earlier_predictions
    )
    return analysis if is_used else cleared(analysis, "key")


def _after_model_files(before: Analysis, after: Analysis) -> Analysis:
    """For other data, as many files as before stand for the same models. With none, the first file's model stays."""
    after, layout = _without_unused_key(replace(after, earlier_predictions=())), after.layout
    if before.earlier_predictions and len(before.earlier_predictions) == len(after.more_predictions):
        return after
    if after.more_predictions or not (layout and layout.files):
        return reshaping.to_be_reshaped(after)
    gone = {new for file in layout.files[1:] for _, new in file.outputs}
    staying = tuple(name for name in after.picks.predictions if name not in gone)
    after = cleared(replace(after, layout=replace(layout, files=layout.files[:1])), "roles", "targets", "looks.focus")
    return after.with_picks(predictions=staying)


def _after_outcomes(before: Analysis, after: Analysis) -> Analysis:
    after = _without_unused_key(replace(after, earlier_outcomes=None))
    after = after if after.outcomes else cleared(after, "unmatched")
    if before.earlier_outcomes:
        return after
    if before.carried_from and before.roles and before.roles.actual and not before.outcomes:
        return after  # The rule has an outcome already, and this says where to find it.
    if before.outcomes:
        return replace(carried(after, with_outcomes_file=True, with_model_files=True), earlier_outcomes=None)
    if after.layout and after.layout.long:
        after = replace(after, model_column=after.layout.long.column)
    after = cleared(after, "layout", "targets")
    return _after_actual(before, cleared(after, "roles", "picks.actual", *_CLASSES, *STAKES))


def _after_unmatched(before: Analysis, after: Analysis) -> Analysis:
    """The outcome may gain a class, or lose one."""
    return after if after.carried_from else cleared(after, "roles", "targets", *_CLASSES, *STAKES)


def _after_actual(before: Analysis, after: Analysis) -> Analysis:
    """A direction was set for the old outcome's positive class. With no outcome, it is all that is known."""
    if target := targets.target_named(after, after.picks.actual):
        return targets.switched(after, target)
    if before.awaits_outcome and before.roles and before.roles.actual and after.picks.actual:
        return with_stand_in(before, before.roles.actual, after.picks.actual)
    had_outcome = before.roles.actual if before.roles else before.picks.actual
    after = cleared(after, *_DIRECTIONS) if had_outcome else after
    return after.with_picks(predictions=tuple(name for name in after.picks.predictions if name != after.picks.actual))


def _after_predictions(before: Analysis, after: Analysis) -> Analysis:
    """The outcome stays, and so does all that was said about the models that stay."""
    roles, picks, columns = before.roles, after.picks, after.picks.predictions
    if any(name not in columns for _, name in picks.class_scores):
        picks = replace(picks, class_scores=())
    if roles is None:
        return replace(after, picks=replace(picks, actual=None) if picks.actual in columns else picks)
    if roles.actual in columns:
        return cleared(replace(after, picks=picks), "picks.actual", *_CLASSES, *_DIRECTIONS, *STAKES)
    scored = [model for model in roles.models if model.score_columns]
    stays = any(name in columns for model in roles.models for name in model.listed)
    scales = {model.score_columns[0]: picks.scale for model in scored if picks.scale}
    lower = {model.name: picks.lower_is_positive for model in scored if picks.lower_is_positive is not None}
    picks = replace(
        picks,
        actual=roles.actual or picks.actual,
        task=roles.task if stays else picks.task,
        positive=(roles.actual and (stays or len(roles.classes) == 2) and roles.positive) or picks.positive,
        score_is_for=picks.score_is_for if stays else None,
        scale=None,
        scales=tuple((scales | dict(picks.scales)).items()),
        lower_is_positive=None,
        directions=tuple((lower | dict(picks.directions)).items()),
    )
    after = replace(after, picks=picks)
    return after if picks.positive or not roles.positive else cleared(after, *STAKES)


def _after_task(before: Analysis, after: Analysis) -> Analysis:
    return after if after.picks.task is Task.BINARY else cleared(after, "picks.positive")


def _after_positive(before: Analysis, after: Analysis) -> Analysis:
    """No positive class goes back to all the classes."""
    picks, roles = after.picks, before.roles
    if picks.task is (Task.REGRESSION if picks.positive else Task.BINARY):
        after = after.with_picks(task=None)
    if not (before.carried_from and roles and roles.actual and len(roles.classes) == 2):
        return cleared(after, *_DIRECTIONS)
    # Other data may have no outcomes to show which way a score points, but the rule knows.
    swapped = picks.positive == roles.negative
    single = (model for model in roles.models if model.score and not (model.class_scores or model.is_confidence))
    directions = tuple((model.name, model.lower_is_positive != swapped) for model in single)
    return after.with_picks(directions=directions, negative=roles.positive if swapped else None)


def _after_scale(before: Analysis, after: Analysis) -> Analysis:
    """The user vouches for these scores, so they are no longer held against the earlier ones."""
    picks = after.picks
    named = {name for name, _ in picks.scales}
    scores = (model.score for model in (before.roles.models if before.roles else ()) if model.score)
    said = {name: scale for name in (*scores, *named) if (scale := picks.scale_of((name,)))}
    return replace(
        after,
        # On other data, a fit that has such a score among its predictors must take it the same way.
        fits=tuple(
            replace(one, scales=tuple((dict(one.scales) | said).items())) if before.carried_from else one
            for one in after.fits
        ),
        decisions=tuple(
            replace(one, spread=None) if picks.scale or one.model in named else one for one in after.decisions
        ),
    )


def _after_direction(before: Analysis, after: Analysis) -> Analysis:
    """A model that was turned round loses its search. The others keep theirs, and with them the goal."""
    was = {model.name: model.lower_is_positive for model in before.roles.models} if before.roles else {}
    was = dict(before.picks.directions) | was
    turned = {name for name, lower in after.picks.directions if lower != was.get(name)}
    after = after.with_decisions(one.without_search() for one in after.decisions if one.model in turned)
    return after if any(one.search for one in after.decisions) else cleared(after, "goal")


def _after_belonging(before: Analysis, after: Analysis) -> Analysis:
    """A promise made for the rows as they were taken to be does not hold for them now."""
    return cleared(after, "goal") if after.goal and after.goal.confidence else after


def _after_payoffs(before: Analysis, after: Analysis) -> Analysis:
    needs_payoffs = after.goal and "value" in (after.goal.maximize, *(one.key for one in after.goal.conditions))
    return cleared(after, "goal") if needs_payoffs and not after.scenario.payoffs else after


_reading("encoding", forms.Form("NAME"), "such as utf-8, cp1252 or shift_jis", follow_up=_read_otherwise)
_reading(
    "delimiter",
    forms.Word("D", words={name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t"}, closed=False),
    "one character, or tab or space",
    follow_up=_read_otherwise,
)
DECIMAL = _reading(
    "decimal",
    forms.Word("MARK", words={name: mark for mark, name in DECIMAL_MARKS.items()}, closed=False),
    "the decimal mark: . or ,",
    follow_up=_read_otherwise,
)
_reading(
    "header-row", forms.Count("LINE"), "the line that holds the column names; 0 for none", follow_up=_read_otherwise
)
_reading("sheet", forms.Form("NAME"), "the sheet of a workbook", follow_up=_after_sheet)
MISSING = _reading(
    "missing",
    forms.Names("TEXT"),
    "a marker for a missing value, such as -999; repeatable",
    follow_up=_read_otherwise,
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
    follow_up=_after_outcomes,
)
PREDICTIONS_FROM = _choice(
    "predictions-from",
    Group.FILES,
    "more_predictions",
    forms.Files("FILE"),
    "another model's predictions for the same cases; repeatable",
    in_force=lambda analysis: "to be asked" if analysis.earlier_predictions else analysis.more_predictions,
    follow_up=_after_model_files,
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
    follow_up=_after_unmatched,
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

ACTUAL = _pick(
    "actual",
    forms.Form("COL", NO_COLUMN),
    "the column that says what really happened",
    stales=(*_CLASSES, "picks.score_is_for", *STAKES),
    in_force=_guessed("actual"),
    follow_up=_after_actual,
)
PREDICTIONS = _pick(
    "prediction",
    forms.Names("COL"),
    "scores, labels or values; repeat for several models",
    "predictions",
    follow_up=_after_predictions,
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
    stales=("picks.negative", *STAKES),
    in_force=_guessed("task"),
    follow_up=_after_task,
)
POSITIVE = _pick(
    "positive",
    forms.Form("CLASS"),
    "the positive class",
    stales=("picks.negative", *STAKES),
    in_force=_guessed("positive"),
    as_spelled=_class_named,
    follow_up=_after_positive,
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
    follow_up=_after_scale,
)
SCALE_OF = _pick(
    "scale-of",
    forms.PairList("COL=SCALE", right=forms.one_of(Scale)),
    "the same, for one model",
    "scales",
    in_force=lambda analysis: ...,
    follow_up=_after_scale,
)
_pick(
    "lower-is-positive", forms.Switch(None), "low scores mean the positive class", stales=("picks.directions", "goal")
)
DIRECTIONS = _pick(
    "lower-is-positive-for", forms.Marked("COL"), "the same, for one model", "directions", follow_up=_after_direction
)
_pick(
    "higher-is-positive-for",
    forms.Marked("COL", mark=False),
    "high scores of this model mean the positive class",
    "directions",
    follow_up=_after_direction,
)
WEIGHT = _pick("weight", _COLUMN, "sampling weights", stales=("picks.count", "goal"))
COUNT = _pick("count", _COLUMN, "how many rows each row stands for", stales=("picks.weight", "goal"))
CLUSTER = _pick(
    "cluster",
    forms.ColumnOrNone("COL", NO_COLUMN),
    "rows with the same value belong together, such as a patient's; or none",
    follow_up=_after_belonging,
)
TIME = _pick(
    "time",
    forms.ColumnOrNone("COL", NO_COLUMN),
    "the rows' time order, along which errors may run in streaks; or none",
    follow_up=_after_belonging,
)
PREDICTORS = _choice(
    "predictors", Group.COLUMNS, "scenario.predictors", forms.Count("P"), "the number of predictors, for adjusted R²"
)

WHERE = _choice("where", Group.ROWS, "scenario.where", forms.PairList("COL=VALUE"), "use only these rows")
TUNE_ON = _choice(
    "tune-on",
    Group.ROWS,
    "scenario.tune_on",
    forms.Pair("COL=VALUE"),
    "choose the cutoff on these rows, and report on the others",
)
SEGMENT = _choice(
    "segment", Group.ROWS, "segment", _COLUMN, "also report for each value of this column", stales=("segment_by",)
)
SEGMENT_BY = _choice("segment-by", Group.ROWS, "segment_by", forms.one_of(GroupBy), "how to form the segments")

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
    "the payoff of tp, fp, fn or tn: a number or a column",
    follow_up=_after_payoffs,
)
PREVALENCE = _choice(
    "prevalence",
    Group.CUTOFF,
    "scenario.prevalence",
    forms.Number("X"),
    "the share of positives where the model will be used",
)

FOCUS = _choice("focus", Group.LOOKS, "looks.focus", forms.Form("MODEL"), "the model to show, among several")
SEGMENT_METRIC = _choice(
    "segment-metric", Group.LOOKS, "looks.segment_metric", forms.Form("KEY"), "the figure to draw the segments by"
)
