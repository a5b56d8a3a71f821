import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import binom, norm

from core.charts.calibration import calibration
from core.metrics.reliability import consistency_band
from tests.helpers import command, evaluate, model, study, table


def drawn(said, risk=None, seed=0):
    return (np.random.default_rng(seed).random(len(said)) < (said if risk is None else risk)) * 1


def chances(size, low=0.02, high=0.98):
    return np.random.default_rng(9).uniform(low, high, size).round(4)


def verdict(write, actual, said, *flags, **more):
    return model(write(table(actual=actual, probability=said, **more)), *flags)["calibration"]


@pytest.mark.parametrize(("size", "expected"), [(1, "unsure"), (60, "unsure"), (3_000, "good")])
def test_sound_probabilities_are_good_once_there_are_enough_rows(write, size, expected):
    said = chances(size)
    assert verdict(write, drawn(said), said, "--positive", "1")["verdict"] == expected


def test_a_rare_outcome_needs_more_rows(write):
    said = chances(3_000, 0, 0.01)
    assert verdict(write, drawn(said), said)["verdict"] == "unsure"


@pytest.mark.parametrize(("wrong", "risk"), [(0.04, 0.3), (0, 0.1), (1, 0.9)])
def test_one_wrong_probability_is_found_and_named(write, wrong, risk):
    said = np.append(chances(2_700, 0.1, 0.9), [wrong] * 300)
    actual = drawn(said, np.where(said == wrong, risk, said))
    found = verdict(write, actual, said)
    stretch = {"low": wrong, "high": wrong, "rows": 300, "predicted": wrong, "observed": actual[-300:].mean()}
    assert (found["verdict"], found["worst_stretch"]) == ("off", pytest.approx(stretch))
    assert re.match(f"No: (overall, .*)?[aA] predicted {wrong:.0%} comes true", found["text"])


@pytest.mark.parametrize(("said", "risk", "expected"), [(0.5, 0.51, "good"), (0.01, 0.02, "off"), (0.99, 0.98, "off")])
def test_one_point_matters_only_where_the_outcome_is_rare(write, said, risk, expected):
    counts = [round(1e6 * risk), round(1e6 * (1 - risk))]
    assert verdict(write, [1, 0], [said] * 2, "--count", "n", n=counts)["verdict"] == expected


@pytest.mark.parametrize(
    ("slope", "rows", "expected", "words"),
    [(0.84, 8_000, "off", "too extreme (slope 0.84)"), (1.04, 1e6, "good", "a little too timid (slope 1.04)")],
)
def test_the_verdict_owns_up_to_a_clearly_wrong_slope(write, slope, rows, expected, words):
    said = expit(norm.ppf(np.arange(0.5, 20) / 20, -2.9, 1.1))
    positives = np.round(rows / 20 * expit(-2.1 + slope * (logit(said) + 2.1)))
    counts = np.concatenate((positives, rows / 20 - positives)).astype(int)
    found = verdict(write, np.repeat([1, 0], 20), np.tile(said, 2), "--count", "n", n=counts)
    assert found["verdict"] == expected
    assert words in found["text"]


def test_a_score_for_the_other_class_gets_the_same_verdict(write):
    said = chances(2_000)
    actual = drawn(said, said**2)
    turned = verdict(write, actual, (1 - said).round(4), "--lower-is-positive")
    assert turned["worst_stretch"] == pytest.approx(verdict(write, actual, said)["worst_stretch"])


def test_weights_undo_the_sampling_of_one_class(write):
    said = chances(30_000, 0, 0.2)
    actual = drawn(said)
    kept = (actual == 1) | (np.arange(30_000) % 10 == 0)
    rows = (write, actual[kept], said[kept])
    assert verdict(*rows)["verdict"] == "off"
    assert verdict(*rows, "--weight", "w", w=np.where(actual[kept], 1, 10))["verdict"] == "good"
    assert verdict(*rows, "--prevalence", "0.1")["verdict"] == "good"


def test_the_band_of_a_lone_probability_is_the_binomial_s(write):
    band = consistency_band(study(write(table(actual=[1] * 80 + [0] * 320, probability=[0.3] * 400))).binary)
    assert [*band.low, *band.high] == pytest.approx(binom.ppf([0.025, 0.975], 400, 0.3) / 400, abs=0.01)


