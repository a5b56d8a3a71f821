"""Which figures the segments are shown by."""

from collections.abc import Sequence

from core.analysis.study import Study
from core.comparison.weak_spots import WeakSpots
from core.metrics.counts import flagged_share
from core.metrics.metric import Metric
from core.metrics.rates import actual_rate, predicted_rate
from core.metrics.regression import percent_bias, wape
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


def _usual_metrics(study: Study) -> Sequence[Metric]:
    if study.segments and study.segments.are_grades:
        return (actual_rate,)  # A cutoff flags all of a grade or none of it.
    if study.roles.series:
        return wape, percent_bias  # Series differ in size, so their errors are taken as shares.
    return (presenter(study).segment_metric,)


def telling_key(found: WeakSpots, column: str, study: Study) -> str | None:
    """The figure that put a column in a weak spot. Series keep their usual ones, which allow for their sizes."""
    own = (spot.finding.metric for spot in found.spots if column in dict(spot.where) and not study.roles.series)
    return next((metric.key for metric in own if metric in segment_metrics(study)), None)


def _further_keys(study: Study) -> tuple[str, ...]:
    """The figures beside the leading one: the usual ones, until the user picks."""
    return study.analysis.looks.segment_extras or tuple(metric.key for metric in _usual_metrics(study)[1:])


def shown_metrics(study: Study) -> list[Metric]:
    """The first is the one that the sentence and the chart are about."""
    offered, picked = {metric.key: metric for metric in segment_metrics(study)}, study.analysis.looks.segment_metric
    leading = [key for key in (picked, _usual_metrics(study)[0].key, *offered) if key in offered][:1]
    return [offered[key] for key in dict.fromkeys((*leading, *_further_keys(study))) if key in offered]


def metrics_in_use(results: Results) -> Sequence[Metric]:
    """Those that were asked for, if any were."""
    study = results.study
    asked = [one for one in results.asked or () if one.applies_to(study.evaluation)]
    return asked if asked and study.has_outcomes else shown_metrics(study)


def segment_label(metric: Metric, study: Study) -> str:
    return label_of(metric, study.evaluation) if study.has_outcomes else metric.label


def is_back_test(study: Study, metric: Metric) -> bool:
    return metric is actual_rate and study.model.binary.has_probabilities
