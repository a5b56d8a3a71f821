"""The same evaluation, for each group of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Ints
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Confusion
from core.evaluation.groups import GroupBy, groups_of
from core.inference.sampling import is_grouped
from core.metrics.counts import CountMetric
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.problems import InputError
from core.progress import checkpoint
from core.reading.column import Column
from core.wording import quoted

MOST_SEGMENTS = 240


@dataclass(frozen=True, eq=False)
class Segment:
    """`rows` counts the file's rows that are used, or that are predicted if there are no outcomes."""

    value: str
    rows: int
    evaluations: dict[str, Evaluation]

    def of(self, model: Model) -> Model:
        return model.on(self.evaluations[model.name])


@dataclass(frozen=True, eq=False)
class Segments:
    column: str
    by: GroupBy
    parts: tuple[Segment, ...]


def _part_of(whole: Evaluation, part: Evaluation) -> Evaluation:
    is_grouped(part)  # Slow, and remembered.
    if not isinstance(part, Binary) or not isinstance(whole, Binary):
        return part
    part.warm_up()
    found = part.at(FLAG_NOTHING)
    if whole.prevalence is None:
        return part
    # The stated prevalence is that of all the rows. A segment keeps its own odds relative to them.
    up, down = whole.class_factors()
    both = found.positives and found.negatives
    part = replace(
        part, prevalence=found.positives * up / (found.positives * up + found.negatives * down) if both else None
    )
    part.warm_up()
    return part


def segments_of(evaluations: Sequence[Evaluation], column: Column, by: GroupBy | None) -> Segments:
    groups = groups_of(column, by)
    if len(groups.names) > MOST_SEGMENTS + 1:
        raise InputError(f"{quoted(column.name)} makes more than {MOST_SEGMENTS} segments. Use a longer period.")
    return Segments(column.name, groups.by, parts_of(evaluations, groups.names, groups.codes))


def parts_of(evaluations: Sequence[Evaluation], names: Sequence[str], codes: Ints) -> tuple[Segment, ...]:
    """A segment for each name that has rows. `codes` holds each row's place in `names`, or one past the last."""
    codes, truth, parts = codes.astype(np.int16), evaluations[0].truth, list[Segment]()
    codes[truth < UNKNOWN] = len(names)
    order = np.argsort(codes, kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(names)))
    for name, rows in zip(names, np.split(order, ends), strict=False):
        checkpoint(len(parts) / len(names))
        if len(rows):
            used = int(np.count_nonzero(truth[rows] >= 0)) if evaluations[0].size else len(rows)
            parts.append(Segment(name, used, {one.name: _part_of(one, one.subset(rows)) for one in evaluations}))
    return tuple(parts)


@dataclass(frozen=True)
class Gap:
    """The two segments that differ most. `is_clear` says that their intervals don't overlap, if both have one."""

    metric: Metric
    lowest: tuple[str, float]
    highest: tuple[str, float]
    is_clear: bool | None


class Breakdown:
    """One model's segments under its rule. The counts are taken once, and serve every metric."""

    def __init__(self, segments: Segments, model: Model) -> None:
        self.segments = segments
        self.model = model
        self._results: dict[tuple[Metric, Effort], list[Result]] = {}
        self._parts = [part.evaluations[model.name] for part in segments.parts]
        self._counts = [model.rule.counts(part) for part in self._parts if isinstance(part, Binary)]

    def _result(self, metric: Metric, place: int, effort: Effort) -> Result:
        checkpoint()
        part = self._parts[place]
        if effort is Effort.QUICK and metric.follows_cutoff and (self.model.capacity or is_grouped(part)):
            effort = Effort.NONE  # Every segment's margin, or a pass over its rows, can't keep up with a moving rule.
        if isinstance(metric, CountMetric) and isinstance(part, Binary):
            return metric.measure_counts(part, self.model.rule, self._counts[place], effort)
        return metric.measure(part, self.model.rule, effort)

    def results(self, metric: Metric, effort: Effort) -> list[Result]:
        """The chart and the table both ask on every move. Other metrics are remembered by each segment."""
        if not (metric.follows_cutoff and (metric, effort) in self._results):
            self._results[metric, effort] = [self._result(metric, place, effort) for place in range(len(self._parts))]
        return self._results[metric, effort]

    def largest_gap(self, metric: CountMetric, effort: Effort) -> Gap | None:
        stated = [getattr(part, "prevalence", None) for part in self._parts]
        in_use = [found.at_prevalence(prevalence) for found, prevalence in zip(self._counts, stated, strict=True)]
        values = metric.of(Confusion(*np.array([found.cells for found in in_use]).T))
        if np.count_nonzero(np.isfinite(values)) < 2:
            return None
        places = int(np.nanargmin(values)), int(np.nanargmax(values))
        low, high = (self._result(metric, place, effort) for place in places)
        bounds = [end.interval if isinstance(end, Estimate) else None for end in (low, high)]
        lowest, highest = ((self.segments.parts[place].value, float(values[place])) for place in places)
        return Gap(metric, lowest, highest, bounds[0][1] < bounds[1][0] if bounds[0] and bounds[1] else None)
