"""Blank sets of labels, and numbers that may stand for a missing value, on synthetic data."""

import numpy as np
import pytest
from sklearn.metrics import f1_score, r2_score

from tests.helpers import evaluate, model, refusal, table, values

RANDOM = np.random.default_rng(3)
TRUTH = RANDOM.random((200, 3)) < 0.3
SAID = TRUTH ^ (RANDOM.random((200, 3)) < 0.2)
AMOUNTS = RANDOM.normal(100, 10, 200).round(1)
PREDICTED = (AMOUNTS + RANDOM.normal(0, 4, 200)).round(1)


def tags(marks, empty=""):
    return ["|".join(np.array(["billing", "login", "spam"])[row]) or empty for row in marks]


def with_outcomes(value, rows=6):
    return table(actual=np.where(np.arange(200) < rows, value, AMOUNTS), predicted=PREDICTED)


def micro_f1(found):
    return values(found["overall"])["f1_micro"]


TAGS = table(ticket=range(200), true_tags=tags(TRUTH), predicted_tags=tags(SAID))


def test_many_blank_sets_get_a_question(write):
    path, both = write(TAGS), TRUTH.any(axis=1) & SAID.any(axis=1)
    assert "--blank-sets" in refusal(path)
    assert micro_f1(evaluate(path, "--blank-sets", "empty")) == pytest.approx(f1_score(TRUTH, SAID, average="micro"))
    found = evaluate(path, "--blank-sets", "missing")
    assert micro_f1(found) == pytest.approx(f1_score(TRUTH[both], SAID[both], average="micro"))


def test_wholly_blank_rows_are_owned_up_to(write):
    bare = write(table(true_tags=tags(TRUTH), predicted_tags=tags(SAID)), "bare.csv")
    for path, is_said in ((bare, True), (write(TAGS), False)):
        assert any("Wholly blank" in note for note in evaluate(path, "--blank-sets", "empty")["notes"]) == is_said


def test_beside_a_word_for_no_labels_a_blank_is_missing(write):
    true_tags = [""] * 40 + tags(TRUTH[40:], "none")
    found = evaluate(write(table(ticket=range(200), true_tags=true_tags, predicted_tags=tags(SAID, "none"))))
    assert micro_f1(found) == pytest.approx(f1_score(TRUTH[40:], SAID[40:], average="micro"))


@pytest.mark.parametrize("value", [-999, 9999, -99.9])
def test_a_sentinel_gets_a_question_with_two_answers(write, value):
    path = write(with_outcomes(value))
    assert f"--missing={value} if so, or else --not-missing={value}" in refusal(path).replace('"', "")
    assert values(model(path, f"--missing={value}"))["r2"] == pytest.approx(r2_score(AMOUNTS[6:], PREDICTED[6:]))
    as_written = r2_score([*[value] * 6, *AMOUNTS[6:]], PREDICTED)
    assert values(model(path, f"--not-missing={value}"))["r2"] == pytest.approx(as_written)


def test_two_sentinels_are_asked_about_at_once(write):
    text = table(actual=[-999, -999, *AMOUNTS[2:]], predicted=[*PREDICTED[2:], 9999, 9999])
    assert "add: --missing=-999 --missing 9999" in refusal(
        write(text), "--actual", "actual", "--prediction", "predicted"
    )


@pytest.mark.parametrize(
    "text",
    [
        with_outcomes(-999, rows=1),
        with_outcomes(1234),
        table(actual=[999, 999, *AMOUNTS[2:] * 7], predicted=PREDICTED * 7),
        table(actual=AMOUNTS, predicted=PREDICTED, unused=[-999, -999, *range(198)]),
    ],
    ids=["once", "no convention", "near the others", "not in use"],
)
def test_other_numbers_get_no_question(write, text):
    assert evaluate(write(text))["rows"]["used"] == 200


def test_a_fit_is_made_without_the_sentinel_of_a_predictor(write):
    path = write(table(y=AMOUNTS, x=[-999] * 6 + list(PREDICTED[6:])))
    call = (path, "--actual", "y", "--term", "x", "--test-size", "0")
    assert "--missing=-999" in refusal(*call, verb="fit")
    explained = np.corrcoef(AMOUNTS[6:], PREDICTED[6:])[0, 1] ** 2
    assert values(model(*call, "--missing=-999", verb="fit"))["r2"] == pytest.approx(explained)


def test_a_saved_analysis_is_not_asked_but_told(write, tmp_path):
    evaluate(write(with_outcomes(100)), "--save", tmp_path / "a.sugarcube")
    found = evaluate(write(with_outcomes(-999), "next.csv"), "--analysis", tmp_path / "a.sugarcube")
    assert found["rows"]["used"] == 200
    assert any("-999 in 6 rows" in note for note in found["notes"])
