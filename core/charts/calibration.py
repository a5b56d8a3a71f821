"""The reliability diagram, with the distribution of the probabilities under it."""

import numpy as np

from core.analysis.study import Study
from core.charts.chart import Axis, Boxes, Chart, Dots, Hit, Line, Strokes, chart, fixed_caption
from core.charts.inks import BLUE, MUTED
from core.charts.trace import has_both_classes, prevalence_remark, scored
from core.metrics.calibration import calibration_intercept, calibration_slope, reliability
from core.results.figures import value_text
from core.wording import percent, shortened

DISTRIBUTION_BINS = 50
DISTRIBUTION_HEIGHT = 0.16


@chart("calibration", "Calibration", "probabilities", lambda s: has_both_classes(s) and scored(s).has_probabilities)
def calibration(study: Study) -> Chart:
    evaluation = scored(study)
    bins = reliability(evaluation)
    top = min(
        1.0,
        1.1 * max(bins.high.max(), bins.predicted.max(), *evaluation.as_probability(np.array(evaluation.score_range))),
    )
    edges = np.linspace(0, top, DISTRIBUTION_BINS + 1)
    flagged = evaluation.in_use(1 - edges[:-1] if evaluation.columns.lower_is_positive else edges[:-1])
    rows = -np.diff(flagged.tp + flagged.fp, append=0)
    floor = -DISTRIBUTION_HEIGHT * top
    layers = (
        Strokes(0, 0, top, top, label="Perfect", dashed=True),
        Boxes(edges[:-1], edges[1:], floor, floor * (1 - 0.85 * rows / rows.max()), MUTED, "Where the scores lie", 0.5),
        Strokes(bins.predicted, bins.low, bins.predicted, bins.high, BLUE),
        Line(bins.predicted, bins.observed, BLUE, width=1.4),
        Dots(bins.predicted, bins.observed, BLUE, "Groups of rows, with 95% intervals"),
    )

    def hit(study: Study, x: float, y: float) -> Hit:
        place = int(np.argmin(np.abs(bins.predicted - x)))
        predicted, observed = bins.predicted[place], bins.observed[place]
        interval = f"{percent(bins.low[place])} to {percent(bins.high[place])}"
        return Hit(f"Predicted {percent(predicted)}, happened {percent(observed)} ({interval})", (predicted, observed))

    slope, intercept = (value_text(m, m.overall(evaluation)) for m in (calibration_slope, calibration_intercept))
    x = Axis.spanning(f"Predicted probability of “{shortened(evaluation.positive, 24)}”", (0, top), True, 0.02)
    y = Axis("Share that really were", floor, 1.03 * top, percent=True, ticks_from=0)
    return Chart(
        x, y, layers, fixed_caption(f"Slope {slope}, intercept {intercept}{prevalence_remark(evaluation)}"), hit
    )
