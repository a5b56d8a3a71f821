"""Several targets and sets of labels, on synthetic data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, mean_absolute_error, roc_auc_score

from tests.helpers import command, evaluate, synthetic, values

LABELS = ("abuse", "spam", "threat")
TRUTH, _, SCORES = np.array([synthetic(300, seed, 4) for seed in range(3)]).transpose(1, 2, 0)
TRUTH = TRUTH.astype(int)
WIDE = pd.DataFrame(
    {name: TRUTH[:, at] for at, name in enumerate(LABELS)}
    | {f"{name}_score": SCORES[:, at] for at, name in enumerate(LABELS)}
)


def overall(truth, flags):
    return pytest.approx({f"f1_{way}": f1_score(truth, flags, average=way) for way in ("macro", "micro")})


def as_sets(marks, spell):
    return [spell([name for name, mark in zip(LABELS, row, strict=True) if mark]) for row in marks]


def test_each_label_is_judged_by_its_own_score(write):
    found = evaluate(write(WIDE.to_csv(index=False)))
    own = {target["actual"]: values(target["models"][0])["roc_auc"] for target in found["targets"]}
    assert own == pytest.approx({name: roc_auc_score(WIDE[name], WIDE[f"{name}_score"]) for name in LABELS})
    assert values(found["overall"]) == overall(TRUTH, SCORES >= 0.5)


def test_many_labels_each_get_their_own_score(write):
    names = ("joy", "anger", "fear", "grief", "pride", "shame")
    truth, _, scores = np.array([synthetic(300, seed, 4) for seed in range(6)]).transpose(1, 2, 0)
    frame = pd.DataFrame(np.hstack([truth, scores[:, ::-1]]), columns=[*names, *(f"p_{name}" for name in names[::-1])])
    assert values(evaluate(write(frame.to_csv(index=False)))["overall"]) == overall(truth, scores >= 0.5)


def test_each_keeps_its_cutoff_on_other_data(write, tmp_path):
    first, second = tmp_path / "first.sugarcube", tmp_path / "second.sugarcube"
    evaluate(write(WIDE.to_csv(index=False)), "--cutoff", "0.2", "--save", first)
    evaluate(first, "--actual", "Threat", "--cutoff", "0.7", "--save", second)
    later = write(WIDE[100:].to_csv(index=False), "later.csv")
    found = evaluate(later, "--analysis", second, "--actual", "spam")
    assert [model["name"] for model in found["models"]] == ["spam_score"]
    assert values(found["overall"]) == overall(TRUTH[100:], SCORES[100:] >= [0.2, 0.5, 0.7])


def test_counts_that_are_named_later_hold_for_every_target(write, tmp_path):
    counts = np.arange(300) % 4
    evaluate(write(WIDE.assign(n=counts).to_csv(index=False)), "--save", tmp_path / "rule.sugarcube")
    found = evaluate(tmp_path / "rule.sugarcube", "--count", "n")
    assert values(found["overall"]) == overall(TRUTH.repeat(counts, 0), SCORES.repeat(counts, 0) >= 0.5)


def test_other_data_does_not_set_the_first_cutoff_of_a_closed_target(write, tmp_path):
    frame, analysis = WIDE.assign(spam_score=WIDE["spam_score"] * 500 + 300), tmp_path / "rule.sugarcube"
    before = evaluate(write(frame.to_csv(index=False)), "--save", analysis)
    after = evaluate(write(frame[200:].to_csv(index=False), "later.csv"), "--analysis", analysis)
    assert after["targets"][1]["models"][0]["cutoff"] == before["targets"][1]["models"][0]["cutoff"] > 300


def test_a_target_that_other_data_lacks_says_so(write, tmp_path):
    evaluate(write(WIDE.to_csv(index=False)), "--save", tmp_path / "rule.sugarcube")
    later = write(WIDE.drop(columns="spam_score").to_csv(index=False), "later.csv")
    found = evaluate(later, "--analysis", tmp_path / "rule.sugarcube")
    assert "spam_score" in found["targets"][1]["reason"]
    assert "overall" not in found


def test_amounts_and_classes_share_one_table(write, tmp_path):
    weight = SCORES[:, 1] * 100
    frame = pd.DataFrame(
        {
            "actual_weight": weight,
            "predicted_weight": weight + SCORES[:, 2] * 9,
            "ripe": TRUTH[:, 0],
            "ripe_prob": SCORES[:, 0],
        }
    )
    path = write(frame.to_csv(index=False))
    found = evaluate(path, "--metrics", "mae")
    assert [target["task"] for target in found["targets"]] == ["regression", "binary"]
    assert values(found["targets"][0]["models"][0]) == {
        "mae": pytest.approx(mean_absolute_error(weight, frame["predicted_weight"]))
    }
    assert "overall" not in found
    _, text, _ = command("evaluate", path, "--report", tmp_path / "report.html")
    for told in (text, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "All targets" in told
        assert f"{roc_auc_score(TRUTH[:, 0], SCORES[:, 0]):.3f}" in told


@pytest.mark.parametrize(
    "spell", [str, lambda names: "|".join(names) or "none", lambda names: ", ".join(names[::-1]) or "[]"]
)
def test_sets_are_labels_and_a_blank_is_missing(write, spell):
    frame = pd.DataFrame({"true_labels": as_sets(TRUTH, spell), "predicted_labels": as_sets(SCORES >= 0.5, spell)})
    frame.loc[0, "true_labels"] = ""
    path = write(frame.to_csv(index=False))
    for flags in ((), ("--actual", "true_labels", "--prediction", "predicted_labels"), ("--actual", "spam (actual)")):
        found = evaluate(path, *flags)
        assert values(found["overall"]) == overall(TRUTH[1:], SCORES[1:] >= 0.5)
        assert found["rows"]["left_out"] == {"no outcome": 1}
    assert evaluate(path, "--task", "multiclass")["task"] == "multiclass"


def test_a_label_that_is_never_right_or_never_given_still_counts(write):
    truth, flags = TRUTH * [0, 1, 1], (SCORES >= 0.5) * [1, 0, 1]
    frame = pd.DataFrame({"gold": as_sets(truth, str), "pred": as_sets(flags, str)})
    assert values(evaluate(write(frame.to_csv(index=False)))["overall"]) == overall(truth, flags)


def test_sets_go_with_a_score_for_each_label(write):
    frame = WIDE.drop(columns=list(LABELS)).assign(labels=as_sets(TRUTH, str))
    assert values(evaluate(write(frame.to_csv(index=False)))["overall"]) == overall(TRUTH, SCORES >= 0.5)


def test_vectors_of_marks_are_labels(write):
    frame = pd.DataFrame({"y_true": list(map(str, TRUTH.tolist())), "y_prob": list(map(str, SCORES.tolist()))})
    assert values(evaluate(write(frame.to_csv(index=False)))["overall"]) == overall(TRUTH, SCORES >= 0.5)


def test_a_long_table_may_have_several_targets(write):
    rest = WIDE.assign(**{f"{name}_score": WIDE[f"{name}_score"] ** 2 for name in LABELS})
    frame = pd.concat([WIDE.assign(id=range(300), model="bert"), rest.assign(id=range(300), model="svm")])
    found = evaluate(write(frame.to_csv(index=False)))
    assert [[model["name"] for model in target["models"]] for target in found["targets"]] == [
        [f"{name}_score (bert)", f"{name}_score (svm)"] for name in LABELS
    ]


@pytest.mark.parametrize(
    "classes",
    [
        ("tench, Tinca tinca", "goldfish, Carassius auratus", "hen"),
        ("sport|tennis", "sport|golf", "news|world", "news|local", "sport"),
        ("Pneumonia, viral", "Pneumonia, bacterial", "Normal"),
        ("red, small", "red, large", "blue, small", "blue, large"),
    ],
)
def test_a_class_with_a_separator_in_its_name_is_no_set(write, classes):
    names = np.array(classes)
    frame = pd.DataFrame(
        {"actual": names[np.arange(300) % len(names)], "predicted": names[(np.arange(300) + TRUTH[:, 0]) % len(names)]}
    )
    found = evaluate(write(frame.to_csv(index=False)), "--delimiter", ",")
    assert values(found["models"][0])["accuracy"] == pytest.approx(1 - TRUTH[:, 0].mean())
    assert "targets" not in found
