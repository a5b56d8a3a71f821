"""How often is a weak spot or a segment's mark false, and how often is a planted spot found?

The columns have nothing to do with the errors. Where rows come in clusters or streaks, half the columns do too, which
is what fools a test that takes the rows as independent.
"""

import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit, ndtr, ndtri

from core.arrays import Floats, Ints, Mask
from core.comparison.segment_checks import back_tests
from core.comparison.segments import Breakdown, segments_of
from core.comparison.traits import Trait, trait_of
from core.comparison.weak_spots import weak_spots
from core.decisions.decision import Decision, How
from core.decisions.model import Model
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.evaluation.rule import Cutoff
from core.metrics.catalog import metric_named
from core.reading.column import Column
from core.roles.roles import ModelColumns, Pairs, Scale, Task
from simulation.populations import Design
from simulation.trials import Percentages

SOUND = {
    "Two classes": ("two",),
    "Two classes, 3% positive": ("rare",),
    "Two classes, weighted": ("weighted",),
    "Three classes": ("three",),
    "Amounts, heavy tails": ("heavy",),
    "Amounts, skewed and growing": ("skewed",),
}
# Its segments truly differ, but the model is right about them.
WITHOUT_SPOTS = SOUND | {"Two classes, with risk factors": ("factors",)}
PLANTED = {name: SOUND[name] for name in ("Two classes", "Three classes", "Amounts, heavy tails")}
PLANTED |= {"No ranking, with risk factors, few flagged": ("unranked",)}
_MARKED = {
    Task.BINARY: ("recall", "precision", "flagged_share", "f1", "roc_auc", "brier"),
    Task.MULTICLASS: ("accuracy", "f1_macro"),
    Task.REGRESSION: ("mae", "rmse", "bias", "wape"),
}
# How many values each column has. Those with none hold numbers.
_COLUMNS = {"device": 3, "plan": 5, "store": 20, "region": 8, "channel": 2, "age": 0, "spend": 0, "tenure": 0}
SAMPLES_A_TABLE = 20
# Tune on another seed, so that the published figures are a fair test.
SEED = 1
_PLANTED_IN = (("device", "v0"), ("plan", "v0"))


def _cells(design: Design, rows: dict[str, Any], random: np.random.Generator) -> dict[str, Any]:
    cells = {}
    for place, (name, count) in enumerate(_COLUMNS.items()):
        share = ndtr(random.normal(size=len(rows["cluster"])) if place % 2 else design.normal(rows, random, 1.0))
        cells[name] = np.char.add("v", (share * count).astype(int).astype(str)) if count else (100 * share) ** 2
    return cells


def _factors(cells: dict[str, Any]) -> Floats:
    """What three of the columns add to the log odds."""
    found: Floats = (cells["channel"] == "v0") * 0.7 + (cells["region"] == "v1") - np.sqrt(cells["age"]) / 50
    return found


def _model(
    kind: str, design: Design, rows: dict[str, Any], spot: Mask, factors: Floats, random: np.random.Generator
) -> Model:
    size = len(spot)
    common: dict[str, Any] = rows | ({} if design.each > 1 else {"cluster": None})
    signal, luck = design.normal(rows, random), design.normal(rows, random)
    evaluation: Evaluation
    truth: Ints
    decision = None
    if kind in ("heavy", "skewed"):
        predicted = np.exp(3 + signal)
        errors = (
            5 * luck / np.sqrt(random.chisquare(2.5, size) / 2.5)
            if kind == "heavy"
            else predicted * np.expm1(luck - 0.5)
        )
        actual, truth = predicted + errors + 8 * spot, np.zeros(size, np.int8)
        evaluation = Regression(
            columns=ModelColumns("m"), truth=truth, actual=actual, predicted=predicted, outcome="", **common
        )
    elif kind == "three":
        truth = np.digitize(signal, (-0.3, 0.8))
        guesses = (truth + (luck > np.where(spot, 0, ndtri(0.8)))) % 3
        evaluation = Multiclass(
            columns=ModelColumns("m"),
            truth=truth,
            predicted=guesses,
            classes=tuple("abc"),
            scores=(None,) * 3,
            **common,
        )
    else:
        risks = expit(1.8 * signal - (4.9 if kind == "rare" else 1.5) + factors * (kind in ("factors", "unranked")))
        scores = np.where(spot, random.permutation(risks) if kind == "unranked" else risks / 4, risks)
        truth = (ndtr(luck) < risks).astype(np.int8)
        if kind == "weighted":
            common |= {"weights": random.lognormal(0, 0.8, size), "counted": False}
        columns = ModelColumns("m", score="m", scale=Scale.PROBABILITY)
        evaluation = Binary(columns=columns, truth=truth, scores=scores, positive="1", negative="0", **common)
        decision = Decision("m", Cutoff({"rare": 0.1, "unranked": 0.95}.get(kind, 0.3)), How.START)
    return Model(evaluation, evaluation, decision)


def _samples(kind: str, design: Design, count: int, planted: bool = False) -> Iterator[tuple[Model, dict[str, Column]]]:
    """Reading columns takes longer than searching them, so each set serves for some samples of the errors."""
    random = np.random.default_rng([SEED, zlib.crc32(repr((kind, design)).encode())])
    for start in range(0, count, SAMPLES_A_TABLE):
        rows = design.rows(random)
        cells = _cells(design, rows, random)
        table = {name: Column(name, pa.chunked_array([values])) for name, values in cells.items()}
        spot = np.logical_and.reduce([cells[name] == value for name, value in _PLANTED_IN]) & planted
        for _ in range(min(SAMPLES_A_TABLE, count - start)):
            yield _model(kind, design, rows, spot, _factors(cells), random), table


def _spots(model: Model, table: dict[str, Column]) -> list[Pairs]:
    traits = [trait for column in table.values() if isinstance(trait := trait_of(column), Trait)]
    return [spot.where for spot in weak_spots(model, traits).spots]


def false_spots(kind: str, design: Design, samples: int) -> Percentages:
    return {"any": 100 * sum(bool(_spots(*one)) for one in _samples(kind, design, samples)) / samples}


def planted_spots(kind: str, design: Design, samples: int) -> Percentages:
    """A fifteenth of the rows. It must come first, and in just its own words."""
    found = sum(_spots(*one)[:1] == [_PLANTED_IN] for one in _samples(kind, design, samples, planted=True))
    return {"first": 100 * found / samples}


def false_marks(kind: str, design: Design, samples: int) -> Percentages:
    """How often any segment is marked, by each figure. The columns of 20, 8 and 3 values take turns."""
    marked = Counter[str]()
    for turn, (model, table) in enumerate(_samples(kind, design, samples)):
        evaluation = model.evaluation
        breakdown = Breakdown(segments_of([evaluation], table[("store", "region", "device")[turn % 3]], None), model)
        for key in _MARKED[evaluation.task]:
            marked[key] += any(one.side for one in breakdown.contrasts(metric_named(key, evaluation.task)))
        if isinstance(evaluation, Binary):
            marked["back-test"] += any(one.fails for one in back_tests(breakdown.parts))
    return {key: 100 * count / samples for key, count in marked.items()}
