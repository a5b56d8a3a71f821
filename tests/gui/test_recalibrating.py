import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit

from tests.months import APRIL, MARCH

NAME = "Logistic recalibration of score"
EXPECTED = sm.Logit(MARCH["actual"] == "yes", sm.add_constant(logit(MARCH["score"]))).fit(disp=False)


def names(app):
    return [model.name for model in app.session.study.models]


def shown(app):
    app.tab("Overview")
    return np.array(app.column(NAME), float)


@pytest.fixture
def recalibrated(app, write):
    app.open(write(MARCH.to_csv(index=False), "march.csv"))
    app.tab("Calibration")
    assert app["calibration-verdict"].text().startswith("No: ")
    app.click("recalibrate")
    return app


def test_one_click_adds_a_model_which_can_be_undone_and_removed(recalibrated):
    app = recalibrated
    assert app["prediction"].currentText() == NAME
    assert "judged by a fit that left it out" in app["recalibration"].text()
    assert not app["calibration-verdict"].text().startswith("No: ")
    assert shown(app) == pytest.approx(EXPECTED.predict(), abs=5e-5)
    app.menu("Undo")
    assert names(app) == ["score"]
    app.menu("Redo")
    app.tab("Calibration")
    app.click("remove-recalibration")
    assert names(app) == ["score"]
    app.menu("Undo")
    app.tab("Compare")
    app.tick("models", "age")
    assert names(app) == ["score", NAME, "age"]
    app.tick("models", NAME)
    assert names(app) == ["score", "age"]


def test_it_is_remembered_and_goes_to_next_month_unchanged(recalibrated, write, tmp_path):
    app, april = recalibrated, write(APRIL.to_csv(index=False), "april.csv")
    app.open(april)
    app.open(tmp_path / "march.csv")
    assert names(app) == ["score", NAME]
    app.will_choose(april)
    app.menu("Apply the analysis to another file…")
    design = sm.add_constant(logit(APRIL["score"]))
    assert shown(app) == pytest.approx(EXPECTED.predict(design), abs=5e-5)
    app.click("Fit again on this file")
    assert shown(app) == pytest.approx(sm.Logit(APRIL["actual"] == "yes", design).fit(disp=False).predict(), abs=5e-5)


def test_points_are_offered_the_way_to_probabilities(app, write):
    app.open(write(MARCH[["actual"]].assign(score=MARCH["amount"]).to_csv(index=False)))
    app.tab("Calibration")
    assert "plain scores" in app["calibration-verdict"].text()
    app.menu("In steps (isotonic), which needs a few thousand rows")
    assert names(app) == ["score", "Isotonic recalibration of score"]
    assert float(app.sheet("calibration-figures")["Brier score"][0]) < np.var(MARCH["actual"] == "yes")


def test_removing_a_fit_removes_its_recalibration(app):
    app.click("Fit: who returns?")
    app.click("fit")
    app.tab("Calibration")
    app.click("recalibrate")
    app.pick("prediction", names(app)[0])
    app.tab("Fit")
    app.click("Remove this fit")
    app.click("fit")
    assert len(names(app)) == 1
