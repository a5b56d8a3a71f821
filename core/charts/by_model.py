"""The figure that decides which model is best, with its interval, for each model."""

import numpy as np

from core.analysis.study import Study
from core.charts.axis import Axis
from core.charts.breakdowns import values_and_ends
from core.charts.chart import Chart, Live, chart
from core.charts.inks import model_inks
from core.charts.layers import Dots, Layer, Part, Strokes
from core.metrics.metric import Effort, Unit
from core.results.contest import few_metrics, has_rivals, ranked_by
from core.results.figures import label_of


@chart("by-model", "By model", "several models, and outcomes", has_rivals)
def by_model(study: Study) -> Chart:
    metric, inks = few_metrics(study)[0], model_inks(study)
    names, label = [model.name for model in ranked_by(metric, study)], label_of(metric, study.evaluation)

    def live(study: Study, effort: Effort) -> Live:
        found = {model.name: model.figure(metric, effort) for model in study.models}
        points = values_and_ends([found[name] for name in names])
        layers: list[Layer] = []
        for place, (name, (value, low, high)) in enumerate(zip(names, points.T, strict=True)):
            layers += (Strokes(low, place, high, place, inks[name], part=Part.INTERVAL), Dots(value, place, inks[name]))
        caption = "95% intervals. They can overlap though one model is better" * bool(np.isfinite(points[1]).any())
        return Live(tuple(layers), caption, x=Axis.spanning(label, points, metric.unit is Unit.SHARE, margin=0.15))

    y = Axis.of_names("", tuple(names), downwards=True)
    return Chart(live(study, Effort.NONE).x or Axis(label, 0, 1), y, (), live, cells=(0, len(names)), names_models=True)
