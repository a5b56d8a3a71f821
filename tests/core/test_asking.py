"""The command names all that it needs in one message."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from core.reading import files
from tests.helpers import evaluate, refusal, table, values, words_of
from tests.months import MARCH


def study_table():
    """A synthetic study in which the ill have much less albumin, and somewhat more lactate."""
    random = np.random.default_rng(3)
    ill = np.arange(121) % 3 == 0
    return {
        "outcome": np.where(ill, "Poor", "Good"),
        "lactate": (random.normal(5, 1, 121) + ill).round(3),
        "albumin": (random.normal(40, 3, 121) - 6 * ill).round(3),
    }


def suggested(message):
    return words_of(message.rpartition("add: ")[2])


def test_every_flag_is_named_and_the_suggestion_works(write):
    columns = study_table()
    path = write(table(**columns))
    message = refusal(path)
    assert "3 questions" in message
    flags = suggested(message)
    assert flags == ["--prediction", "albumin", "--positive", "Poor", "--lower-is-positive-for", "albumin"]
    area = roc_auc_score(columns["outcome"] == "Poor", -columns["albumin"])
    assert values(evaluate(path, *flags)["models"][0])["roc_auc"] == pytest.approx(area)


def test_what_was_given_is_not_asked_again(write):
    message = refusal(write(table(**study_table())), "--positive", "Good", "--maximize", "f1")
    assert suggested(message) == ["--prediction", "albumin"]


@pytest.mark.parametrize(
    "text",
    [
        "sales;forecast\n1.250;1.300\n2.500;2.400\n3.125;3.125\n",
        "actual,predicted\nIt's back,-will\nLeft,-will\nLeft,Won't $x\nLeft,Won't $x\n",
        "actual,prob_cat,prob_dog\n1,0.9,0.1\n1,0.7,0.3\n0,0.4,0.6\n0,0.2,0.8\n",
        "actual,predicted\n1,1\n2,2\n3,2\n1,1\n2,3\n3,3\n3,3\n2,1\n1,3\n2,3\n",
    ],
)
def test_a_suggestion_can_be_pasted_as_it_is(write, text):
    path = write(text)
    assert evaluate(path, *suggested(refusal(path)))["models"]


def test_the_file_is_read_once(write, monkeypatch):
    reads, read_text = [], files.read_text
    monkeypatch.setattr(files, "read_text", lambda *given: reads.append(given) or read_text(*given))
    refusal(write(table(**study_table())))
    assert len(reads) == 1


def test_a_review_zone_is_not_held_against_a_cutoff_that_was_never_asked_for(csv):
    path = csv(MARCH.rename(columns={"score": "marker"}))
    said = refusal(path, "--cutoff", "0.8", "--review-from", "0.6")
    assert said.endswith("add: --prediction marker\n")
    assert "not enough" not in said
