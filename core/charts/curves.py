"""Curves that the cutoff travels along: precision and recall, ROC, gains and lift."""

from dataclasses import replace
from functools import partial

import numpy as np

from core.analysis.referring import reference_of
from core.analysis.study import Study
from core.arrays import Amount
from core.charts.axis import Axis, Viewport
from core.charts.chart import Chart, LegendFigures, Live, chart, for_viewport
from core.charts.inks import REVIEW_INK, TEXT, Ink, model_inks, own_ink
from core.charts.layers import Band, Dots, Layer, Line, Part, Strokes, Text
from core.charts.roc_band import ACROSS, BAND_METHOD, roc_band
from core.charts.tracing import OfCounts, traced
from core.charts.two_classes import BOTH_CLASSES, cutoff_caption, goal_stretch, has_both_classes, nearest_on_curve
from core.decisions.model import Model
from core.evaluation.confusion import Confusion
from core.evaluation.cutoff_text import shown_cutoff, shown_rule, top_in_words
from core.evaluation.rule import Zones
from core.metrics import counts, ranks
from core.metrics.counts import CountMetric
from core.metrics.metric import Effort, Estimate, Metric
from core.results.figures import full_text, short_interval_text, value_text
from core.wording import percent, quoted, shortened
from core.words import by_words

# With more, a ROC curve's legend has no interval until it is exported. With more models, only one has a band.
MOST_ROWS_FOR_INTERVALS = 20_000
MOST_BANDS = 3


def _marker_label(model: Model) -> str:
    return f"The {top_in_words(model.capacity)}" if model.capacity else "At the cutoff"


def _current_points(
    study: Study, effort: Effort, across: CountMetric, up: CountMetric, inks: dict[str, Ink]
) -> tuple[Layer, ...]:
    """Each model's point, and for the one in focus its interval on both axes.

    On paper, nothing would say whose of several points those belong to, so the legend gives the cutoffs instead.
    """
    layers: list[Layer] = []
    of_focus = Part.CUTOFF | Part.SCREEN if len(study.models) > 1 else Part.CUTOFF
    for model in study.models:
        evaluation, found, focused = model.binary, model.counts, model is study.model
        x, y = (
            metric.measure_counts(evaluation, model.rule, found, effort if focused else Effort.NONE)
            for metric in (across, up)
        )
        if not (isinstance(x, Estimate) and isinstance(y, Estimate)):
            continue
        arms = [(x.interval[0], y.value, x.interval[1], y.value)] if x.interval else []
        arms += [(x.value, y.interval[0], x.value, y.interval[1])] if y.interval else []
        label, part = (
            (_marker_label(model) * focused, Part.CUTOFF)
            if evaluation.has_scores
            else (shortened(evaluation.name), Part.DATA)
        )
        cross = by_words("Likely range (95%)", "95% CI at the cutoff")
        layers += (
            Strokes(*arm, TEXT, "" if at else cross, part=of_focus | Part.INTERVAL) for at, arm in enumerate(arms)
        )
        layers.append(Dots(x.value, y.value, inks[model.name], label, size=11 if focused else 8, part=part))
        if focused:
            whose = f"{shortened(model.name, 16)} {_sign(model)}" if len(study.models) > 1 else "Cutoff "
            text = whose * (not model.capacity) + shown_rule(model.rule, evaluation)
            below = up is counts.recall and len(study.models) == 1  # Below is where weaker models have their dots.
            layers.append(Text(x.value, y.value, text, bold=True, below=below, part=of_focus))
    return (*_review_point(study, across.of, up.of, below=up is not counts.recall), *layers)


def _review_point(study: Study, across: OfCounts, up: OfCounts, below: bool) -> tuple[Layer, ...]:
    """Where the flagged and the reviewed rows together lie on a curve."""
    if not isinstance(rule := study.model.rule, Zones):
        return ()
    found = study.model.binary.in_use(rule.review_from)
    x, y, text = across(found), up(found), shown_cutoff(rule.review_from, study.model.binary)
    marks = (
        Dots(x, y, REVIEW_INK, "With review", size=10, part=Part.CUTOFF),
        Text(x, y, text, REVIEW_INK, bold=True, below=below, part=Part.CUTOFF),
    )
    return marks if np.isfinite(y) else ()


