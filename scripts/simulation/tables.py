"""The study's tables: which populations are tried, on what rows, and against what target."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from core.decisions.goal import Condition, Goal
from core.roles.roles import Task
from simulation import forecasts, groups, over_time, rules, trials
from simulation.forecasts import Demand
from simulation.populations import Design, Population
from simulation.trials import Percentages

Trial = Callable[[int], Percentages]


@dataclass(frozen=True)
class Table:
    """`rows` gives each row's trial for a column's design. Every percentage should lie within `target`."""

    title: str
    target: tuple[float, float]
    columns: Mapping[str, Design]
    rows: Mapping[str, Callable[[Design], Trial]]


def _rows(
    trial: Callable[..., Percentages], cases: Mapping[str, tuple[object, ...]]
) -> dict[str, Callable[[Design], Trial]]:
    """Each case is a population, and then the trial's other arguments."""

    def row(population: object, *others: object) -> Callable[[Design], Trial]:
        return lambda design: partial(trial, population, design, *others)

    return {name: row(*case) for name, case in cases.items()}


def _covering(title: str, columns: Mapping[str, Design], populations: Mapping[str, Population]) -> Table:
    return Table(
        title, COVERS, columns, _rows(trials.coverage, {name: (one, False) for name, one in populations.items()})
    )


def _sizes(*sizes: int) -> dict[str, Design]:
    return {f"{size:,} rows": Design(size) for size in sizes}


def _floor(key: str, bound: float) -> Condition:
    return Condition(key, True, bound)


COVERS, SELDOM = (92, 100), (0, 7)
TWO, THREE, AMOUNTS = Population(), Population(Task.MULTICLASS), Population(Task.REGRESSION)
TASKS = {"Two classes": TWO, "Three classes": THREE, "Regression": AMOUNTS}
PATIENTS = Design(100, 10, alike=0.5, one_outcome=True)
MIXED = {"100 rows": Design(100), "300 rows": Design(300), "30 × 10": Design(30, 10, alike=0.5)}
RECALL_FLOOR = Goal("specificity", (_floor("recall", 0.9),))
BUSY = _sizes(300, 3_000) | {"100 × 10": Design(100, 10, alike=0.5)}
RARE = Population(share=0.05, separation=2.5)
CAPACITIES = {
    "The top tenth": (TWO, rules.Capacity(0.1)),
    "The top tenth, 5% positive": (RARE, rules.Capacity(0.1)),
    "The top tenth of each of 30 days": (RARE, rules.Capacity(0.1, 30)),
    "Half the rows, by a filter": (RARE, rules.Capacity(0.1, half=True)),
    "With weights": (Population(weighted=True), rules.Capacity(0.3)),
}
HEAVY = ("t5", "t3", "log-normal", "5% five times as large")
UNTUNED = ("t4", "Laplace", "exponential", "spread that varies", "2% ten times as large")
UNCHANGED = {
    "Two classes": (TWO,),
    "Two classes, weights": (Population(weighted=True),),
    "Amounts, log-normal errors": (Population(Task.REGRESSION, errors="log-normal"),),
}
MORE_UNCHANGED = {
    "Two classes, 5% positive": (RARE,),
    "Amounts, t3 errors": (Population(Task.REGRESSION, errors="t3"),),
}
AGAINST = _sizes(100, 1_000) | {"30 × 10": Design(30, 10, alike=0.5), "50, uneven": Design(50, 10, True, 0.5)}
FORECASTS = _sizes(100, 1_000) | {
    "30 × 10": Design(30, 10, alike=0.5),
    "12 series × 52, 0.4": Design(52, 12, streak=0.4),
}
DEMANDS: dict[str, tuple[object, ...]] = {
    **{name: (Demand(name),) for name in ("normal", "t3", "log-normal", "2% ten times as large")},
    "Whole numbers": (Demand(whole=True),),
    "Weights": (Demand(weighted=True),),
}

SEARCHED = {
    "500 rows": Design(500),
    "5,000 rows": Design(5_000),
    "500 × 10": Design(500, 10, alike=0.5),
    "50 × 60, uneven": Design(50, 60, uneven=True, alike=0.3),
    "3,000 rows, 0.9": Design(3_000, streak=0.9),
}
PLANTED = {
    "2,000 rows": Design(2_000),
    "10,000 rows": Design(10_000),
    "1,000 × 10": Design(1_000, 10, alike=0.5),
    "10,000 rows, 0.9": Design(10_000, streak=0.9),
}

