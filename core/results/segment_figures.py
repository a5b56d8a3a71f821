"""Which figures the segments are shown by."""

from collections.abc import Sequence

from core.analysis.study import Study
from core.metrics.counts import flagged_share
from core.metrics.metric import Metric
from core.metrics.rates import actual_rate, predicted_rate
from core.results.figures import label_of
from core.results.presenting import comparable_metrics, presenter
from core.results.results import Results


def segment_metrics(study: Study) -> list[Metric]:
    """Those on offer. Without outcomes, only two classes have any."""
    if not study.binary:
        return comparable_metrics(study) if study.has_outcomes else []
    if study.has_outcomes:
        return [*comparable_metrics(study), actual_rate]
    return [metric for metric in (flagged_share, predicted_rate) if metric.applies_to(study.binary)]


def shown_metrics(study: Study) -> list[Metric]:
    """The first is the one that the sentence and the chart are about."""
    offered, looks = {metric.key: metric for metric in segment_metrics(study)}, study.analysis.looks
    # A cutoff flags all of a grade or none of it, so grades are judged by their rates.
    usual = actual_rate if study.segments and study.segments.are_grades else presenter(study).segment_metric
    leading = [key for key in (looks.segment_metric, usual.key, *offered) if key in offered][:1]
    return [offered[key] for key in dict.fromkeys((*leading, *looks.segment_extras)) if key in offered]


def figures_of(results: Results) -> Sequence[Metric]:
    """Those that were asked for, if any were."""
    study = results.study
    asked = [one for one in results.asked or () if one.applies_to(study.evaluation)]
    return asked if asked and study.has_outcomes else shown_metrics(study)


def segment_label(metric: Metric, study: Study) -> str:
    return label_of(metric, study.evaluation) if study.has_outcomes else metric.label


def is_back_test(study: Study, metric: Metric) -> bool:
    return metric is actual_rate and study.model.binary.has_probabilities
