"""The reliability diagram, with the distribution of the scores under it."""

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats
from core.charts.chart import Axis, Boxes, Chart, Dots, Hit, Layer, Line, Strokes, chart, fixed_caption
from core.charts.inks import BLUE, MUTED
from core.charts.trace import BOTH_CLASSES, has_both_classes, prevalence_remark, scored
from core.evaluation.binary import Binary
from core.metrics.reliability import Band, consistency_band, reliability
from core.wording import counted, number, percent, shortened

DISTRIBUTION_BINS = 50
DISTRIBUTION_HEIGHT = 0.16
BAND_SLICES = 240
MOST_DOTS = 30
# The curve's ends rest on a row or two, and would stretch the axis to 0% and 100% in most files.
FEWEST_IN_VIEW = 10


def _distribution(evaluation: Binary, span: tuple[float, float], floor: float, height: float) -> Boxes:
    edges = np.linspace(*span, DISTRIBUTION_BINS + 1)
    cutoffs = evaluation.as_probability(edges[1:-1]) if evaluation.has_probabilities else edges[1:-1]
    flagged = evaluation.in_use(cutoffs)
    is_reversed = evaluation.columns.lower_is_positive and not evaluation.has_probabilities
    below = flagged.tp + flagged.fp if is_reversed else flagged.fn + flagged.tn
    rows = np.diff(below, prepend=0, append=np.max(flagged.total))
    return Boxes(edges[:-1], edges[1:], floor, floor + height * rows / rows.max(), MUTED, "Where the scores lie", 0.5)


def _band_layer(band: Band, span: tuple[float, float], view: tuple[float, float]) -> Boxes:
    edges = np.linspace(*span, BAND_SLICES + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    low, high = (np.clip(np.interp(middles, band.predicted, end), *view) for end in (band.low, band.high))
    return Boxes(edges[:-1], edges[1:], low, high, BLUE, "95% range if they were right", 0.18)


def _span(values: Floats, are_shares: bool) -> tuple[float, float]:
    axis = Axis.spanning("", values, margin=0)
    return (max(axis.start, 0), min(axis.end, 1)) if are_shares else (axis.start, axis.end)


@chart("calibration", "Calibration", BOTH_CLASSES, has_both_classes)
def calibration(study: Study) -> Chart:
    evaluation = scored(study)
    curve, are_chances = reliability(evaluation), evaluation.has_probabilities
    corners = np.column_stack((curve.low, curve.high))
    span = _span(corners if are_chances else evaluation.oriented(corners), are_chances)
    corners = np.clip(corners if are_chances else evaluation.oriented(corners), *span)
    firm = curve.observed[(curve.rows >= FEWEST_IN_VIEW) | (curve.rows >= curve.rows.sum() / 50)]
    bottom, top = _span(np.append(firm, span if are_chances else 0), are_shares=True)
    floor = bottom - DISTRIBUTION_HEIGHT * (top - bottom)
    y = Axis("Share that really were", floor, top + 0.03 * (top - bottom), percent=True, ticks_from=bottom)

    layers: list[Layer] = [_distribution(evaluation, span, floor, 0.85 * (bottom - floor))]
    if band := consistency_band(evaluation):
        layers.append(_band_layer(band, span, (bottom, y.end)))
    if are_chances:
        layers.append(Strokes(span[0], span[0], span[1], span[1], label="Perfect", dashed=True))
    layers.append(Line(corners.ravel(), np.repeat(curve.observed, 2), BLUE, "What happened"))
    if len(evaluation.ranking.landmarks) <= MOST_DOTS:
        layers.append(Dots(corners.ravel(), np.repeat(curve.observed, 2), BLUE, size=7))

    def hit(study: Study, x: float, y: float) -> Hit:
        nearest = np.clip(x, corners.min(axis=1), corners.max(axis=1))
        at = int(np.argmin(np.abs(nearest - x)))
        scores = " to ".join(dict.fromkeys(map(percent if are_chances else number, sorted(corners[at]))))
        text = f"{scores}: happened {percent(curve.observed[at])} of the time, in {counted(curve.rows[at])}"
        return Hit(text, (nearest[at], curve.observed[at]))

    positive = f"“{shortened(evaluation.positive, 24)}”"
    label = f"Predicted probability of {positive}" if are_chances else shortened(evaluation.name, 40)
    x = Axis.spanning(label, span, are_chances, 0.02)
    caption = f"How often each {'probability' if are_chances else 'score'} came true{prevalence_remark(evaluation)}"
    return Chart(x, y, tuple(layers), fixed_caption(caption), hit)
