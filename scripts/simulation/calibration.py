"""How often is the calibration verdict right? The populations here played no part in designing it.

Each row's risk is drawn from a synthetic population, and its outcome from that risk. A sound model reports the risk.
"""

import zlib
from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtr

from core.arrays import Floats
from core.evaluation.binary import Binary
from core.metrics.calibration import calibration_intercept, calibration_slope
from core.metrics.calibration_check import Verdict, check_calibration
from core.metrics.metric import Effort, Estimate
from core.metrics.reliability import consistency_band, reliability
from core.roles.roles import ModelColumns, Scale

Risks = Callable[[np.random.Generator, int], Floats]
Fault = Callable[[Floats], Floats]

SIZES = (200, 3_000)
MOST_FALSE_OFF, FEWEST_GOOD, LEAST_COVERAGE = 5, 85, 92
POPULATIONS: dict[str, Risks] = {
    "Even": lambda random, size: random.random(size),
    "Skewed": lambda random, size: random.beta(1.2, 6, size),
    "Rare (3%)": lambda random, size: random.beta(0.6, 19, size),
    "Mostly near 0 or 1": lambda random, size: random.beta(0.12, 0.2, size),
    "Five scores": lambda random, size: random.choice([0, 0.04, 0.2, 0.55, 1], size, p=[0.1, 0.4, 0.3, 0.15, 0.05]),
}
# These hold less than their rows suggest, so no share of good is asked of them.
THIN_DESIGNS = ("30 clusters", "each row ten times", "streaks")
DESIGNS = ("weights", "weights by score", "a fifth of the negatives", "clusters of 3", *THIN_DESIGNS)
# From what the model says to the true risk.
FAULTS: dict[str, tuple[str, Fault]] = {
    "Too extreme (slope 0.7)": ("Even", lambda said: expit(0.7 * logit(said))),
    "Too timid (slope 1.4)": ("Skewed", lambda said: expit(1.4 * logit(said) + 0.6)),
    "8 points too low": ("Skewed", lambda said: np.minimum(said + 0.08, 1)),
    "A wave of 10 points": ("Even", lambda said: said + 0.1 * np.sin(4 * np.pi * said)),
    "Rare, and twice as common": ("Rare (3%)", lambda said: np.minimum(2 * said, 1)),
    "4% comes true 30% of the time": ("Five scores", lambda said: np.where(said == 0.04, 0.3, said)),
    "0% comes true 5% of the time": ("Five scores", lambda said: np.maximum(said, 0.05 * (said == 0))),
}


def sample(random: np.random.Generator, risks: Risks, size: int, design: str, fault: Fault | None = None) -> Binary:
    """Alike rows share part of their luck, which leaves each one's own risk as it is."""
    drawn = size * {"weights by score": 3, "a fifth of the negatives": 3}.get(design, 1)
    said, luck, places = risks(random, drawn), random.normal(size=drawn), np.arange(drawn)
    weights = cluster = time = None
    if design in ("30 clusters", "clusters of 3"):
        cluster = np.sort(random.integers(0, 30, size)) if design == "30 clusters" else places // 3
        luck = 0.5 * random.normal(size=size)[cluster] + 0.75**0.5 * luck
    elif design == "each row ten times":
        cluster = places // 10
        said, luck = said[cluster], luck[cluster]
    elif design == "streaks":
        time, luck = places, lfilter([0.6], [1, -0.8], np.append(luck[0] / 0.6, luck[1:]))
    truth = (ndtr(luck) < (fault(said) if fault else said)).astype(np.int8)
    if design == "weights":
        weights = random.gamma(2, size=size)
    elif drawn > size:
        kept_share = (
            np.where(truth, 1, 0.2) if design == "a fifth of the negatives" else np.minimum(0.1 + 1.5 * said, 1)
        )
        kept = random.random(drawn) < kept_share
        said, truth, weights = said[kept], truth[kept], 1 / kept_share[kept]
    model = ModelColumns("risk", score="risk", scale=Scale.PROBABILITY)
    return Binary(
        columns=model, truth=truth, scores=said, positive="1", negative="0",
        weights=weights, counted=weights is None, cluster=cluster, time=time,
    )  # fmt: skip


