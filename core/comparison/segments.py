"""The same evaluation, for each group of rows."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from core.arrays import Ints
from core.comparison.unpaired import unpaired_difference
from core.decisions.model import Model
from core.evaluation.base import LEFT_OUT, UNKNOWN, Evaluation, Value
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.groups import MISSING, GroupBy, groups_of
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import corrected
from core.inference.sampling import is_grouped
from core.metrics.counts import CountMetric
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined
from core.metrics.ranks import RankMetric
from core.metrics.regression import correlation_squared, r2
from core.problems import InputError
from core.progress import checkpoint
from core.reading.column import Column
from core.reading.labels import reading_order
from core.roles.vocabulary import words
from core.wording import quoted

MOST_SEGMENTS = 400
# Each segment's rest is nearly the whole file over again. Past this many rows in all, a small segment is held against
# all the rows in its place, which can only hide a difference.
MOST_ROWS_IN_RESTS = 2_000_000
SMALL_SEGMENT = 0.25
SCORES_SAMPLED, FEWEST_ROWS_IN_A_STRETCH = 2_000, 20

NARROWER = "rows that are alike always do worse by this figure than mixed ones"

_GRADE_WORDS = frozenset(["grade", "rating"])
_RATING = re.compile(r"(AAA|AA|A|BBB|BB|B|CCC|CC|C|D)[+-]?|(Aaa|Aa|A|Baa|Ba|B|Caa|Ca|C)[1-3]?")
_FOLD_WORDS = frozenset(["fold", "folds", "kfold", "cv", "resample"])
_FOLD = re.compile(r"(?i)(fold|resample|bootstrap)[ _]?[0-9]")


@dataclass(frozen=True, eq=False)
class Segment:
    """`rows` counts the file's rows that are used, or that are predicted if there are no outcomes.

    `predicted` counts those with a prediction, whether or not they have an outcome.
    """

    value: str
    code: int
    rows: int
    predicted: int
    evaluations: dict[str, Evaluation]

    def of(self, model: Model) -> Model:
        return model.on(self.evaluations[model.name])


@dataclass(frozen=True, eq=False)
class Segments:
    """`parts` are in order of value, and `shown` has their places in the order for people. `codes` are each row's."""

    column: str
    by: GroupBy
    parts: tuple[Segment, ...]
    shown: tuple[int, ...]
    codes: Ints
    are_grades: bool
    are_folds: bool
    _memo: dict[Hashable, Any] = field(default_factory=dict)

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._memo:
            self._memo[key] = compute()
        value: Value = self._memo[key]
        return value

    def under(self, model: Model) -> "Breakdown":
        """A move changes one model's rule, and the others keep what they have worked out."""
        last: Breakdown | None = self._memo.get(model.name)
        if last is None or last.model.rule != model.rule:
            last = self._memo[model.name] = Breakdown(self, model)
        return last

    def rest_of(self, part: Segment, whole: Evaluation) -> Evaluation:
        """The rows that a segment is tested against."""
        is_small = part.predicted < SMALL_SEGMENT * sum(one.predicted for one in self.parts)
        if len(self.parts) == 2:
            return _as_sampled(self.parts[self.parts[0] is part].evaluations[whole.name])
        if is_small and len(self.codes) * len(self.parts) > MOST_ROWS_IN_RESTS:
            return _as_sampled(whole)
        return self.remembered(
            (whole.name, part),
            lambda: replace(_as_sampled(whole), truth=np.where(self.codes == part.code, LEFT_OUT, whole.truth)),
        )


def _as_sampled(evaluation: Evaluation) -> Evaluation:
    """A segment's own prevalence is only estimated, so tests can't take it as stated."""
    if not isinstance(evaluation, Binary) or evaluation.prevalence is None:
        return evaluation
    return evaluation.remembered("as sampled", lambda: replace(evaluation, prevalence=None))


def _part_of(whole: Evaluation, part: Evaluation) -> Evaluation:
    if isinstance(part, Binary) and isinstance(whole, Binary) and whole.prevalence is not None:
        # The stated prevalence is that of all the rows. A segment keeps its own odds relative to them.
        found, (up, down) = part.at(FLAG_NOTHING), whole.class_factors()
        both = found.positives and found.negatives
        share = found.positives * up / (found.positives * up + found.negatives * down) if both else None
        part = replace(part, prevalence=share)
    part.warm_up()
    is_grouped(part)  # Slow, and remembered.
    return part


def names_grades(name: str) -> bool:
    return not _GRADE_WORDS.isdisjoint(words(name))


