"""Charts with the cutoff along the bottom, and a line to drag."""

from dataclasses import replace

import numpy as np

from core.analysis.study import Study
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, Live, chart, for_viewport
from core.charts.cutoff_axis import CutoffAxis
from core.charts.histogram import Bars
from core.charts.inks import BLUE, MUTED, ORANGE, PURPLE, RED, TEXT
from core.charts.layers import Boxes, Layer, Line, Part, Strokes
from core.charts.scales import grain_of
from core.charts.two_classes import BOTH_CLASSES, cutoff_caption, has_both_classes, score_sample, second_cutoff_remark
from core.citing import Method, Reference
from core.metrics import counts
from core.metrics.counts import CountMetric
from core.metrics.metric import Effort
from core.results.figures import label_of
from core.results.presenting import presenter
from core.results.rows.ranges import SCORE
from core.wording import money, shortened
from core.words import by_words

HISTOGRAM_BINS = 25
# The value chart goes this far below flagging no one, as a share of the best gain.
LOSS_SHOWN = 0.3
# Past this many rows, what takes a pass over them waits for the rule to rest.
MOST_ROWS_LIVE = 100_000
LAST_THRESHOLD = 0.99


def _last_flagged(study: Study, along: CutoffAxis, y: Axis, effort: Effort) -> tuple[Layer, ...]:
    """Where a capacity runs out among the scores. That differs from one period to the next."""
    rule, evaluation = study.model.capacity, study.model.binary
    if not (rule and evaluation.queue) or (effort is not Effort.FULL and len(evaluation.scores) > MOST_ROWS_LIVE):
        return ()
    bars = evaluation.oriented(evaluation.queue.bars(evaluation.oriented(evaluation.scores), rule.top))
    if not len(bars):
        return ()
    low, high = np.clip((bars.min(), bars.max()), along.axis.start, along.axis.end)
    label = f"Last score flagged each {rule.per}" if rule.per else "Last score flagged"
    if low == high:
        return (Strokes(low, y.start, low, y.end, TEXT, label, dashed=True, width=2, part=Part.CUTOFF),)
    return (Boxes(low, high, y.start, y.end, PURPLE, label, 0.22, part=Part.CUTOFF),)


def _with_marker(study: Study, along: CutoffAxis, y: Axis, layers: list[Layer], *shown: CountMetric) -> Chart:
    def live(study: Study, effort: Effort) -> Live:
        if shown and along.has_line:
            caption = cutoff_caption(study, shown) + second_cutoff_remark(study.model, shown)
        else:
            caption = presenter(study).decision(study.model)
        return Live(along.marker(study.model, y) if along.has_line else _last_flagged(study, along, y, effort), caption)

    hit = along.hit(*(shown or counts.leading_pair()))
    return Chart(along.axis, y, (*along.goal_band(y), *layers), live, hit, link=along.link, takes_log=along.takes_log)


@chart("cutoff-curves", "Figures by cutoff", BOTH_CLASSES, has_both_classes)
@for_viewport
def cutoff_curves(study: Study, view: Viewport | None) -> Chart:
    along = CutoffAxis(study, view=view)
    inks = by_words(
        {counts.precision: BLUE, counts.recall: RED, counts.f1: PURPLE}, {counts.recall: RED, counts.specificity: BLUE}
    )
    lines: list[Layer] = [along.steps(metric.of(along.counts), ink, metric.label) for metric, ink in inks.items()]
    return _with_marker(
        study,
        along,
        Axis("Value", -0.02, 1.12, percent=True, ticks_to=1.001),
        lines,
        *counts.leading_pair(),
    )