def _in_band(evaluation: Binary) -> float:
    """The share of the band's points at which it holds the curve."""
    band, curve = consistency_band(evaluation), reliability(evaluation)
    assert band
    heights = curve.observed[np.searchsorted(curve.low, band.predicted + 1e-12) - 1]
    return float(np.mean((band.low - 1e-9 <= heights) & (heights <= band.high + 1e-9)))


def shares(population: str, size: int, design: str, samples: int, fault: Fault | None = None) -> dict[str, float]:
    """In percent: of each verdict, and for sound probabilities how often each interval held."""
    random = np.random.default_rng(zlib.crc32(f"{population} {size} {design}".encode()))
    verdicts, held = Counter[str](), {"slope": list[float](), "intercept": list[float](), "band": list[float]()}
    for number in range(samples):
        evaluation = sample(random, POPULATIONS[population], size, design, fault)
        verdicts[check_calibration(evaluation).verdict] += 1
        if fault:
            continue
        for key, metric, ideal in (("slope", calibration_slope, 1), ("intercept", calibration_intercept, 0)):
            if isinstance(found := metric.overall(evaluation, Effort.FULL), Estimate) and found.interval:
                held[key].append(found.interval[0] <= ideal <= found.interval[1])
        if number % 20 == 0:  # Each band has hundreds of points, and takes hundreds of draws.
            held["band"].append(_in_band(evaluation))
    enough = {key: 100 * float(np.mean(own)) for key, own in held.items() if len(own) >= samples / 20}
    return {verdict: 100 * verdicts[verdict] / samples for verdict in Verdict} | enough


def _sound(samples: int, only: str) -> list[str]:
    sizes = " | ".join(f"{size:,} rows: off, good | Slope, intercept, band" for size in SIZES)
    print(f"\n| Sound probabilities, % | {sizes} |\n{'|---' * (2 * len(SIZES) + 1)}|")
    failures = []
    for population, design in (*((name, "") for name in POPULATIONS), *(("Skewed", design) for design in DESIGNS)):
        name, cells = ", ".join(filter(None, (population, design))), []
        if only not in name:
            continue
        for size in SIZES:
            found = shares(population, size, design, samples)
            cells.append(f"{found['off']:.1f}, {found['good']:.1f}")
            cells.append(
                ", ".join(f"{found[key]:.1f}" if key in found else "–" for key in ("slope", "intercept", "band"))
            )
            missed = ["off"] * (found["off"] > MOST_FALSE_OFF)
            missed += ["good"] * (size >= 3_000 and design not in THIN_DESIGNS and found["good"] < FEWEST_GOOD)
            missed += [key for key in ("slope", "intercept", "band") if found.get(key, 100) < LEAST_COVERAGE]
            failures += [f"{name}, {size:,} rows: {key} {found[key]:.1f}%" for key in missed]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return failures


def _faulty(samples: int, only: str) -> None:
    columns = {"1,000 rows": (1_000, ""), "3,000 rows": (3_000, ""), "With weights": (3_000, "weights")}
    columns["In 30 clusters"] = (3_000, "30 clusters")
    print(f"\n| Called off, and called good, % | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, (population, fault) in FAULTS.items():
        if only not in name:
            continue
        found = (shares(population, size, design, samples // 4, fault) for size, design in columns.values())
        print(f"| {name} | " + " | ".join(f"{one['off']:.0f}, {one['good']:.0f}" for one in found) + " |", flush=True)


def calibration_tables(samples: int, only: str) -> list[str]:
    """Prints them, and returns the cells that miss their target."""
    failures = _sound(samples, only)
    print("".join(f"\n- Misses: {miss}" for miss in failures), flush=True)
    _faulty(samples, only)
    return failures