TABLES = {
    "rows": _covering(
        "Independent rows",
        _sizes(50, 500, 5_000),
        {
            "Two classes": TWO,
            "Two classes, 5% positive": Population(share=0.05),
            "Two classes, weights": Population(weighted=True),
            "Two classes, stated prevalence": Population(prevalence=0.02),
            "Two classes, 5%, both": Population(share=0.05, weighted=True, prevalence=0.02),
            "Three classes": THREE,
            "Three classes, 5%, weights": Population(Task.MULTICLASS, 0.05, weighted=True),
            "Regression": AMOUNTS,
            "Regression, weights": Population(Task.REGRESSION, weighted=True),
        },
    ),
    "scores": _covering(
        "Awkward scores",
        _sizes(100, 500),
        {
            "Three distinct scores": Population(levels=3),
            "Area 0.98, 3% odd positives": Population(separation=3.7, odd=0.03),
            "Area 0.95, 8% odd positives †": Population(share=0.5, separation=3.3, odd=0.08),
            "Area 0.56": Population(separation=0.2),
            "Area 0.61, half positive †": Population(share=0.5, separation=0.4),
        },
    ),
    "clusters": _covering(
        "Clusters",
        {
            "30 × 10": Design(30, 10, alike=0.5),
            "30, uneven": Design(30, 10, uneven=True, alike=0.5),
            "100 × 10, one outcome": PATIENTS,
            "100 × 10, near copies": Design(100, 10, alike=0.95, one_outcome=True),
        },
        TASKS,
    ),
    "streaks": _covering(
        "Streaks",
        {
            f"{size:,} rows, {alike}": Design(size, streak=alike)
            for size, alike in ((200, 0.3), (200, 0.7), (1000, 0.9))
        },
        TASKS,
    ),
    "tails": _covering(
        "Heavy tails",
        _sizes(100, 1_000),
        {name + " †" * (name in UNTUNED): Population(Task.REGRESSION, errors=name) for name in (*HEAVY, *UNTUNED)},
    ),
    "forecasts": Table("Forecasts", COVERS, FORECASTS, _rows(forecasts.coverage, DEMANDS)),
    "forecast-verdicts": Table(
        "False verdicts on forecasts", SELDOM, FORECASTS, _rows(forecasts.false_verdicts, DEMANDS)
    ),
    "calibration-line": Table(
        "Calibration slope and intercept",
        COVERS,
        MIXED | {"100 × 10, one outcome": PATIENTS, "500 rows, 0.7": Design(500, streak=0.7)},
        _rows(
            trials.coverage,
            {
                "Plain": (TWO, True),
                "Weights": (Population(weighted=True), True),
                "Stated prevalence": (Population(prevalence=0.02), True),
            },
        ),
    ),
    "verdicts": Table(
        "Equal models told apart",
        SELDOM,
        MIXED,
        _rows(
            trials.false_verdicts,
            {name: (population, None) for name, population in TASKS.items()}
            | {f"Regression, {name}": (Population(Task.REGRESSION, errors=name), None) for name in ("t3", "log-normal")}
            | {
                "Recall ≥ 90%": (TWO, RECALL_FLOOR),
                "The best F1": (TWO, Goal("f1")),
                "Match on recall": (TWO, "recall"),
                "Match on rows flagged": (TWO, "flagged"),
            },
        )
        | _rows(trials.false_leaders, {"Any of five behind the best": (TWO, 5)}),
    ),
    "repeats": Table(
        "Equal models told apart",
        SELDOM,
        {
            "100 × 10, near copies": Design(100, 10, alike=0.95, one_outcome=True),
            "500 rows, 0.7": Design(500, streak=0.7),
        },
        _rows(trials.false_verdicts, {name: (population, None) for name, population in TASKS.items()}),
    ),
    "expected": Table(
        "Expected on new data",
        COVERS,
        MIXED,
        _rows(
            trials.expectations_hold,
            {"Recall ≥ 90%": (TWO, RECALL_FLOOR), "The best balance": (TWO, Goal("balanced_accuracy"))},
        ),
    ),
    "floors": Table(
        "Promises kept",
        COVERS,
        _sizes(500, 5_000)
        | {
            "100 × 10": Design(100, 10, alike=0.5),
            "300 × 10, one outcome": Design(300, 10, alike=0.8, one_outcome=True),
        },
        _rows(
            trials.promises_kept,
            {
                "Recall ≥ 90%": (TWO, Goal("specificity", (_floor("recall", 0.9),), 0.95)),
                "Specificity ≥ 90%": (TWO, Goal("recall", (_floor("specificity", 0.9),), 0.95)),
                "Both ≥ 60%": (TWO, Goal("f1", (_floor("recall", 0.6), _floor("specificity", 0.6)), 0.95)),
            },
        ),
    ),
    "capacity": Table("Intervals under a capacity", COVERS, BUSY, _rows(rules.capacity_coverage, CAPACITIES)),
    "capacity-verdicts": Table(
        "False verdicts under a capacity", SELDOM, BUSY, _rows(rules.capacity_verdicts, CAPACITIES)
    ),
    "zones": Table(
        "A review zone",
        COVERS,
        BUSY,
        _rows(rules.zone_coverage, {"Each zone's share": (TWO,), "With weights": (Population(weighted=True),)})
        | _rows(rules.review_promises, {"Recall ≥ 90% with confidence": (TWO,)}),
    ),
    "drift": Table("False drift", SELDOM, AGAINST, _rows(over_time.false_drift, UNCHANGED)),
    "reference": Table(
        "False differences from a reference",
        SELDOM,
        AGAINST,
        _rows(over_time.false_movements, UNCHANGED | MORE_UNCHANGED),
    ),
    "trend": Table(
        "False changes over time",
        SELDOM,
        {"1,200 rows": Design(400), "120 × 10": Design(40, 10, alike=0.5), "1,200 rows, 0.7": Design(400, streak=0.7)},
        _rows(over_time.false_trends, UNCHANGED),
    ),
    "weak-spots": Table("False weak spots", SELDOM, SEARCHED, _rows(groups.false_spots, groups.WITHOUT_SPOTS)),
    "planted": Table("A planted weak spot is found", (0, 100), PLANTED, _rows(groups.planted_spots, groups.PLANTED)),
    "marks": Table("False marks among segments", SELDOM, SEARCHED, _rows(groups.false_marks, groups.SOUND)),
    "bare-floors": Table(
        "Kept without confidence",
        (0, 100),
        _sizes(100, 500, 5_000),
        _rows(trials.promises_kept, {"Recall ≥ 90%": (TWO, RECALL_FLOOR)}),
    ),
}
