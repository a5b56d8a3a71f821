"""Trials of the figures for forecasts, on amounts of very different sizes whose errors grow with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.stats import norm

from core.arrays import Floats
from core.comparison.models import compare
from core.decisions.model import Model
from core.evaluation.regression import Regression
from core.evaluation.tolerance import Tolerance
from core.metrics import misses, regression
from core.metrics.metric import Effort, Estimate
from core.results.amounts.coverage import Holds, verdict_on
from core.roles.roles import Interval, ModelColumns
from simulation.populations import ERRORS, Design, Random
from simulation.trials import Percentages, percentages

LEVEL, TOLERANCE, BIAS, SPREAD = 0.8, 0.15, 0.03, 0.2
# The noise of two equal models, and of a baseline.
NOISES = (0.1, 0.1, 0.2)
METRICS = (
    regression.wape,
    regression.percent_bias,
    misses.median_absolute_error,
    misses.within_tolerance,
    misses.interval_coverage,
    misses.interval_width,
)


@dataclass(frozen=True)
class Demand:
    """Sizes are log-normal. With `whole`, amounts are rounded, so that many misses tie."""

    errors: str = "normal"
    weighted: bool = False
    whole: bool = False

    def sample(self, design: Design, random: Random) -> list[Regression]:
        """A design with `each` and a streak is that many series, each with its own size and its own streaks."""
        count = design.size * design.each
        if is_series := design.each > 1 and design.streak is not None:
            series, time = np.divmod(np.arange(count), design.size)
            rows: dict[str, Any] = {"series": series, "time": time}
            along = Design(count, streak=design.streak)
            drawn = along.rows(random)
        else:
            along, drawn = design, design.rows(random)
            rows = drawn if design.each > 1 else {}

        def normal() -> Floats:
            return along.normal(drawn, random)

        size = 20 * np.exp(norm.ppf((series + 0.5) / design.each) if is_series else normal())
        actual = self._written(size * (1 + SPREAD * ERRORS[self.errors](normal(), random)))
        rows |= {"weights": random.lognormal(0, 0.7, count), "counted": False} if self.weighted else {}
        return [
            Regression(
                columns=ModelColumns(f"m{place}", intervals=(Interval("lower", "upper", LEVEL),)),
                truth=np.zeros(count, np.int8),
                actual=actual,
                predicted=self._written(size * (1 + BIAS + noise * normal())),
                outcome="y",
                tolerance=Tolerance(TOLERANCE, is_share=True),
                ends=((size * (1 + SPREAD * _ends(self.errors)[0]), size * (1 + SPREAD * _ends(self.errors)[1])),),
                **rows,
            )
            for place, noise in enumerate(NOISES)
        ]

    def _written(self, amounts: Floats) -> Floats:
        return np.round(amounts) if self.whole else amounts


@cache
def _ends(errors: str) -> Floats:
    random = np.random.default_rng(1)
    return np.quantile(ERRORS[errors](random.normal(size=2_000_000), random), [(1 - LEVEL) / 2, (1 + LEVEL) / 2])


@cache
def _truth(demand: Demand, series: int) -> dict[str, float]:
    """By numpy on two million rows. Squares of heavy tails would wander, so the skill by RMSE is exact."""
    design = Design(2_000_000 // series, series, streak=0.0 if series > 1 else None)
    one, _, baseline = demand.sample(design, np.random.default_rng(0))
    actual, errors, (lower, upper) = one.actual, one.predicted - one.actual, one.ends[0]
    own, baselines = (SPREAD**2 + BIAS**2 + noise**2 for noise in NOISES[1:])
    return {
        "wape": np.abs(errors).sum() / np.abs(actual).sum(),
        "percent_bias": errors.sum() / np.abs(actual).sum(),
        "median_absolute_error": float(np.median(np.abs(errors))),
        "within_tolerance": np.mean(np.abs(errors) <= TOLERANCE * np.abs(actual) + 1e-9),
        "interval_coverage": np.mean((lower <= actual) & (actual <= upper)),
        "interval_width": np.mean(upper - lower),
        "mae_skill": 1 - np.abs(errors).sum() / np.abs(baseline.predicted - actual).sum(),
        "rmse_skill": 1 - (own / baselines) ** 0.5,
    }


def _samples(demand: Demand, design: Design, count: int) -> Iterator[list[Regression]]:
    random = np.random.default_rng(design.size)
    return (demand.sample(design, random) for _ in range(count))


def coverage(demand: Demand, design: Design, samples: int) -> Percentages:
    truth = _truth(demand, 1 if design.streak is None else design.each)

    def events() -> Iterator[tuple[str, bool]]:
        for one, _, baseline in _samples(demand, design, samples):
            found = {metric.key: metric.overall(one, Effort.FULL) for metric in METRICS}
            found |= {f"{m.key}_skill": m.skill(baseline, one, True) for m in (regression.mae, regression.rmse)}
            for key, result in found.items():
                if isinstance(result, Estimate) and result.interval:
                    yield key, result.interval[0] <= truth[key] <= result.interval[1]

    return percentages(events(), samples)


def false_verdicts(demand: Demand, design: Design, samples: int) -> Percentages:
    """How often one of two equal models is called better, and how often an interval is said to miss its true level."""
    # Rounding the actual values moves some across an end.
    level = _truth(demand, 1 if design.streak is None else design.each)["interval_coverage"] if demand.whole else LEVEL

    def events() -> Iterator[tuple[str, bool]]:
        for first, second, _ in _samples(demand, design, samples):
            (found,) = compare([Model(one, one, None) for one in (first, second)], METRICS[:4], Effort.FULL, {})
            for metric, one in found.differences.items():
                yield metric.key, one.verdict in ("better", "worse", "higher", "lower")
            held = misses.interval_coverage.overall(first, Effort.FULL)
            yield "level", verdict_on(held, level) in (Holds.TOO_FEW, Holds.MORE)

    return percentages(events(), samples)
