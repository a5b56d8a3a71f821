import pytest

from tests.helpers import SUGAR_CUBES, cells, evaluate, model, refusal, table, values

HIGH = [0.9, 0.8, 0.4, 0.6, 0.2, 0.1, 0.3]
LOW = [0.1, 0.2, 0.6, 0.4, 0.8, 0.9, 0.7]
WON = [1, 1, 1, 0, 0, 0, 0]
SEX = list("FMFMFMM")


def as_labels(first, second, flags=WON):
    return [first if flag else second for flag in flags]


@pytest.mark.parametrize(
    ("columns", "actual", "positive"),
    [
        ({"y_true": WON, "y_prob": HIGH, "sex": SEX}, "y_true", "1"),
        ({"sex": SEX, "Churned": as_labels("Yes", "No"), "churnProbability": HIGH}, "Churned", "Yes"),
        ({"sex": SEX, "state": as_labels("ill", "well"), "P(ill)": HIGH}, "state", "ill"),
        ({"a": as_labels(1, -1), "b": HIGH}, "a", "1"),
        ({"id": range(7), "spam": as_labels("spam", "ham"), "score": HIGH}, "spam", "spam"),
        ({"income": as_labels(">50K", "<=50K"), ".pred_<=50K": LOW, ".pred_>50K": HIGH}, "income", ">50K"),
        ({"target": WON, "1": HIGH, "0": LOW}, "target", "1"),
        ({"label": WON, "credit_score": [700, 650, 600, 710, 540, 800, 620], "probability": HIGH}, "label", "1"),
        ({"label": WON, "probability": HIGH, "probability_complement": LOW}, "label", "1"),
        ({"bad": WON, "bad_1_PREDICTION": HIGH, "bad_0_PREDICTION": LOW}, "bad", "1"),
        ({"y": as_labels("yes", "no"), "Forest (no)": LOW, "Forest (yes)": HIGH, "sex": SEX}, "y", "yes"),
        ({"target": WON, "prob_negative": LOW, "prob_positive": HIGH}, "target", "1"),
        ({"actual": WON, "score": HIGH, "score_rank": [7, 6, 4, 5, 2, 1, 3], "score_std": LOW[::-1]}, "actual", "1"),
        ({"correct": WON, "confidence": HIGH}, "correct", "1"),
        ({"result": as_labels("Returned", "Not returned"), "chance of return": HIGH}, "result", "Returned"),
        ({"outcome": WON, "risk %": [90, 80, 40, 60, 20, 10, 30]}, "outcome", "1"),
    ],
)
def test_guesses(write, columns, actual, positive):
    found = evaluate(write(table(**columns)))
    assert (found["roles"]["actual"], found["roles"]["positive"]) == (actual, positive)
    assert [cells(one) for one in found["models"]] == [(2, 1, 1, 3)]


@pytest.mark.parametrize(
    ("columns", "flag"),
    [
        ({"status": as_labels(2, 1), "score": HIGH}, "--positive"),
        ({"actual": WON, "height": HIGH, "width": [0.3, 0.1, 0.5, 0.7, 0.2, 0.9, 0.4]}, "--prediction"),
        ({"sex": SEX, "won": WON, "score": HIGH}, "--actual"),
        ({"actual": [1, 2, 3, 1, 2, 3, 3], "predicted": [2, 2, 2, 1, 3, 1, 3]}, "--task"),
        ({"actual": WON, "prob_cat": HIGH, "prob_dog": LOW}, "--class-score"),
        ({"actual": as_labels("Returned", "Didn't"), "predicted": as_labels("Will", "Won't", SEX)}, "--same-class"),
    ],
)
def test_without_evidence_one_question_is_asked(write, columns, flag):
    assert flag in refusal(write(table(**columns)))


def test_the_only_column_with_two_values_is_not_the_outcome(write):
    found = evaluate(write(table(age=[30, 41, 52, 23, 64, 35, 46], sex=SEX, probability=HIGH)))
    assert found["roles"]["actual"] is None
    assert found["models"] == [{"name": "probability", "cutoff": 0.5, "flagged": 3}]


def test_labels_spelled_differently_are_paired_by_the_user(write):
    path = write(
        table(actual=as_labels("Returned", "Didn't"), predicted=["Will", "Will", "No", "Will", "No", "No", "No"])
    )
    assert cells(model(path, "--same-class", "Will=Returned", "--same-class", "No=Didn't")) == (2, 1, 1, 3)