def test_the_terminal_and_the_report_give_the_verdict(write, tmp_path):
    said = chances(2_000)
    path = write(table(actual=drawn(said, said**2), probability=said))
    _, out, _ = command("evaluate", path, "--report", tmp_path / "report.html")
    assert all(
        "Do the probabilities hold? No: " in text for text in (out, (tmp_path / "report.html").read_text("utf-8"))
    )


def test_plain_scores_get_no_verdict(write):
    assert evaluate(write("actual,score\n1,9\n0,3\n1,4\n0,5\n"))["models"][0]["calibration"] is None


def test_copies_of_a_row_are_no_further_evidence(write):
    said = chances(120)
    once = pd.DataFrame({"patient": np.arange(120), "actual": drawn(said), "probability": said})
    path = write(pd.concat([once] * 40).to_csv(index=False))
    assert model(path, "--cluster", "none")["calibration"]["verdict"] == "off"
    found = model(path, "--cluster", "patient", intervals=True)
    assert found["calibration"]["verdict"] == "unsure"
    expected = sm.Logit(once["actual"], sm.add_constant(logit(said))).fit(disp=False, cov_type="HC0").bse.iloc[1]
    assert found["metrics"]["calibration_slope"]["standard_error"] == pytest.approx(expected, rel=0.06)
    band = consistency_band(study(path, "--cluster", "patient").binary)
    alone = consistency_band(study(write(once.to_csv(index=False), "once.csv")).binary)
    assert np.mean(band.high - band.low) == pytest.approx(np.mean(alone.high - alone.low), rel=0.15)


def test_few_clusters_do_not_make_a_miss_look_good(write):
    said = np.append(chances(8_700, 0.1, 0.9), [0.04] * 300)
    actual = drawn(said, np.where(said == 0.04, 0.15, said))
    found = verdict(write, actual, said, "--cluster", "site", site=np.arange(9_000) % 4)
    assert (found["verdict"], found["worst_stretch"]["high"]) == ("unsure", 0.04)


def rare_with_a_bad_stretch(turned=False):
    risk = 1 / (1 + np.exp(-np.random.default_rng(1).normal(-3.7, 1.2, 8_000)))
    actual, said = drawn(risk), np.where((risk > 0.03) & (risk < 0.07), risk * 0.35, risk).round(5)
    return {"actual": 1 - actual, "probability": 1 - said} if turned else {"actual": actual, "probability": said}


@pytest.mark.parametrize("turned", [False, True])
def test_a_miss_among_crowded_probabilities_is_marked_and_has_room(write, turned):
    chart = calibration.build(study(write(table(**rare_with_a_bad_stretch(turned))), "--positive", "1"))
    layers = {getattr(layer, "label", ""): layer for layer in chart.layers}
    miss, curve = layers["Clearest miss"], layers["What happened"]
    assert miss.left < abs(turned - 0.017) < miss.right
    assert 0.03 < chart.x.share_at(miss.right) - chart.x.share_at(miss.left) < 0.25
    assert chart.y.start < curve.y.min() < curve.y.max() < chart.y.end


def test_an_exported_chart_names_its_model_its_rows_and_the_verdict(write, tmp_path):
    columns = rare_with_a_bad_stretch()
    path = write(table(**columns, other=columns["probability"] ** 0.5, part=["dev", "new", "new", "new"] * 2_000))
    flags = ("--prediction", "probability", "--prediction", "other", "--tune-on", "part=dev", "--maximize", "f1")
    charts = [f"--chart={name}={tmp_path / name}.svg" for name in ("calibration", "confusion", "roc")]
    assert command("evaluate", path, *flags, *charts, "--no-intervals")[0] == 0
    texts = [" ".join(re.findall(r">([^<]+)</text>", Path(one.split("=")[-1]).read_text("utf-8"))) for one in charts]
    assert all("“probability”" in text and "6,000 of 8,000 rows" in text and "set aside" in text for text in texts)
    assert "hold? No." in texts[0]
    assert "came true, not" in texts[0]


@pytest.mark.parametrize(("factor", "way"), [(1.4, "low"), (0.5, "high")])
def test_a_miss_over_all_the_rows_is_told_first(write, factor, way):
    said = chances(9_000, 0.01, 0.12)
    actual = drawn(said, said * factor)
    rates = f"They average {said.mean():.1%}, and the actual rate is {actual.mean():.1%}."
    assert verdict(write, actual, said)["text"].startswith(f"No: overall, the probabilities are too {way}. {rates}")
