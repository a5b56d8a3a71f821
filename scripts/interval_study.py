"""How often does each 95% interval hold the truth? A seeded simulation, printed as the methods page's tables.

    python scripts/interval_study.py [SAMPLES]

The truth is scikit-learn's figure on four million rows of the same synthetic population.
"""

import itertools
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax
from scipy.stats import norm
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from core.decisions.goal import Condition, Goal
from core.decisions.search import search
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression
from core.evaluation.rule import Cutoff
from core.metrics.catalog import measure, metrics_for
from core.metrics.metric import Effort, Estimate
from core.roles.roles import ModelColumns, Scale

SIZES, SHARES = (50, 500, 5000), (0.05, 0.3)
STATED_PREVALENCE, SEPARATION, LATENT_CUTOFF = 0.02, 1.5, 0.75
DESIGNS = {
    "Two classes": ("plain", "weights", "prevalence", "weights and prevalence"),
    "Three classes": ("plain", "weights"),
    "Regression": ("plain", "weights"),
}
Case = tuple[str, str, float, int]


def probability(latent: Any, share: float) -> Any:
    return expit(SEPARATION * (latent - SEPARATION / 2) + logit(share))


def sample(kind: str, design: str, share: float, size: int, random: np.random.Generator) -> Evaluation:
    """Weights vary within a class, and are three times as large for the common class."""
    rare = random.random(size) < share
    weights = random.lognormal(0, 0.5, size) * np.where(rare, 1, 3) if "weights" in design else None
    model = ModelColumns("model", score="model", class_scores=(("a", "a"),), scale=Scale.PROBABILITY)
    common: dict[str, Any] = {"columns": model, "weights": weights, "counted": weights is None}
    if kind == "Two classes":
        scores, stated = (
            probability(random.normal(SEPARATION * rare), share),
            STATED_PREVALENCE if "prevalence" in design else None,
        )
        return Binary(
            **common, truth=rare.astype(np.int8), scores=scores, positive="1", negative="0", prevalence=stated
        )
    if kind == "Three classes":
        truth = np.where(rare, 0, random.integers(1, 3, size))
        chances = softmax(SEPARATION * random.normal(SEPARATION * np.eye(3)[truth]), axis=1)
        return Multiclass(
            **common, truth=truth, classes=("a", "b", "c"), predicted=chances.argmax(1), scores=tuple(chances.T)
        )
    predicted = random.normal(50, 8, size)
    actual = predicted + 1 + random.normal(0, 5, size)
    return Regression(**common, truth=np.zeros(size, np.int8), actual=actual, predicted=predicted, outcome="y")


def agreement(actual: Any, predicted: Any, weights: Any) -> dict[str, float]:
    scorers = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    return {key: scorer(actual, predicted, sample_weight=weights) for key, scorer in scorers.items()}


def two_class_truth(one: Binary, cutoff: float, weights: Any) -> dict[str, float]:
    y, flag = one.truth, one.scores >= cutoff
    if one.prevalence:
        share = np.average(y, weights=weights)
        weights = weights * np.where(y, one.prevalence / share, (1 - one.prevalence) / (1 - share))
    (tn, fp), (fn, tp) = sk.confusion_matrix(y, flag, sample_weight=weights, normalize="all")
    truth = agreement(y, flag, weights)
    truth |= {
        key: sk.fbeta_score(y, flag, beta=beta, sample_weight=weights)
        for key, beta in (("f1", 1), ("f2", 2), ("f05", 0.5))
    }
    ratios = sk.class_likelihood_ratios(y, flag, sample_weight=weights)
    area = sk.roc_auc_score(y, one.scores, sample_weight=weights)
    line = LogisticRegression(C=np.inf, tol=1e-9).fit(logit(one.scores)[:, None], y, weights)
    return truth | {
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "false_positive_rate": fp / (tn + fp),
        "npv": tn / (tn + fn),
        "flagged_share": tp + fp,
        "positive_likelihood_ratio": ratios[0],
        "negative_likelihood_ratio": ratios[1],
        "roc_auc": area,
        "gini": 2 * area - 1,
        "average_precision": sk.average_precision_score(y, one.scores, sample_weight=weights),
        # The true slope is 1, so the intercept is the same whether or not the slope is held there.
        "calibration_slope": line.coef_[0, 0],
        "calibration_intercept": line.intercept_[0],
    }


def three_class_truth(one: Multiclass, weights: Any) -> dict[str, float]:
    truth = agreement(one.truth, one.predicted, weights)
    for average in ("macro", "weighted"):
        found = sk.precision_recall_fscore_support(one.truth, one.predicted, average=average, sample_weight=weights)
        truth |= {f"{name}_{average}": value for name, value in zip(("precision", "recall", "f1"), found, strict=False)}
    chances = np.array(one.scores).T
    truth["roc_auc_macro"] = sk.roc_auc_score(one.truth, chances, multi_class="ovr", sample_weight=weights)
    return truth | {"log_loss": sk.log_loss(one.truth, chances, sample_weight=weights)}


