"""A reference, what has moved since, and figures along time."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import chi2_contingency, norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from core.results.amounts.forecasts import forecasts_of
from tests.helpers import SAMPLES, cells, command, evaluate, read_rows, refusal, study
from tests.months import APRIL, MARCH, counts_of, dated, month

BOTH = pd.concat([MARCH.assign(part="old"), APRIL.assign(part="new", id=APRIL["id"] + 600)], ignore_index=True)


def against(csv, now, then, *flags, **options):
    return evaluate(csv(now), "--reference", csv(then, "march.csv"), *flags, **options)


def drift(found):
    return {one["column"]: one for one in found["drift"]}


def both_cells(found):
    return cells(found["reference"]["models"][0]), cells(found["models"][0])


def at(cutoff, *frames):
    return tuple(counts_of(frame, frame["score"] >= cutoff) for frame in frames)


def psi(before, after):
    before, after = (np.asarray(counts) / np.sum(counts) for counts in (before, after))
    return np.sum((after - before) * np.log(after / before))


def test_a_file_and_some_rows_are_the_same_reference(csv):
    by_file = against(csv, APRIL, MARCH, "--cutoff", 0.3)
    by_rows = evaluate(csv(BOTH, "both.csv"), "--reference-rows", "part=old", "--cutoff", 0.3)
    of_a_file = against(csv, APRIL, BOTH, "--reference-rows", "part!=new", "--cutoff", 0.3)
    assert both_cells(by_file) == both_cells(by_rows) == both_cells(of_a_file) == at(0.3, MARCH, APRIL)
    assert by_file["drift"] == by_rows["drift"] == of_a_file["drift"]
    assert by_rows["rows"]["left_out"] == {"reference row": 600}


def test_the_index_is_on_the_reference_s_tenths_and_the_test_is_chi_squared(csv):
    found = drift(against(csv, APRIL, MARCH))
    edges = [-np.inf, *np.quantile(MARCH["amount"], np.arange(1, 10) / 10, method="higher"), np.inf]
    counts = [np.histogram(frame["amount"], edges)[0] for frame in (MARCH, APRIL)]
    tests = [chi2_contingency(counts, lambda_=kind).pvalue for kind in ("pearson", "log-likelihood")]
    assert (found["amount"]["psi"], found["amount"]["p_value"]) == pytest.approx(
        (psi(*counts), max(tests)), rel=1e-6, abs=0
    )
    assert [name for name, one in found.items() if one["changed"]] == ["score", "amount", "actual"]
    assert set(found) == {"amount", "score", "actual", "age", "zone"}


def test_a_change_must_be_both_large_and_beyond_chance(csv):
    few = drift(against(csv, month(3, size=40), MARCH))["age"]
    slight = drift(against(csv, month(3, 0.2, 20_000), month(4, size=20_000)))["score"]
    assert few["psi"] > 0.1
    assert slight["p_value_holm"] < 1e-9
    assert (few["changed"], slight["changed"]) == (False, False)


def test_rare_values_blanks_and_new_values_all_count(csv):
    place = np.arange(600)
    then = MARCH.assign(arrears=np.where(place < 30, place + 1.5, 0), income=MARCH["age"])
    now = MARCH.assign(arrears=np.where(place < 180, place + 1.5, 0), income=MARCH["age"].where(place >= 120))
    found = drift(against(csv, now.assign(zone=np.where(place < 100, "West", now["zone"].str.upper())), then))
    assert found["arrears"]["psi"] == pytest.approx(psi([570, 30], [420, 180]))
    assert [one["value"] for one in found["zone"]["bins"]] == ["NORTH", "SOUTH", "West"]
    assert found["income"]["bins"][-1] == {"value": "(missing)", "reference": 0, "current": 0.2}
    assert [name for name, one in found.items() if one["changed"]] == ["income", "zone", "arrears"]


def said_against(csv, now, then, *flags):
    code, out, _ = command("evaluate", csv(now), "--reference", csv(then, "march.csv"), "--no-intervals", *flags)
    assert code == 0
    return " ".join(out.split())


def test_a_change_is_told_by_its_direction_and_its_largest_move_in_points(csv):
    values = np.arange(600) + 0.5
    text = said_against(csv, MARCH.assign(age=values + 150), MARCH.assign(age=values))
    assert (
        "“age” has changed: the median rose from 300 to 450, and “540 or more” went from 10% of the rows to 35%" in text
    )


@pytest.mark.parametrize("dropped", [[], ["actual"]], ids=["with outcomes", "without"])
def test_a_column_that_moves_within_the_reference_too_may_be_seasonal(csv, dropped):
    def days(frame, start, count):
        date = pd.Timestamp(start) + pd.to_timedelta(np.arange(600) * count // 600, "D")
        heat = frame["age"] / 4 - 10 * np.cos(2 * np.pi * date.day_of_year / 365)
        return frame.assign(date=date, heat=heat).drop(columns=dropped)

    text = said_against(
        csv, days(APRIL, "2026-07-01", 30), days(MARCH, "2025-01-01", 365), *["--actual="] * len(dropped)
    )
    assert "“heat”, “score” and “amount” have changed" in text
    assert "Within the reference, “heat” also moved over time" in text


def test_it_is_said_which_filters_narrow_the_reference(csv):
    sides = dated(APRIL, "2026-04-01"), dated(MARCH, "2026-03-01")
    text = said_against(csv, *sides, "--where", "zone!=South", "--where", "day=2026-04")
    assert f"on “zone” narrows the reference too, from 600 rows to {(MARCH['zone'] != 'South').sum()}." in text
    assert "on “day” is about time, so it does not narrow the reference" in text


def test_outcomes_that_are_still_to_come_are_no_drift(csv):
    found = drift(against(csv, MARCH.assign(actual=MARCH["actual"].where(MARCH["id"] % 2 == 0)), MARCH))
    assert found["actual"]["psi"] < 0.01
    assert found["score"]["psi"] == 0


def test_counts_are_repeated_rows(csv):
    counted = [frame.assign(n=frame["id"] % 3 + 1).drop(columns="id") for frame in (APRIL, MARCH)]
    repeated = [frame.loc[frame.index.repeat(frame["n"])].drop(columns="n") for frame in counted]
    assert against(csv, *counted, "--count", "n")["drift"] == against(csv, *repeated)["drift"]


@pytest.mark.parametrize("dropped", [["id"], ["id", "actual", "zone", "amount"]], ids=["with outcomes", "without"])
def test_copies_of_a_few_customers_are_no_evidence(csv, dropped):
    frames = [month(seed, size=40).assign(customer_id=np.arange(40) + 40 * seed) for seed in (3, 4)]
    copies = [frame.loc[frame.index.repeat(20)].drop(columns=dropped) for frame in frames]
    assert not any(one["changed"] for one in against(csv, *copies)["drift"])
    assert drift(against(csv, *copies, "--cluster", "none"))["age"]["changed"]


def test_a_difference_is_tested_as_one_between_separate_rows(csv):
    now, then = month(5, size=5_000), month(6, size=5_000)
    now["score"] = expit(logit(now["score"].clip(0.001, 0.999)) + np.random.default_rng(0).normal(0, 0.7, 5_000))
    found = against(csv, now, then, "--metrics", "roc_auc", intervals=True)["reference"]["models"][0]

    def area_and_variance(frame):
        """DeLong's, from every pair of rows."""
        really = frame["actual"] == "yes"
        wins = (np.sign(np.subtract.outer(frame["score"][really].values, frame["score"][~really].values)) + 1) / 2
        return wins.mean(), sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))

    (after, first), (before, second) = map(area_and_variance, (now, then))
    difference, reach = found["differences"]["roc_auc"], norm.ppf(0.975) * np.sqrt(first + second)
    assert difference["value"] == pytest.approx(after - before)
    assert (difference["low"], difference["high"]) == pytest.approx(
        after - before + np.array([-reach, reach]), abs=1e-3
    )
    assert difference["verdict"] == "worse"


