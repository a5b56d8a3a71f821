"""Tables with a row for each case and model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

from tests.helpers import evaluate, refusal, synthetic, values
from tests.months import MARCH
from tests.shapes import ACTUAL, AUCS, FIRST, IDS, NOISE, SECOND, aucs, both, long, one_model


@pytest.mark.parametrize(
    ("column", "names", "called"),
    [
        ("model", ("boost", "forest"), None),
        ("arm", ("regex", "student"), None),
        ("Modelo", ("A", "B"), None),
        ("model", (0, 1), ("model 0", "model 1")),
    ],
)
def test_a_long_table_gives_paired_models(csv, column, names, called):
    found = evaluate(csv(long(column, names)))
    assert aucs(found) == both(*(called or names))
    assert found["rows"]["used"] == 400
    assert "800 rows" in found["notes"][0]


def test_a_tag_names_the_models_beside_a_clearer_outcome(csv):
    assert aucs(evaluate(csv(long("tag", ("plain", "tuned"))))) == both("plain", "tuned")


def test_a_long_table_equals_its_wide_form(csv):
    wide = pd.DataFrame({"y_true": ACTUAL, "boost": FIRST, "forest": SECOND})
    expected = evaluate(csv(wide, "wide.csv"), "--prediction", "boost", "--prediction", "forest", intervals=True)
    assert evaluate(csv(long()), intervals=True)["comparisons"] == expected["comparisons"]


def test_flags_may_name_the_long_tables_own_columns(csv):
    path = csv(long().rename(columns={"y_true": "k", "y_prob": "z"}).assign(z=lambda frame: -frame["z"]))
    assert aucs(evaluate(path, "--actual", "k", "--prediction", "z", "--lower-is-positive-for", "z")) == both(
        "boost", "forest"
    )


def test_each_model_keeps_its_own_labels(csv):
    found = evaluate(csv(long().assign(y_pred=lambda frame: (frame["y_prob"] >= 0.5) * 1)))
    assert aucs(found) == both("boost", "forest")


def test_a_vaguely_named_prediction_is_still_one_for_each_model(csv):
    errors = dict(zip(("lite", "classic", "deluxe"), (NOISE[1] / 2, NOISE[1] / 3, -NOISE[1] / 4), strict=True))
    parts = (
        pd.DataFrame({"id": IDS, "model": name, "projected_share": NOISE[0] + own, "actual_share": NOISE[0]})
        for name, own in errors.items()
    )
    found = [values(model)["mae"] for model in evaluate(csv(pd.concat(parts)))["models"]]
    assert found == pytest.approx([np.abs(own).mean() for own in errors.values()])


def test_runs_without_a_key_are_paired_by_their_order(csv):
    assert aucs(evaluate(csv(long(shuffled=False).drop(columns="id")))) == both("boost", "forest")


def test_rows_that_name_no_model_are_counted_and_take_none_from_the_others(csv):
    found = evaluate(csv(pd.concat([one_model(FIRST, id=IDS + 500)[:9], long()])))
    assert aucs(found) == both("boost", "forest")
    assert found["rows"]["left_out"] == {"no prediction": 9}


def test_a_key_may_take_several_columns(csv):
    frame = long().assign(store=lambda one: one["id"] % 20, item=lambda one: one["id"] // 20).drop(columns="id")
    assert aucs(evaluate(csv(frame))) == both("boost", "forest")


def test_a_large_long_table_is_found_from_a_few_cases(csv):
    actual, first, second = synthetic(15_000, decimals=4)
    frame = pd.DataFrame(
        {
            "id": [*range(15_000)] * 2,
            "arm": ["p"] * 15_000 + ["q"] * 15_000,
            "y": [*actual] * 2,
            "prob": [*first, *second],
        }
    )
    expected = {"p": roc_auc_score(actual, first), "q": roc_auc_score(actual, second)}
    assert aucs(evaluate(csv(frame.sample(frac=1, random_state=0)))) == pytest.approx(expected)


def test_a_row_for_each_class_is_one_model(csv):
    chances = np.random.default_rng(2).dirichlet([1, 1, 1], 400).round(6)
    classes = np.array(["cat", "dog", "fox"])
    truth = classes[(chances + NOISE[0, :, None] * [0.2, 0, -0.2]).argmax(axis=1)]
    parts = (
        pd.DataFrame({"id": IDS, "actual": truth, "option": name, "prob": chances[:, at]})
        for at, name in enumerate(classes)
    )
    (model,) = evaluate(csv(pd.concat(parts)))["models"]
    assert values(model)["accuracy"] == pytest.approx(accuracy_score(truth, classes[chances.argmax(axis=1)]))


@pytest.mark.parametrize(
    "frame",
    [
        long("eye", ("L", "R")),
        long("which", ("left", "right")),
        long("visit", (1, 2)),
        long("when", ("baseline", "follow-up")),
        long("repeat", (0, 1)),
        long("fold", ("a", "b")),
        long("horizon", (1, 7)),
        long("made_on", ("2024-01-01", "2024-02-01")),
        long("product", ("tea", "jam")).assign(y_true=[*ACTUAL, *ACTUAL[::-1]]),
        long("region", ("north", "south")).assign(id=range(800)),
        long("region", ("north", "south")).drop(columns="id").sort_values("y_true"),
        pd.concat([one_model(FIRST, tag="new"), one_model(FIRST, tag="sale")]),
    ],
)
def test_sides_visits_repeats_and_groups_are_no_models(csv, frame):
    found = evaluate(csv(frame))
    assert aucs(found) == {"y_prob": pytest.approx(roc_auc_score(frame["y_true"], frame["y_prob"]))}
    assert "segments" not in found


@pytest.mark.parametrize("frame", [long("k", (1, 2)), long("site", ("p", "q")).assign(thickness=NOISE.ravel())])
def test_in_doubt_it_asks(csv, frame):
    column = frame.columns[3]
    assert f"--model-column {column}" in refusal(csv(frame))
    assert list(aucs(evaluate(csv(frame), "--model-column", column)).values()) == AUCS
    assert evaluate(csv(frame), "--model-column=")["rows"]["used"] == 800


def test_a_filter_or_a_segment_keeps_the_column(csv):
    path = csv(long())
    assert aucs(evaluate(path, "--where", "model=forest")) == {"y_prob": AUCS[1]}
    found = evaluate(path, "--segment", "model")
    assert [aucs(part)["y_prob"] for part in found["segments"]] == AUCS
    assert "pool" in " ".join(found["notes"])


def test_a_cluster_is_never_the_model_column(csv):
    path = csv(long("site", ("p", "q")))
    assert evaluate(path, "--cluster", "site")["rows"]["used"] == 800
    assert aucs(evaluate(path, "--cluster", "id")) == both("p", "q")


def test_models_that_cannot_be_paired_are_shown_apart(csv):
    found = evaluate(csv(long().assign(id=range(800))))
    assert aucs(found) == {"y_prob": AUCS[0]}
    assert {run["value"]: aucs(run)["y_prob"] for run in found["runs"]} == both("boost", "forest")


def test_stacked_tasks_are_not_pooled_without_a_word(csv):
    found = evaluate(csv(long("task", ("irony", "spam")).assign(id=range(800))))
    assert [aucs(part)["y_prob"] for part in found["segments"]] == AUCS
    assert "pool" in " ".join(found["notes"])


def test_a_named_key_that_does_not_pair_is_refused_with_the_case(csv):
    frame = long(shuffled=False)
    frame.loc[403, "y_true"] ^= 1
    said = refusal(csv(frame), "--model-column", "model", "--key", "id")
    assert "“1003”" in said
    assert "y_true" in said


def test_a_long_table_takes_outcomes_from_another_file(csv):
    outcomes = csv(one_model(FIRST)[["id", "y_true"]], "outcomes.csv")
    found = evaluate(csv(long().drop(columns="y_true")), "--outcomes", outcomes, "--key", "id")
    assert aucs(found) == both("boost", "forest")


def test_next_month_is_shaped_as_this_one_was(csv, tmp_path):
    analysis = tmp_path / "rule.sugarcube"
    evaluate(csv(long()), "--cutoff", "0.2", "--cutoff", "0.7", "--save", analysis)
    later = pd.concat([one_model(NOISE[0].clip(0, 1), model="knn"), long()[::-1]])
    found = evaluate(csv(later, "may.csv"), "--analysis", analysis)
    assert [(model["name"], model["cutoff"]) for model in found["models"]] == [("boost", 0.2), ("forest", 0.7)]
    assert aucs(found) == both("boost", "forest")
    assert "“forest”" in refusal(csv(long()[:400], "june.csv"), "--analysis", analysis)

    evaluate(csv(one_model(FIRST)), "--save", analysis)
    assert evaluate(csv(long(), "july.csv"), "--analysis", analysis)["rows"]["used"] == 800


def test_a_feature_with_many_values_names_no_models(csv):
    seats = np.repeat([2, 4, 5, 7], 10)
    cars = {"seats": seats, "speed": 170 + 5 * (np.arange(40) * 7 % 30), "y_true": seats > 4, "y_prob": FIRST[:40]}
    assert list(aucs(evaluate(csv(pd.DataFrame(cars))))) == ["y_prob"]


@pytest.mark.parametrize(("column", "models"), [("series", ["arima", "prophet"]), ("type", ["Forecast"])])
def test_the_outcome_may_be_one_of_the_stacked_series(csv, column, models):
    sales = (100 + 20 * NOISE[0]).round(1)
    series = {"Actual": sales} | {name: (sales + 5 * place * NOISE[1]).round(1) for place, name in enumerate(models, 1)}
    found = evaluate(csv(pd.DataFrame({"id": IDS} | series).melt("id", var_name=column)))
    errors = {name: pytest.approx(np.mean(np.abs(series[name] - sales))) for name in models}
    assert {model["name"]: values(model)["mae"] for model in found["models"]} == errors


def test_targets_that_stay_stacked_under_the_models_are_shown_apart(csv):
    death, readmission = long(shuffled=False), long(shuffled=False).assign(y_true=np.tile(ACTUAL[::-1], 2))
    found = evaluate(csv(pd.concat([death.assign(target="death"), readmission.assign(target="readmission")])))
    assert any("pool the 2 values of “target”" in note for note in found["notes"])
    assert aucs(found["segments"][0]) == both("boost", "forest")


def test_a_flag_that_may_be_a_feature_is_doubted_in_any_shape(csv):
    first = MARCH[["id", "score"]].assign(is_member=(MARCH["score"] * MARCH["age"] > 12) * 1)
    second = first.assign(score=first["score"] ** 2)
    long = csv(pd.concat([first.assign(model="lasso"), second.assign(model="forest")]))
    for call in ([long], [csv(first, "lasso.csv"), "--predictions-from", csv(second, "forest.csv")]):
        assert any(note.startswith("Only its values suggest that “is_member”") for note in evaluate(*call)["notes"])
        for answer in ("is_member", ""):
            found = evaluate(*call, f"--actual={answer}")
            assert found["roles"]["actual"] == (answer or None)
            assert [one["name"] for one in found["models"]] == ["lasso", "forest"]
    points = [csv(one.assign(score=one["score"] * 900), f"{name}.csv") for name, one in (("a", first), ("b", second))]
    assert "“is_member” could be the outcome, or only a feature" in refusal(points[0], "--predictions-from", points[1])
