"""Long tables, a file for each model, lists of events and vectors, on synthetic data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, log_loss, mean_absolute_error, roc_auc_score

from tests.helpers import cells, evaluate, refusal, synthetic, values

ACTUAL, FIRST, SECOND = synthetic(decimals=4)
IDS = np.arange(1000, 1400)
AUCS = [pytest.approx(roc_auc_score(ACTUAL, scores)) for scores in (FIRST, SECOND)]
RANDOM = np.random.default_rng(1)
NOISE = RANDOM.normal(size=(2, 400)).round(3)


@pytest.fixture
def saved(write):
    return lambda frame, name="data.csv": write(frame.to_csv(index=False), name)


def one_model(scores, actual=ACTUAL, **more):
    return pd.DataFrame({"id": IDS, "y_true": actual, "y_prob": scores, **more})


def long(column="model", names=("boost", "forest"), shuffled=True):
    parts = [one_model(scores).assign(**{column: name}) for name, scores in zip(names, (FIRST, SECOND), strict=True)]
    return pd.concat([parts[0], parts[1].sample(frac=1, random_state=0) if shuffled else parts[1]], ignore_index=True)


def aucs(found):
    return {model["name"]: values(model)["roc_auc"] for model in found["models"]}


def both(*names):
    return dict(zip(names, AUCS, strict=True))


@pytest.mark.parametrize(
    ("column", "names", "called"),
    [
        ("model", ("boost", "forest"), None),
        ("arm", ("regex", "student"), None),
        ("Modelo", ("A", "B"), None),
        ("model", (0, 1), ("model 0", "model 1")),
    ],
)
def test_a_long_table_gives_paired_models(saved, column, names, called):
    found = evaluate(saved(long(column, names)))
    assert aucs(found) == both(*(called or names))
    assert found["rows"]["used"] == 400
    assert "800 rows" in found["notes"][0]


def test_a_tag_names_the_models_beside_a_clearer_outcome(saved):
    assert aucs(evaluate(saved(long("tag", ("plain", "tuned"))))) == both("plain", "tuned")


def test_a_long_table_equals_its_wide_form(saved):
    wide = pd.DataFrame({"y_true": ACTUAL, "boost": FIRST, "forest": SECOND})
    expected = evaluate(saved(wide, "wide.csv"), "--prediction", "boost", "--prediction", "forest", intervals=True)
    assert evaluate(saved(long()), intervals=True)["comparisons"] == expected["comparisons"]


def test_flags_may_name_the_long_tables_own_columns(saved):
    path = saved(long().rename(columns={"y_true": "k", "y_prob": "z"}).assign(z=lambda frame: -frame["z"]))
    assert aucs(evaluate(path, "--actual", "k", "--prediction", "z", "--lower-is-positive-for", "z")) == both(
        "boost", "forest"
    )


def test_each_model_keeps_its_own_labels(saved):
    found = evaluate(saved(long().assign(y_pred=lambda frame: (frame["y_prob"] >= 0.5) * 1)))
    assert aucs(found) == both("boost", "forest")


def test_a_vaguely_named_prediction_is_still_one_for_each_model(saved):
    errors = dict(zip(("lite", "classic", "deluxe"), (NOISE[1] / 2, NOISE[1] / 3, -NOISE[1] / 4), strict=True))
    parts = (
        pd.DataFrame({"id": IDS, "model": name, "projected_share": NOISE[0] + own, "actual_share": NOISE[0]})
        for name, own in errors.items()
    )
    found = [values(model)["mae"] for model in evaluate(saved(pd.concat(parts)))["models"]]
    assert found == pytest.approx([np.abs(own).mean() for own in errors.values()])


def test_runs_without_a_key_are_paired_by_their_order(saved):
    assert aucs(evaluate(saved(long(shuffled=False).drop(columns="id")))) == both("boost", "forest")


def test_rows_that_name_no_model_are_counted_and_take_none_from_the_others(saved):
    found = evaluate(saved(pd.concat([one_model(FIRST, id=IDS + 500)[:9], long()])))
    assert aucs(found) == both("boost", "forest")
    assert found["rows"]["left_out"] == {"no prediction": 9}


def test_a_key_may_take_several_columns(saved):
    frame = long().assign(store=lambda one: one["id"] % 20, item=lambda one: one["id"] // 20).drop(columns="id")
    assert aucs(evaluate(saved(frame))) == both("boost", "forest")


def test_a_large_long_table_is_found_from_a_few_cases(saved):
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
    assert aucs(evaluate(saved(frame.sample(frac=1, random_state=0)))) == pytest.approx(expected)


def test_a_row_for_each_class_is_one_model(saved):
    chances = np.random.default_rng(2).dirichlet([1, 1, 1], 400).round(6)
    classes = np.array(["cat", "dog", "fox"])
    truth = classes[(chances + NOISE[0, :, None] * [0.2, 0, -0.2]).argmax(axis=1)]
    parts = (
        pd.DataFrame({"id": IDS, "actual": truth, "option": name, "prob": chances[:, at]})
        for at, name in enumerate(classes)
    )
    (model,) = evaluate(saved(pd.concat(parts)))["models"]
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
def test_sides_visits_repeats_and_groups_are_no_models(saved, frame):
    found = evaluate(saved(frame))
    assert aucs(found) == {"y_prob": pytest.approx(roc_auc_score(frame["y_true"], frame["y_prob"]))}
    assert "segments" not in found


@pytest.mark.parametrize("frame", [long("k", (1, 2)), long("site", ("p", "q")).assign(thickness=NOISE.ravel())])
def test_in_doubt_it_asks(saved, frame):
    column = frame.columns[3]
    assert f"--model-column {column}" in refusal(saved(frame))
    assert list(aucs(evaluate(saved(frame), "--model-column", column)).values()) == AUCS
    assert evaluate(saved(frame), "--model-column=")["rows"]["used"] == 800


def test_a_filter_or_a_segment_keeps_the_column(saved):
    path = saved(long())
    assert aucs(evaluate(path, "--where", "model=forest")) == {"y_prob": AUCS[1]}
    found = evaluate(path, "--segment", "model")
    assert [aucs(part)["y_prob"] for part in found["segments"]] == AUCS
    assert "pool" in " ".join(found["notes"])


def test_a_cluster_is_never_the_model_column(saved):
    path = saved(long("site", ("p", "q")))
    assert evaluate(path, "--cluster", "site")["rows"]["used"] == 800
    assert aucs(evaluate(path, "--cluster", "id")) == both("p", "q")


def test_models_that_cannot_be_paired_are_shown_apart(saved):
    found = evaluate(saved(long().assign(id=range(800))))
    assert aucs(found) == {"y_prob": AUCS[0]}
    assert {run["value"]: aucs(run)["y_prob"] for run in found["runs"]} == both("boost", "forest")


def test_stacked_tasks_are_not_pooled_without_a_word(saved):
    found = evaluate(saved(long("task", ("irony", "spam")).assign(id=range(800))))
    assert [aucs(part)["y_prob"] for part in found["segments"]] == AUCS
    assert "pool" in " ".join(found["notes"])


def test_a_named_key_that_does_not_pair_is_refused_with_the_case(saved):
    frame = long(shuffled=False)
    frame.loc[403, "y_true"] ^= 1
    said = refusal(saved(frame), "--model-column", "model", "--key", "id")
    assert "“1003”" in said
    assert "y_true" in said


def test_a_long_table_takes_outcomes_from_another_file(saved):
    outcomes = saved(one_model(FIRST)[["id", "y_true"]], "outcomes.csv")
    found = evaluate(saved(long().drop(columns="y_true")), "--outcomes", outcomes, "--key", "id")
    assert aucs(found) == both("boost", "forest")


def test_next_month_is_shaped_as_this_one_was(saved, tmp_path):
    analysis = tmp_path / "rule.sugarcube"
    evaluate(saved(long()), "--cutoff", "0.2", "--cutoff", "0.7", "--save", analysis)
    later = pd.concat([one_model(NOISE[0].clip(0, 1), model="knn"), long()[::-1]])
    found = evaluate(saved(later, "may.csv"), "--analysis", analysis)
    assert [(model["name"], model["cutoff"]) for model in found["models"]] == [("boost", 0.2), ("forest", 0.7)]
    assert aucs(found) == both("boost", "forest")
    assert "“forest”" in refusal(saved(long()[:400], "june.csv"), "--analysis", analysis)

    evaluate(saved(one_model(FIRST)), "--save", analysis)
    assert evaluate(saved(long(), "july.csv"), "--analysis", analysis)["rows"]["used"] == 800


@pytest.fixture
def files(saved):
    return saved(one_model(FIRST), "boost.csv"), saved(one_model(SECOND)[::-1], "forest.csv")


def test_colliding_models_take_their_files_names(files):
    for key in ((), ("--key", "id"), ("--prediction", "y_prob")):
        assert aucs(evaluate(files[0], "--predictions-from", files[1], *key)) == both("boost", "forest")


def test_other_names_stay(files, saved):
    other = saved(pd.DataFrame({"id": IDS, "challenger": SECOND}), "other.csv")
    assert aucs(evaluate(files[0], "--predictions-from", other)) == both("y_prob", "challenger")


def test_a_file_with_fewer_rows_is_compared_on_those(files, saved):
    found = evaluate(files[0], "--predictions-from", saved(one_model(SECOND)[:300], "forest.csv"))
    assert aucs(found)["boost"] == pytest.approx(roc_auc_score(ACTUAL[:300], FIRST[:300]))
    assert found["rows"]["left_out"] == {"no prediction": 100}


def test_files_without_a_key_need_the_same_outcomes_in_order(saved):
    first = saved(one_model(FIRST).drop(columns="id"), "boost.csv")
    second = one_model(SECOND).drop(columns="id")
    assert aucs(evaluate(first, "--predictions-from", saved(second, "forest.csv"))) == both("boost", "forest")
    assert "can't be matched" in refusal(first, "--predictions-from", saved(second[::-1], "forest.csv"))


def test_entries_to_a_competition_are_models_beside_its_solution(saved):
    a, b, truth = (
        saved(pd.DataFrame({"id": IDS, "target": own}), name)
        for own, name in ((FIRST, "mine.csv"), (SECOND, "yours.csv"), (ACTUAL, "solution.csv"))
    )
    assert aucs(evaluate(a, "--predictions-from", b, "--outcomes", truth, "--key", "id")) == both("mine", "yours")
    assert aucs(evaluate(a, "--predictions-from", truth, "--predictions-from", b)) == both("mine", "yours")
    assert aucs(evaluate(truth, "--predictions-from", a, "--predictions-from", b)) == both("mine", "yours")


def test_files_that_disagree_on_the_outcome_are_refused(files, saved):
    other = one_model(SECOND, np.where(IDS == 1007, 1 - ACTUAL, ACTUAL))
    said = refusal(files[0], "--predictions-from", saved(other, "other.csv"))
    assert "“y_true”" in said
    assert "“1007”" in said
    respelled = saved(one_model(SECOND, ACTUAL.astype(bool)), "forest.csv")
    assert aucs(evaluate(files[0], "--predictions-from", respelled)) == both("boost", "forest")


def test_other_data_needs_its_own_files(files, saved, tmp_path):
    analysis = tmp_path / "rule.sugarcube"
    evaluate(files[0], "--predictions-from", files[1], "--cutoff", "0.2", "--cutoff", "0.7", "--save", analysis)
    assert aucs(evaluate(analysis)) == both("boost", "forest")
    boost, forest = saved(one_model(FIRST)[::-1], "may_boost.csv"), saved(one_model(SECOND), "may_forest.csv")
    assert "--predictions-from" in refusal(boost, "--analysis", analysis)
    for first, second in ((boost, forest), (forest, boost)):
        found = evaluate(first, "--analysis", analysis, "--predictions-from", second)
        assert aucs(found) == both("boost", "forest")
        assert [model["cutoff"] for model in found["models"]] == [0.2, 0.7]
    (alone,) = evaluate(boost, "--analysis", analysis, "--predictions-from=")["models"]
    assert (alone["name"], alone["cutoff"]) == ("boost", 0.2)


EVENTS = IDS[ACTUAL == 1]
COUNTS = tuple(int(np.sum(((FIRST >= 0.5) == flag) & (truth == ACTUAL))) for flag in (1, 0) for truth in (1, 0))


@pytest.mark.parametrize(
    ("events", "other"),
    [
        ({"id": EVENTS, "fraud": "yes"}, "no"),
        ({"id": [*EVENTS, EVENTS[0]], "actual": 1}, "0"),
        ({"id": EVENTS}, "no"),
        ({"id": EVENTS, "reported": "2024-05-01"}, "no"),
        ({"id": EVENTS, "amount": EVENTS / 8, "reason": [f"r{at % 5}" for at in EVENTS]}, "no"),
    ],
)
def test_a_list_of_events_asks_about_the_other_rows(saved, events, other):
    words = (saved(one_model(FIRST).drop(columns="y_true")), "--outcomes", saved(pd.DataFrame(events), "e.csv"))
    assert f"--unmatched {other}" in refusal(*words, "--key", "id")
    assert cells(evaluate(*words, "--key", "id", "--unmatched", other)["models"][0]) == COUNTS


def test_a_few_outcomes_that_say_whether_it_happened_are_no_list_of_events(saved):
    outcomes = saved(pd.DataFrame({"id": IDS[:6], "Returned": ["Returned", "Didn’t"] * 3}), "some.csv")
    found = evaluate(saved(one_model(FIRST).drop(columns="y_true")), "--outcomes", outcomes, "--key", "id")
    assert (found["roles"]["actual"], found["rows"]["used"]) == ("Returned", 6)


def test_outcomes_that_are_still_to_come_stay_unknown(saved):
    scores, outcomes = saved(one_model(FIRST).drop(columns="y_true")), one_model(FIRST)[["id", "y_true"]]
    assert evaluate(scores, "--outcomes", saved(outcomes[:100], "some.csv"), "--key", "id")["rows"]["used"] == 100
    events = saved(outcomes[ACTUAL == 1], "events.csv")
    assert evaluate(scores, "--outcomes", events, "--key", "id", "--unmatched", "unknown")["rows"]["used"] == len(
        EVENTS
    )


def test_next_months_events_follow_the_saved_answer(saved, tmp_path):
    scores, analysis = one_model(FIRST).drop(columns="y_true"), tmp_path / "rule.sugarcube"
    events = [saved(pd.DataFrame({"id": EVENTS}), name) for name in ("april_events.csv", "may_events.csv")]
    evaluate(saved(scores), "--outcomes", events[0], "--key", "id", "--unmatched", "no", "--save", analysis)
    found = evaluate(saved(scores[::-1], "may.csv"), "--analysis", analysis, "--outcomes", events[1])
    assert cells(found["models"][0]) == COUNTS


@pytest.mark.parametrize(
    "spelling", ["[{}, {}]", "[{} {} ]", "({},{})", "tensor([{}, {}], device='cuda:0')", "{{{},{}}}"]
)
@pytest.mark.parametrize("classes", [(0, 1), (1, 2), (-1, 1), ("no", "yes")])
def test_a_vector_is_one_model(saved, spelling, classes):
    vectors = [spelling.format(round(1 - score, 4), score) for score in SECOND]
    frame = pd.DataFrame({"label": np.array(classes)[ACTUAL], "probs": vectors})
    found = evaluate(
        saved(frame),
        "--positive",
        classes[1],
        *(f"--class-score={c}=probs [{at}]" for at, c in enumerate(classes) if classes[0]),
    )
    assert list(aucs(found).values()) == AUCS[1:]


def test_sparks_raw_scores_and_features_are_no_models(saved):
    frame = pd.DataFrame(
        {
            "features": [f"[{a},{b}]" for a, b in NOISE.T],
            "label": ACTUAL * 1.0,
            "rawPrediction": [f"[{20 - 20 * score:.3f},{20 * score:.3f}]" for score in FIRST],
            "probability": [f"[{1 - score:.4f},{score}]" for score in FIRST],
            "prediction": (FIRST > 0.5) * 1.0,
        }
    )
    frame.loc[0, "probability"] = "[0.5]"
    for flags in ((), ("--prediction", "probability")):
        found = evaluate(saved(frame), *flags)
        assert list(aucs(found).values()) == [pytest.approx(roc_auc_score(ACTUAL[1:], FIRST[1:]))]
        assert "does not hold 2 numbers in 1 row" in " ".join(found["notes"])


def test_a_vector_of_logits_goes_through_the_softmax(saved):
    logits = np.random.default_rng(3).normal(0, 2, (400, 3)).round(3)
    truth = (logits + np.random.default_rng(4).gumbel(size=(400, 3))).argmax(axis=1)
    expected = log_loss(truth, np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True))
    for outcome in (truth, list(map(str, np.eye(3, dtype=int)[truth].tolist()))):
        (model,) = evaluate(saved(pd.DataFrame({"label": outcome, "logits": list(map(str, logits.tolist()))})))[
            "models"
        ]
        assert values(model)["log_loss"] == pytest.approx(expected)


def test_an_interval_beside_an_amount_is_no_model(saved):
    frame = pd.DataFrame({"actual": NOISE[0], "predicted": NOISE[0] + NOISE[1] / 4})
    frame["prediction_interval"] = [f"[{value - 1:.2f}, {value + 1:.2f}]" for value in frame["predicted"]]
    (model,) = evaluate(saved(frame))["models"]
    assert values(model)["mae"] == pytest.approx(mean_absolute_error(frame["actual"], frame["predicted"]))