def test_a_filter_narrows_both_sides_unless_it_is_about_time(csv):
    now, then = (
        APRIL.assign(day=np.where(APRIL["id"] < 300, "2026-04-01", "2026-04-20")),
        MARCH.assign(day="2026-03-05"),
    )
    found = against(csv, now, then, "--where", "zone=North", "--where", "day=2026-04-20")
    assert both_cells(found) == at(0.5, then.query("zone == 'North'"), now.query("zone == 'North' and id >= 300"))
    found = against(csv, APRIL, MARCH.drop(columns="zone"), "--where", "zone=North")
    assert both_cells(found)[0] == at(0.5, MARCH)[0]
    assert any("does not narrow it" in note for note in found["notes"])


def test_training_rows_can_be_the_reference_and_the_reference_can_choose_the_cutoff(csv):
    path = csv(BOTH.assign(part=BOTH["part"].map({"old": "train", "new": "test"})))
    assert both_cells(evaluate(path, "--reference-rows", "part=train")) == at(0.5, MARCH, APRIL)
    assert both_cells(evaluate(path, "--reference-rows", "part=test")) == at(0.5, APRIL, MARCH)
    found = evaluate(path, "--reference-rows", "part=train", "--tune-on", "part=train", "--maximize", "f1")
    cutoff = evaluate(csv(MARCH, "march.csv"), "--maximize", "f1")["models"][0]["cutoff"]
    assert both_cells(found) == at(cutoff, MARCH, APRIL)


