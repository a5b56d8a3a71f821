"""Turns flags into a study."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core.analysis.analysis import Analysis
from core.analysis.saved import Saved, applied_to, is_saved_analysis, read_saved
from core.analysis.source import load
from core.analysis.study import Study, study_of
from core.decisions.goal import Condition, Goal
from core.derived.fit import Recipe
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import parse_cutoff
from core.evaluation.groups import GroupBy
from core.problems import InputError
from core.reading.numbers import typed_number
from core.reading.options import DECIMAL_MARKS, DELIMITERS, ReadOptions
from core.reading.table import Table
from core.roles.roles import Pairs, Scale, Task
from core.wording import counted, quoted


def split_pair(text: str, flag: str, fits: Callable[[str, str], object] = lambda left, right: True) -> tuple[str, str]:
    """Names may hold an equals sign themselves, as <=50K does, so each one is tried."""
    splits = [(text[:place], text[place + 1 :]) for place, letter in enumerate(text) if letter == "="]
    if not splits:
        raise InputError(f"{flag} takes two parts with an equals sign between them, not {quoted(text)}.")
    return next((pair for pair in splits if fits(*pair)), splits[0])


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _reading(flags: Namespace, earlier: ReadOptions) -> ReadOptions:
    by_name = {name: mark for mark, name in (DELIMITERS | DECIMAL_MARKS).items()} | {"\\t": "\t"}
    delimiter, decimal = (by_name.get(text, text) for text in (flags.delimiter, flags.decimal))
    if flags.header_row is not None and flags.header_row < 0:
        raise InputError("--header-row is a line number from 1, or 0 for a file with no header.")
    given = _given(
        encoding=flags.encoding, delimiter=delimiter, decimal=decimal, header_row=flags.header_row, sheet=flags.sheet
    )
    return replace(earlier, **given)


def _goal(flags: Namespace) -> Goal | None:
    if flags.maximize is None:
        if flags.require or flags.confidence:
            raise InputError("--require and --confidence need --maximize, to say what to make the best of.")
        return None
    if flags.cutoff:
        raise InputError("--cutoff and --maximize both set the cutoff. Give one of them.")
    conditions = tuple(map(Condition.parse, flags.require or ()))
    return Goal(flags.maximize.lower(), conditions, typed_number(flags.confidence) if flags.confidence else None)


def _with_evaluate_flags(analysis: Analysis, flags: Namespace, table: Table) -> Analysis:
    def pairs(flag: str, fits: Callable[[str, str], object]) -> Pairs | None:
        texts = getattr(flags, flag.replace("-", "_"))
        texts = [texts] if isinstance(texts, str) else texts
        return tuple(split_pair(text, f"--{flag}", fits) for text in texts) if texts else None

    def starts_with_column(left: str, right: str) -> object:
        return table.find(left)

    named = ("actual", "score_is_for", "positive", "negative", "lower_is_positive", "weight", "count")
    roles = _given(
        **{name: getattr(flags, name) for name in named},
        predictions=flags.prediction and tuple(flags.prediction),
        class_scores=pairs("class-score", lambda left, right: table.find(right)),
        same_class=pairs("same-class", lambda left, right: left and left[-1] not in "<>"),
        scale=flags.scale and Scale(flags.scale),
        task=flags.task and Task(flags.task),
    )
    conditions = _given(
        where=pairs("where", starts_with_column),
        tune_on=next(iter(pairs("tune-on", starts_with_column) or ()), None),
        payoffs=pairs("value", lambda left, right: True),
        prevalence=flags.prevalence and typed_number(flags.prevalence),
        predictors=flags.predictors,
    )
    analysis = replace(
        analysis, **_given(segment=flags.segment, segment_by=flags.segment_by and GroupBy(flags.segment_by))
    )
    if goal := _goal(flags):
        analysis = replace(analysis, goal=goal, follows_goal=True)
    return analysis.with_roles(**roles).with_scenario(**conditions)


def _with_cutoffs(study: Study, texts: list[str] | None) -> Study:
    if not texts:
        return study
    models = [one for one in study.evaluations if isinstance(one, Binary)]
    if not models:
        hint = " Pick one class against the rest with --positive." if study.roles.task is Task.MULTICLASS else ""
        raise InputError(f"--cutoff needs two classes, and this is {study.roles.task.value}.{hint}")
    if len(texts) != len(models):
        models = [model for model in models if model.has_scores] or models
    if len(texts) not in (1, len(models)):
        raise InputError(f"Give --cutoff once, or once for each model: there is {counted(len(models), 'model')}.")
    texts = texts * len(models) if len(texts) == 1 else texts
    return study.with_cutoffs(
        {model.name: parse_cutoff(text, model) for model, text in zip(models, texts, strict=True)}
    )


def _saved(flags: Namespace) -> Saved | None:
    if flags.analysis is None and flags.file and is_saved_analysis(flags.file):
        flags.analysis, flags.file = flags.file, None
    if flags.analysis is None:
        if flags.file is None:
            raise InputError("Name the FILE to evaluate, or a saved analysis with --analysis.")
        return None
    saved = read_saved(flags.analysis)
    if flags.file is None and not saved.analysis.file.exists():
        raise InputError(
            f"{saved.analysis.file.name} is no longer where {flags.analysis.name} expects it. "
            f"Say where it is: sugarcube evaluate FILE --analysis {flags.analysis.name}"
        )
    return applied_to(saved, flags.file) if flags.file else saved


def evaluated(flags: Namespace) -> tuple[Study, tuple[str, ...]]:
    """The study, and notes on how its data differs from a saved analysis's."""
    saved = _saved(flags)
    _goal(flags)  # A wrong call is refused before a large file is read.
    analysis = saved.analysis if saved else Analysis(flags.file)
    analysis = replace(
        analysis, reading=_reading(flags, analysis.reading), **_given(outcomes=flags.outcomes, key=flags.key)
    )
    source = load(analysis)
    study = study_of(_with_evaluate_flags(analysis, flags, source.table), source)
    return _with_cutoffs(study, flags.cutoff), saved.changes_in(source) if saved else ()


def fitted(flags: Namespace) -> Study:
    if not (flags.actual and flags.term):
        raise InputError("A fit needs the outcome (--actual COL) and at least one predictor (--term T).")
    recipe = Recipe(flags.actual, tuple(flags.term), typed_number(flags.test_size), flags.seed, flags.positive)
    analysis = Analysis(flags.file, _reading(flags, ReadOptions()), fits=(recipe,))
    source = load(analysis)
    return _with_cutoffs(study_of(replace(analysis, roles=source.fits[recipe].roles), source), flags.cutoff)
