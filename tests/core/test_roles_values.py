"""Cells as people's tools write them, from the file to its figures, and again in next month's file."""

import json

import numpy as np
import pytest
from scipy.special import expit, logit, softmax
from sklearn import metrics as sk

from tests.helpers import cells, evaluate, model, refusal, synthetic, table, values

Y, CHANCE, _ = synthetic(decimals=6)
RANDOM = np.random.default_rng(5)
LOGITS = RANDOM.normal(0, 2, (len(Y), 3)).round(5)
KIND = (LOGITS + RANDOM.gumbel(size=LOGITS.shape)).argmax(1)
LETTERS = np.array(list("aAbB"))


@pytest.fixture(params=["guessed", "saved"])
def judged(request, write, tmp_path):
    """A saved analysis is made on the first half of the rows, and applied to them all."""

    def judge(**columns):
        if request.param == "guessed":
            return evaluate(write(table(**columns)))
        half, saved = tmp_path / "half.csv", tmp_path / "rule.sugarcube"
        half.write_text(table(**{name: one[: len(one) // 2] for name, one in columns.items()}), encoding="utf-8")
        evaluate(half, "--save", saved)
        return evaluate(write(table(**columns)), "--analysis", saved)

    return judge


def test_rounding_past_0_and_1_leaves_probabilities(judged):
    over = np.append(CHANCE[2:], [1.00001, -1e-9])
    y = np.append(Y[2:], [1, 0])
    assert values(judged(actual=y, prob=over)["models"][0])["brier"] == pytest.approx(
        sk.brier_score_loss(y, over.clip(0, 1)), rel=1e-12
    )


def test_tiny_scores_of_both_signs_are_not_clipped(write):
    found = values(model(write(table(actual=Y, score=logit(CHANCE) * 1e-6))))
    assert (found["roc_auc"], found["brier"]) == (pytest.approx(sk.roc_auc_score(Y, CHANCE)), None)


def test_two_logits_are_one_model(judged):
    found = judged(label=Y, logit_0=LOGITS[:, 0], logit_1=LOGITS[:, 0] + logit(CHANCE))
    assert [values(one)["log_loss"] for one in found["models"]] == [pytest.approx(sk.log_loss(Y, CHANCE))]


def test_logits_of_several_classes(judged):
    found = judged(label=KIND, **{f"out [{code}]": LOGITS[:, code] for code in range(3)})
    assert values(found["models"][0])["log_loss"] == pytest.approx(sk.log_loss(KIND, softmax(LOGITS, axis=1)))


def test_probabilities_far_from_summing_to_one_have_no_log_loss(write):
    found = evaluate(write(table(label=KIND, **{f"prob_{code}": expit(LOGITS[:, code]) for code in range(3)})))
    assert values(found["models"][0])["log_loss"] is None
    assert values(found["models"][0])["accuracy"] == pytest.approx(np.mean(LOGITS.argmax(1) == KIND))
    assert "far from summing to 1" in found["notes"][0]


def test_tensors_are_numbers(write):
    path = write(table(label=[f"tensor({y})" for y in Y], prob=[f"tensor([{p}], device='cuda:0')" for p in CHANCE]))
    assert values(model(path))["roc_auc"] == pytest.approx(sk.roc_auc_score(Y, CHANCE))


def test_detection_limits_rank_beyond_every_measured_value(judged):
    level = (CHANCE * 50).round(1)
    found = judged(actual=Y, marker=np.where(level < 10, "<10", np.where(level > 40, "> 40", level.astype(str))))
    assert found["rows"]["used"] == len(Y)
    ranked = np.where(level < 10, -1, np.where(level > 40, 99, level))
    assert values(found["models"][0])["roc_auc"] == pytest.approx(sk.roc_auc_score(Y, ranked))


def test_bands_are_classes_and_no_limits(write):
    bands = np.array(["<30", "30-50", ">50"])
    found = model(write(table(actual=bands[KIND], predicted=bands[LOGITS.argmax(1)])))
    assert sorted(found["confusion"]["labels"]) == sorted(bands)


def test_true_matches_1(judged):
    tn, fp, fn, tp = sk.confusion_matrix(Y, CHANCE > 0.5).ravel()
    assert cells(judged(actual=Y, predicted=CHANCE > 0.5)["models"][0]) == (tp, fp, fn, tn)


@pytest.mark.parametrize("names", [LETTERS, np.array(["1.1", "1.10", "2.1", "2.10"])])
def test_spellings_stay_apart_if_the_model_tells_them_apart(judged, names):
    actual = RANDOM.integers(0, 4, 300)
    predicted = np.where(RANDOM.random(300) < 0.7, actual, RANDOM.integers(0, 4, 300))
    found = judged(actual=names[actual], predicted=names[predicted])["models"][0]
    assert values(found)["accuracy"] == pytest.approx(np.mean(actual == predicted))


def test_two_batches_in_different_letter_case_are_still_two_classes(write):
    batch, predicted = np.arange(len(Y)) % 2, (CHANCE > 0.5).astype(int)
    found = evaluate(write(table(actual=LETTERS[2 * Y + batch], predicted=LETTERS[2 * predicted + batch])))
    assert found["task"] == "binary"


def test_the_first_cutoff_gives_the_file_s_own_labels(write):
    found = evaluate(write(table(actual=Y, prob=CHANCE, predicted=(CHANCE >= 0.27).astype(int))))
    tn, fp, fn, tp = sk.confusion_matrix(Y, CHANCE >= 0.27).ravel()
    assert cells(found["models"][0]) == (tp, fp, fn, tn)
    assert "gives the labels in “predicted”" in found["notes"][0]


def test_a_true_or_false_column_marks_the_test_rows(judged):
    is_test = np.arange(len(Y)) % 3 == 0
    found = judged(actual=Y, prob=CHANCE, is_test=is_test)
    assert values(found["models"][0])["roc_auc"] == pytest.approx(sk.roc_auc_score(Y[is_test], CHANCE[is_test]))


def test_a_marker_that_is_low_in_the_sick_keeps_sensitivity_for_the_sick(write):
    albumin = (50 - 20 * CHANCE).round(1)
    path, flags = write(table(outcome=np.where(Y, "Sepsis", "Control"), albumin=albumin)), ("--positive", "Sepsis")
    assert "--lower-is-positive-for" in refusal(path, *flags)
    found = model(path, *flags, "--lower-is-positive-for", "albumin", "--cutoff", "40")
    assert values(found)["recall"] == pytest.approx(sk.recall_score(Y, albumin <= 40))


def test_classes_that_are_whole_numbers_get_the_mean_absolute_error(write):
    stars = np.array([1, 3, 4])
    found = values(model(write(table(actual=stars[KIND], predicted=stars[LOGITS.argmax(1)]))))
    assert found["mae"] == pytest.approx(sk.mean_absolute_error(stars[KIND], stars[LOGITS.argmax(1)]))


def test_a_version_1_analysis_keeps_its_rows_models_and_direction(write, tmp_path):
    is_late = np.arange(len(Y)) % 4 == 0
    late = np.where(is_late, "", CHANCE.astype(str))
    path = write(table(actual=np.where(Y, "ill", "well"), score_a=-CHANCE, score_b=late, is_test=is_late))
    analysis = {
        "file": str(path),
        "roles": {"actual": "actual", "positive": "ill"},
        "cutoffs": [["score_a", -0.5], ["score_b", 0.5]],
    }
    saved = tmp_path / "old.sugarcube"
    saved.write_text(
        json.dumps({"format": "sugarcube analysis", "version": 1, "checksums": [None], "analysis": analysis})
    )
    found = evaluate(path, "--analysis", saved, "--saved-with", path)
    area = sk.roc_auc_score(Y[~is_late], CHANCE[~is_late])
    assert [values(one)["roc_auc"] for one in found["models"]] == pytest.approx([1 - area, area])
