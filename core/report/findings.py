"""What a reader who stops after the first page must know: a few sentences, and one table."""

from core.analysis.study import Study
from core.document import Document
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.results import cautions
from core.results.figures import interval_text, label_of, value_text
from core.results.in_full import rule_of
from core.results.pooling import pooling_notes
from core.results.presenting import presenter
from core.results.results import Results
from core.results.sheet import Entry, Figure, Sheet
from core.results.skill import has_skills, skill_text
from core.results.verdicts import positive_in_words
from core.results.zones import floor_verdict
from core.wording import counted, quoted, without_flags


def main_metrics(study: Study) -> list[Metric]:
    own = presenter(study)
    found = dict.fromkeys((*own.headlines_for(study.evaluation), *own.also_reported))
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
    return Sheet(("Figure", *(model.name for model in study.models)), tuple(rows), title="The main figures")


def _figure(metric: Metric, result: Result, study: Study) -> str:
    interval = interval_text(metric, result)
    text = f"{label_of(metric, study.evaluation)} is {value_text(metric, result)}"
    text += f" (95% interval {interval})." if interval else "."
    return f"{text} {presenter(study).meaning(metric, result, study)}".strip()


def findings(document: Document) -> list[str]:
    """The model in focus, and then what each section concludes."""
    results, study = document.results, document.results.study
    own, model, in_depth = presenter(study), study.model, results.effort is Effort.FULL
    texts = []
    if not study.has_outcomes:
        texts = [f"{quoted(model.name)}: {own.decision(model)}. With no outcomes, it can't be judged."]
        texts += own.rule_verdicts(model)
    else:
        judged = f"{quoted(model.name)} was judged on {counted(model.evaluation.size)}"
        rule = rule_of(model)
        texts.append(f"{judged}, and predicts {positive_in_words(study.roles)} when {rule}." if rule else f"{judged}.")
        leading = [metric for metric in own.leading if metric.applies_to(model.evaluation)]
        texts += [_figure(metric, result, study) for metric, result in results.figures(model, leading).items()]
        texts += [note.text for note in pooling_notes(study)]
        if results.search(model) and not study.analysis.scenario.tune_on:
            texts.append("The cutoff was chosen on these same rows, so its figures may be lower on new data.")
        texts += [cautions.floor_caution(study, model)] if model.follows_goal and in_depth else []
        texts += [*own.rule_verdicts(model), floor_verdict(study, model, results.effort)]
        texts += own.verdicts(model, in_depth)
        texts += [skill_text(results)] if has_skills(study) else []
    texts += [f"{one.title}: {one.paragraphs[0]}" for one in document.sections if one.concludes and one.paragraphs]
    return [without_flags(text) for text in dict.fromkeys(texts) if text]
