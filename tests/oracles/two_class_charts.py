"""Oracles for the charts of scores for two classes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn import metrics as sk

from core.charts.layers import Band, Boxes, Dots, Line, Strokes, Text
from tests.oracles.cases import NEGATIVE, POSITIVE
from tests.oracles.drawn import checks, same, says, share_interval
from tests.oracles.metrics import expected, isotonic

GOAL = "Meets the goal"


def _figures(rows, *keys):
    return [expected("binary", key, rows) for key in keys]


def _goal_stretch(drawn, case, across, up):
    if case.floor:
        found, line = case.rows.at(case.rows.roc[2]), drawn.one(Line, GOAL)
        met = found.recall >= case.floor
        drawn.follows(line, getattr(found, across)[met], getattr(found, up)[met], case.large)


def _cutoff_text(drawn, rows, x, y):
    text = drawn.one(Text)
    same((text.x, text.y), (x, y))
    says(text.text, rows.cutoff)


def _pointer_on_curve(drawn, case, across, up, shown):
    """Pointing at a point of the curve picks the cutoff that gives it, and tells its figures."""
    rows = case.rows
    middle = rows.at(np.median(rows.predicted))
    x, y = getattr(middle, across), getattr(middle, up)
    hit = drawn.under_pointer(x, y)
    picked = rows.at(hit.cutoff - (1e-8 if case.training else 0))
    same(hit.point, (x, y), 0.01 if case.large else 1e-9)
    same(hit.point, (getattr(picked, across), getattr(picked, up)))
    says(hit.text, *(getattr(picked, key) for key in shown))


def _model_curves(drawn, case, across, up, area):
    """Each model's line with the rows that it is of, once its legend, its dot and the crosshair are checked."""
    lines = [drawn.one(Line, rows.name if len(case.models) > 1 else area[0]) for rows in case.models]
    dots = drawn.all(Dots)
    dots.insert([one.name for one in case.models].index(case.rows.name), drawn.one(Dots, "At the cutoff"))
    for rows, line, dot in zip(case.models, lines, dots, strict=True):
        says(line.label, *_figures(rows, area[1]))
        now = rows.at(rows.cutoff)
        same((dot.x, dot.y), (getattr(now, across), getattr(now, up)))
        assert dot.ink == line.ink
    rows, now = case.rows, case.rows.at(case.rows.cutoff)
    x, y = getattr(now, across), getattr(now, up)
    shares = {"recall": (rows.flags, rows.y), "false_rate": (rows.flags, ~rows.y), "precision": (rows.y, rows.flags)}
    level, upright = drawn.one(Strokes, "95%"), drawn.one(Strokes)
    same((level.y0, level.y1, upright.x0, upright.x1), (y, y, x, x))
    share_interval(level.x0, level.x1, rows, *shares[across])
    share_interval(upright.y0, upright.y1, rows, *shares[up])
    _cutoff_text(drawn, rows, x, y)
    says(drawn.caption, rows.cutoff, y, x)
    _goal_stretch(drawn, case, across, up)
    _pointer_on_curve(drawn, case, across, up, (up, across))
    return zip(lines, case.models, strict=True)


@checks("roc")
def roc(drawn, case):
    drawn.axes("False positive rate", f"Recall of “{POSITIVE}”")
    drawn.straight("Chance", lambda x: x)
    if case.reference:
        line = drawn.one(Line, "Reference")
        drawn.follows(line, *case.reference.roc[:2], case.large)
        says(line.label, *_figures(case.reference, "roc_auc"))
    bands = [drawn.one(Band, "95%"), *drawn.all(Band)]
    for line, rows in _model_curves(drawn, case, "false_rate", "recall", ("AUC", "roc_auc")):
        drawn.follows(line, *rows.roc[:2], case.large)
        for band in (one for one in bands if one.ink == line.ink):
            lowest, highest = (np.interp(band.x + step, *rows.roc[:2]) for step in (-1e-9, 1e-9))
            assert np.all((band.low <= highest + 0.02) & (lowest - 0.02 <= band.high))


@checks("precision-recall")
def precision_recall(drawn, case):
    drawn.axes(f"Recall of “{POSITIVE}”", "Precision")
    drawn.straight("Guessing", lambda x: case.rows.mean(case.rows.y))
    for line, rows in _model_curves(drawn, case, "recall", "precision", ("precision", "average_precision")):
        precision, recall, _ = sk.precision_recall_curve(rows.y, rows.ranks, **rows.weighted)
        drawn.follows(replace(line, x=line.x[2::2], y=line.y[2::2]), recall[-2::-1], precision[-2::-1], case.large)
        # The corners between those points are right if the area under the steps is the average precision.
        same(np.trapezoid(line.y[1:], line.x[1:]), _figures(rows, "average_precision"), 1e-3 if case.large else 1e-9)


