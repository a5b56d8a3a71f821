"""Outcomes files that list only the events."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import cells, evaluate, refusal
from tests.shapes import ACTUAL, FIRST, IDS, one_model

EVENTS = IDS[ACTUAL == 1]
COUNTS = tuple(int(np.sum(((FIRST >= 0.5) == flag) & (truth == ACTUAL))) for flag in (1, 0) for truth in (1, 0))


@pytest.mark.parametrize(
    ("events", "other"),
    [
        ({"id": EVENTS, "fraud": "yes"}, "no"),
        ({"id": [*EVENTS, EVENTS[0]], "actual": 1}, "0"),
        ({"id": EVENTS}, "no"),
        ({"id": EVENTS, "reported": "2024-05-01"}, "no"),
        ({"id": EVENTS, "amount": EVENTS / 8, "reason": [f"r{at % 5}" for at in EVENTS]}, "no"),
    ],
)
def test_a_list_of_events_asks_about_the_other_rows(csv, events, other):
    words = (csv(one_model(FIRST).drop(columns="y_true")), "--outcomes", csv(pd.DataFrame(events), "e.csv"))
    assert f"--unmatched {other}" in refusal(*words, "--key", "id")
    assert cells(evaluate(*words, "--key", "id", "--unmatched", other)["models"][0]) == COUNTS


def test_a_few_outcomes_that_say_whether_it_happened_are_no_list_of_events(csv):
    outcomes = csv(pd.DataFrame({"id": IDS[:6], "Returned": ["Returned", "Didn’t"] * 3}), "some.csv")
    found = evaluate(csv(one_model(FIRST).drop(columns="y_true")), "--outcomes", outcomes, "--key", "id")
    assert (found["roles"]["actual"], found["rows"]["used"]) == ("Returned", 6)


def test_outcomes_that_are_still_to_come_stay_unknown(csv):
    scores, outcomes = csv(one_model(FIRST).drop(columns="y_true")), one_model(FIRST)[["id", "y_true"]]
    assert evaluate(scores, "--outcomes", csv(outcomes[:100], "some.csv"), "--key", "id")["rows"]["used"] == 100
    events = csv(outcomes[ACTUAL == 1], "events.csv")
    assert evaluate(scores, "--outcomes", events, "--key", "id", "--unmatched", "unknown")["rows"]["used"] == len(
        EVENTS
    )


def test_next_months_events_follow_the_saved_answer(csv, tmp_path):
    scores, analysis = one_model(FIRST).drop(columns="y_true"), tmp_path / "rule.sugarcube"
    events = [csv(pd.DataFrame({"id": EVENTS}), name) for name in ("april_events.csv", "may_events.csv")]
    evaluate(csv(scores), "--outcomes", events[0], "--key", "id", "--unmatched", "no", "--save", analysis)
    found = evaluate(csv(scores[::-1], "may.csv"), "--analysis", analysis, "--outcomes", events[1])
    assert cells(found["models"][0]) == COUNTS