def _are_stretches_of_score(parts: Sequence[Evaluation]) -> bool:
    """As bands of points are, when the points are made from the probability."""
    scores = [one.scores[:: 1 + len(one.scores) // SCORES_SAMPLED] for one in parts if isinstance(one, Binary)]
    if len(scores) < 2 or sum(map(len, scores)) < FEWEST_ROWS_IN_A_STRETCH * len(scores):
        return False
    ends = sorted(np.quantile(one, (0.02, 0.98), method="nearest").tolist() for one in scores)
    return all(below[1] <= above[0] and below != above for below, above in pairwise(ends))


def _are_grades(column: Column, parts: Sequence[Segment], first: Evaluation) -> bool:
    """Whether the segments stand for levels of risk: by the column's name, as AAA to D do, or by their scores."""
    if not (isinstance(first, Binary) and first.has_scores):
        return False
    values = [part.value for part in parts if part.value != MISSING]
    are_ratings = all(map(_RATING.fullmatch, values)) and any(len(value) > 1 for value in values)
    if column.name == first.columns.score or are_ratings or names_grades(column.name):
        return True
    return _are_stretches_of_score([part.evaluations[first.name] for part in parts if part.value != MISSING])


def _risk_of(part: Segment) -> tuple[bool, float]:
    first = next(iter(part.evaluations.values()))
    assert isinstance(first, Binary)
    scores = np.clip(first.oriented(first.scores), -1e150, 1e150)
    weights = None if first.weights is None or not first.weights.any() else first.weights
    return part.value == MISSING, float(np.average(scores, weights=weights))


def parts_of(evaluations: Sequence[Evaluation], names: Sequence[str], codes: Ints) -> tuple[Segment, ...]:
    """A segment for each name that has rows. `codes` holds each row's place in `names`, or one past the last."""
    codes, truth, parts = codes.astype(np.int16), evaluations[0].truth, list[Segment]()
    codes[truth < UNKNOWN] = len(names)
    order = np.argsort(codes, kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(names)))
    for code, (name, rows) in enumerate(zip(names, np.split(order, ends), strict=False)):
        checkpoint(code / len(names))
        if len(rows):
            used = int(np.count_nonzero(truth[rows] >= 0)) if evaluations[0].size else len(rows)
            own = {one.name: _part_of(one, one.subset(rows)) for one in evaluations}
            parts.append(Segment(name, code, used, len(rows), own))
    return tuple(parts)


def segments_of(
    evaluations: Sequence[Evaluation], column: Column, by: GroupBy | None, edges: Sequence[float] = ()
) -> Segments:
    groups = groups_of(column, by, edges)
    if len(groups.names) > MOST_SEGMENTS + 1:
        way_out = "fewer edges" if edges else "a longer period"
        raise InputError(f"{quoted(column.name)} makes more than {MOST_SEGMENTS} segments. Use {way_out}.")
    parts = parts_of(evaluations, groups.names, groups.codes)
    are_grades, shown = _are_grades(column, parts, evaluations[0]), list(range(len(parts)))
    if groups.by is GroupBy.VALUES and not column.is_numeric:
        named = [place for place in shown if column.labels.code_of(parts[place].value) is not None]  # Not “Other”.
        shown = [*sorted(named, key=lambda at: reading_order(parts[at].value)), *sorted({*shown} - {*named})]
        if are_grades:
            shown.sort(key=lambda place: _risk_of(parts[place]))
    are_folds = not _FOLD_WORDS.isdisjoint(words(column.name)) or all(_FOLD.match(part.value) for part in parts)
    return Segments(column.name, groups.by, parts, tuple(shown), groups.codes.astype(np.int16), are_grades, are_folds)


@dataclass(frozen=True)
class Contrast:
    """A segment's figure less that of the rest."""

    difference: Result
    p_value_holm: float | None

    @property
    def side(self) -> int:
        """1 if it is higher beyond chance, −1 if it is lower, and else 0."""
        if self.p_value_holm is None or self.p_value_holm >= SIGNIFICANCE:
            return 0
        assert isinstance(self.difference, Estimate)
        return 1 if self.difference.value > 0 else -1


class Breakdown:
    """One model's segments under its rule. The counts are taken once, and serve every metric."""

    def __init__(self, segments: Segments, model: Model) -> None:
        self.segments = segments
        self.model = model
        self.parts = [part.evaluations[model.name] for part in segments.parts]
        self.counts = [model.rule.counts(part) for part in self.parts if isinstance(part, Binary)]
        self._results: dict[tuple[Metric, Effort], list[Result]] = {}
        self.memo: dict[Hashable, Any] = {}
        self._contrasts: dict[Metric, list[Contrast]] = {}

    def _result(self, metric: Metric, place: int, effort: Effort) -> Result:
        checkpoint()
        part = self.parts[place]
        if effort is Effort.QUICK and metric.follows_cutoff and (self.model.capacity or is_grouped(part)):
            effort = Effort.NONE  # Every segment's margin, or a pass over its rows, can't keep up with a moving rule.
        if isinstance(metric, CountMetric) and isinstance(part, Binary):
            if effort is Effort.NONE and (known := self._results.get((metric, Effort.QUICK))):
                one = known[place]
                return Estimate(one.value, fraction=one.fraction) if isinstance(one, Estimate) else one
            return metric.measure_counts(part, self.model.rule, self.counts[place], effort)
        return metric.measure(part, self.model.rule, effort)

    def results(self, metric: Metric, effort: Effort) -> list[Result]:
        """The chart and the table both ask on every move. Other metrics are remembered by each segment."""
        if not (metric.follows_cutoff and (metric, effort) in self._results):
            self._results[metric, effort] = [self._result(metric, place, effort) for place in range(len(self.parts))]
        return self._results[metric, effort]

    def _against_the_rest(self, metric: Metric, part: Segment) -> Result:
        checkpoint()
        if metric in (r2, correlation_squared) or (self.segments.are_grades and isinstance(metric, RankMetric)):
            return Undefined(NARROWER)
        model = self.model
        own, rest = _as_sampled(part.evaluations[model.name]), self.segments.rest_of(part, model.evaluation)
        return unpaired_difference(metric, model.on(rest), model.on(own))

    def contrasts(self, metric: Metric) -> list[Contrast]:
        """Each segment against the rest. With two segments, that is one test told twice."""
        if metric not in self._contrasts:
            tests = [self._against_the_rest(metric, part) for part in self.segments.parts]
            p_values = corrected(tests, 1 if len(tests) == 2 else None)
            self._contrasts[metric] = list(map(Contrast, tests, p_values))
        return self._contrasts[metric]
