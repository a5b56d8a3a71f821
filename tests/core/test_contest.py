"""The best model against the others, skill, colours, the figures that lead for amounts, and the band of a ROC curve."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from core.charts.inks import model_inks
from core.charts.roc_band import ACROSS, roc_band
from core.metrics.metric import Effort
from core.metrics.regression import bias
from core.results.amounts.skill import skill_text
from core.results.comparisons import differences_sheet
from core.results.contest import contest_of
from core.results.presenting import presenter
from core.results.results import Results
from core.results.segments.table import segments_sheet
from tests.core.test_forecast_figures import weekly
from tests.helpers import evaluate, study, table


def test_a_lead_that_only_the_correction_leaves_open_is_told_one_way(write):
    """The gain is set for a paired t of 2.1 in absolute errors, which passes alone and not as one of three pairs."""
    random = np.random.default_rng(1)
    actual, misses, gain = random.normal(100, 30, 400), random.uniform(9, 11, 400), random.normal(size=400)
    gain = (gain - gain.mean()) / gain.std() + 2.1 / 20
    signs = random.choice((-1, 1), 400)
    columns = {"other": misses + 0.2 + 3 * random.normal(size=400), "ml": misses - gain, "naive": misses}
    path = write(table(actual=actual, **{name: actual + signs * size for name, size in columns.items()}))
    found = study(path, "--actual", "actual", *(word for name in columns for word in ("--prediction", name)))
    mae = presenter(found).headlines[1]
    contest = contest_of(results := Results(found, asked=[mae]))
    lead = contest.comparisons[0]
    assert (lead.model, lead.baseline, "naive" in contest.standing.close) == ("ml", "naive", True)
    assert lead.differences[mae].result.value == pytest.approx(-gain.mean())
    assert (lead.differences[mae].result.high < 0, lead.differences[mae].verdict) == (True, "too close to call")
    assert "Intervals do not" in differences_sheet(lead, found.evaluation, True).note
    assert skill_text(results).endswith("for “ml”. That could still be chance.")


def test_a_naive_forecast_is_the_baseline_wherever_it_stands(write):
    rows = weekly()
    found = evaluate(write(rows.to_csv(index=False)), "--prediction", "forecast", "--prediction", "naive")["skill"]
    ours, theirs = ((rows["actual"] - rows[name]).abs().mean() for name in ("forecast", "naive"))
    assert found["baseline"] == "naive"
    assert found["models"]["forecast"]["mae"]["value"] == pytest.approx(1 - ours / theirs)


def test_a_model_keeps_its_colour_in_any_order_and_alone(write):
    path = write(weekly().to_csv(index=False))
    orders = (("forecast", "naive"), ("naive", "forecast"))
    first, second = (study(path, "--prediction", one, "--prediction", other) for one, other in orders)
    assert model_inks(first) == model_inks(second) == model_inks(second.of_only("naive"))


def test_series_lead_with_shares_and_their_table_gives_each_ones_volume(write):
    rows = weekly()
    found = study(write(rows.to_csv(index=False)), "--segment", "product")
    assert [one.key for one in presenter(found).headlines_for(found.evaluation)][:2] == ["wape", "percent_bias"]
    sheet = segments_sheet(Results(found))
    totals = [row[sheet.headers.index("Actual total")].value for row in sheet.entries[1:]]
    assert totals == pytest.approx(rows.groupby("product")["actual"].sum().tolist())


@pytest.mark.parametrize(("shift", "told"), [(0.002, "not clearly"), (2, "2 too high")])
def test_a_bias_gets_a_side_only_beyond_noise(write, shift, told):
    actual = np.arange(200.0)
    found = study(write(table(actual=actual, predicted=actual + np.tile((-3, 3), 100) + shift)))
    assert told in presenter(found).meaning(bias, found.model.figure(bias, Effort.FULL), found)


def test_numbered_names_are_shown_as_people_count_and_the_json_keeps_its_order(write):
    names = np.tile(["Branch 10", "Branch 2", "", "Branch 1"], 30)
    path = write(pd.DataFrame({"actual": range(120), "predicted": range(1, 121), "branch": names}).to_csv(index=False))
    flags = ("--actual", "actual", "--prediction", "predicted", "--segment", "branch")
    shown = [row[0] for row in segments_sheet(Results(study(path, *flags))).rows]
    assert shown == ["All rows", "Branch 1", "Branch 2", "Branch 10", "(missing)"]
    assert [one["value"] for one in evaluate(path, *flags)["segments"]][:3] == ["Branch 1", "Branch 10", "Branch 2"]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_band_of_a_roc_curve_is_as_wide_as_the_delta_method_says(write, sign):
    size, gap = 2_000, 1.2
    scores = norm.ppf((np.arange(size) + 0.5) / size)
    rows = table(actual=[0] * size + [1] * size, score=sign * np.append(scores, scores + gap))
    flags = ("--actual", "actual", "--prediction", "score", *["--lower-is-positive"] * (sign < 0))
    low, high = roc_band(study(write(rows), *flags).binary, Effort.FULL)
    x = ACROSS[at := slice(20, 70)]
    y, slope = norm.cdf(gap + norm.ppf(x)), norm.pdf(gap + norm.ppf(x)) / norm.pdf(norm.ppf(x))
    margin = 1.96 * np.sqrt((y * (1 - y) + slope**2 * x * (1 - x)) / size)
    assert np.append(y - low[at], high[at] - y) == pytest.approx(np.tile(margin, 2), rel=0.15)


def test_the_band_stays_near_the_curve_when_it_rests_on_a_few_groups(write):
    random = np.random.default_rng(2)
    actual = random.integers(0, 2, 4_000)
    rows = table(actual=actual, score=random.normal(size=4_000) + 1.2 * actual, site=np.arange(4_000) % 12)
    found = study(write(rows), "--actual", "actual", "--prediction", "score", "--cluster", "site")
    ends = np.array(roc_band(found.binary, Effort.FULL))[:, 20:]
    assert np.abs(ends - norm.cdf(1.2 + norm.ppf(ACROSS[20:]))).max() < 0.1
