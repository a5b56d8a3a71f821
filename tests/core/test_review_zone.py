"""A second cutoff makes three zones."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from tests.helpers import cells, command, evaluate, model, read_rows, refusal
from tests.months import APRIL, MARCH, counts_of

ZONE = ("--cutoff", "0.6", "--review-from", "0.1")


def zone_of(scores, start=0.1, cutoff=0.6):
    return np.select([scores >= cutoff, scores >= start], ["positive", "review"], "negative")


def sizes(found):
    return {key: (zone["rows"], zone.get("positives")) for key, zone in found["zones"].items()}


def expected(frame, *edges, weights=1):
    counted = pd.DataFrame({"rows": weights, "positives": (frame["actual"] == "yes") * weights})
    return {key: tuple(own.sum()) for key, own in counted.groupby(zone_of(frame["score"], *edges))}


def test_each_zone_has_its_rows_and_its_share_with_wilsons_interval(csv):
    found = model(csv(MARCH), *ZONE, intervals=True)
    assert (found["review_from"], sizes(found)) == (0.1, expected(MARCH))
    assert cells(found) == counts_of(MARCH, MARCH["score"] >= 0.6)
    for key, (rows, positives) in expected(MARCH).items():
        share = found["zones"][key]["positive_share"]
        assert (share["low"], share["high"]) == pytest.approx(proportion_confint(positives, rows, method="wilson"))


def test_the_sentence_says_how_much_is_decided_and_how_well(csv):
    (low, missed), (reviewed, _), (high, caught) = (expected(MARCH)[key] for key in ("negative", "review", "positive"))
    text = " ".join(command("evaluate", csv(MARCH), *ZONE)[1].split())
    right = (low - missed + caught) / (low + high)
    assert f"{(low + high) / 600:.0%} of the rows are decided without review, {right:.0%} of them correctly" in text
    assert f"{reviewed} rows must be reviewed" in text


def test_counts_weights_and_a_prevalence(csv):
    frame = MARCH.assign(n=MARCH["id"] % 3)
    counted = expected(frame, weights=frame["n"])
    assert sizes(model(csv(frame), *ZONE, "--count", "n")) == counted
    weighted = model(csv(frame), *ZONE, "--weight", "n")
    assert sizes(weighted) == expected(frame[frame["n"] > 0])
    assert weighted["zones"]["review"]["positive_share"]["value"] == pytest.approx(
        counted["review"][1] / counted["review"][0]
    )
    (rows, positives), everyone = expected(MARCH)["review"], (MARCH["actual"] == "yes").sum()
    odds = 0.02 * positives / everyone / (0.98 * (rows - positives) / (600 - everyone))
    stated = model(csv(MARCH), *ZONE, "--prevalence", "2%")["zones"]["review"]["positive_share"]
    assert stated["value"] == pytest.approx(odds / (1 + odds))


def test_a_lower_is_positive_score_reviews_above_its_cutoff(csv):
    path = csv(MARCH.assign(score=-MARCH["score"]))
    flags = ("--prediction", "score", "--lower-is-positive", "--cutoff", "-0.6")
    assert sizes(model(path, *flags, "--review-from", "-0.1")) == expected(MARCH)
    assert "must start above the cutoff of -0.6" in refusal(path, *flags, "--review-from", "-0.7")
    assert model(path, *flags, "--review-until", "recall>=0.9")["review_from"] == -highest_start(0.9)


def highest_start(recall):
    positives = MARCH.loc[MARCH["actual"] == "yes", "score"]
    return max(score for score in positives if (positives >= score).mean() >= recall)


def test_the_smallest_zone_for_a_floor(csv):
    flags = (csv(MARCH), "--cutoff", "0.6", "--review-until")
    assert model(*flags, "recall>=0.9")["review_from"] == highest_start(0.9)
    assert model(*flags, "recall>=0.01")["zones"]["review"]["rows"] == 0
    clear = [one for one in set(MARCH["score"]) if (MARCH["actual"][MARCH["score"] < one] == "no").mean() >= 0.9]
    assert model(*flags, "npv>=0.9")["review_from"] == max(clear)


def test_with_confidence_the_zone_allows_only_the_misses_that_chance_does(csv):
    positives = np.sort(MARCH.loc[MARCH["actual"] == "yes", "score"])
    misses = max(k for k in range(len(positives)) if binom.cdf(k, len(positives), 0.1) <= 0.05)
    found = model(csv(MARCH), "--cutoff", "0.6", "--review-until", "recall>=0.9", "--confidence", "0.95")
    assert found["review_from"] == positives[misses]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (("--cutoff", "0.3", "--review-from", "0.5"), "must start below the cutoff of 0.3"),
        (("--review-until", "precision>=0.9"), "More review can't help"),
        (("--review-until", "recall>=0.999", "--confidence", "0.95"), "takes at least 2,995 rows"),
        (("--review-until", "recall>=0.9", "--review-from", "0.1"), "Give one of them"),
        (("--top", "5", "--review-from", "0.1"), "can't go with --review-from"),
    ],
)
def test_refusals(csv, flags, says):
    assert says in refusal(csv(MARCH), *flags)


def test_the_zone_holds_next_month_with_and_without_outcomes(csv, tmp_path):
    saved, rows, start = tmp_path / "rule.sugarcube", tmp_path / "rows.csv", highest_start(0.9)
    evaluate(csv(MARCH, "march.csv"), "--cutoff", "0.6", "--review-until", "recall>=0.9", "--save", saved)
    assert sizes(model(csv(APRIL), "--analysis", saved)) == expected(APRIL, start)
    south = APRIL[APRIL["zone"] == "South"]
    narrowed = evaluate(csv(APRIL), "--analysis", saved, "--where", "zone=South")
    assert sizes(narrowed["models"][0]) == expected(south, start)

    unjudged = model(csv(APRIL.drop(columns="actual")), "--analysis", saved, "--rows", rows)
    assert sizes(unjudged) == {key: (size, None) for key, (size, _) in expected(APRIL, start).items()}
    names = {"positive": "yes", "review": "Review", "negative": "no"}
    assert [row["Model prediction"] for row in read_rows(rows)] == [
        names[one] for one in zone_of(APRIL["score"], start)
    ]
    assert "zones" not in model(csv(APRIL), "--analysis", saved, "--review-from=")


def test_a_floor_that_fails_next_month_is_said(csv, tmp_path):
    saved, lower = tmp_path / "rule.sugarcube", APRIL.assign(score=APRIL["score"] ** 3)
    evaluate(csv(MARCH, "march.csv"), "--cutoff", "0.6", "--review-until", "recall>=0.9", "--save", saved)
    recall = (lower.loc[lower["actual"] == "yes", "score"] >= highest_start(0.9)).mean()
    out = " ".join("".join(command("evaluate", csv(lower), "--analysis", saved)[1:]).split())
    assert f"falls short here: it has recall of {recall:.1%}" in out


def test_a_class_called_review_is_not_taken_for_the_zone(csv, tmp_path):
    frame = MARCH.assign(actual=MARCH["actual"].replace({"yes": "review", "no": "pass"}))
    evaluate(csv(frame), "--positive", "review", *ZONE, "--rows", tmp_path / "rows.csv")
    assert {row["Model prediction"] for row in read_rows(tmp_path / "rows.csv")} == {"pass", "review", "Review zone"}


def test_the_report_tells_of_the_zone(csv, tmp_path):
    evaluate(csv(MARCH), "--cutoff", "0.6", "--review-until", "recall>=0.9", "--report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{expected(MARCH, highest_start(0.9))['review'][0]} rows must be reviewed" in report
    assert "The review zone was chosen on the same rows" in report


def test_a_zones_share_is_among_its_rows_that_have_an_outcome(csv):
    known = MARCH["id"] % 3 > 0
    rows, (judged, positives) = expected(MARCH)["review"][0], expected(MARCH[known])["review"]
    text = " ".join(command("evaluate", csv(MARCH.assign(actual=MARCH["actual"].where(known))), *ZONE)[1].split())
    assert f"Review 0.1 to < 0.6 {rows} {positives} of {judged} {positives / judged:.0%}" in text


def told(*arguments):
    return " ".join(command("evaluate", *arguments)[1].split())


def test_the_edges_read_rightly_when_low_scores_are_positive(csv):
    path = csv(MARCH.assign(score=1000 - (MARCH["score"] * 1000).round()))
    flags = ("--prediction", "score", "--lower-is-positive", "--cutoff", "400", "--review-from", "900")
    assert "to review (score > 400 to 900)" in told(path, *flags)
    assert "Rule in (≤ 400) Rule out (> 900)" in told(path, *flags, "--words", "clinical")


def test_the_report_gives_the_rule_out_figures_and_calls_no_reviewed_row_negative(csv, tmp_path):
    (tp, fp, _, _), (seen, alarms, fn, tn) = (counts_of(MARCH, MARCH["score"] >= edge) for edge in (0.6, 0.1))
    assert f"yes {tp} {seen - tp} {fn} no {fp} {alarms - fp} {tn}" in told(csv(MARCH), *ZONE)
    evaluate(csv(MARCH), *ZONE, "--words", "clinical", "--report", tmp_path / "report.html", intervals=True)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    first_page = report[: report.index("unless they say otherwise")]
    low, high = proportion_confint(tn, tn + fn, method="wilson")
    assert f"{tn / (tn + fn):.1%} ({low * 100:.1f}–{high:.1%}) [{tn}/{tn + fn}]" in first_page
    assert f"At the rule-out cutoff, it is {seen / (seen + fn):.0%}" in first_page
    assert "rule out below 0.1" in first_page


def test_total_value_says_what_it_makes_of_reviewed_rows(csv):
    (_, _), (reviewed, found), (flagged, caught) = (expected(MARCH)[key] for key in ("negative", "review", "positive"))
    without = 10 * caught - (flagged - caught)
    text = told(csv(MARCH), *ZONE, "--value", "tp=10", "--value", "fp=-1")
    assert f"{without:,} if no reviewed row is flagged, and {without + 10 * found:,} if every review is right" in text
    assert f"adds {10 * found / reviewed:.2f} a review" in text


def test_zones_that_are_out_of_order_are_pointed_out(csv):
    frame = pd.DataFrame({"score": [0.05] * 4 + [0.3] * 5 + [0.9] * 2, "actual": list("10001000011")})
    assert "(25%) than in Review (20%)" in told(csv(frame), *ZONE)
    assert "out of order" not in told(csv(MARCH), *ZONE)
