"""A new metric is right at any size, or fails when it is defined."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from core.evaluation import ranking
from core.evaluation.binary import Binary
from core.evaluation.regression import Regression
from core.metrics import metric
from core.metrics.counts import CountMetric
from core.metrics.metric import Better, DefinitionError, Effort
from core.metrics.moment_family import MomentMetric
from core.metrics.ranks import RankMetric, roc_auc
from core.roles.roles import ModelColumns

NAMED = {"label": "New", "formula": "new"}


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(metric, "_REGISTRY", list(metric.defined_metrics()))


def somers_d(t):
    """Gini, as anyone would first write it."""
    return 2 * roc_auc.compute(t) - 1


def miss_rate(c):
    """The share of positives that are missed."""
    return c.fn / c.positives


def test_a_rank_metric_built_on_another_is_right_past_one_stretch():
    random = np.random.default_rng(0)
    truth = np.arange(3 * ranking.SCORES_AT_ONCE) % 2
    scores = random.normal(1.2 * truth)
    rows = Binary(columns=ModelColumns("m", score="m"), truth=truth, scores=scores, positive="1", negative="0")
    found = RankMetric.define(**NAMED, bounds=(-1, 1))(somers_d).overall(rows, Effort.FULL)
    assert found.value == pytest.approx(2 * sk.roc_auc_score(truth, scores) - 1)
    assert found.low < found.value < found.high < found.low + 0.02


def test_a_false_claim_that_stretches_add_up_is_refused():
    with pytest.raises(DefinitionError, match="stretches"):
        RankMetric.define(**NAMED, bounds=(-1, 1), combine=np.sum)(somers_d)


def test_a_regression_metric_with_an_absolute_value_keeps_its_interval():
    @MomentMetric.define(**NAMED)
    def absolute_bias(m):
        """How far the predictions are off on average, either way."""
        return np.abs(m.residual)

    misses, zeros = np.random.default_rng(0).normal(2, 1, 3_000), np.zeros(3_000, int)
    rows = Regression(columns=ModelColumns("m"), truth=zeros, actual=zeros * 1.0, predicted=misses, outcome="y")
    expected = stats.ttest_1samp(misses, 0).confidence_interval()
    assert absolute_bias.overall(rows, Effort.FULL).interval == pytest.approx(expected, abs=0.2 * stats.sem(misses))


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ({}, "see `better`"),
        ({"better": "lower"}, "needs a direction"),
        ({"better": Better.LOWER, "bounds": (1, 0)}, "from low to high"),
        ({"better": Better.LOWER, "bounds": (0, 0.5)}, "its bounds are"),
    ],
)
def test_a_wrong_direction_or_range_is_refused(description, cause):
    with pytest.raises(DefinitionError, match=cause):
        CountMetric.define(**NAMED, **description)(miss_rate)
    assert "miss_rate" not in [one.key for one in metric.defined_metrics()]


def test_a_key_is_defined_once_and_a_misspelled_field_is_refused():
    define = CountMetric.define(**NAMED, better=Better.LOWER)
    define(miss_rate)
    with pytest.raises(DefinitionError, match="already"):
        define(miss_rate)
    with pytest.raises(TypeError, match="bonds"):
        CountMetric.define(**NAMED, bonds=(0, 1))(miss_rate)
