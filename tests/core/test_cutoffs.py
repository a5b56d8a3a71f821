import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.analysis.analysis import Analysis
from core.analysis.source import load
from core.analysis.studying import study_of
from core.decisions.gains import tenths
from core.evaluation.cutoff_text import shown_cutoff
from tests.helpers import SUGAR_CUBES, cells, evaluate, model, refusal, synthetic, table, values

ROWS = st.lists(st.tuples(st.sampled_from(["1", "0", ""]), st.integers(1, 9), st.integers(0, 20)), max_size=20)


def evaluation_of(path):
    return study_of(Analysis(path), load(Analysis(path))).binary


@given(ROWS, st.integers(0, 12), st.booleans())
def test_the_search_finds_what_brute_force_finds(tmp_path_factory, rows, budget, lower):
    rows = [("1", 5, 9), ("0", 4, 1), *rows]
    path = tmp_path_factory.mktemp("search") / "rows.csv"
    path.write_text("actual,score,amount\n" + "".join(f"{y},0.{score},{amount}\n" for y, score, amount in rows))
    best, best_value = None, -sum(amount for y, _, amount in rows if y == "1")
    for cutoff in sorted({score for _, score, _ in rows}, reverse=not lower):
        flags = [score <= cutoff if lower else score >= cutoff for _, score, _ in rows]
        payoffs = {("1", True): 0, ("0", True): -4, ("0", False): 0}
        value = sum(payoffs.get((y, flag), -amount) for (y, _, amount), flag in zip(rows, flags, strict=True) if y)
        if sum(flags) <= budget and value > best_value:
            best, best_value = cutoff / 10, value

    goal = ("--value", "fn=-amount", "--value", "fp=-4", "--maximize", "value", "--require", f"flagged<={budget}")
    found = model(path, "--actual", "actual", "--metrics", "value", *goal, *["--lower-is-positive"] * lower)
    assert (found["cutoff"], values(found)["value"]) == (best, best_value)


def test_a_floor_with_confidence_takes_the_order_statistic(write):
    positives, negatives = np.arange(100) / 200 + 0.5, np.arange(100) / 150
    path = write(table(actual=[1] * 100 + [0] * 100, score=[*positives, *negatives]))
    k = max(k for k in range(1, 100) if stats.binom.sf(k - 1, 100, 0.1) >= 0.95)
    assert k == 5
    assert (
        model(path, "--maximize", "specificity", "--require", "recall>=0.9", "--confidence", "95%")["cutoff"]
        == positives[k - 1]
    )
    assert (
        cells(model(path, "--maximize", "recall", "--require", "specificity>=0.9", "--confidence", "0.95"))[1] == k - 1
    )


def test_too_few_positives_says_how_many_it_takes(write):
    path = write(table(actual=[1, 0] * 28, score=[0.9, 0.1] * 28))
    found = model(path, "--maximize", "precision", "--require", "recall>=0.9", "--confidence", "0.95", status=1)
    assert "at least 29 rows" in found["choice"]["reason"]


def test_an_impossible_goal_gives_the_nearest():
    found = model(SUGAR_CUBES, "--maximize", "f1", "--require", "recall>=0.9", "--require", "flagged<=0", status=1)
    assert found["choice"]["met"] is False
    assert "nearest" in found["choice"]["reason"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--maximize", "roc_auc"], "same at every cutoff"),
        (["--maximize", "value"], "no payoffs"),
        (["--maximize", "f1", "--cutoff", "0.3"], "one of them"),
        (["--require", "recall>=0.9"], "--maximize"),
        (["--maximize", "f1", "--require", "recall>=90"], "90%"),
        (["--maximize", "f1", "--require", "precision>=0.5", "--confidence", "0.9"], "precision"),
        (
            ["--maximize", "f1", "--require", "recall>=0.5", "--confidence", "0.9", "--weight", "Age"],
            "sampling weights",
        ),
        (["--prevalence", "5"], "below 100%"),
    ],
)
def test_unsound_requests_are_refused_by_name(flags, cause):
    assert cause in refusal(SUGAR_CUBES, *flags)


def test_a_cutoff_tuned_on_noise_is_expected_to_do_no_better_than_chance(write):
    random = np.random.default_rng(5)
    path = write(table(actual=random.integers(0, 2, 300), score=random.random(300)))
    found = model(path, "--maximize", "balanced_accuracy", "--metrics", "balanced_accuracy", intervals=True)
    expected = found["choice"]["expected"]["balanced_accuracy"]
    assert expected["value"] < values(found)["balanced_accuracy"] - 0.02
    assert expected["low"] < 0.5 < expected["high"]


@pytest.mark.parametrize("scale", [1_000, 10**9])
def test_expected_totals_are_scaled_to_the_whole_file(write, scale):
    path = write(table(actual=[1, 0, 1, 0], score=[0.8, 0.8, 0.2, 0.2], n=np.array([3, 1, 1, 9]) * scale))
    found = model(path, "--count", "n", "--value", "tp=2", "--value", "fp=-1", "--maximize", "value", intervals=True)
    assert found["choice"]["expected"]["value"]["value"] == pytest.approx(5 * scale, rel=0.01)


def test_tuning_rows_choose_and_the_others_report(write):
    path = write(table(part=list("aaabbb"), actual=[1, 1, 0, 1, 0, 0], score=[0.9, 0.6, 0.3, 0.5, 0.7, 0.1]))
    found = evaluate(path, "--maximize", "f1", "--tune-on", "part=a")
    assert (found["models"][0]["cutoff"], cells(found["models"][0])) == (0.6, (0, 1, 1, 1))
    assert found["rows"]["used"] == 3


def test_tenths(write):
    y, scores, _ = synthetic(5_000, decimals=12)
    scores = scores + np.arange(5_000) * 1e-13
    found = tenths(evaluation_of(write(table(actual=y, score=scores))))
    ranked = y[np.argsort(-scores)].reshape(10, -1)
    np.testing.assert_allclose(found.share_positive, ranked.mean(1))
    np.testing.assert_allclose(found.lift, ranked.sum(1).cumsum() / y.sum() / (np.arange(1, 11) / 10))


def test_a_cutoff_is_shown_with_fewer_digits_only_if_they_flag_the_same_rows(write):
    evaluation = evaluation_of(write("actual,score\n1,0.12345678\n0,0.12345612\n1,0.87654321\n"))
    assert shown_cutoff(0.87654321, evaluation) == "0.8765"
    assert shown_cutoff(0.12345678, evaluation) == "0.12345678"


@pytest.mark.parametrize(
    ("aim", "then", "rows"),
    [
        ("balanced_accuracy", ("--prevalence", "8%"), "on the same rows, without separate validation, to give"),
        ("f1", ("--value", "tp=5"), "on the same rows, without separate validation, to give"),
        ("f1", ("--prevalence", "8%"), "on the same rows, without separate validation, under other payoffs or"),
        ("f1", ("--where", "zone=North"), "on 400 rows of the same data, without separate validation,"),
    ],
)
def test_later_choices_do_not_hide_that_these_rows_chose_the_cutoff(write, tmp_path, aim, then, rows):
    actual, scores, _ = synthetic()
    data, saved = write(table(actual=actual, score=scores, zone=["North", "South"] * 200)), tmp_path / "a.sugarcube"
    evaluate(data, "--maximize", aim, "--save", saved)
    evaluate(data, "--analysis", saved, *then, "--report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert f"The cutoff was chosen {rows}" in report
    assert "may be lower on new data" in report
