"""A scorecard's points and its probabilities in the window."""

from tests.scorecards import GRADES, accounts


def test_points_set_the_cutoff_and_their_probabilities_are_calibrated(app, write):
    rows = accounts(2, later=True, size=3_000)
    app.open(write(rows.to_csv(index=False)))
    app.pick("prediction", "score")
    app.type("cutoff", "559")
    declined = rows["default"][rows["score"] < 560]
    expected = (declined.sum(), len(declined) - declined.sum())
    assert app.counts[:2] == expected
    app.tab("Calibration")
    assert app["calibration-verdict"].text().endswith("The probabilities are those in “pd”.")
    assert list(app.sheet("grades")) == list(GRADES)
    app.tab("Overview")
    app.pick("prediction", "pd")
    assert app.counts[:2] == expected
