"""The Compare tab answers which model is best."""

import numpy as np
import pandas as pd
from sklearn import metrics as sk

from core.charts.layers import Band, Line

RANDOM = np.random.default_rng(4)
LOGIT = RANDOM.normal(-1, 1.5, 2_000)
ACTUAL = (RANDOM.random(2_000) < 1 / (1 + np.exp(-LOGIT))) * 1
# The last ranks best, and overstates every risk.
SCORES = {
    name: 1 / (1 + np.exp(-(LOGIT + RANDOM.normal(0, noise, 2_000) + shift)))
    for name, noise, shift in (("logreg", 2, 0), ("forest", 1, 0), ("boost", 0.01, 1.5))
}
AREAS = {name: sk.roc_auc_score(ACTUAL, scores) for name, scores in SCORES.items()}


def test_files_of_models_open_on_the_winner_held_against_the_runner_up(app, tmp_path):
    for name, scores in SCORES.items():
        rows = {"customer_id": [f"C{row}" for row in range(2_000)], "churned": ACTUAL, "churn_prob": scores}
        pd.DataFrame(rows).to_csv(tmp_path / f"{name}.csv", index=False)
    app.window.open_files([tmp_path / f"{name}.csv" for name in SCORES])
    app.wait()
    assert [(name, row[0][:5]) for name, row in app.sheet("side-by-side").items()] == [
        (name, f"{AREAS[name]:.3f}") for name in ("boost", "forest", "logreg")
    ]
    assert app["winner-caution"].text().startswith("The probabilities of “boost” are off")
    assert (app["pair"].text(), app["rival"].currentText()) == ("“boost” minus", "forest")
    for rival in ("forest", "logreg"):
        app.pick("rival", rival)
        assert app.sheet("differences")["ROC AUC"][:2] == ("Better", f"{AREAS['boost'] - AREAS[rival]:+.3f}")
    assert len(app.sheet("differences")) <= 6
    app.click("use-best")
    assert (app.session.study.model.name, app.all("use-best")) == ("boost", [])
    app.click("all-figures")
    assert "Specificity" in app.sheet("differences")


def test_markers_get_bands_and_no_verdict_at_cutoffs_that_nobody_chose(app, write):
    markers = {"score_a": 100 + 50 * SCORES["boost"], "score_b": 300 * SCORES["logreg"] + 200}
    app.open(write(pd.DataFrame({"actual": ACTUAL} | markers).to_csv(index=False)))
    app.tab("Compare")
    assert app["pair"].text() == "“score_a” minus “score_b”"
    assert app.sheet("differences")["ROC AUC"][1] == f"{AREAS['boost'] - AREAS['logreg']:+.3f}"
    assert "Recall" not in app.sheet("differences")
    layers = app["compare-roc"].plot.layers
    assert sum(isinstance(one, Band) for one in layers) == 2
    assert next(one.label for one in layers if isinstance(one, Line)).startswith(f"score_a: AUC {AREAS['boost']:.3f} (")
    app.tab("Models", "comparison-tabs")
    app.type("cutoff-of-model-1", "130")
    app.type("cutoff-of-model-2", "350")
    assert "Recall" in app["side-by-side"].sheet.headers
    app.tick("models", "score_b")
    assert [model.name for model in app.session.study.models] == ["score_a"]
