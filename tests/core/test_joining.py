"""Keys under two names, and lists of events that say more than the key, on synthetic data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.helpers import evaluate, model, refusal, table, values
from tests.shapes import ACTUAL, AUCS, FIRST, IDS, SECOND, aucs, both

KEYS = np.array([f"T{number}" for number in IDS])
SCORES = table(txn_id=KEYS, fraud_score=FIRST)
EVENTS = KEYS[ACTUAL == 1]


def events(key="txn_id", kinds=("fraud", "not received"), column="reason"):
    return table(**{key: EVENTS, column: np.resize(kinds, len(EVENTS))})


@pytest.mark.parametrize("kinds", [("fraud", "not received"), ("yes", "no"), ("a", "b", "c")])
def test_a_column_that_describes_the_events_is_not_the_outcome(write, kinds):
    call = (write(SCORES), "--outcomes", write(events(kinds=kinds, column="detail"), "events.csv"), "--key", "txn_id")
    assert "--unmatched" in refusal(*call)
    assert values(model(*call, "--unmatched", "none"))["roc_auc"] == AUCS[0]


def test_outcomes_of_a_few_rows_stay_the_outcome(write):
    reviewed = write(table(txn_id=KEYS[:150], finding=np.where(ACTUAL[:150], "fraud", "fine")), "reviewed.csv")
    found = evaluate(write(SCORES), "--outcomes", reviewed, "--key", "txn_id")
    assert found["rows"]["used"] == 150
    assert values(found["models"][0])["roc_auc"] == pytest.approx(roc_auc_score(ACTUAL[:150], FIRST[:150]))


def test_the_keys_may_have_two_names(write):
    call = (write(SCORES), "--outcomes", write(events("transaction"), "events.csv"), "--unmatched", "no")
    assert "txn_id=transaction" in refusal(*call)
    assert "--key txn_id=transaction" in refusal(*call, "--key", "txn_id")
    assert values(model(*call, "--key", "txn_id=transaction"))["roc_auc"] == AUCS[0]


def test_a_column_with_the_whole_name_comes_first(write):
    ours = pd.DataFrame({"a=b": KEYS, "a": KEYS[::-1], "score": FIRST}).to_csv(index=False)
    theirs = pd.DataFrame({"a=b": KEYS, "b": KEYS, "actual": ACTUAL}).to_csv(index=False)
    assert values(model(write(ours), "--outcomes", write(theirs, "o.csv"), "--key", "a=b"))["roc_auc"] == AUCS[0]


@pytest.mark.parametrize("flags", [(), ("--key", "txn_id=reference")])
def test_model_files_may_name_their_keys_differently(write, flags):
    first = write(table(txn_id=KEYS, actual=ACTUAL, score=FIRST), "boost.csv")
    second = write(table(reference=KEYS[::-1], score=SECOND[::-1]), "forest.csv")
    assert aucs(evaluate(first, "--predictions-from", second, *flags)) == both("boost", "forest")


def test_numbers_that_happen_to_overlap_are_not_taken_as_keys(write):
    first = write(table(visits=IDS, actual=ACTUAL, score=FIRST), "boost.csv")
    second = write(table(points=IDS[::-1], score=SECOND), "forest.csv")
    assert "can't be matched" in refusal(first, "--predictions-from", second)
