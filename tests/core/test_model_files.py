"""A file for each model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.helpers import evaluate, refusal
from tests.shapes import ACTUAL, FIRST, IDS, SECOND, aucs, both, one_model


@pytest.fixture
def files(csv):
    return csv(one_model(FIRST), "boost.csv"), csv(one_model(SECOND)[::-1], "forest.csv")


def test_colliding_models_take_their_files_names(files):
    for key in ((), ("--key", "id"), ("--prediction", "y_prob")):
        assert aucs(evaluate(files[0], "--predictions-from", files[1], *key)) == both("boost", "forest")


def test_other_names_stay(files, csv):
    other = csv(pd.DataFrame({"id": IDS, "challenger": SECOND}), "other.csv")
    assert aucs(evaluate(files[0], "--predictions-from", other)) == both("y_prob", "challenger")


def test_a_file_with_fewer_rows_is_compared_on_those(files, csv):
    found = evaluate(files[0], "--predictions-from", csv(one_model(SECOND)[:300], "forest.csv"))
    assert aucs(found)["boost"] == pytest.approx(roc_auc_score(ACTUAL[:300], FIRST[:300]))
    assert found["rows"]["left_out"] == {"no prediction": 100}


def test_files_without_a_key_need_the_same_outcomes_in_order(csv):
    first = csv(one_model(FIRST).drop(columns="id"), "boost.csv")
    second = one_model(SECOND).drop(columns="id")
    assert aucs(evaluate(first, "--predictions-from", csv(second, "forest.csv"))) == both("boost", "forest")
    assert "can't be matched" in refusal(first, "--predictions-from", csv(second[::-1], "forest.csv"))


def test_entries_to_a_competition_are_models_beside_its_solution(csv):
    a, b, truth = (
        csv(pd.DataFrame({"id": IDS, "target": own}), name)
        for own, name in ((FIRST, "mine.csv"), (SECOND, "yours.csv"), (ACTUAL, "solution.csv"))
    )
    assert aucs(evaluate(a, "--predictions-from", b, "--outcomes", truth, "--key", "id")) == both("mine", "yours")
    assert aucs(evaluate(a, "--predictions-from", truth, "--predictions-from", b)) == both("mine", "yours")
    assert aucs(evaluate(truth, "--predictions-from", a, "--predictions-from", b)) == both("mine", "yours")


def test_files_that_disagree_on_the_outcome_are_refused(files, csv):
    other = one_model(SECOND, np.where(IDS == 1007, 1 - ACTUAL, ACTUAL))
    said = refusal(files[0], "--predictions-from", csv(other, "other.csv"))
    assert "“y_true”" in said
    assert "“1007”" in said
    respelled = csv(one_model(SECOND, ACTUAL.astype(bool)), "forest.csv")
    assert aucs(evaluate(files[0], "--predictions-from", respelled)) == both("boost", "forest")


def test_other_data_needs_its_own_files(files, csv, tmp_path):
    analysis = tmp_path / "rule.sugarcube"
    evaluate(files[0], "--predictions-from", files[1], "--cutoff", "0.2", "--cutoff", "0.7", "--save", analysis)
    assert aucs(evaluate(analysis)) == both("boost", "forest")
    boost, forest = csv(one_model(FIRST)[::-1], "may_boost.csv"), csv(one_model(SECOND), "may_forest.csv")
    assert "--predictions-from" in refusal(boost, "--analysis", analysis)
    for first, second in ((boost, forest), (forest, boost)):
        found = evaluate(first, "--analysis", analysis, "--predictions-from", second)
        assert aucs(found) == both("boost", "forest")
        assert [model["cutoff"] for model in found["models"]] == [0.2, 0.7]
    (alone,) = evaluate(boost, "--analysis", analysis, "--predictions-from=")["models"]
    assert (alone["name"], alone["cutoff"]) == ("boost", 0.2)
