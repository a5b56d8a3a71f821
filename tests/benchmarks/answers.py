"""Holds what the command said of the files in `data` against pandas, scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

_FIGURES = {
    "binary": {"roc_auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score},
    "regression": {"mae": metrics.mean_absolute_error, "r2": metrics.r2_score},
    "multiclass": {"accuracy": metrics.accuracy_score, "kappa": metrics.cohen_kappa_score},
}


def check_models(found, path):
    rows = pd.read_csv(path)
    actual = rows.pop("actual")
    assert [model["name"] for model in found["models"]] == list(rows)
    for key, figure in _FIGURES[found["task"]].items():
        expected = np.array([figure(actual, rows[name]) for name in rows])
        assert_allclose([model["metrics"][key]["value"] for model in found["models"]], expected)
        differences = pd.DataFrame(one["differences"][key] for one in found["comparisons"])
        assert_allclose(differences["value"], expected[1:] - expected[0], atol=1e-12)
        assert (differences["low"] < differences["high"]).all()
        assert differences["verdict"].iloc[-1] == "worse"


def check_rows(written, path):
    ours, theirs = (pd.read_csv(one, dtype=str, encoding="utf-8-sig") for one in (written, path))
    assert_array_equal(ours[theirs.columns].to_numpy(), theirs.to_numpy())
    assert_array_equal(ours["Model prediction"].astype(int), theirs["score"].astype(float) >= 0.5)


def check_classes(found, path):
    sites = pd.read_csv(path).groupby("site")
    assert [one["value"] for one in found["segments"]] == list(sites.groups)
    for segment, (_, rows) in zip(found["segments"], sites, strict=True):
        (model,), pair = segment["models"], (rows["actual"], rows["predicted"])
        assert_array_equal(model["confusion"]["matrix"], metrics.confusion_matrix(*pair))
        each = [one["metrics"]["f1"]["value"] for one in model["classes"]]
        assert_allclose(each, metrics.f1_score(*pair, average=None))
        assert_allclose(model["metrics"]["f1_macro"]["value"], np.mean(each))


def check_fit(found, written):
    """Rows that are alike are fitted as one, with their counts."""
    rows = pd.read_csv(written)
    rows = rows[rows.filter(like="Train or test").iloc[:, 0] == "train"]
    cells = rows.groupby(["branch", "age"])["outcome"].agg(["sum", "size"]).reset_index()
    design = sm.add_constant(pd.get_dummies(cells["branch"], drop_first=True, dtype=float).assign(age=cells["age"]))
    fit = sm.GLM(np.c_[cells["sum"], cells["size"] - cells["sum"]], design, sm.families.Binomial()).fit(tol=1e-13)
    coefficients = pd.DataFrame(found["fit"]["coefficients"])
    assert_allclose(coefficients["value"], fit.params, rtol=1e-8)
    assert_allclose(coefficients["standard_error"], fit.bse, rtol=1e-6)