def regression_truth(one: Regression, weights: Any) -> dict[str, float]:
    scorers = {
        "r2": sk.r2_score,
        "mae": sk.mean_absolute_error,
        "mse": sk.mean_squared_error,
        "rmse": sk.root_mean_squared_error,
        "mape": sk.mean_absolute_percentage_error,
    }
    truth = {key: scorer(one.actual, one.predicted, sample_weight=weights) for key, scorer in scorers.items()}
    return truth | {"bias": -1, "correlation_squared": 64 / (64 + 25)}


@cache
def truth_of(kind: str, design: str, share: float) -> dict[str, float]:
    whole = sample(kind, design, share, 4_000_000, np.random.default_rng(0))
    weights = whole.weights_of(whole.judged)
    if isinstance(whole, Binary):
        return two_class_truth(whole, probability(LATENT_CUTOFF, share), weights)
    if isinstance(whole, Multiclass):
        return three_class_truth(whole, weights)
    assert isinstance(whole, Regression)
    return regression_truth(whole, weights)


def coverage(case: Case, samples: int) -> dict[str, float]:
    """For each metric, among the samples that got an interval, if at least a tenth did."""
    threadpool_limits(1)
    kind, design, share, size = case
    truth, random, held = truth_of(kind, design, share), np.random.default_rng(size), defaultdict(list)
    for _ in range(samples):
        one = sample(*case, random)
        for metric, result in measure(
            one, Cutoff(probability(LATENT_CUTOFF, share)), metrics_for(one.task), Effort.FULL
        ).items():
            if isinstance(result, Estimate) and result.interval:
                held[metric.key].append(result.interval[0] <= truth[metric.key] <= result.interval[1])
    return {key: 100 * float(np.mean(hits)) for key, hits in held.items() if len(hits) >= samples / 10}


def floors_hold(goal: Goal, share: float, size: int, samples: int) -> str:
    """How often a cutoff is offered and then misses a floor in the population."""
    random, offered, broken = np.random.default_rng(size), 0, 0
    for _ in range(samples):
        one = sample("Two classes", "plain", share, size, random)
        assert isinstance(one, Binary)
        if (found := search(goal, one)).met:
            latent = (logit(found.rule.cutoff) - logit(share)) / SEPARATION + SEPARATION / 2
            true = {"recall": norm.sf(latent - SEPARATION), "specificity": norm.cdf(latent)}
            offered, broken = offered + 1, broken + any(true[one.key] < one.bound for one in goal.conditions)
    return f"{100 - 100 * broken / samples:.1f}" if offered >= samples / 10 else "refused"


def main(samples: int) -> int:
    columns = list(itertools.product(SIZES, SHARES))
    header = " | ".join(f"{size:,} rows, {share:.0%}" for size, share in columns)
    rule, failures = "|---" * (len(columns) + 1) + "|", []
    print(f"| Coverage, % | {header} |\n{rule}")
    with ProcessPoolExecutor() as pool:
        rows = [(kind, design) for kind, designs in DESIGNS.items() for design in designs]
        cases = [(kind, design, share, size) for kind, design in rows for size, share in columns]
        results = zip(cases, pool.map(coverage, cases, [samples] * len(cases)), strict=True)
        for kind, design in rows:
            cells = []
            for case, found in itertools.islice(results, len(columns)):
                smaller_class = case[3] * (1 if kind == "Regression" else case[2])
                low, high = (93, 97) if smaller_class >= 100 else (90, 100)
                failures += [f"{case}: {key} {value:.1f}%" for key, value in found.items() if not low <= value <= high]
                cells.append(f"{min(found.values()):.1f}–{max(found.values()):.1f}" if found else "none given")
            print(f"| {kind}, {design} | {' | '.join(cells)} |", flush=True)

    recall, specificity = Condition("recall", True, 0.9), Condition("specificity", True, 0.9)
    goals = {
        "Recall ≥ 90%, no confidence asked": Goal("specificity", (recall,)),
        "Recall ≥ 90%": Goal("specificity", (recall,), 0.95),
        "Specificity ≥ 90%": Goal("recall", (specificity,), 0.95),
        "Both ≥ 60%": Goal("f1", (Condition("recall", True, 0.6), Condition("specificity", True, 0.6)), 0.95),
    }
    print(f"\n| Promises kept, % | {header} |\n{rule}")
    for name, goal in goals.items():
        print(
            f"| {name} | {' | '.join(floors_hold(goal, share, size, samples) for size, share in columns)} |", flush=True
        )
    print("\n".join(["", *(f"Outside the target: {failure}" for failure in failures)]))
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))
