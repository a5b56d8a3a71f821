"""Which model is best: all of them side by side by a few figures, and the best held against the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.study import Study
from core.comparison.leads import leads
from core.comparison.models import Comparison
from core.comparison.standing import Standing, deciding_metric
from core.decisions.decision import How
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.metrics.calibration_check import Verdict, check_calibration
from core.metrics.metric import Effort, Estimate, Metric
from core.metrics.misses import interval_coverage
from core.metrics.probability import brier
from core.results.amounts import coverage, skill
from core.results.figures import caveat, explanation, label_of, value_text
from core.results.in_full import rule_of
from core.results.presenting import comparable_metrics
from core.results.results import Results
from core.results.sheet import Entry, Figure, Part, Sheet
from core.wording import listed, quoted

FEW_FIGURES = 4


def has_rivals(study: Study) -> bool:
    return study.has_outcomes and len(study.models) > 1


def _unchosen(study: Study) -> list[str]:
    """The models of plain scores whose cutoff is still where Sugarcube happened to start it."""
    return [
        one.name
        for one in study.models
        if one.decision and one.decision.how is How.START and not one.capacity
        if not one.binary.has_probabilities and one.columns.own_cutoff is None
    ]


def unchosen_text(study: Study) -> str:
    if not (names := _unchosen(study)):
        return ""
    return f"No cutoff has been chosen for {listed(names, 3, 'or')}, so figures at a cutoff say little yet."


def few_metrics(study: Study) -> list[Metric]:
    """The one that decides, the next most telling, and then whether the stated chances or intervals hold."""
    every, is_unchosen = comparable_metrics(study), bool(_unchosen(study))
    usual = [one for one in every[:FEW_FIGURES] if not (one.follows_cutoff and is_unchosen)]
    checks = (one for one in (brier, interval_coverage) if one.task is study.roles.task)
    shared = (one for one in checks if sum(one.applies_to(m.evaluation) for m in study.models) > 1)
    return list(dict.fromkeys(filter(None, (deciding_metric(study.models, every), *usual, *shared))))


def ranked_by(metric: Metric, study: Study) -> list[Model]:
    """The best first, and those without the figure last."""

    def place(model: Model) -> tuple[bool, float]:
        found = model.figure(metric, Effort.NONE)
        return (False, -found.value * metric.better) if isinstance(found, Estimate) else (True, 0)

    return sorted(study.models, key=place)


def ranking_sheet(results: Results) -> Sheet:
    """A row for each model. Only the figure that decides has its interval."""
    study = results.study
    first, *others = metrics = few_metrics(study)
    has_cutoffs = bool(study.scored_models) and not study.analysis.top and any(one.follows_cutoff for one in metrics)
    skills = skill.skill_column(study) if skill.has_skills(study) else None
    headers = ["Model", *(label_of(one, study.evaluation) for one in metrics), *["Rule"] * has_cutoffs]
    rows, tips = [], []
    for model in ranked_by(first, study):
        found = results.figures(model, [first]) | model.figures(others, Effort.NONE)
        row: list[Entry] = [model.name, Figure(first, found[first])]
        row += (Figure(one, found[one], Part.VALUE) if one.applies_to(model.evaluation) else "" for one in others)
        rows.append((*row, *[rule_of(model)] * has_cutoffs, *([skills[model.name]] if skills else [])))
        texts = (explanation(first), *map(caveat, found.values()), skill.MEANING * bool(skills))
        tips.append("\n".join(filter(None, dict.fromkeys(texts))))
    headers += [f"Skill over {quoted(skill.baseline_of(study).name, 14)}"] if skills else []
    return Sheet(tuple(headers), tuple(rows), tuple(tips), "The models, the best first")


def _caution(best: Model) -> str:
    """What the figure that decides is blind to."""
    if isinstance(evaluation := best.evaluation, Binary):
        is_off = evaluation.has_probabilities and check_calibration(evaluation).verdict is Verdict.OFF
        return f"The probabilities of {quoted(best.name)} are off, so recalibrate it before you quote them." * is_off
    for one in coverage.coverages(best.regression, Effort.FULL)[:1] if best.columns.intervals else ():
        if one.verdict is coverage.Holds.TOO_FEW:
            held = value_text(interval_coverage, one.held)
            return f"The {one.interval.title} of {quoted(best.name)} holds only {held} of the actual values."
    return ""


@dataclass(frozen=True)
class Contest:
    """`comparisons` are of the best minus each other model, the runner-up first."""

    standing: Standing
    comparisons: list[Comparison]
    caution: str


def contest_of(results: Results, metrics: Sequence[Metric] = ()) -> Contest | None:
    """By the few figures, unless it is given `metrics`."""
    study = results.study
    if not (found := results.standing(results.asked or comparable_metrics(study))):
        return None
    ranked = sorted(
        ranked_by(found.metric, study), key=lambda model: (model.name != found.best, model.name in found.same)
    )
    is_mended = any(one.recalibrated and one.original == found.best for one in ranked)
    comparisons = leads(ranked, study.models, metrics or results.asked or few_metrics(study), study.ways)
    return Contest(found, comparisons, "" if is_mended else _caution(ranked[0]))


def best_against_the_rest(results: Results, metrics: Sequence[Metric]) -> list[Comparison]:
    """Without tests there is no best, so then each is held against the first."""
    contest = contest_of(results, metrics)
    return contest.comparisons if contest else results.comparisons(metrics)