def _by_share_flagged(drawn, case, up):
    rows = case.rows
    found, now, dot = rows.at(rows.roc[2]), rows.at(rows.cutoff), drawn.one(Dots, "At the cutoff")
    _goal_stretch(drawn, case, "flagged", up)
    _pointer_on_curve(drawn, case, "flagged", up, ("flagged", "recall"))
    drawn.follows(_model_line(drawn, rows), found.flagged, getattr(found, up), case.large)
    same((dot.x, dot.y), (now.flagged, getattr(now, up)))
    _cutoff_text(drawn, rows, dot.x, dot.y)
    says(drawn.caption, rows.cutoff, now.flagged, now.recall)


def _model_line(drawn, rows):
    """A fit names its own column."""
    return drawn.one(Line, rows.name or next(one.label for one in drawn.left if isinstance(one, Line)))


@checks("gains")
def gains(drawn, case):
    drawn.axes("Share of rows flagged", f"Share of “{POSITIVE}” caught")
    drawn.straight("at random", lambda x: x)
    _by_share_flagged(drawn, case, "recall")


@checks("lift")
def lift(drawn, case):
    drawn.axes("Share of rows flagged", "Times better")
    drawn.straight("at random", lambda x: 1)
    _by_share_flagged(drawn, case, "lift")


def _cutoff_marks(drawn, case):
    rows = case.rows
    drawn.upright("", rows.cutoff)
    _cutoff_text(drawn, rows, rows.cutoff, drawn.y.end)
    same(drawn.under_pointer(0.25, 0).cutoff, 0 if rows.scale == "score" else 0.25)  # Those scores are whole.
    if case.floor:
        band, cutoffs = drawn.one(Boxes, GOAL), rows.roc[2]
        strictest = cutoffs[np.argmax(rows.at(cutoffs).recall >= case.floor)]
        same(np.append(band.left, band.right), (strictest, 1) if rows.lower else (0, strictest))


def _steps(drawn, line, case, figure, seen_from=-np.inf):
    """The line is flat between scores, at the height that any cutoff there gives. Below `seen_from` it may be cut."""
    drawn.in_view(line.x, np.maximum(line.y, seen_from))
    assert line.x[0] <= case.rows.predicted.min()
    assert line.x[-1] >= case.rows.predicted.max()
    assert np.all(np.diff(line.x) >= 0)
    flat = np.flatnonzero(np.diff(line.x) > 1e-12)
    same(line.y[flat], line.y[flat + 1])
    if case.large:
        # A thinned step spans many scores, and is exact at the one that it is closed on.
        assert np.diff(line.x).max() < 0.011 * (drawn.x.end - drawn.x.start)
        same(line.y[flat], figure(line.x[flat + (not case.rows.lower)]))
    else:
        assert np.isin(case.rows.predicted.round(7), line.x.round(7)).all()
        same(line.y[flat], figure((line.x[flat] + line.x[flat + 1]) / 2))


@checks("cutoff-curves")
def cutoff_curves(drawn, case):
    drawn.axes("Cutoff", "Value")
    for key in ("precision", "recall", "f1"):
        _steps(drawn, drawn.one(Line, key.title()), case, lambda at, key=key: getattr(case.rows.at(at), key))
    _cutoff_marks(drawn, case)
    says(drawn.caption, case.rows.cutoff, *_figures(case.rows, "precision", "recall"))


@checks("value")
def value(drawn, case):
    rows = case.rows
    nobody, everyone = rows.earned(False), rows.earned(True)
    gained = pd.Series(everyone - nobody).groupby(-rows.ranks).sum().cumsum()

    def total(cutoffs):
        return nobody.sum() + np.append(0, gained)[gained.index.searchsorted(-rows.sign * cutoffs, side="right")]

    drawn.axes("Cutoff", "Total value")
    below = f": {everyone.sum():,.0f}, off the chart" if everyone.sum() < drawn.y.start else ""
    drawn.straight(f"Flagging everyone{below}", lambda x: everyone.sum())
    drawn.straight("Flagging no one", lambda x: nobody.sum())
    _steps(drawn, drawn.one(Line, "At this cutoff"), case, total, seen_from=nobody.sum())
    _cutoff_marks(drawn, case)


