"""How much of the baseline's error each other model of amounts does away with."""

from dataclasses import replace
from functools import partial

from core.analysis.study import Study
from core.citing import Method
from core.decisions.model import Model
from core.evaluation.regression import Regression
from core.metrics import regression
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.results.figures import caveat
from core.results.presenting import metrics_to_compare
from core.results.results import Results
from core.results.sheet import Entry, Number, Sheet
from core.roles.selection import NAIVE
from core.roles.vocabulary import words
from core.wording import joined, percent, quoted

MEANING = (
    "Skill is the share of the baseline's error that a model does away with. At 0% it is as good as the baseline, at "
    "100% it makes no error, and below 0% it does worse."
)
_UNCORRECTED = "These intervals do not allow for the number of models compared, as the verdict on the best does."
_BY = (regression.mae, regression.rmse)


def has_skills(study: Study) -> bool:
    return isinstance(study.evaluation, Regression) and study.has_outcomes and len(study.models) > 1


def baselines_of(study: Study) -> list[Model]:
    """Those that skill could be measured against: the naive forecasts, or any model if none is named so."""
    return [one for one in study.models if not NAIVE.isdisjoint(words(one.name))] or list(study.models)


def baseline_of(study: Study) -> Model:
    return baselines_of(study)[0]


def skills_of(model: Model, baseline: Model, effort: Effort) -> dict[Metric, Result]:
    own, full = model.regression, effort is Effort.FULL
    return {
        by: own.remembered(("skill", by, baseline.name, full), partial(by.skill, baseline.regression, own, full))
        for by in _BY
    }


def skills_over_baseline(study: Study, effort: Effort) -> dict[str, dict[Metric, Result]]:
    baseline = baseline_of(study)
    return {one.name: skills_of(one, baseline, effort) for one in study.models if one is not baseline}


def _entry(found: Result) -> Entry:
    return Number(found.value, percent, found.interval) if isinstance(found, Estimate) else "undefined"


def skill_column(study: Study) -> dict[str, Entry]:
    """Each model's by the first figure, with no interval: the verdict on the models says what is more than chance."""
    found = skills_over_baseline(study, Effort.NONE)
    return {one.name: _entry(found[one.name][_BY[0]]) if one.name in found else "" for one in study.models}


def skill_text(results: Results) -> str:
    study = results.study
    skills = (f"{entry} for {quoted(name)}" for name, entry in skill_column(study).items() if entry)
    baseline = baseline_of(study).name
    text = f"Skill, the share of the {_BY[0].label} of {quoted(baseline)} that is saved, is {joined(skills, 4)}."
    found = results.standing(metrics_to_compare(results))
    return text + " That could still be chance." * bool(found and baseline in found.close)


def skill_sheet(results: Results) -> Sheet:
    study = results.study
    rows, tips, used = list[tuple[Entry, ...]](), [], list[Method]()
    for name, skills in skills_over_baseline(study, results.effort).items():
        rows.append((name, *map(_entry, found := skills.values())))
        tips.append("\n".join(filter(None, dict.fromkeys((MEANING, *map(caveat, found))))))
        used += (one.method for one in found if isinstance(one, Estimate) and one.method)
    told = "Skill was one minus the ratio of a model's error to the baseline's, bounded on the log scale by "
    methods = tuple(replace(one, text=told + one.text) for one in dict.fromkeys(used))
    headers = ("Model", *(f"Skill by {metric.label}" for metric in _BY))
    title, note = f"Skill against {quoted(baseline_of(study).name)}", _UNCORRECTED * (bool(used) and len(rows) > 1)
    return Sheet(headers, tuple(rows), tuple(tips), title, methods, note)
