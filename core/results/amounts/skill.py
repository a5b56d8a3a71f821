"""How much of the baseline's error each later model of amounts does away with."""

from dataclasses import replace
from functools import partial

from core.analysis.study import Study
from core.citing import Method
from core.decisions.model import Model
from core.evaluation.regression import Regression
from core.metrics import regression
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.results.figures import caveat
from core.results.results import Results
from core.results.sheet import Entry, Number, Sheet
from core.wording import joined, percent, quoted

MEANING = (
    "Skill is 1 − the model's error / the baseline's error. At 0% the model is as good as the baseline, at 100% it "
    "makes no error, and below 0% it does worse. The brackets hold the 95% interval."
)
_BY = (regression.mae, regression.rmse)


def has_skills(study: Study) -> bool:
    return isinstance(study.evaluation, Regression) and study.has_outcomes and len(study.models) > 1


def skills_of(results: Results, model: Model) -> dict[Metric, Result]:
    baseline, own, full = results.study.models[0].regression, model.regression, results.effort is Effort.FULL
    return {
        metric: own.remembered(("skill", metric, baseline.name, full), partial(metric.skill, baseline, own, full))
        for metric in _BY
    }


def _entry(found: Result) -> Entry:
    return Number(found.value, percent, found.interval) if isinstance(found, Estimate) else "undefined"


def skill_text(results: Results) -> str:
    """By the first of its figures."""
    baseline, *others = results.study.models
    skills = (f"{_entry(skills_of(results, model)[_BY[0]])} for {quoted(model.name)}" for model in others)
    return f"Skill, the share of the {_BY[0].label} of {quoted(baseline.name)} that is saved, is {joined(skills, 4)}."


def skill_sheet(results: Results) -> Sheet:
    baseline, *others = results.study.models
    rows, tips, used = list[tuple[Entry, ...]](), [], list[Method]()
    for model in others:
        found = skills_of(results, model).values()
        rows.append((model.name, *map(_entry, found)))
        tips.append("\n".join(filter(None, dict.fromkeys((MEANING, *map(caveat, found))))))
        used += (one.method for one in found if isinstance(one, Estimate) and one.method)
    told = "Skill was one minus the ratio of a model's error to the baseline's, bounded on the log scale by "
    methods = tuple(replace(one, text=told + one.text) for one in dict.fromkeys(used))
    headers = ("Model", *(f"Skill by {metric.label}" for metric in _BY))
    return Sheet(headers, tuple(rows), tuple(tips), f"Skill against {quoted(baseline.name)}", methods)