def _curve_name(study: Study, model: Model, area: Metric) -> str:
    return shortened(model.name) if len(study.models) > 1 else area.label


def _sign(model: Model) -> str:
    """Models on one chart may point opposite ways."""
    return "" if model.capacity or np.isnan(model.cutoff) else "≤ " if model.columns.lower_is_positive else "≥ "


def _areas(study: Study, area: Metric, short: str, effort: Effort) -> LegendFigures:
    """Each curve's area with its interval."""
    texts, has_intervals, are_several = {}, False, len(study.models) > 1
    for model in study.scored_models:
        found = area.overall(model.binary, effort)
        interval = short_interval_text(area, found)
        has_intervals |= bool(interval)
        bracket = f" ({'95% CI ' * (not are_several)}{interval})" * bool(interval)
        texts[_curve_name(study, model, area)] = f"{':' * are_several} {value_text(area, found)}{bracket}"
    cutoffs = {
        _curve_name(study, model, area): _sign(model) + shown_rule(model.rule, model.binary)
        for model in study.scored_models * are_several
    }
    heading = f"{short}{' (95% CI)' * has_intervals}" * are_several
    return LegendFigures(heading, texts, cutoffs)


def _reference_curve(study: Study, view: Viewport | None) -> list[Layer]:
    """The ROC curve of the model in focus on the reference's rows."""
    twin = (reference := reference_of(study)) and reference.twin(study.model)
    if not (twin and twin.decision and isinstance(area := ranks.roc_auc.overall(twin.binary), Estimate)):
        return []
    name = f"{shortened(twin.name, 20)} in the reference" if len(study.models) > 1 else "Reference"
    label, ink = f"{name}: AUC {value_text(ranks.roc_auc, area)}", own_ink(study)
    curve = traced(twin.binary, counts.false_positive_rate.of, counts.recall.of, view)
    return [Line(*curve.points, ink, label, dashed=True, width=1.4, name=name)]


def _share_axis(metric: CountMetric, study: Study) -> Axis:
    of_the_class = {counts.recall: f"{metric.label} of {quoted(study.model.binary.positive, 20)}"}
    return Axis.of_shares(
        by_words(of_the_class, {counts.false_positive_rate: "1 − specificity"}).get(metric, metric.label)
    )


def _curves(
    study: Study,
    view: Viewport | None,
    across: CountMetric,
    up: CountMetric,
    area: Metric,
    stepped: bool,
    baseline: Layer,
) -> Chart:
    layers, inks = [baseline], model_inks(study)
    told = (up, across) if stepped else by_words((up, across), counts.leading_pair())
    short = "AP" if stepped else "AUC"
    x, y, areas = _share_axis(across, study), _share_axis(up, study), partial(_areas, study, area, short)
    for model in study.scored_models:
        evaluation = model.binary
        curve = traced(evaluation, across.of, up.of, view)
        xs, ys = curve.points
        if model is study.model:
            layers[:0] = goal_stretch(study, curve)
            path = traced(model.dialled, across.of, up.of, view) if model.capacity else curve
            hit, link = nearest_on_curve(path, told, view or Viewport(x, y)), curve.link
            if model.capacity and model.capacity.per:  # No one cutoff flags the same rows, so it leaves the curve.
                layers.append(
                    Line(*path.points, TEXT, f"Top rows of each {model.capacity.per}", dashed=True, width=1.2)
                )
        if stepped:
            # Each gain in recall is drawn at the precision that it comes with, as average precision counts it.
            xs, ys = np.repeat(xs, 2)[:-1], np.repeat(ys, 2)[1:]
        is_quick = not stepped and evaluation.size * len(study.models) <= MOST_ROWS_FOR_INTERVALS
        size = full_text(area, area.overall(evaluation, Effort.FULL if is_quick else Effort.NONE))
        name = _curve_name(study, model, area)
        label = f"{name}: {short} {size}" if len(study.models) > 1 else f"{name} {size}"
        layers.append(Line(xs, ys, inks[model.name], label, width=2 if model is study.model else 1.4, name=name))

    def live(study: Study, effort: Effort) -> Live:
        return Live(_current_points(study, effort, across, up, inks), cutoff_caption(study, told))

    return Chart(x, y, tuple(layers), live, hit, names_models=True, square=not stepped, legend_figures=areas, link=link)


