"""What a reader who stops after the first page must know, with each thing said once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.analysis.study import Study
from core.comparison.standing import Standing
from core.document import Document, Section
from core.evaluation.regression import Regression
from core.evaluation.scope import filter_text
from core.metrics import counts
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.metrics.probability import brier
from core.metrics.regression import bias, percent_bias, r2
from core.report.chapters import minds_calibration
from core.report.main_table import main_metrics
from core.report.procedure import cutoff_origin
from core.results.amounts.pooling import pooling_notes
from core.results.belonging import from_clusters
from core.results.calibration import calibration_verdict
from core.results.code.rule import rule_to_use
from core.results.comparisons import p_text, standing_verdict, unalike_texts
from core.results.contest import best_against_the_rest
from core.results.figures import interval_text, label_of, positive_in_words, value_text
from core.results.in_full import rule_of
from core.results.leads import catch_lead
from core.results.presenting import metrics_to_compare, presenter
from core.results.results import Results
from core.results.rules import cautions
from core.results.rules.money import days_covered, payoffs_method
from core.results.rules.zones import floor_verdict
from core.results.sheets import gap_entries
from core.wording import counted, joined, percent, quoted
from core.words import by_words

_BY_VALUE = " Ranking by value puts larger sums before likelier cases, so it can look worse by the other figures."


def _figure(metric: Metric, result: Result, study: Study) -> str:
    interval = interval_text(metric, result)
    text = f"{label_of(metric, study.evaluation)} is {value_text(metric, result)}"
    text += f" (95% interval {interval})." if interval else "."
    return f"{text} {presenter(study).meaning(metric, result, study)}".strip()


def _without_twins(found: Standing, study: Study) -> Standing:
    """That a recalibration ranks as its original does is no news, and would pass for having changed nothing."""
    if len({model.original for model in study.models}) == 1:
        return found
    originals = {model.name: model.original for model in study.models}

    def rivals(names: tuple[str, ...]) -> tuple[str, ...]:
        beside = (found.best, *names)
        return tuple(name for name in names if originals[name] == name or originals[name] not in beside)

    groups = {field: rivals(getattr(found, field)) for field in ("same", "close", "behind", "untested")}
    return replace(found, **groups)  # type: ignore[arg-type]


def _best(found: Standing, results: Results) -> str:
    """The verdict on the models, with the figures behind it. Of two, the gap between them too."""
    study, metric, by_name = results.study, found.metric, {model.name: model for model in results.study.models}
    ranked = (found.best, *found.same, *found.close, *found.untested, *found.behind)
    values = (f"{value_text(metric, by_name[name].figure(metric, Effort.NONE))} for {quoted(name)}" for name in ranked)
    unalike = unalike_texts(study) if metric.follows_cutoff else []
    text = " ".join((*unalike, standing_verdict(found, study), f"{label_of(metric, study.evaluation)} is "))
    text += joined(values, 4)
    if len(study.models) == 2 and not found.same:
        difference = best_against_the_rest(results, [metric])[0].differences[metric]
        if isinstance(gap := difference.result, Estimate) and gap.interval and gap.p_value is not None:
            p = p_text(difference, difference.p_value_holm or 0)
            text += ", a difference of {} (95% interval {}, ".format(*gap_entries(metric, gap))
            text += f"p {'= ' * p[0].isdigit()}{p})"
    return f"{text}." + _BY_VALUE * bool(by_name[found.best].valued)


def _whose(found: Standing, study: Study) -> str:
    """A reader takes the rest to be about the best model."""
    if study.model.name == found.best or study.model.is_derived:
        return ""
    why = "was picked" if study.analysis.looks.focus else "is listed first, and no other was picked"
    return f" The findings below are about {quoted(study.model.name)}, not {quoted(found.best)}, as it {why}."


def _recalibration(study: Study) -> str:
    """What was wrong before it, if the model in focus is one."""
    model = study.model
    before = next((one for one in study.models if one.name == model.original), model)
    if before is model or not before.binary.has_probabilities:
        return ""
    then, now = (value_text(brier, one.figure(brier, Effort.NONE)) for one in (before, model))
    answer, _, why = (verdict := calibration_verdict(before.binary)).partition(": ")
    whose = f"probabilities of {quoted(before.name)}"
    text = f"The {whose} were off: {why}" if answer == "No" else f"Did the {whose} hold? {verdict}"
    text += f" They were recalibrated, which took the {brier.label} from {then} to {now}."
    return f"{text} What follows is about the new ones."


def _what_was_judged(results: Results, with_rule: bool) -> Iterator[str]:
    """The rows, the rule, and where that came from."""
    study, model = results.study, results.study.model
    file = f" in {study.table.path.name}" * (not study.analysis.more_predictions)
    text = f"{quoted(model.name)} was judged on {counted(model.evaluation.size)}"
    text += f"{from_clusters(study, model.evaluation.judged)}{file}{days_covered(study)}."
    if (rule := rule_of(model)) and with_rule:
        share = value_text(counts.flagged_share, model.figure(counts.flagged_share, Effort.NONE))
        text += f" It predicts {positive_in_words(study.roles)} {'for those' if model.capacity else 'when'} {rule}"
        text += "." if model.binary.prevalence else f", which flags {share} of them."
    yield text
    set_on = study.set_on(model)
    if rule and set_on and set_on != study.analysis.data_name and not results.search(model):
        yield f"The rule was set on {set_on}, and is checked here unchanged."
    elif rule and not model.capacity:
        warning = " Its figures may be lower on new data." * study.is_flattered(model)
        yield f"The cutoff was {cutoff_origin(study, model).text}.{warning}"


def differing(own: Study, study: Study) -> str:
    """What sets an added view's findings apart from the others: its model, its rows or its rule."""
    rule, where = rule_of(own.model), own.analysis.scenario.where
    parts = [quoted(own.model.name)] * (own.model.name != study.model.name)
    if where != study.analysis.scenario.where:
        parts.append(f"where {joined(map(filter_text, where))}" if where else "with no filter")
    parts += [rule] * bool(rule and rule != rule_of(study.model))
    return f" ({', '.join(parts)})" * bool(parts)


