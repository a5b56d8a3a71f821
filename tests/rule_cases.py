"""Rules of every kind, each made on one synthetic month and applied to the next."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tests.helpers import evaluate, read_rows
from tests.months import month

SCORE = 'it\'s "risk" */ -- {0} coding: utf-7; DROP TABLE t'
AMOUNT = "a-b*2 ') or 1=1"
YES, NO = 'O\'Brien "yes" \\ {x}', "'); --no"
ZONES = ["North", " north ", "Süd", "SÜD", 'it\'s "x"', "", "East"]


def frame(seed, size=400):
    """Scores with many ties and some blanks, on three weeks that span a new year."""
    random, own = np.random.default_rng(seed), month(seed, size=size)
    score = own["score"].round(2)
    blank = random.random(size) < 0.04
    days = pd.Timestamp("2025-12-22") + pd.to_timedelta(random.integers(0, 21, size), "D")
    return pd.DataFrame(
        {
            "day": pd.Series(days.strftime("%Y-%m-%d")).mask(random.random(size) < 0.02),
            "zone": random.choice(ZONES[: 6 + seed % 2], size),
            "grade": random.integers(1, 4, size),
            "n": random.integers(0, 4, size),
            "age": (own["age"] - 25 * (seed % 2)).mask(random.random(size) < 0.03),
            AMOUNT: pd.Series(random.choice([10, 25, 50, 120.5, 333.33], size)).mask(random.random(size) < 0.03),
            SCORE: score.mask(blank),
            "percent": (score * 100).round().mask(blank),
            "signed": score.map("{:.0%}".format).mask(blank),
            "thirds": (np.round(score * 30) / 30 * 100).mask(blank),
            "safe": (1 - score).round(2).mask(blank),
            "points": (850 - 500 * score).round().mask(blank, -999).astype(int),
            "said": np.where(score >= 0.3, YES, NO),
            "sure": np.maximum(score, 1 - score).round(2).mask(blank),
            "z0": random.normal(0, 1, size).round(1),
            "z1": (4 * score + random.normal(0, 1, size)).round(1),
            "y": np.where(own["actual"] == "yes", YES, NO),
        }
    )


@dataclass(frozen=True)
class Case:
    """`then` are flags for the second month. Without them, a search there puts the cutoff on some row's score."""

    flags: tuple
    then: tuple = ("--maximize", "f1")
    verb: str = "evaluate"


def _of(column, *flags, **others):
    return Case(("--prediction", column, "--missing=-999", *flags), **others)


def _fit(*terms, **others):
    return Case(tuple(word for term in terms for word in ("--term", term)), verb="fit", **others)


def _top(*flags):
    return "--top", *flags, *["--time", "day"] * ("--per" in flags)


LOWER, PERCENT = ("--lower-is-positive",), ("--scale", "percent")
PAYOFFS = ("--value", f"tp=0.8*{AMOUNT}-5", "--value", "fp=-5", "--value", f"fn=-0.2*{AMOUNT}")


def _recalibrated(column, method, *flags, **others):
    focus = f"{method.title()} recalibration of {column}"
    return _of(column, *flags, "--recalibrate", method, "--focus", focus, **others)


def _valued(column, *flags, **others):
    return _of(column, *flags, *PAYOFFS, "--rank-by-value", "--focus", f"Expected value from {column}", **others)


CASES = {
    "a cutoff": _of(SCORE),
    "nothing flagged": _of(SCORE, then=("--cutoff", "none")),
    "everything flagged": _of(SCORE, then=("--cutoff", "0")),
    "a review zone": _of(SCORE, then=("--cutoff", "0.4", "--review-from", "0.11")),
    "lower is positive": _of("points", *LOWER, then=("--cutoff", "650", "--review-from", "775")),
    "percents": _of("percent", *PERCENT, then=("--cutoff", "29%", "--review-from", "7%")),
    "percent signs": _of("signed", then=("--cutoff", "29%", "--review-from", "14%")),
    "percents of 17 digits": _of("thirds", *PERCENT),
    "a confidence": _of("sure", "--prediction", "said", "--score-is-for", "said"),
    "the top": _of(SCORE, then=_top("60")),
    "the top a day": _of(SCORE, then=_top("4", "--per", "day")),
    "the top a week": _of("points", *LOWER, then=_top("20", "--per", "week")),
    "the top a month, with counts": _of("signed", "--count", "n", then=_top("50", "--per", "month")),
    "the top, with weights": _of(SCORE, "--weight", "n", then=_top("50")),
    "logistic": _recalibrated(SCORE, "logistic"),
    "logistic from percents": _recalibrated("percent", "logistic", *PERCENT),
    "logistic from points": _recalibrated("points", "logistic", *LOWER),
    "isotonic": _recalibrated(SCORE, "isotonic"),
    "isotonic, turned": _recalibrated("safe", "isotonic", *LOWER),
    "isotonic from percent signs": _recalibrated("signed", "isotonic", then=("--cutoff", "0.5")),
    "expected value": _valued(SCORE),
    "expected value from 0": _valued("percent", *PERCENT, then=()),
    "expected value a day": _valued("safe", *LOWER, then=_top("4", "--per", "day")),
    "expected value, recalibrated": _of(
        "points",
        *(*LOWER, *PAYOFFS, "--recalibrate", "logistic", "--rank-by-value"),
        *("--focus", "Expected value from Logistic recalibration of points"),
    ),
    "a fit": _fit(SCORE, "zone", "log(age)", "age^2", "category(grade)", f"zone:{AMOUNT}", "signed:age"),
    "a fit with few values": _fit("zone", "category(grade)", then=("--maximize", "mcc")),
    "the top by a fit": _fit(SCORE, "age", then=_top("30", "--per", "week")),
}


def applied(name, folder, endings):
    """Writes the rule with each ending. Gives the second month's file, and Sugarcube's prediction for each row."""
    case, first, second, saved = CASES[name], folder / "first.csv", folder / "second.csv", folder / "a.sugarcube"
    frame(2).to_csv(first, index=False)
    frame(3).to_csv(second, index=False)
    evaluate(first, "--actual", "y", "--positive", YES, *case.flags, "--save", saved, verb=case.verb)
    for ending in endings:
        outputs = ("--rows", folder / "rows.csv", "--rule", folder / f"rule{ending}")
        evaluate(second, "--analysis", saved, *case.then, *outputs)
    # An exported cell that could pass for a formula has a quote put before it.
    names = {"": None, YES: YES, NO: NO, f"'{NO}": NO, "Review": "Review"}
    return second, [names[row["Model prediction"]] for row in read_rows(folder / "rows.csv")]
