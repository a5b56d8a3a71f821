"""The command line that repeats a study."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from core.analysis.analysis import Analysis
from core.analysis.study import Study
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import is_percent, spelled
from core.evaluation.prepare import Scenario
from core.roles.roles import NO_COLUMN

Flags = Iterator[tuple[str, object]]


def _is_one_plain_fit(study: Study) -> bool:
    analysis, fit = study.analysis, study.fit
    untouched = analysis.scenario == Scenario() and not (analysis.follows_goal or analysis.segment or analysis.outcomes)
    return bool(fit and untouched and analysis.roles == fit.roles and not fit.recipe.where)


def _directions(study: Study) -> set[bool | None]:
    return {study.analysis.roles.direction_of(model.name) for model in study.roles.models if model.score}


def needs_saved_analysis(study: Study) -> bool:
    """Whether some choice has no flag."""
    analysis, roles = study.analysis, study.analysis.roles
    added = {column.name for fit in study.source.fits.values() for column in fit.columns}
    named = {*roles.predictions, analysis.segment, *(name for name, _ in analysis.scenario.where)}
    named |= {*(model.name for model in study.roles.models), *(analysis.scenario.tune_on or ())}
    if named & added:
        return not _is_one_plain_fit(study)
    return NO_COLUMN in (roles.actual, roles.score_is_for) or _directions(study) not in ({None}, {True}, set())


def _reading_flags(analysis: Analysis) -> Flags:
    for name, value in vars(analysis.reading).items():
        yield name.replace("_", "-"), "tab" if value == "\t" else value


def _cutoff_flags(study: Study) -> Flags:
    goal = study.analysis.goal
    if goal and study.analysis.follows_goal:
        yield "maximize", goal.maximize
        yield from (("require", condition) for condition in goal.conditions)
        yield "confidence", goal.confidence
        return
    for evaluation, cutoff in zip(study.evaluations, study.cutoffs, strict=True):
        if isinstance(evaluation, Binary) and evaluation.has_scores:
            yield "cutoff", spelled(cutoff, is_percent(evaluation))


def _evaluate_flags(study: Study, spell_path: Callable[[Path], str]) -> Flags:
    analysis = study.pinned()
    roles, conditions = analysis.roles, analysis.scenario
    yield "outcomes", analysis.outcomes and spell_path(analysis.outcomes)
    yield "key", analysis.key
    yield from (("prediction", name) for name in roles.predictions)
    for name in (
        "actual",
        "positive",
        "negative",
        "task",
        "scale",
        "score_is_for",
        "weight",
        "count",
    ):
        yield name.replace("_", "-"), getattr(roles, name)
    yield "lower-is-positive", _directions(study) == {True}
    paired = {
        "class-score": roles.class_scores,
        "same-class": roles.same_class,
        "where": conditions.where,
        "tune-on": filter(None, [conditions.tune_on]),
        "value": conditions.payoffs,
    }
    yield from ((flag, "=".join(pair)) for flag, pairs in paired.items() for pair in pairs)
    yield "prevalence", conditions.prevalence
    yield "predictors", conditions.predictors
    yield "segment", analysis.segment
    yield "segment-by", analysis.segment and analysis.segment_by


def command_words(study: Study, saved: Path | None = None, names_only: bool = False) -> list[str]:
    """`saved` is where the analysis was saved, if `needs_saved_analysis`. `names_only` leaves folders out."""

    def spell_path(path: Path) -> str:
        text = path.name if names_only else str(path.absolute())
        return f".{os.sep}{text}" if text.startswith("-") else text

    verb, flags = "evaluate", [*_reading_flags(study.analysis)]
    if needs_saved_analysis(study):
        flags = [("analysis", spell_path(saved or Path("analysis.sugarcube")))]
    elif study.fit:
        recipe, verb = study.fit.recipe, "fit"
        flags += [
            ("actual", recipe.actual),
            ("positive", study.fit.positive),
            *(("term", term) for term in recipe.terms),
        ]
        flags += [("test-size", recipe.test_size), ("seed", recipe.seed), *_cutoff_flags(study)]
    else:
        flags += [*_evaluate_flags(study, spell_path), *_cutoff_flags(study)]
    words = ["sugarcube", verb, spell_path(study.analysis.file)]
    for flag, value in flags:
        if value is True:
            words.append(f"--{flag}")
        elif value is not None and value is not False:
            words += [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]
    return words


def _for_windows(word: str) -> str:
    quoted = subprocess.list2cmdline([word])
    return f'"{quoted}"' if not quoted.startswith('"') and set(word) & set("<>|&^(),;") else quoted


def command_line(study: Study, saved: Path | None = None, names_only: bool = False) -> str:
    words = command_words(study, saved, names_only)
    return " ".join(map(_for_windows, words)) if os.name == "nt" else shlex.join(words)
