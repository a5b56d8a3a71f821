"""The command line that repeats a study. Its flags are tried out before they are handed over."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.analysis import forms
from core.analysis.analysis import Analysis
from core.analysis.choice import Choice, Group
from core.analysis.choices import CHOICES
from core.analysis.flags import FIT_CHOICES, Flags, evaluated, fitted
from core.analysis.locations import ALLOW_SERVER, servers_of
from core.analysis.study import Study
from core.analysis.targets import open_target
from core.derived.fit import Fit
from core.evaluation.cutoff_text import is_percent, spelled
from core.evaluation.rule import Zones
from core.problems import InputError
from core.roles.roles import NO_COLUMN
from core.shell import flag_words, shell_line

_FORMS = {choice.flag: choice.form for choice in CHOICES} | {"analysis": forms.File("PATH")}


def _path_text(path: Path, names_only: bool) -> str:
    text = path.name if names_only else str(path.absolute())
    return f".{os.sep}{text}" if text.startswith("-") else text


def _flag_words(flags: Flags, names_only: bool) -> list[str]:
    words = []
    for flag, texts in flags.items():
        if names_only and flag == ALLOW_SERVER:
            continue
        form = _FORMS.get(flag)
        for text in texts:
            text = _path_text(Path(text), names_only) if isinstance(form, forms.File) else text
            if isinstance(form, forms.Switch):
                words.append(f"--{flag}")
            else:
                words += flag_words(f"--{flag}", text)
    return words


def spelled_flags(flags: Flags) -> str:
    return shell_line(_flag_words(flags, names_only=False))


@dataclass(frozen=True)
class Command:
    verb: str
    file: Path
    flags: Flags

    def words(self, names_only: bool = False) -> list[str]:
        """`names_only` leaves folders and servers out."""
        return ["sugarcube", self.verb, _path_text(self.file, names_only), *_flag_words(self.flags, names_only)]

    def line(self, names_only: bool = False) -> str:
        return shell_line(self.words(names_only))


def _choice_flags(analysis: Analysis, among: Iterable[Choice] = CHOICES) -> dict[str, list[str]]:
    blank = Analysis(analysis.file)
    made = (one for one in among if one.value(analysis) != one.value(blank))
    spellings = {one.flag: one.form.spell(one.value(analysis)) for one in made}
    return {flag: texts for flag, texts in spellings.items() if texts}


def _cutoff_flags(study: Study, may_search: bool) -> dict[str, list[str]]:
    goal, models = study.analysis.goal, study.scored_models
    if study.analysis.top:
        return {}
    matches = [one.decision.match for one in models if one.decision and study.ways.get(one.name) == study.model.name]
    searched = [one for one in models if study.ways.get(one.name) == goal]
    if may_search and goal and searched and len(searched) + len(matches) == len(models):
        confidence = [repr(goal.confidence)] if goal.confidence else []
        flags = {"maximize": [goal.maximize], "require": list(map(str, goal.conditions)), "confidence": confidence}
    else:
        flags = {"cutoff": [spelled(model.cutoff, is_percent(model.binary)) for model in models]}
    flags["match"] = ["recall" if match.on_recall else "flagged" for match in matches[:1] if match and may_search]
    return {flag: texts for flag, texts in (flags | _review_flags(study, may_search)).items() if texts}


def _review_flags(study: Study, may_search: bool) -> dict[str, list[str]]:
    found = {one and (one.floor, one.confidence) for one in map(study.review_found_here, study.scored_models)}
    if may_search and len(found) == 1 and (asked := found.pop()):
        return {"review-until": [str(asked[0])]} | ({"confidence": [repr(asked[1])]} if asked[1] else {})
    zoned = [(one.rule, one.binary) for one in study.scored_models if isinstance(one.rule, Zones)]
    return {"review-from": [spelled(rule.review_from, is_percent(evaluation)) for rule, evaluation in zoned]}


def _model_column(study: Study) -> str | None:
    """Stacked runs are shown apart unless a flag says otherwise."""
    analysis, layout = study.analysis, study.source.layout
    if not layout.stacked:
        return layout.long.column if layout.long else analysis.model_column
    is_named = layout.stacked.column in (analysis.segment, *(name for name, _ in analysis.scenario.where))
    return None if is_named else NO_COLUMN


def _other_targets(study: Study) -> list[object]:
    analysis = study.analysis
    if not (this := open_target(analysis)):
        return []
    others = [one.roles for one in analysis.targets if one is not this and one.roles]
    rules = {one.model: one.rule for one in analysis.decisions}
    return [(one.actual, one.positive, [(model, rules.get(model.name)) for model in one.models]) for one in others]


def _fit_command(study: Study, fit: Fit) -> Command | None:
    """The command makes one fit, on the file's own rows."""
    analysis, recipe = study.analysis, fit.recipe
    if not (fit.train and recipe.number == 1):
        return None
    flags = _choice_flags(analysis, (one for one in CHOICES if one.group in (Group.READING, Group.STYLE)))
    flags |= {"actual": [recipe.actual], "term": list(recipe.terms)}
    flags |= {"positive": [fit.positive]} if fit.positive else {}
    flags |= {"test-size": [repr(recipe.test_size)], "seed": [str(recipe.seed)]}
    return Command("fit", analysis.file, flags | _choice_flags(analysis, FIT_CHOICES) | _cutoff_flags(study, False))


