"""What a reader who stops after the first page must know: a few sentences, and one table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.analysis.study import Study
from core.comparison.standing import deciding_metric
from core.decisions.goal import FLAGGED, cutoff_metric
from core.document import Document, Section
from core.evaluation.scope import filter_text
from core.metrics import counts
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.report.captions import Names
from core.results.against_reference import has_both_outcomes
from core.results.amounts.pooling import pooling_notes
from core.results.amounts.skill import has_skills, skill_text
from core.results.belonging import from_clusters
from core.results.figures import interval_text, label_of, positive_in_words, value_text
from core.results.in_full import rule_of
from core.results.over_time import time_metric
from core.results.presenting import comparable_metrics, metrics_to_compare, presenter
from core.results.results import Results
from core.results.rules import cautions
from core.results.rules.money import days_covered, payoffs_method
from core.results.rules.second_cutoff import second_figure_rows
from core.results.rules.zones import floor_verdict
from core.results.sheet import Entry, Figure, Sheet
from core.results.sheets import gap_entries
from core.wording import counted, joined, quoted

_BY_VALUE = " Ranking by value puts larger sums before likelier cases, so it can look worse by the other figures."


def _deciding_metrics(study: Study) -> Iterator[Metric]:
    """Those that a verdict or a choice rests on: money, the contest of models, the goal, and the reference."""
    if study.binary and study.binary.payoffs:
        yield counts.value
    if len(study.models) > 1 and (metric := deciding_metric(study.models, comparable_metrics(study))):
        yield metric
    if (goal := study.analysis.goal) and study.model.follows_goal:
        yield from (cutoff_metric(key) for key in (goal.maximize, *(c.key for c in goal.conditions)) if key != FLAGGED)
    if has_both_outcomes(study):
        yield time_metric(study)


def main_metrics(study: Study) -> list[Metric]:
    own = presenter(study)
    found = dict.fromkeys((*_deciding_metrics(study), *own.headlines_for(study.evaluation), *own.also_reported))
    return [metric for metric in found if any(metric.applies_to(model.evaluation) for model in study.models)]


def main_figures(results: Results) -> Sheet:
    """A column for each model. A figure that no model has, such as adjusted R² without its predictors, is left out."""
    study = results.study
    metrics = results.asked or main_metrics(study)
    figures = [results.figures(model, metrics) for model in study.models]
    rows: list[tuple[Entry, ...]] = (
        [("Rule" if study.analysis.top else "Cutoff", *map(rule_of, study.models))] if study.scored_models else []
    )
    for metric in metrics:
        if metric in presenter(study).leading or any(isinstance(own[metric], Estimate) for own in figures):
            rows.append((label_of(metric, study.evaluation), *(Figure(metric, own[metric]) for own in figures)))
    rows += second_figure_rows(study.models, results.effort)
    return Sheet(("Figure", *(model.name for model in study.models)), tuple(rows), title="The main figures")


def _figure(metric: Metric, result: Result, study: Study) -> str:
    interval = interval_text(metric, result)
    text = f"{label_of(metric, study.evaluation)} is {value_text(metric, result)}"
    text += f" (95% interval {interval})." if interval else "."
    return f"{text} {presenter(study).meaning(metric, result, study)}".strip()


def _lead(results: Results) -> str:
    """The figures behind the verdict on the models. Of two, the gap between them too."""
    study = results.study
    if not (found := results.standing(metrics_to_compare(results))):
        return ""
    metric, by_name = found.metric, {model.name: model for model in study.models}
    ranked = (found.best, *found.same, *found.close, *found.untested, *found.behind)
    values = (f"{value_text(metric, by_name[name].figure(metric, Effort.NONE))} for {quoted(name)}" for name in ranked)
    text = f" {label_of(metric, study.evaluation)} is {joined(values, 4)}"
    why = _BY_VALUE * bool(by_name[found.best].valued)
    gap = results.comparisons([metric])[0].differences[metric].result if len(ranked) == 2 and not found.same else None
    if not (isinstance(gap, Estimate) and gap.interval):
        return f"{text}.{why}"
    if found.best == study.models[0].name:
        gap = replace(gap, value=-gap.value, low=-gap.interval[1], high=-gap.interval[0])
    return "{}, a difference of {} (95% interval {}).".format(text, *gap_entries(metric, gap)) + why


def differing(own: Study, study: Study) -> str:
    """What sets an added view's findings apart from the others: its model, its rows or its rule."""
    rule, where = rule_of(own.model), own.analysis.scenario.where
    parts = [quoted(own.model.name)] * (own.model.name != study.model.name)
    if where != study.analysis.scenario.where:
        parts.append(f"where {joined(map(filter_text, where))}" if where else "with no filter")
    parts += [rule] * bool(rule and rule != rule_of(study.model))
    return f" ({', '.join(parts)})" * bool(parts)


def findings(document: Document, added: Sequence[Section], names: Names) -> list[str]:
    """Which model is best, how the one in focus does, and what the `added` views and the other sections conclude."""
    results, study = document.results, document.results.study
    own, model, in_depth = presenter(study), study.model, results.effort is Effort.FULL
    texts = []
    if not study.has_outcomes:
        texts = [f"{quoted(model.name)}: {own.decision(model)}. With no outcomes, it can't be judged."]
        texts += own.rule_verdicts(model)
    else:
        judged = f"{quoted(model.name)} was judged on {counted(model.evaluation.size)}"
        judged += from_clusters(study, model.evaluation.judged) + days_covered(study)
        rule = rule_of(model)
        texts.append(f"{judged}, and predicts {positive_in_words(study.roles)} when {rule}." if rule else f"{judged}.")
        texts += [f"{payoffs_method(payoffs)}."] if (payoffs := study.analysis.scenario.payoffs) else []
        leading = [metric for metric in own.leading if metric.applies_to(model.evaluation)]
        texts += [_figure(metric, result, study) for metric, result in results.figures(model, leading).items()]
        texts += [note.text for note in pooling_notes(study)]
        if results.search(model) and not study.analysis.scenario.tune_on:
            texts.append("The cutoff was chosen on these same rows, so its figures may be lower on new data.")
        texts += [cautions.floor_caution(study, model)] if model.follows_goal and in_depth else []
        texts += [*own.rule_verdicts(model), floor_verdict(study, model, results.effort)]
        texts += own.verdicts(model, in_depth)
        texts += [skill_text(results)] if has_skills(study) else []
    titled = (replace(one, title=names.in_heading(one.title)) for one in document.sections if one.concludes)
    titles: dict[str, str] = {}
    for section in (*added, *titled):
        titles.setdefault(" ".join(section.paragraphs[: section.concludes]), section.title)
    best = [one.paragraphs[0] for one in document.standing()] if study.has_outcomes else []
    others = [f"{title}: {text}" for text, title in titles.items() if text and text not in best]
    return list(filter(None, dict.fromkeys((*(text + _lead(results) for text in best), *texts, *others))))
