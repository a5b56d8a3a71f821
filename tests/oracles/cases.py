"""Synthetic files, each with its flags and with the rows that Sugarcube should make of it."""

from dataclasses import dataclass, field, replace

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, softmax
from sklearn.model_selection import train_test_split

from core.evaluation.ranking import SCORES_AT_ONCE
from tests.helpers import synthetic
from tests.oracles.rows import Rows

POSITIVE, NEGATIVE = "sick", "well"
# Enough that the positives span two stretches of a ranking.
LARGE = 3 * SCORES_AT_ONCE


@dataclass(eq=False)
class Case:
    """`floor` is a goal's floor on recall. `training` is a fit's predictor, outcome and fitted values."""

    task: str
    columns: dict
    flags: list
    models: list[Rows]
    verb: str = "evaluate"
    focus: int = 0
    segments: dict = field(default_factory=dict)
    floor: float | None = None
    training: tuple | None = None
    days: np.ndarray | None = None
    followed: tuple[str, str] | None = None
    reference: Rows | None = None

    @property
    def rows(self):
        return self.models[self.focus]

    @property
    def large(self):
        return len(self.rows.y) > 2_000


def _case(task, actual, columns, models, flags=(), weigh=None, segments=0, focus=0, outcome="actual"):
    """`weigh` is "weight" or "count". Each of `models` is the fields of its `Rows`."""
    random, size = np.random.default_rng(7), len(actual)
    weights = {None: np.ones(size), "weight": random.lognormal(0, 0.7, size), "count": random.integers(1, 5, size)}
    weights = weights[weigh]
    rows = [Rows(weights=weights, w=weights, sampled=weigh == "weight", **fields) for fields in models]
    case = Case(task, {outcome: actual, **columns}, ["--actual", outcome, "--task", task, *flags], rows, focus=focus)
    for name in (one.name for one in rows if one.name in columns):
        case.flags += ["--prediction", name]
    if focus:
        case.flags += ["--focus", rows[focus].name]
    if weigh:
        case.columns["w"] = weights
        case.flags += [f"--{weigh}", "w"]
    if segments:
        case.columns["site"] = sites = np.char.add("site ", random.integers(0, segments, size).astype(str))
        case.segments = {site: sites == site for site in np.unique(sites).tolist()}
        case.flags += ["--segment", "site"]
    return case


def two_classes(
    size=400, decimals=12, models=1, scale="probability", lower=False, prevalence=None, payoffs=False, floor=None, **how
):
    y, *chances = synthetic(size, decimals=decimals)
    y, cutoff = y == 1, {"probability": 0.4, "score": -1.0, "labels": 0.5}[scale]
    columns, described = {}, []
    for name, p in zip(("old", "new")[:models], chances, strict=False):
        p = (1 - p).round(decimals) if lower else p
        scores = {"probability": p, "score": (20 * p - 9).round(), "labels": 1.0 * (p > 0.4)}[scale]
        columns[name] = np.where(scores, POSITIVE, NEGATIVE) if scale == "labels" else scores
        described.append({"name": name, "y": y, "predicted": scores, "scale": scale, "lower": lower, "cutoff": cutoff})
    flags = ["--positive", POSITIVE, *["--lower-is-positive"] * lower]
    case = _case("binary", np.where(y, POSITIVE, NEGATIVE), columns, described, flags, **how)
    if prevalence:
        share = case.rows.mean(y)
        w = case.rows.w * np.where(y, prevalence / share, (1 - prevalence) / (1 - share))
        case.models = [replace(rows, w=w, prevalence=prevalence) for rows in case.models]
        case.flags += ["--prevalence", prevalence]
    if payoffs:
        case.columns["gain"] = gain = np.random.default_rng(2).integers(5, 60, size)
        each = np.column_stack(np.broadcast_arrays(gain, -7, -3, 1))
        case.models = [replace(rows, payoffs=each) for rows in case.models]
        case.flags += [f"--value={cell}" for cell in ("tp=gain", "fp=-7", "fn=-3", "tn=1")]
    if floor:
        case.floor, case.models = floor, [replace(rows, cutoff=_most_precise(rows, floor)) for rows in case.models]
        case.flags += ["--maximize", "precision", "--require", f"recall>={floor}"]
    elif scale != "labels":
        case.flags += [f"--cutoff={cutoff}"]
    return case


def _most_precise(rows, floor):
    found = rows.at(rows.roc[2])
    return rows.roc[2][np.argmax(np.where(found.recall >= floor, found.precision, -1))]


def several_classes(size=300, classes=4, models=0, called="kind ", **how):
    """A column of probabilities for each class, or else `models` columns of labels."""
    random, names = np.random.default_rng(3), np.array([f"{called}{place:02}" for place in range(classes)])
    shares = 0.9 ** np.arange(classes) + 0.1
    y = random.choice(names, size, p=shares / shares.sum())
    chances = [softmax(random.normal(skill * (y[:, None] == names)), axis=1) for skill in (1.2, 2.5)]
    described = [
        {"name": name, "y": y, "predicted": names[own.argmax(1)], "classes": tuple(names.tolist())}
        for name, own in zip(("old", "new"), chances, strict=True)
    ]
    if models:
        columns = {fields["name"]: fields["predicted"] for fields in described[:models]}
        return _case("multiclass", y, columns, described[:models], **how)
    columns = {f"p{place}": chances[0][:, place] for place in reversed(range(classes))}
    flags = [f"--class-score={name}=p{place}" for place, name in enumerate(names)]
    return _case("multiclass", y, columns, [described[0] | {"name": "", "chances": chances[0]}], flags, **how)


