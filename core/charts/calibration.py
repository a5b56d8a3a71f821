"""The reliability diagram, with the distribution of the scores under it."""

from dataclasses import replace

import numpy as np

from core.analysis.restating import with_probabilities
from core.analysis.study import Study
from core.arrays import Floats, Ints
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, Hit, Link, chart, fixed_caption, for_viewport
from core.charts.histogram import Bars
from core.charts.inks import BLUE, MUTED, ORANGE, RED
from core.charts.layers import Boxes, Dots, Layer, Line, Part, Strokes, Text
from core.charts.scales import even_edges, grain_of, log_axis, wants_log
from core.charts.two_classes import BOTH_CLASSES, has_both_classes, score_sample
from core.citing import Method, Reference
from core.evaluation.binary import Binary
from core.metrics.bins import fine_bins
from core.metrics.calibration_check import Stretch, Verdict, check_calibration
from core.metrics.reliability import Band, consistency_band, reliability
from core.results.calibration import QUESTION
from core.results.figures import prevalence_remark
from core.results.rows.columns import Rows
from core.results.rows.ranges import SCORE, InRanges, Quantity, Range, where_charted
from core.wording import counted, number, percent, quoted, shortened

DISTRIBUTION_BINS = 50
DISTRIBUTION_HEIGHT = 0.16
BAND_SLICES = 240
MOST_SCORES_DOTTED = 30
# Probabilities are crowded when half of the rows lie within this share of the axis from 0%, or from 100%.
CROWDED = 0.05
# An exported chart gives the answer in one line. The miss itself is marked in it.
_ANSWERS = {Verdict.GOOD: "Yes, as far as these rows show.", Verdict.OFF: "No."}


def _probabilities(study: Study, rows: Rows) -> Floats:
    own = with_probabilities(study.model.binary)
    return np.asarray(own.as_probability(where_charted(study, rows, own.scores[rows])))


PROBABILITY = Quantity("probability", _probabilities, lambda study: True)


def _crowded_end(evaluation: Binary, span: tuple[float, float]) -> float | None:
    """0 for a rare outcome, and 1 for a nearly certain one."""
    bins = fine_bins(evaluation)
    median = bins.predicted[np.searchsorted(np.cumsum(bins.totals), bins.totals.sum() / 2)]
    return next((end for end in (0.0, 1.0) if abs(median - end) < CROWDED * (span[1] - span[0])), None)


def _axis(label: str, span: tuple[float, float], margins: tuple[float, float], origin: float | None) -> Axis:
    """Of shares, with margins that are parts of its length as drawn."""
    inner = Axis(label, *span, percent=True, ticks_from=max(span[0] - 1e-9, 0), ticks_to=1, spread_from=origin)
    return replace(inner, start=inner.value_at(-margins[0]), end=inner.value_at(1 + margins[1]))


def _distribution(evaluation: Binary, quantity: Quantity, span: tuple[float, float], view: Viewport) -> Boxes:
    """Along the foot of the view."""
    as_drawn = evaluation.as_probability if evaluation.has_probabilities else np.asarray
    bars = Bars.along(view.x, quantity, span, DISTRIBUTION_BINS, grain_of(score_sample(evaluation)))
    flagged = evaluation.in_use(as_drawn(bars.edges))
    is_reversed = evaluation.columns.lower_is_positive and not evaluation.has_probabilities
    below = flagged.tp + flagged.fp if is_reversed else flagged.fn + flagged.tn
    rows = np.diff(np.where(np.isinf(bars.bounds), (bars.bounds > 0) * flagged.total, below))
    tops, edges = view.y.value_at(0.72 * DISTRIBUTION_HEIGHT * rows / (rows.max() or 1)), bars.edges.clip(*view.x.span)
    return Boxes(edges[:-1], edges[1:], view.y.start, tops, MUTED, "Where the scores lie", 0.5)


def _band_layer(band: Band, x: Axis, span: tuple[float, float]) -> Boxes:
    low, high = np.clip(x.span, *span)
    edges = even_edges(x, low, high, BAND_SLICES)
    low, high = (np.interp((edges[:-1] + edges[1:]) / 2, band.predicted, end) for end in (band.low, band.high))
    return Boxes(edges[:-1], edges[1:], low, high, BLUE, "95% range if they were right", 0.18, part=Part.INTERVAL)


def _stretch_layers(worst: Stretch, is_sure: bool, x: Axis, view: tuple[float, float]) -> list[Layer]:
    """The stretch that the verdict names, and how far its rows are from the diagonal."""
    ink, label = (RED, "Clearest miss") if is_sure else (ORANGE, "Possible miss")
    left, right = (
        x.value_at(float(x.share_at(end)) + side) for end, side in ((worst.low, -0.004), (worst.high, 0.004))
    )
    return [
        Boxes(left, right, *view, ink, label, 0.11),
        Strokes(worst.predicted, worst.predicted, worst.predicted, worst.observed, ink, width=2),
        Dots(worst.predicted, worst.observed, ink),
        Text(right, view[1], f"{percent(worst.observed)} came true, not {percent(worst.predicted)}", ink, bold=True),
    ]


