"""The test between two separate sets of rows."""

import numpy as np
import pytest
from scipy import stats

from core.comparison.unpaired import unpaired_difference
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.inference.fisher import fisher_tail
from core.metrics.counts import recall
from core.roles.roles import ModelColumns


def catching(caught, positives, copies=1):
    scores = np.repeat(np.arange(positives) < caught, copies) * 1.0
    cluster = np.repeat(np.arange(positives), copies) if copies > 1 else None
    truth = np.ones(len(scores), np.int8)
    rows = Binary(columns=ModelColumns("m"), truth=truth, scores=scores, positive="1", negative="0", cluster=cluster)
    return Model(rows, rows)


def test_two_shares_get_newcombe_s_interval_and_fisher_s_test():
    found = unpaired_difference(recall, catching(48, 80), catching(56, 70))
    # The first example of Newcombe (1998), by method 10.
    assert (found.value, found.low, found.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert found.p_value == pytest.approx(2 * stats.fisher_exact([[56, 14], [48, 32]], "greater").pvalue)


def test_copies_of_a_row_in_one_cluster_add_no_evidence():
    alone = unpaired_difference(recall, catching(48, 80), catching(56, 70))
    copied = unpaired_difference(recall, catching(48, 80, 10), catching(56, 70, 10))
    assert copied.p_value == pytest.approx(alone.p_value, rel=0.25)


@pytest.mark.parametrize(
    "cells", [(3, 1, 1, 3), (0, 9, 4, 2), (40, 0, 0, 7), (5_200, 4_800, 490_000, 510_000), (10, 90_000, 50_000, 9)]
)
def test_fisher_s_tail_is_scipy_s(cells):
    assert fisher_tail(*cells) == pytest.approx(stats.fisher_exact([cells[:2], cells[2:]], "greater").pvalue, rel=1e-6)
