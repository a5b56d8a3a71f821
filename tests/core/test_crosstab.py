"""A file that is laid out as a 2×2 table of counts."""

import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.helpers import cells, evaluate, model, refusal, values

COUNTS = (48, 29, 32, 1214)


@pytest.mark.parametrize(
    "text",
    [
        ",Disease,No disease\nTest positive,48,29\nTest negative,32,1214\n",
        ",D+,D-\nTest +,48,29\nTest -,32,1214\n",
        'Test,Disease present,Disease absent,Total\nPositive,48,29,77\nNegative,32,"1,214",1246\nTotal,80,1243,1323\n',
        ";Predicted no;Predicted yes\nActual no;1.214;29\nActual yes;32;48\n",
        "actual,0,1\n0,1214,29\n1,32,48\n",
        "y_pred,False,True,All\nFalse,1214,32,1246\nTrue,29,48,77\nAll,1243,80,1323\n",
        "Actual \\ Predicted\tFraud\tNot fraud\nFraud\t48\t32\nNot fraud\t29\t1214\n",
        ",,Actual,\n,,Yes,No\nPredicted,Yes,48,29\n,No,32,1214\n",
        "Predicted,0,1\nActual,,\n0,1214,29\n1,32,48\n",
        "TN,FP,FN,TP\n1214,29,32,48\n",
        ",Sick,Healthy\nNegative,32,1214\nPositive,48,29\n",
        "Table 2. Accuracy of the test\n\n,Reference positive,Reference negative\nPositive,48,29\nNegative,32,1214\n",
    ],
)
def test_a_table_is_read_whichever_way_it_lies(write, text):
    assert cells(model(write(text))) == COUNTS


def test_a_table_that_does_not_say_which_way_it_lies_asks(write):
    data = write(",yes,no\nyes,48,29\nno,32,1214\n")
    assert "rows or its columns" in refusal(data)
    assert cells(model(data, "--actual", "Columns of the table")) == COUNTS
    assert cells(model(data, "--actual", "Rows of the table")) == (48, 32, 29, 1214)


def test_it_gets_intervals_a_prevalence_and_payoffs_and_is_saved(write, tmp_path):
    data = write(",Disease,No disease\nTest positive,48,29\nTest negative,32,1214\n")
    recall = model(data, intervals=True)["metrics"]["recall"]
    assert (recall["low"], recall["high"]) == pytest.approx(proportion_confint(48, 80, method="wilson"))
    assert values(model(data, "--value", "tp=10", "--value", "fp=-1"))["value"] == 451
    evaluate(data, "--prevalence", "2%", "--save", tmp_path / "a.sugarcube")
    caught, false_alarms = 0.02 * 48 / 80, 0.98 * 29 / 1243
    assert values(model(tmp_path / "a.sugarcube"))["precision"] == pytest.approx(caught / (caught + false_alarms))
    other = write(",Predicted yes,Predicted no\nDisease,5,6\nNo disease,7,8\n", "other.csv")
    assert cells(model(other, "--analysis", tmp_path / "a.sugarcube")) == (5, 7, 6, 8)


def test_shares_are_no_counts(write):
    assert "whole number of cases" in refusal(
        write(",Disease,No disease\nTest positive,0.6,0.1\nTest negative,0.4,0.9\n")
    )


@pytest.mark.parametrize("text", ["id,actual,predicted\na,1,1\nb,0,1\n", "actual,prob_0,prob_1\n1,0,1\n0,0,1\n"])
def test_two_cases_are_no_table_of_counts(write, text):
    assert cells(model(write(text))) == (1, 1, 0, 0)