def _biases(results: Results) -> str:
    """Of the models of amounts that clearly run high or low."""
    texts = []
    for model in results.study.models if isinstance(results.study.evaluation, Regression) else ():
        for metric, found in results.figures(model, (percent_bias, bias)).items():
            if isinstance(found, Estimate) and found.interval:
                way = f"{metric.spell(abs(found.value))} too {'high' if found.value > 0 else 'low'}"
                texts += [f"{quoted(model.name)} runs {way}"] * (found.interval[0] * found.interval[1] > 0)
                break
    return f"On average, {joined(texts, 4)}, which is more than chance." * bool(texts)


def _leading_figures(results: Results, told: str, decider: Metric | None) -> Iterator[str]:
    """Without those that another finding gives, and without an R² that misleads."""
    study = results.study
    unsaid = (decider, bias, percent_bias, *[r2] * bool(pooling_notes(study)))
    metrics = (
        one
        for one in presenter(study).leading(study.evaluation)
        if one.applies_to(study.evaluation) and one not in unsaid
    )
    figures = results.figures(study.model, metrics)
    new = [one for one in figures if f"{label_of(one, study.evaluation)} is " not in told]
    if study.binary and counts.recall not in new:  # Where else it is given, nothing says what it means.
        yield catch_lead(study)
    yield from (_figure(one, figures[one], study) for one in new)


def _predictive_values(results: Results) -> str:
    """For clinicians, whose leading figures are sensitivity and specificity. Plain words lead with precision."""
    study = results.study
    if not (study.binary and by_words(False, True)):
        return ""
    found = study.model.counts
    texts = (_figure(*pair, study) for pair in results.figures(study.model, (counts.precision, counts.npv)).items())
    own = f"The prevalence in these rows is {percent(found.positives / found.total)}." if found.total else ""
    return " ".join((*texts, own)).strip()


def _conclusions(sections: Sequence[Section], known: Sequence[str]) -> list[str]:
    titles: dict[str, str] = {}
    for section in sections:
        titles.setdefault(" ".join(section.paragraphs[: section.concludes]), section.title)
    return [f"{title}: " * bool(title) + text for text, title in titles.items() if text and text not in known]


def findings(results: Results, leading: Sequence[Section], others: Sequence[Section]) -> Section:
    """Which model is best, what was judged, what the `leading` sections conclude, how it does, and the `others`."""
    study = results.study
    own, model, in_depth = presenter(study), study.model, results.effort is Effort.FULL
    known = [one.paragraphs[0] for one in Document(results).standing()]
    first = _conclusions(leading, known)
    last = _conclusions(others, [*known, *(" ".join(one.paragraphs[: one.concludes]) for one in leading)])
    if not study.has_outcomes:
        unjudged = f"{quoted(model.name)}: {own.decision(model)}. With no outcomes, it can't be judged."
        return Section("Findings", (unjudged, *own.rule_verdicts(model), *first, *last))

    standing = results.standing(metrics_to_compare(results))
    best = _best(_without_twins(standing, study), results) + _whose(standing, study) if standing else ""
    to_use = rule_to_use(study)
    texts = [best, _recalibration(study), to_use, " ".join(_what_was_judged(results, with_rule=not to_use))]
    texts += [f"{payoffs_method(payoffs)}."] if (payoffs := study.analysis.scenario.payoffs) else []
    texts += [*first, " ".join(_leading_figures(results, " ".join(first), standing.metric if standing else None))]
    texts += [_predictive_values(results)]
    texts += [_biases(results), *(note.text for note in pooling_notes(study) if r2 in main_metrics(study))]
    texts += [cautions.floor_caution(study, model)] if model.follows_goal and in_depth else []
    texts += [*own.rule_verdicts(model), floor_verdict(study, model, results.effort)]
    whose, judges = f"{quoted(model.name)}: " * (len(study.models) > 1), in_depth and minds_calibration(model)
    texts += [whose + text for text in own.verdicts(model, judges)]
    if standing and isinstance(study.evaluation, Regression):
        winner = next(one for one in study.models if one.name == standing.best)
        texts += [f"{quoted(winner.name)}: {text}" for text in own.verdicts(winner, judges)]
    methods = (*(standing.methods if standing else ()), *own.verdict_methods(model, judges))
    return Section("Findings", tuple(filter(None, dict.fromkeys((*texts, *last)))), methods=methods)