@chart("scores", "Scores", "scores for two classes", lambda study: study.scored)
@for_viewport
def scores(study: Study, view: Viewport | None) -> Chart:
    evaluation = study.model.binary
    along = CutoffAxis(study, shortened(evaluation.name, 44), view)
    # Bars close on the side that a cutoff does, and the outer ones take in infinite scores.
    grain, is_lower = grain_of(score_sample(evaluation)), evaluation.columns.lower_is_positive
    ends = evaluation.score_range if along.axis.log_beyond else along.dial.span
    bars = Bars.along(along.shown, SCORE, ends, HISTOGRAM_BINS, grain, closes_right=is_lower)
    names = (evaluation.positive, evaluation.negative, "All rows")
    layers, tallest = list[Layer](), 0.0
    for side, name, ink in zip(evaluation.ranking.sides, names, (BLUE, ORANGE, MUTED), strict=True):
        if len(side) and (name != "All rows" or not study.has_outcomes):
            shares = bars.weights_in(side) / side.total
            layers.append(Boxes(bars.edges[:-1], bars.edges[1:], 0, shares, ink, shortened(name), 0.55))
            tallest = max(tallest, shares.max())
    label = "Share of the class" if study.has_outcomes else "Share of rows"
    y = Axis(label, 0, tallest * 1.15 or 1, percent=True, fits_view=True)
    x = replace(along.axis, start=min(along.axis.start, bars.edges[0]), end=max(along.axis.end, bars.edges[-1]))
    return replace(_with_marker(study, along, y, layers), x=replace(x, whole=grain >= 1), link=bars.link)


@chart("value", "Value by cutoff", "payoffs", lambda study: has_both_classes(study) and study.model.binary.payoffs)
@for_viewport
def value(study: Study, view: Viewport | None) -> Chart:
    along = CutoffAxis(study, view=view)
    values = counts.value.of(along.counts)
    extremes = counts.value.of(along.evaluation.in_use(np.array([along.evaluation.oriented(-np.inf), np.nan])))
    low, high = min(values.min(), extremes.min()), max(values.max(), extremes.max())
    if high > extremes[1]:  # Where positives are rare, the loss from flagging everyone would flatten all the rest.
        floor = extremes[1] - LOSS_SHOWN * (high - extremes[1])
        in_view = values[(along.cutoffs >= along.axis.start) & (along.cutoffs <= along.axis.end)]
        low = max(floor, min(in_view.min(), *extremes[extremes >= floor]))
    y = Axis.spanning(label_of(counts.value, along.evaluation), (low, high + 0.08 * (high - low)))
    everyone = money(extremes[0], along.evaluation.currency, cents=False)
    below = f": {everyone}, off the chart" if extremes[0] < y.start else ""
    left, right = along.dial.span
    layers: list[Layer] = [
        Strokes(left, extremes[0], right, extremes[0], RED, f"Flagging everyone{below}", dashed=True),
        Strokes(left, extremes[1], right, extremes[1], MUTED, "Flagging no one", dashed=True),
        along.steps(values, BLUE, "With so many places" if study.model.capacity else "At this cutoff"),
    ]
    return _with_marker(study, along, y, layers, counts.value)


_VICKERS = Reference(
    "Vickers and Elkin, 2006",
    "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction models. "
    "Medical Decision Making 26(6), 565–574.",
)


@chart(
    "decision-curve",
    "Decision curve",
    "probabilities",
    lambda s: has_both_classes(s) and s.model.binary.has_probabilities,
    methods=(Method("Net benefit was drawn as a decision curve", (_VICKERS,)),),
)
@for_viewport
def decision_curve(study: Study, view: Viewport | None) -> Chart:
    along = CutoffAxis(study, "Cutoff (threshold probability)", view)
    found = along.counts
    share = float(found.positives[0] / found.total[0])
    with np.errstate(divide="ignore"):
        everyone = share - (1 - share) * found.threshold / (1 - found.threshold)
    y = Axis("Net benefit", -0.25 * share, 1.15 * share)
    benefit, is_last = counts.net_benefit.of(found), found.threshold > LAST_THRESHOLD
    # A curve that has left the chart comes back to 0 where no row is flagged, which would be a stray stroke.
    has_left = benefit[np.argmax(np.where(is_last, 0, found.threshold))] < y.start and not is_last.all()
    drawn = ~(is_last & has_left)
    layers: list[Layer] = [
        Line(along.cutoffs, np.maximum(everyone, -share), RED, "Flagging everyone", dashed=True, width=1.4),
        Strokes(along.dial.span[0], 0, along.dial.span[1], 0, MUTED, "Flagging no one", dashed=True),
        Line(along.cutoffs[drawn], np.maximum(benefit, -share)[drawn], BLUE, shortened(along.evaluation.name)),
    ]
    return _with_marker(study, along, y, layers, counts.net_benefit)