@checks("decision-curve")
def decision_curve(drawn, case):
    rows, share = case.rows, case.rows.mean(case.rows.y)
    drawn.axes("Cutoff", "Net benefit")
    drawn.straight("Flagging no one", lambda x: 0)
    everyone, model = drawn.one(Line, "Flagging everyone"), _model_line(drawn, rows)
    for line in (everyone, model):
        # Two fits agree on a score only to rounding, which must not take it across a cutoff.
        thresholds, found = rows.probability(line.x), rows.at(line.x - (1e-8 if case.training else 0))
        tp, fp = (found.tp, found.fp) if line is model else (share, 1 - share)
        with np.errstate(all="ignore"):
            benefit = tp - fp * thresholds / (1 - thresholds)
        # What falls below the chart may be drawn at any depth there.
        same(*(np.maximum(heights, drawn.y.start)[thresholds < 1] for heights in (line.y, benefit)))
        assert np.diff(line.x, prepend=0, append=1).max() < 0.011
    _cutoff_marks(drawn, case)
    says(drawn.caption, rows.cutoff, *_figures(rows, "net_benefit"))


@checks("scores")
def scores(drawn, case):
    rows = case.rows
    drawn.axes(rows.name, "Share of the class")
    for name, own in ((POSITIVE, rows.only(rows.y)), (NEGATIVE, rows.only(~rows.y))):
        bars = drawn.one(Boxes, name)
        same(bars.left[1:], bars.right[:-1])
        assert bars.left[0] <= own.predicted.min() <= own.predicted.max() <= bars.right[-1]
        places = np.digitize(own.predicted, bars.left[1:], right=rows.lower)
        same(bars.top, np.bincount(places, own.w, len(bars.top)) / own.w.sum())
        same(bars.bottom, 0)
        drawn.in_view(bars.left, bars.top)
    _cutoff_marks(drawn, case)


@checks("calibration")
def calibration(drawn, case):
    rows = case.rows
    are_chances = rows.scale == "probability"
    scores = rows.p if are_chances else rows.predicted
    drawn.axes(f"Predicted probability of “{POSITIVE}”" if are_chances else rows.name, f"that were “{POSITIVE}”")
    assert drawn.x.end - drawn.x.start < 1.1 * np.ptp(scores)
    line = drawn.one(Line, "What happened")
    order = np.argsort(line.x, kind="stable")
    same(np.interp(scores, line.x[order], line.y[order]), isotonic(rows))
    drawn.in_view(scores, line.y)
    for stretch in drawn.all(Boxes, "miss"):
        gap, mark, dot = drawn.one(Strokes), drawn.one(Text), drawn.all(Dots)[-1]
        # The shading is a little wider than the stretch, so that a single probability shows.
        ends = (
            drawn.x.value_at(float(drawn.x.share_at(end)) + nudge)
            for end, nudge in ((stretch.left, 0.004 - 1e-12), (stretch.right, 1e-12 - 0.004))
        )
        inside = pd.Series(scores).between(*ends).to_numpy()
        said, seen = (np.average(values[inside], weights=rows.w[inside]) for values in (scores, rows.y))
        same((gap.x0, gap.y0, gap.x1, gap.y1, dot.x, dot.y), (said, said, said, seen, said, seen), within=1e-6)
        says(mark.text, seen, said)
    for dots in drawn.all(Dots):
        same((dots.x, dots.y), (line.x, line.y))
    if are_chances:
        drawn.straight("Perfect", lambda x: x)
        band = drawn.one(Boxes, "if they were right")
        middles = (band.left + band.right) / 2
        assert np.mean((band.bottom <= middles) & (middles <= band.top)) > 0.9
        assert np.median(band.top - band.bottom) < 6 * rows.size ** (-1 / 3)

    spread = drawn.one(Boxes, "Where the scores lie")
    # A score on the edge between two bars may fall in either.
    edges = [-np.inf, *spread.left[1:], np.inf]
    below = [np.cumsum(np.histogram(scores + nudge, edges, weights=rows.w)[0]) for nudge in (1e-9, -1e-9)]
    heights = np.cumsum(drawn.y.share_at(spread.top) - drawn.y.share_at(spread.bottom))
    assert np.all(np.abs(heights / heights[-1] * rows.w.sum() - np.mean(below, 0)) <= np.ptp(below, axis=0) / 2 + 1e-6)