def amounts(size=150, decimals=12, models=1, offset=0, **how):
    """The errors are biased and skewed, so that a flipped sign shows."""
    random = np.random.default_rng(4)
    y = (random.gamma(6, 3, size) + 2).round(decimals)
    columns = {
        name: (0.8 * y + random.gamma(2, noise, size)).round(decimals) + offset
        for name, noise in (("old", 3), ("new", 1))[:models]
    }
    described = [{"name": name, "y": y + offset, "predicted": own, "predictors": 3} for name, own in columns.items()]
    for fields in described:
        ends = fields["predicted"][:, None] + (random.gamma(9, 0.5, (size, 2)) * [-1.5, 1]).round(decimals)
        columns |= {f"{fields['name']}-{side}-80": own for side, own in zip(("lo", "hi"), ends.T, strict=True)}
        fields |= {"ends": ends, "tolerance": 0.25}
    return _case("regression", y + offset, columns, described, ["--predictors", 3, "--tolerance", "25%"], **how)


def fitted(task, size=200):
    random = np.random.default_rng(5)
    x = random.gamma(4, 1, size)
    y = random.random(size) < expit(x - 4.5) if task == "binary" else 3 + 2 * x + random.normal(0, 1, size) ** 2
    groups = (np.flatnonzero(y), np.flatnonzero(~y)) if task == "binary" else (np.arange(size),)
    splits = [train_test_split(group, test_size=0.3, random_state=42) for group in groups]
    train, test = map(np.concatenate, zip(*splits, strict=True))
    design = sm.add_constant(x)
    fit = (sm.Logit if task == "binary" else sm.OLS)(1.0 * y[train], design[train]).fit(disp=False)
    test, ones, predicted = np.sort(test), np.ones(len(test)), fit.predict(design)
    rows = Rows(name="", y=y[test], predicted=predicted[test], weights=ones, w=ones)
    columns = {"dose": x, "actual": np.where(y, POSITIVE, NEGATIVE) if task == "binary" else y}
    flags = ["--actual", "actual", "--term", "dose", *["--positive", POSITIVE] * (task == "binary")]
    return Case(task, columns, flags, [rows], "fit", training=(x[train], 1.0 * y[train], predicted[train]))


def dated(case, key, label, with_reference=False):
    """Five series over the same days, along which this figure is followed. The last 40% may be a reference."""
    place = np.arange(len(case.rows.y))
    own = place < (0.6 if with_reference else 1) * len(place)
    days = np.datetime64("2025-01-03") + 4 * (place % own.sum() // 5)
    case.columns |= {"day": days, "line": np.array(list("abcde"))[place % 5]}
    case.flags += ["--time-metric", key, "--period", "quarter"]
    if with_reference:
        case.columns["era"] = np.where(own, "now", "then")
        case.flags += ["--reference-rows", "era=then", "--drift-column", "old"]
        case.reference, case.models = case.rows.only(~own), [case.rows.only(own)]
    return replace(case, days=days[own], followed=(key, label))


CASES = {
    "plain": lambda: two_classes(payoffs=True),
    "ties and segments": lambda: two_classes(decimals=1, segments=3),
    "tiny segments": lambda: two_classes(44, decimals=1, segments=12, weigh="weight"),
    "weights": lambda: two_classes(decimals=2, weigh="weight", payoffs=True),
    "counts": lambda: two_classes(decimals=2, weigh="count", payoffs=True),
    "prevalence": lambda: two_classes(decimals=2, prevalence=0.04, payoffs=True, segments=2),
    "lower is positive": lambda: two_classes(decimals=2, lower=True, payoffs=True, floor=0.71),
    "two models and a goal": lambda: two_classes(decimals=2, models=2, focus=1, floor=0.71, segments=2),
    "plain scores": lambda: two_classes(scale="score", lower=True),
    "labels": lambda: two_classes(scale="labels"),
    "large": lambda: two_classes(LARGE, payoffs=True),
    "large, with all at once": lambda: two_classes(LARGE, 4, lower=True, weigh="weight", prevalence=0.1),
    "logistic fit": lambda: fitted("binary"),
    "classes": lambda: several_classes(called="1", segments=2),
    "classes, weights": lambda: several_classes(weigh="weight"),
    "classes, counts and two models": lambda: several_classes(models=2, weigh="count", focus=1),
    "classes, too many to draw": lambda: several_classes(900, classes=56, models=1),
    "classes, large": lambda: several_classes(LARGE, classes=3, called="1"),
    "amounts": lambda: amounts(segments=2, outcome="price"),
    "amounts, ties and counts": lambda: amounts(decimals=0, weigh="count"),
    "amounts, weights and two models": lambda: amounts(models=2, weigh="weight", focus=1),
    "amounts near a billion": lambda: amounts(offset=1e9),
    "amounts, large": lambda: amounts(25_000),
    "amounts, large with weights": lambda: amounts(6_000, weigh="weight"),
    "Gini over time, with a reference": lambda: dated(two_classes(550), "gini", "Gini", True),
    "recall over time": lambda: dated(two_classes(335, decimals=2), "recall", "Recall"),
    "amounts over time": lambda: dated(amounts(215, weigh="count"), "mae", "MAE"),
    "linear fit": lambda: fitted("regression"),
}