def test_each_side_gets_the_whole_capacity(csv):
    expected = tuple(at(frame["score"].nlargest(50).min(), frame)[0] for frame in (MARCH, APRIL))
    assert both_cells(evaluate(csv(BOTH, "both.csv"), "--reference-rows", "part=old", "--top", 50)) == expected
    assert both_cells(against(csv, APRIL, MARCH, "--top", 50)) == expected


def test_percentages_are_the_same_scores_and_other_scales_are_refused(csv):
    found = against(csv, APRIL, MARCH.assign(score=(MARCH["score"] * 100).round(2)), "--cutoff", 0.3)
    assert both_cells(found) == at(0.3, MARCH, APRIL)
    assert drift(found)["score"]["psi"] == pytest.approx(drift(against(csv, APRIL, MARCH))["score"]["psi"])
    stray = MARCH.assign(score=MARCH["score"].where(MARCH["id"] > 1, 57))
    assert "runs from" in refusal(csv(APRIL), "--reference", csv(stray, "m.csv"))
    percents = APRIL.assign(score=(APRIL["score"] * 100).round(2))
    assert both_cells(against(csv, percents, MARCH, "--scale", "percent", "--cutoff", "30%")) == at(0.3, MARCH, APRIL)
    assert "one scale" in refusal(csv(APRIL), "--reference", csv(MARCH.assign(score=MARCH["age"] - 45), "m.csv"))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (MARCH.rename(columns={"score": "p"}), "no column “score”"),
        (MARCH.assign(actual=MARCH["zone"]), "holds “North” and “South”"),
        (MARCH[:0], "no rows"),
    ],
)
def test_a_reference_that_does_not_suit_is_refused(csv, frame, cause):
    assert cause in refusal(csv(APRIL), "--reference", csv(frame, "march.csv"))


def test_rows_that_make_no_reference_are_refused(csv):
    assert "No row has “DEV”" in refusal(csv(BOTH), "--reference-rows", "part=DEV")
    assert "every row" in refusal(csv(BOTH), "--reference-rows", "age=0 or more")
    assert "the open file itself" in refusal(csv(BOTH), "--reference", csv(BOTH))


def test_a_model_that_the_reference_lacks_is_left_out_of_it(csv):
    found = against(csv, APRIL.assign(new=APRIL["score"] ** 2), MARCH, "--prediction", "new", "--prediction", "score")
    assert [model["name"] for model in found["reference"]["models"]] == ["score"]
    assert "The reference lacks the columns for “new”." in found["notes"]