@chart("precision-recall", "{Precision} and {recall}", BOTH_CLASSES, has_both_classes)
@for_viewport
def precision_recall(study: Study, view: Viewport | None) -> Chart:
    found = study.model.counts.at_prevalence(study.model.binary.prevalence)
    share = found.positives / found.total
    guessing = Strokes(0, share, 1, share, label=f"Guessing {percent(share)}", dashed=True, name="Guessing")
    return _curves(study, view, counts.recall, counts.precision, ranks.average_precision, True, guessing)


def _bands(study: Study, effort: Effort, inks: dict[str, Ink]) -> list[Layer]:
    models = [one for one in study.scored_models if one is study.model or len(study.models) <= MOST_BANDS]
    return [
        Band(ACROSS, *ends, inks[one.name], "95% band" * (one is study.model), 0.13, part=Part.INTERVAL)
        for one in models
        if (ends := roc_band(one.binary, effort))
    ]


@chart("roc", "ROC curve", BOTH_CLASSES, has_both_classes, band_methods=(BAND_METHOD,))
@for_viewport
def roc(study: Study, view: Viewport | None) -> Chart:
    chance = Strokes(0, 0, 1, 1, label="Chance", dashed=True)
    drawn = _curves(study, view, counts.false_positive_rate, counts.recall, ranks.roc_auc, False, chance)
    inks = model_inks(study)

    def live(study: Study, effort: Effort) -> Live:
        found = drawn.live(study, effort)
        return replace(found, layers=(*_bands(study, effort, inks), *found.layers))

    return replace(drawn, layers=(*drawn.layers, *_reference_curve(study, view)), live=live)


def _share_of_judged(found: Confusion) -> Amount:
    """Rows with no outcome have no part in what is caught, and so none in what it takes."""
    return counts.flagged_share.of(replace(found, pending=None))


def _by_share_flagged(study: Study, view: Viewport | None, figure: OfCounts, y: Axis, chance: Strokes) -> Chart:
    evaluation, ink = study.model.dialled, own_ink(study)
    curve, found = traced(evaluation, _share_of_judged, figure, view), study.model.counts
    shown = (counts.recall,) if found.pending else (counts.flagged_share, counts.recall)

    def live(study: Study, effort: Effort) -> Live:
        now = study.model.counts.at_prevalence(evaluation.prevalence)
        x, height = _share_of_judged(now), figure(now)
        marks = (
            Dots(x, height, ink, _marker_label(study.model), size=11, part=Part.CUTOFF),
            Text(x, height, shown_rule(study.model.rule, evaluation), bold=True, below=y.percent, part=Part.CUTOFF),
        )
        reviewed = _review_point(study, _share_of_judged, figure, below=y.percent)
        lifted = f", {height:,.1f} times better than random" * (not y.percent and bool(np.isfinite(height)))
        return Live((*reviewed, *(marks if np.isfinite(height) else ())), cutoff_caption(study, shown) + lifted)

    layers = (*goal_stretch(study, curve), chance, Line(*curve.points, ink, shortened(evaluation.name)))
    rows = "rows with an outcome" if found.pending else "rows"
    x = Axis.of_shares(f"Share of {rows} flagged")
    return Chart(x, y, layers, live, nearest_on_curve(curve, shown, view or Viewport(x, y)), link=curve.link)


@chart("gains", "Gains", BOTH_CLASSES, has_both_classes)
@for_viewport
def gains(study: Study, view: Viewport | None) -> Chart:
    y = Axis.of_shares(f"Share of {quoted(study.model.binary.positive, 16)} caught")
    return _by_share_flagged(
        study, view, counts.recall.of, y, Strokes(0, 0, 1, 1, label="Picking at random", dashed=True)
    )


@chart("lift", "Lift", BOTH_CLASSES, has_both_classes)
@for_viewport
def lift(study: Study, view: Viewport | None) -> Chart:
    def times_better(found: Confusion) -> Amount:
        return counts.precision.of(found) / (found.positives / found.total)

    _, heights = traced(study.model.dialled, _share_of_judged, times_better).points
    y = Axis.spanning("Times better than random", np.append(heights, (0, 1)))
    return _by_share_flagged(study, view, times_better, y, Strokes(0, 1, 1, 1, label="Picking at random", dashed=True))
