import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics as sk

from core.evaluation.ranking import SCORES_AT_ONCE
from core.metrics.catalog import metrics_for
from core.roles.roles import Task
from tests.helpers import cells, evaluate, synthetic, table, values
from tests.oracles.metrics import METRICS, expected


def close_to(numbers):
    return pytest.approx(numbers, nan_ok=True, rel=1e-7, abs=1e-11)


def numbers(found):
    return {key: np.nan if value is None else value for key, value in values(found).items()}


def check_classes(found, rows):
    labels = found["confusion"]["labels"]
    assert sorted(labels) == np.union1d(rows.y, rows.predicted).tolist()
    y, predicted, order = (np.searchsorted(rows.classes, names) for names in (rows.y, rows.predicted, labels))
    options = {"labels": order, **rows.weighted}
    np.testing.assert_allclose(found["confusion"]["matrix"], sk.confusion_matrix(y, predicted, **options))
    each = sk.precision_recall_fscore_support(y, predicted, zero_division=np.nan, **options)
    assert [one["label"] for one in found["classes"]] == labels
    for key, figures in zip(("precision", "recall", "f1"), each, strict=False):
        assert [numbers(one)[key] for one in found["classes"]] == close_to(figures)


def check_model(task, found, rows):
    figures = {key: expected(task, key, rows) for key in METRICS[task]}
    assert {key: numbers(found)[key] for key in figures} == close_to(figures)
    if task == "binary":
        assert cells(found) == close_to(rows.cells)
        assert found["flagged"] == (rows.flags.sum() if rows.sampled else rows.weights @ rows.flags)
    if task == "multiclass":
        check_classes(found, rows)
    return figures


@pytest.mark.parametrize("task", Task)
def test_every_metric_has_an_oracle(task):
    assert {metric.key for metric in metrics_for(task)} == set(METRICS[task.value]), "See tests/oracles/metrics.py"


def test_figures_agree_with_their_oracles(run):
    case, found = run.case, run.json()
    figures = [check_model(case.task, *pair) for pair in zip(found["models"], case.models, strict=True)]
    assert {part["value"] for part in found.get("segments", ())} == set(case.segments)
    for part in found.get("segments", ()):
        for model, rows in zip(part["models"], case.models, strict=True):
            check_model(case.task, model, rows.only(case.segments[part["value"]]))
    for later, comparison in zip(figures[1:], found.get("comparisons", ()), strict=True):
        differences = numbers({"metrics": comparison["differences"]})
        assert differences
        assert differences == close_to({key: later[key] - figures[0][key] for key in differences})


@pytest.mark.parametrize(
    ("small", "large"), [("plain", "large"), ("classes", "classes, large"), ("amounts", "amounts, large")]
)
def test_every_metric_is_reached_at_both_sizes_and_keeps_its_interval(runs, small, large):
    few, many = (runs[name].json(intervals=True)["models"][0]["metrics"] for name in (small, large))
    for key in METRICS[runs[large].case.task]:
        assert None not in (few[key]["value"], many[key]["value"]), f"{key} needs a small and a large case"
        assert (few[key].get("low") is None) == (many[key].get("low") is None), key
        if many[key].get("low") is not None:
            assert many[key]["low"] < many[key]["value"] < many[key]["high"], key
            # The value is a total, which grows with the rows. Its interval narrows as a share of it.
            widths = [
                (one["high"] - one["low"]) / (one["value"] if key == "value" else 1) for one in (many[key], few[key])
            ]
            assert 0 < widths[0] < widths[1], key


def test_the_large_cases_span_two_stretches(runs):
    two, several = runs["large"].case.rows, runs["classes, large"].case.rows
    assert min(two.y.sum(), np.sum(several.y == several.classes[0])) > 1.05 * SCORES_AT_ONCE


@pytest.mark.parametrize("stretch", [0.2, 6])
def test_calibration_far_from_the_ideal_and_without_certain_rows(write, stretch):
    y, _, scores = synthetic()
    logits = stretch * logit(scores) - 2
    found = evaluate(write(table(actual=[*y, 1], score=[*expit(logits), 1])))
    slope = sm.Logit(y, sm.add_constant(logits)).fit(disp=False).params[1]
    intercept = sm.GLM(y, np.ones(len(y)), sm.families.Binomial(), offset=logits).fit().params[0]
    figures = values(found["models"][0])
    assert (figures["calibration_slope"], figures["calibration_intercept"]) == pytest.approx((slope, intercept), 1e-5)
    assert any("leave out 1 row" in note for note in found["notes"])


def test_two_of_several_classes(write, runs):
    rows = runs["classes"].case.rows
    path = write(table(actual=rows.y, **{f"p_{name}": rows.chances[:, at] for at, name in enumerate(rows.classes)}))
    found = evaluate(path, "--positive", rows.classes[1], "--negative", rows.classes[2])
    pair = rows.only(np.isin(rows.y, rows.classes[1:3]))
    assert found["rows"]["left_out"] == {"another class": len(rows.y) - len(pair.y)}
    area = sk.roc_auc_score(pair.y == rows.classes[1], pair.chances[:, 1])
    assert values(found["models"][0])["roc_auc"] == pytest.approx(area)