def test_fits_and_recalibrations_are_applied_to_the_reference_and_not_made_again(csv, tmp_path):
    def brier(predictors):
        fit = LogisticRegression(C=np.inf, tol=1e-10).fit(predictors(APRIL), APRIL["actual"])
        return np.mean((fit.predict_proba(predictors(MARCH))[:, 1] - (MARCH["actual"] == "yes")) ** 2)

    found = against(csv, APRIL, MARCH, "--recalibrate", "logistic")["reference"]["models"][1]
    assert found["metrics"]["brier"]["value"] == pytest.approx(brier(lambda rows: logit(rows[["score"]])), rel=1e-5)
    saved = tmp_path / "fit.sugarcube"
    evaluate(csv(APRIL), "--actual", "actual", "--term", "amount", "--test-size", 0, "--save", saved, verb="fit")
    (found,) = evaluate(saved, "--reference", csv(MARCH.drop(columns="score"), "raw.csv"))["reference"]["models"]
    assert found["metrics"]["brier"]["value"] == pytest.approx(brier(lambda rows: rows[["amount"]]), rel=1e-5)


def test_the_reference_goes_along_to_next_month(csv, tmp_path):
    saved, may = tmp_path / "kept.sugarcube", month(7)
    evaluate(csv(BOTH, "both.csv"), "--reference-rows", "part=old", "--cutoff", 0.3, "--save", saved)
    alone = evaluate(csv(may, "may.csv"), "--analysis", saved)
    assert (alone["reference"]["file"], both_cells(alone)) == ("both.csv", at(0.3, MARCH, may))
    grown = evaluate(csv(pd.concat([BOTH[:500], may.assign(part="new")]), "grown.csv"), "--analysis", saved)
    assert (grown["reference"]["file"], both_cells(grown)) == ("grown.csv", at(0.3, MARCH[:500], may))


def test_a_reference_that_changes_or_goes_leaves_the_analysis_as_it_was(csv, tmp_path):
    saved = tmp_path / "kept.sugarcube"
    first = against(csv, APRIL, MARCH, "--maximize", "f1", "--save", saved)
    path = csv(MARCH[:400], "march.csv")
    changed = evaluate(saved)
    assert (changed["models"], changed["reference"]["rows"]["used"]) == (first["models"], 400)
    assert "march.csv" in refusal(saved, "--rows", path)
    path.unlink()
    gone = evaluate(saved)
    assert gone["models"] == first["models"]
    assert "reference" not in gone
    assert any(note.startswith("The reference can't be used. march.csv") for note in gone["notes"])


def years(size, skill):
    random = np.random.default_rng(8)
    days, really = np.sort(random.integers(0, 730, size)), random.random(size) < 0.3
    score = expit(random.normal(size=size) + really * skill(days) - 1).round(5)
    return pd.DataFrame({"date": np.datetime64("2024-01-01") + days, "score": score, "actual": 1 * really})


def test_gini_is_right_in_periods_of_many_positives(csv):
    frame = years(320_000, lambda days: 1.5)
    found = evaluate(csv(frame), "--time-metric", "gini", "--period", "year")["over_time"]["periods"]
    expected = {
        str(year): 2 * roc_auc_score(own["actual"], own["score"]) - 1
        for year, own in frame.groupby(frame["date"].dt.year)
    }
    assert {one["value"]: one["models"][0]["metrics"]["gini"]["value"] for one in found} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("skill", "said"),
    [
        (lambda days: 1.5, "shows no clear change"),
        (lambda days: 1.8 - days / 1_000, "Gini fell from"),
        (lambda days: np.where(days > 640, 1.42, 1.5), "Gini may have fallen from"),
        (lambda days: np.where(days > 640, 0.9, 1.5), "Gini fell from"),
        (lambda days: np.where((days >= 182) & (days < 213), 0.4, 1.5), " in 2024-07 ("),
    ],
    ids=["steady", "slow decay", "slight decay", "recent decay", "one bad month"],
)
def test_the_sentence_says_what_happened(csv, skill, said):
    _, out, _ = command("evaluate", csv(years(12_000, skill)), "--metrics", "gini", "--period", "month")
    assert said in " ".join(out.split())