def test_confidence_in_the_predicted_label_is_converted(write):
    path = write(
        table(won=WON, prediction_label=[1, 1, 0, 1, 0, 0, 0], prediction_score=[0.9, 0.8, 0.6, 0.6, 0.8, 0.9, 0.7])
    )
    found = evaluate(path, "--cutoff", "0.2")
    assert cells(found["models"][0]) == (3, 3, 0, 1)
    assert "converted" in found["notes"][0]


def test_labels_that_contradict_the_scores_are_reported(write):
    found = evaluate(write(table(actual=WON, predicted=[0, 1, 0, 1, 0, 0, 0], probability=HIGH)))
    assert "contradict the scores on 1 row" in found["notes"][0]


def test_the_score_follows_when_the_other_class_is_made_positive():
    found = model(SUGAR_CUBES, "--positive", "didn't", "--cutoff", "29.5%")
    assert cells(found) == (214, 32, 29, 48)
    assert values(found)["brier"] == pytest.approx(values(model(SUGAR_CUBES))["brier"])


def test_a_bad_model_is_never_flipped_silently(write):
    found = evaluate(write(table(actual=WON, score=LOW)))
    assert values(found["models"][0])["roc_auc"] == pytest.approx(1 / 12)
    assert "worse than chance" in found["notes"][0]


def test_strays_are_left_out_but_a_predicted_rare_class_is_kept(write):
    actual = ["yes", "no"] * 30 + ["yse"]
    found = evaluate(write(table(actual=actual, score=[0.8, 0.3] * 30 + [0.9])))
    assert found["rows"]["left_out"] == {"unusable outcome": 1}
    assert evaluate(write(table(actual=actual, predicted=["yes", "no"] * 30 + ["no"])))["task"] == "multiclass"


def test_spellings_of_one_class_are_merged_and_noted(write):
    found = evaluate(
        write(table(actual=["Won", "WON ", "ｗｏｎ.", "Didn't", "didn’t", "Didn't\u200b", "Didn't"], p_won=HIGH))
    )
    assert cells(found["models"][0]) == (2, 1, 1, 3)
    assert "spellings" in found["notes"][0]


@pytest.mark.parametrize(
    ("actual", "predicted", "labels"),
    [([0, 2, 3, 10], [1, 2, 4, 11], ["0", "1", "2", "3", "4", "10", "11"]), ("abcc", "abdd", list("abcd"))],
)
def test_the_grid_covers_classes_that_are_only_predicted(write, actual, predicted, labels):
    found = model(write(table(actual=list(actual), predicted=list(predicted))), "--task", "multiclass")
    assert found["confusion"]["labels"] == labels


def test_an_interval_s_ends_are_not_models(write):
    times = {"delivery_time": [10.5, 12.5, 9.5], "predicted_time": [11.5, 12.5, 9.0]}
    found = evaluate(write(table(**times, pred_lower=[9.5, 10.5, 8.5], pred_upper=[13.5, 14.5, 11.5])))
    assert [(one["name"], values(one)["mae"]) for one in found["models"]] == [("predicted_time", 0.5)]


def test_numbered_scores_are_models_not_classes(write):
    found = evaluate(write(table(actual=WON, score_0=HIGH, score_1=HIGH[::-1])))
    assert [one["name"] for one in found["models"]] == ["score_0", "score_1"]


@pytest.mark.parametrize(
    ("scores", "cutoff"), [([-2, 3, 1, 5, -1, 4, 2], 0), ([500, 700, 650, 600, 520, 810, 560], 600)]
)
def test_the_first_cutoff_of_plain_scores(write, scores, cutoff):
    assert model(write(table(actual=WON, score=scores)))["cutoff"] == cutoff


def test_training_rows_are_left_out_unless_asked_for(write):
    path = write(table(part=["Train"] * 2 + ["test"] * 5, sex=SEX, actual=WON, score=HIGH))
    assert evaluate(path)["rows"]["left_out"] == {"training row": 2}
    assert evaluate(path, "--where", "sex=F")["rows"]["used"] == 2
    assert cells(model(path, "--where", "part=train")) == (2, 0, 0, 0)
