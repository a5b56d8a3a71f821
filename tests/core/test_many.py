"""Many models, many classes and many columns."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as sk

from core.export import figures
from tests.helpers import command, evaluate, refusal


def contest(count, size=800):
    """The last model is the first one, turned down so far that it flags few rows."""
    random = np.random.default_rng(0)
    signal = random.normal(0, 1.5, size)
    scores = {f"score_{place}": expit(signal + random.normal(0, 0.7, size)).round(4) for place in range(count - 1)}
    actual = (random.logistic(size=size) < signal) * 1
    return pd.DataFrame({"actual": actual} | scores | {"score_low": (scores["score_0"] ** 4).round(4)})


def test_a_plain_difference_is_called_among_more_models_than_the_resamples_could_allow_for(csv):
    found = evaluate(csv(contest(60)), "--metrics", "recall", intervals=True)
    *alike, low = (one["differences"]["recall"] for one in found["comparisons"])
    assert low["p_value"] * 59 > 0.05
    assert low["verdict"] == "worse"
    assert {one["verdict"] for one in alike} == {"too close to call"}
    assert "score_low" in found["best"]["worse"]


def test_shared_resamples_give_the_error_of_a_bootstrap_in_any_order_of_rows(csv):
    frame = contest(20)
    first, again = (
        evaluate(csv(own), "--metrics", "average_precision", intervals=True)["comparisons"][0]["differences"]
        for own in (frame, frame[::-1])
    )
    assert again["average_precision"] == pytest.approx(first["average_precision"])
    y, old, new = frame[["actual", "score_0", "score_1"]].to_numpy().T
    draws = np.random.default_rng(0).integers(len(y), size=(400, len(y)))
    gains = [sk.average_precision_score(y[at], new[at]) - sk.average_precision_score(y[at], old[at]) for at in draws]
    assert first["average_precision"]["standard_error"] == pytest.approx(np.std(gains), rel=0.15)


def sorted_by_site():
    random, kinds = np.random.default_rng(0), np.array(["ash", "elm", "fir", "oak"])
    actual, guess = random.choice(kinds, (2, 200))
    predicted = np.where(random.random(200) < 0.7, actual, guess)
    return pd.DataFrame({"site": ["A", "B"] * 100, "actual": actual, "predicted": predicted, "w": [0.25, 1, 2, 3] * 50})


def test_each_row_of_a_matrix_is_one_line_of_json(csv):
    frame = sorted_by_site()
    _, out, _ = command("evaluate", csv(frame), "--weight", "w", "--json")
    expected = sk.confusion_matrix(frame["actual"], frame["predicted"], sample_weight=frame["w"]).tolist()
    lines = [line.strip(" ,") for line in out.splitlines()]
    assert list(map(json.loads, lines[lines.index('"matrix": [') + 1 :][:4])) == expected
    assert json.loads(out)["models"][0]["confusion"]["matrix"] == expected


def test_too_many_cells_for_json_are_refused_with_a_way_out(csv, tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "MOST_MATRIX_CELLS", 31)
    call = ("evaluate", csv(sorted_by_site()), "--segment", "site")
    assert "have 32 cells, and the limit for JSON is 31" in refusal(*call[1:], "--json")
    assert command(*call, "--figures", tmp_path / "figures.csv")[0] == 0


def test_a_wide_table_is_written_with_each_cell_in_its_place(csv, tmp_path):
    frame = contest(2, 700)[["actual", "score_0"]]
    cells = np.random.default_rng(0).choice(["-1.5", "a,b", 'say "x"', "=1+1", "plain"], (700, 100))
    notes = pd.DataFrame(cells).add_prefix("note ")
    evaluate(csv(frame.join(notes)), "--actual", "actual", "--prediction", "score_0", "--rows", tmp_path / "rows.csv")
    written = pd.read_csv(tmp_path / "rows.csv", dtype=str)[notes.columns]
    np.testing.assert_array_equal(written, np.where(cells == "=1+1", "'=1+1", cells))