def test_periods_need_neither_dates_nor_outcomes(csv):
    frame = MARCH.assign(quarter=np.array(["2025Q4", "2026Q1", "2025Q3"])[MARCH["id"] % 3])[["id", "quarter", "score"]]
    frame.loc[:4, "quarter"] = None
    found = evaluate(csv(frame), "--actual=", "--time-metric", "flagged_share")["over_time"]
    shares = [(one["value"], one["models"][0]["metrics"]["flagged_share"]["value"]) for one in found["periods"]]
    assert shares == list((frame["score"] >= 0.5).groupby(frame["quarter"]).mean().items())
    assert found["undated"] == 5


def test_forecasts_of_several_series_are_ranked_and_followed_by_their_misses(csv):
    weeks = pd.date_range("2025-01-06", periods=52, freq="7D")
    frame = pd.MultiIndex.from_product([list("abcd"), weeks], names=["product", "week"]).to_frame(False)
    frame["actual"] = np.repeat([50, 200, 400, 900], 52) + np.random.default_rng(0).normal(0, 5, 208).round(1)
    # One large miss spoils R², and leaves WAPE the lower.
    frame["forecast_a"] = frame["actual"] + np.where(frame.index == 170, 150, 1)
    frame["forecast_b"] = frame["actual"] + 5
    text = " ".join(command("evaluate", csv(frame), "--period", "quarter")[1].split())
    assert "By WAPE, “forecast_a”" in text
    assert "WAPE of “forecast_a” shows no clear" in text


def test_series_are_added_up_over_the_same_rows_or_shown_singly(csv):
    hours = pd.date_range("2026-01-01", periods=30, freq="h")
    frame = pd.MultiIndex.from_product([hours, ["a", "b"], ["x", "y", "z"]], names=["time", "shop", "item"]).to_frame(
        False
    )
    frame["actual"] = np.random.default_rng(0).gamma(9, 2, 180).round(2)
    frame["forecast"] = frame["actual"] * 0.9 + 1
    frame.loc[170:, "actual"] = np.nan
    for flags, own in (((), frame), (("--series", "shop=b", "--series", "item=y"), frame[4::6])):
        found = study(csv(frame), *flags)
        points, judged = forecasts_of(found), own.dropna().groupby("time")[["actual", "forecast"]].sum()
        assert np.diff(points.x) == pytest.approx(1 / 24)
        assert points.actual(found.evaluation) == pytest.approx(judged["actual"].reindex(hours).values, nan_ok=True)
        ahead = own.groupby("time")["forecast"].sum()
        assert points.of(found.evaluation.predicted) == pytest.approx(judged["forecast"].combine_first(ahead).values)


@pytest.mark.parametrize(
    ("kept", "said"),
    [(MARCH["score"] < 0.4, "most"), (MARCH["score"] > 0.1, "least"), (MARCH["id"] % 3 > 0, None)],
    ids=["declined", "not followed up", "at random"],
)
def test_outcomes_that_are_missing_by_score_get_a_warning(csv, kept, said):
    notes = " ".join(evaluate(csv(MARCH.assign(actual=MARCH["actual"].where(kept))))["notes"])
    assert (f"The {(~kept).sum()} rows with no outcome" in notes) == bool(said)
    assert (f"finds {said} likely to be “yes”" in notes) == bool(said)


def test_the_sample_drifts_in_the_report_and_the_figures(tmp_path):
    report, figures = tmp_path / "report.html", tmp_path / "figures.csv"
    flags = ("--reference-rows", "Date=2026-Q1", "--report", report, "--figures", figures)
    evaluate(SAMPLES / "payments.csv", *flags)
    changed = [row["segment"] for row in read_rows(figures) if row["verdict"] == "changed"]
    assert changed == ["Paid with", "Probability of fraud"]
    assert "“Paid with” and “Probability of fraud” have changed" in report.read_text(encoding="utf-8")


def test_a_reference_of_one_class_under_a_stated_prevalence_gives_no_share_flagged(csv):
    reference = csv(MARCH[MARCH["actual"] == "no"], "march.csv")
    status, out, _ = command("evaluate", csv(APRIL), "--reference", reference, "--prevalence", "0.02")
    assert status == 0
    assert "The model flags" not in out