def _span(values: Floats, are_shares: bool) -> tuple[float, float]:
    axis = Axis.spanning("", values, margin=0)
    return (max(axis.start, 0), min(axis.end, 1)) if are_shares else (axis.start, axis.end)


_CORP = Reference(
    "Dimitriadis et al., 2021",
    "Dimitriadis T, Gneiting T, Jordan AI (2021). Stable reliability diagrams for probabilistic classifiers. "
    "Proceedings of the National Academy of Sciences 118(8), e2016191118.",
)
_METHOD = Method("The calibration curve was drawn by isotonic regression", (_CORP,))


@chart(
    "calibration",
    "Calibration",
    BOTH_CLASSES,
    lambda study: has_both_classes(study) and not study.model.valued,
    methods=(_METHOD,),
)
@for_viewport
def calibration(study: Study, view: Viewport | None) -> Chart:
    evaluation = with_probabilities(study.model.binary)
    curve, are_chances = reliability(evaluation), evaluation.has_probabilities
    corners = np.column_stack((curve.low, curve.high))
    span = _span(corners if are_chances else evaluation.oriented(corners), are_chances)
    corners = np.clip(corners if are_chances else evaluation.oriented(corners), *span)
    check = check_calibration(evaluation) if are_chances else None
    origin = _crowded_end(evaluation, span) if are_chances else None
    positive = quoted(evaluation.positive, 24)
    if are_chances:
        scale = "" if origin is None else " (√ scale on both axes)"
        x = _axis(f"Predicted probability of {positive}{scale}", span, (0.015, 0.015), origin)
    elif wants_log(study.analysis.looks.axes, span, sample := score_sample(evaluation)):
        x = log_axis(shortened(evaluation.name, 40), span, sample, margin=0.02)
    else:
        x = Axis.spanning(shortened(evaluation.name, 40), span, margin=0.02)
    band, quantity = consistency_band(evaluation), PROBABILITY if are_chances else SCORE
    heights = np.concatenate((curve.observed, span if are_chances else [0], *((band.low, band.high) if band else ())))
    bottom, top = _span(np.append(heights, check.worst.observed) if check and check.worst else heights, are_shares=True)
    y = _axis(f"Share that were {positive}", (bottom, top), (DISTRIBUTION_HEIGHT, 0.03), origin)

    view = view or Viewport(x, y)
    layers: list[Layer] = [_distribution(evaluation, quantity, span, view)]
    if band:
        layers.append(_band_layer(band, view.x, span))
    if are_chances:
        layers.append(Strokes(span[0], span[0], span[1], span[1], label="Perfect", dashed=True))
    layers.append(Line(corners.ravel(), np.repeat(curve.observed, 2), BLUE, "What happened"))
    if len(evaluation.ranking.landmarks) <= MOST_SCORES_DOTTED:
        layers.append(Dots(corners.ravel(), np.repeat(curve.observed, 2), BLUE, size=7))
    if check and check.worst:
        layers += _stretch_layers(check.worst, check.verdict is Verdict.OFF, x, (bottom, y.end))

    def hit(study: Study, x: float, y: float) -> Hit:
        nearest = np.clip(x, corners.min(axis=1), corners.max(axis=1))
        at = int(np.argmin(np.abs(nearest - x)))
        scores = " to ".join(dict.fromkeys(map(percent if are_chances else number, sorted(corners[at]))))
        text = f"{scores}: happened {percent(curve.observed[at])} of the time, in {counted(curve.rows[at])}"
        return Hit(text, (nearest[at], curve.observed[at]))

    caption = f"How often each {'probability' if are_chances else 'score'} came true"
    caption += f", by {quoted(evaluation.name, 24)}" * (evaluation is not study.model.binary)
    caption += prevalence_remark(evaluation.prevalence)
    finding = f"{QUESTION} {_ANSWERS.get(check.verdict, 'Not sure.')}" if check else ""

    def rows_in(study: Study, box: Viewport) -> InRanges:
        return InRanges((Range.drawn(quantity, *(np.clip(box.x.span, 0, 1).tolist() if are_chances else box.x.span)),))

    def places(study: Study, rows: Ints) -> tuple[Floats, Floats]:
        values, order = quantity.values(study, rows), np.argsort(corners.ravel(), kind="stable")
        return values, np.interp(values, corners.ravel()[order], np.repeat(curve.observed, 2)[order])

    link = Link(rows_in, places, "x")
    return Chart(
        x, y, tuple(layers), fixed_caption(caption), hit, finding=finding, link=link, takes_log=not are_chances
    )