def _evaluate_command(study: Study) -> Command:
    analysis, roles = study.analysis, study.roles
    # A guess that other rows could change is spelled out, so that the command means the same next month.
    picks, in_use = analysis.picks, {name for model in roles.models for name in (model.name, *model.score_columns)}
    picks = replace(
        picks,
        actual=roles.actual or (picks.actual and ""),
        positive=(roles.actual and roles.positive) or picks.positive,
        cluster=roles.cluster or (picks.cluster and None),
        time=picks.time if analysis.per or not roles.actual else roles.time or (picks.time and None),
        scales=tuple(pair for pair in picks.scales if pair[0] in in_use),
        directions=tuple(pair for pair in picks.directions if pair[0] in in_use),
    )
    looks = replace(analysis.looks, focus=None if study.model is study.models[0] else study.model.name)
    analysis = replace(analysis, recalibrations=tuple(one.recipe for one in study.recalibrated))
    analysis = replace(analysis, valuations=tuple(one.recipe for one in study.valued))
    flags = _choice_flags(replace(analysis, picks=picks, looks=looks, model_column=_model_column(study)))
    return Command("evaluate", analysis.file, flags | _cutoff_flags(study, True))


def _shown(study: Study) -> tuple[object, ...]:
    """All that the figures, the charts and the rows depend on."""
    analysis, roles, looks = study.analysis, study.roles, study.analysis.looks
    return (
        (roles.task, roles.actual, roles.positive, roles.negative, roles.weight, roles.weights_are_counts),
        (roles.cluster, roles.time, roles.series, len(study.models) > 1 and study.ways),
        [
            (one.score_columns, one.scale, one.lower_is_positive, one.is_confidence, one.intervals)
            for one in roles.models
        ],
        [(one.name, one.rule, one.fit and one.fit.equation.coefficients) for one in study.models],
        [(one.recipe.curve, one.has_own_rows) for one in study.recalibrated],
        (study.table.names, study.table.row_count, analysis.scenario, study.prepared.scope.left_out),
        (analysis.segment, analysis.segment_by, analysis.edges, looks.segment_metric, looks.segment_extras),
        (analysis.reference, analysis.reference_rows, _other_targets(study)),
        (study.model.name, looks.words, looks.style, looks.axes, looks.colour_by, looks.omitted, analysis.exhibits),
        # On other data the goal is checked, and no flag carries a goal without searching for it.
        bool(analysis.carried_from and analysis.goal and not study.search_here(study.model)),
    )


def plain_command(study: Study) -> Command | None:
    """None if flags alone can't give what the study shows. It then takes a saved analysis."""
    fit = study.model.fit
    command, carry_out = (_fit_command(study, fit), fitted) if fit else (_evaluate_command(study), evaluated)
    with suppress(InputError):
        if command and _shown(carry_out(Analysis(command.file), command.flags, study)) == _shown(study):
            return command
    return None


def saved_command(analysis: Analysis, saved: Path) -> Command:
    unnamed = servers_of(analysis.inputs) - servers_of([analysis.file, saved])
    return Command("evaluate", analysis.file, {"analysis": [str(saved)], ALLOW_SERVER: sorted(unnamed)})
