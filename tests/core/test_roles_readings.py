"""Whole readings of synthetic tables. Each guess is tried beside the nearest table on which it must not be made."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from core.problems import Question, Topic
from core.reading.options import ReadOptions
from core.reading.table import Lines, make_table
from core.roles.profile import Profiles
from core.roles.resolve import resolve, with_every_model
from core.roles.roles import HIGHER, LOWER, RolePicks, Scale, Task

ROWS = 400
RANDOM = np.random.default_rng(3)
SIGNAL = RANDOM.normal(-0.6, 2, ROWS)
SICK = (RANDOM.logistic(size=ROWS) < SIGNAL).astype(int)
CHANCE, OTHER_CHANCE = ((1 / (1 + np.exp(-SIGNAL - RANDOM.normal(0, noise, ROWS)))).round(4) for noise in (0.2, 1))
CALLED, OTHER_CALLED = (CHANCE >= 0.5).astype(int), (OTHER_CHANCE >= 0.5).astype(int)
CONFIDENCE = np.maximum(CHANCE, 1 - CHANCE).round(4)
NOISE, COIN, AGE = RANDOM.random(ROWS).round(4), RANDOM.integers(0, 2, ROWS), RANDOM.integers(18, 90, ROWS)
PRICE = RANDOM.gamma(6, 20, ROWS).round(2)
GOOD, FAIR = ((PRICE + RANDOM.normal(0, noise, ROWS)).round(2) for noise in (8, 25))
AREA = (PRICE * 12 + RANDOM.normal(0, 300, ROWS)).round(1)
LOGITS = RANDOM.normal(0, 3, (3, ROWS)).round(4)
SHARES = (np.exp(LOGITS) / np.exp(LOGITS).sum(0)).round(4)
KIND, SEEN, OTHER_SEEN = ((LOGITS + RANDOM.gumbel(size=(3, ROWS)) * noise).argmax(0) for noise in (1, 0, 2))
BIRDS, STATES = np.array(["finch", "gull", "heron"]), np.array(["Sound", "Cracked"])


def table_of(columns):
    cells = [pa.chunked_array([[str(cell) for cell in np.asarray(one).tolist()]]) for one in columns.values()]
    return make_table(Path("synthetic.csv"), list(columns), cells, ReadOptions(), Lines())


def roles_of(columns, **picks):
    return resolve(table_of(columns), RolePicks(**picks))


def question_of(columns, **picks):
    with pytest.raises(Question) as asked:
        roles_of(columns, **picks)
    return asked.value


def names_of(roles):
    return [model.name for model in roles.models]


READINGS = [
    # A prediction tracks its outcome, and a poor one is still the model.
    ({"estimated_cost": PRICE, "y_true": SICK, "y_pred": CALLED}, "y_true", ["y_pred"]),
    ({"predicted_cost": PRICE, "y_true": SICK, "y_pred": CALLED}, "y_true", ["y_pred"]),
    ({"predicted_cost": PRICE, "y_true": SICK, "score": CHANCE}, "y_true", ["score"]),
    ({"y_true": SICK, "y_pred": CALLED, "quality_score": NOISE}, "y_true", ["y_pred"]),
    ({"y_true": SICK, "y_pred": CALLED, "score": NOISE}, "y_true", ["y_pred"]),
    ({"y_true": SICK, "y_pred": COIN, "glucose": SIGNAL}, "y_true", ["y_pred"]),
    ({"y_true": SICK, "prob": NOISE, "glucose": SIGNAL}, "y_true", ["prob"]),
    ({"y_true": SICK, "prob_a": NOISE, "prob_b": CHANCE}, "y_true", ["prob_b", "prob_a"]),
    ({"actual": PRICE, "predicted": AGE * 1000.5, "area": AREA}, "actual", ["predicted"]),
    ({"actual": PRICE, "predicted": GOOD, "pred_log": np.log(np.abs(GOOD))}, "actual", ["predicted"]),
    ({"actual": PRICE, "predicted": GOOD, "error": PRICE - GOOD, "pred_std": NOISE}, "actual", ["predicted"]),
    # Outcomes under any name.
    ({"prob_default": SICK, "prediction": CHANCE, "age": AGE}, "prob_default", ["prediction"]),
    ({"smoker": COIN, "relapsed": SICK, "age": AGE, "probability": CHANCE}, "relapsed", ["probability"]),
    ({"area": AREA, "rent": PRICE, "age": AGE, "prediction": GOOD}, "rent", ["prediction"]),
    ({"area": AREA, "score": PRICE, "predicted_score": GOOD}, "score", ["predicted_score"]),
    ({"age": AGE, "predicted_age": AGE + NOISE * 9, "area": AREA}, "age", ["predicted_age"]),
    ({"bird": BIRDS[KIND], "site": STATES[COIN], "prediction": BIRDS[SEEN]}, "bird", ["prediction"]),
    ({"smoker": COIN, "age": AGE, "probability": CHANCE}, None, ["probability"]),
    ({"correct_label": BIRDS[KIND], "guess": BIRDS[SEEN], "correct": KIND == SEEN}, "correct_label", ["guess"]),
    ({"truelabel": SICK, "predlabel": CALLED, "smoker": COIN}, "truelabel", ["predlabel"]),
    ({"y_true": SICK, "y_pred": CALLED, "is_correct": SICK == CALLED}, "y_true", ["y_pred"]),
    ({"truth": SICK, "response": CALLED, "prob.0": 1 - CHANCE, "prob.1": CHANCE}, "truth", ["prob.1"]),
    ({"Class": SICK, "fraud_score": CHANCE, "fraud": CALLED}, "Class", ["fraud_score"]),
    ({"real_estate": AREA, "price": PRICE, "pred": GOOD}, "price", ["pred"]),
    ({"demand": PRICE[:8], "area": AREA[:8], "forecast": GOOD[:8]}, "demand", ["forecast"]),
    ({"weight": PRICE, "age": AGE, "predicted": GOOD}, "weight", ["predicted"]),
    ({"weight": PRICE, "probability": CHANCE}, None, ["probability"]),
    ({"true_delta": PRICE, "pred_delta": GOOD}, "true_delta", ["pred_delta"]),
    ({"y": PRICE, "pred": GOOD, "error": PRICE - GOOD, "pred_error": GOOD - PRICE}, "y", ["pred"]),
    # Models under any name.
    ({"actual": PRICE, "pred": GOOD, "p10": GOOD - 9, "p90": GOOD + 9}, "actual", ["pred"]),
    ({"label": BIRDS[KIND], "top1": BIRDS[SEEN], "top2": BIRDS[LOGITS.argsort(0)[1]]}, "label", ["top1"]),
    ({"y_true": PRICE, "Lasso": GOOD, "Ours": FAIR, "area": AREA}, "y_true", ["Lasso", "Ours"]),
    ({"y_true": PRICE, "y_pred": FAIR, "Lasso": GOOD}, "y_true", ["y_pred"]),
    ({"y": PRICE, "A": GOOD, "A_10": GOOD - 20, "A_90": GOOD + 20, "B": FAIR}, "y", ["A", "B"]),
    ({"obs": SICK, "north": CHANCE, "south": OTHER_CHANCE}, "obs", ["north", "south"]),
    ({"label": SICK, "svm": CALLED, "forest": OTHER_CALLED, "age": AGE}, "label", ["svm", "forest"]),
    ({"gold": BIRDS[KIND], "ann": BIRDS[SEEN], "ben": BIRDS[OTHER_SEEN], "age": AGE}, "gold", ["ann", "ben"]),
    ({"fraud": SICK, "amount": PRICE, "champion": CHANCE, "new": OTHER_CHANCE}, "fraud", ["champion", "new"]),
    ({"actual_rent": PRICE, "estimated_rent": GOOD, "rent_est": FAIR}, "actual_rent", ["estimated_rent", "rent_est"]),
    # The file's own labels.
    ({"y": SICK, "lr_pred": CALLED, "lr_prob": CHANCE, "svm_pred": OTHER_CALLED}, "y", ["lr_prob", "svm_pred"]),
    ({"y": SICK, "pred_a": CALLED, "pred_b": OTHER_CALLED}, "y", ["pred_a", "pred_b"]),
    ({"y": SICK, "pred": CALLED, "prob": CHANCE, "confidence": CONFIDENCE}, "y", ["prob"]),
    ({"y": SICK, "prob_0": 1 - CHANCE, "prob_1": CHANCE, "max_prob": CONFIDENCE}, "y", ["prob_1"]),
    ({"relapsed": SICK, "age": AGE, "Label": CALLED, "Score": CONFIDENCE}, "relapsed", ["Score"]),
    ({"smoker": COIN, "Label": SICK, "Score": CHANCE}, "Label", ["Score"]),
    ({"label": STATES[CALLED], "score": CONFIDENCE}, None, ["score"]),
    ({"y": BIRDS[KIND], "pred": BIRDS[SEEN], "score": SHARES.max(0), "p2": SHARES.min(0)}, "y", ["pred"]),
    ({"true": KIND, "pred": SEEN, "true_name": BIRDS[KIND], "pred_name": BIRDS[SEEN]}, "true_name", ["pred_name"]),
    ({"true_id": KIND, "true_name": BIRDS[KIND], "pred_id": SEEN}, "true_id", ["pred_id"]),
    # A column for each class.
    (
        {"y": BIRDS[KIND], "prob_finch": SHARES[0], "prob.gull": SHARES[1], "Prob (heron)": SHARES[2]},
        "y",
        ["prob_finch … Prob (heron)"],
    ),
    (
        {"y": BIRDS[KIND], **{f"probs [{bird}]": LOGITS[code] for code, bird in enumerate(BIRDS)}},
        "y",
        ["probs [finch] … probs [heron]"],
    ),
    ({"y": SICK, "raw [0]": LOGITS[0], "raw [1]": LOGITS[0] + SIGNAL}, "y", ["raw [1]"]),
    ({"y": BIRDS[KIND], **{f"p_{code}": SHARES[code] for code in range(3)}}, "y", ["p_0 … p_2"]),
    ({"y": SICK == 1, "prob_0": 1 - CHANCE, "prob_1": CHANCE}, "y", ["prob_1"]),
    ({"y": SICK, "model_1": CHANCE, "model_2": OTHER_CHANCE}, "y", ["model_1", "model_2"]),
]


@pytest.mark.parametrize(("columns", "actual", "models"), READINGS)
def test_a_table_is_read_by_its_values_and_names(columns, actual, models):
    roles = roles_of(columns)
    assert (roles.actual, names_of(roles), roles.targets) == (actual, models, ())


@pytest.mark.parametrize("columns", [columns for columns, actual, _ in READINGS if actual])
def test_picks_that_name_everything_give_what_was_guessed(columns):
    guessed = roles_of(columns)
    listed = tuple(name for model in guessed.models for name in model.listed)
    picked = roles_of(columns, actual=guessed.actual, predictions=listed, task=guessed.task, positive=guessed.positive)
    assert replace(picked, notes=()) == replace(guessed, notes=())


@pytest.mark.parametrize(
    "columns",
    [
        {"age": AGE, "smoker": OTHER_CALLED, "area": AREA, "glucose": SIGNAL, "target": SICK},
        {"credit_score": (700 - 40 * SIGNAL).round(), "age": AGE, "income": AREA, "default": SICK},
        {"a": NOISE, "b": NOISE[::-1], "c": OTHER_CHANCE, "d": COIN, "label": SICK},
        {"area": AREA, "age": AGE, "last_year": FAIR, "rooms": KIND, "target": PRICE},
        {"x": AREA, "y": PRICE},
    ],
)
def test_a_raw_table_of_features_has_no_prediction(columns):
    assert question_of(columns).topic is Topic.PREDICTION


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ("Valor real", "Predicción"), ("observado", "previsto"), ("Réel", "Prévision"), ("Istwert", "Vorhersage"),
        ("effettivo", "previsione"), ("werkelijk", "voorspeld"), ("Wartość rzeczywista", "Prognoza"),
        ("Gerçek", "TAHMİN"), ("Aktual", "Prediksi"), ("Факт", "Прогноз"), ("实际销量", "预测销量"),
        ("実測値", "予測値"), ("실제값", "예측값"),
    ],
)  # fmt: skip
def test_names_in_other_languages(actual, predicted):
    roles = roles_of({"a": FAIR, predicted: GOOD, actual: PRICE, "b": FAIR[::-1]})
    assert (roles.actual, names_of(roles)) == (actual, [predicted])


@pytest.mark.parametrize(
    ("columns", "pairs"),
    [
        (
            {"actual_price": PRICE, "actual_area": AREA, "predicted_area": GOOD * 12, "predicted_price": GOOD},
            {"actual_price": "predicted_price", "actual_area": "predicted_area"},
        ),
        (
            {"toxic": SICK, "severe_toxic": COIN, "severe_toxic_score": NOISE, "toxic_score": CHANCE},
            {"toxic": "toxic_score", "severe_toxic": "severe_toxic_score"},
        ),
        (
            {"error (actual)": SICK, "id (actual)": COIN, "error (predicted)": CALLED, "id (predicted)": COIN * 0},
            {"error (actual)": "error (predicted)", "id (actual)": "id (predicted)"},
        ),
        (
            {"true_price": PRICE, "true_class": BIRDS[KIND], "pred_class": BIRDS[SEEN], "prediction": GOOD},
            {"true_price": "prediction", "true_class": "pred_class"},
        ),
        (
            {"y1": PRICE, "y2": PRICE[::-1], "y1_pred": GOOD, "y2_pred": GOOD[::-1]},
            {"y1": "y1_pred", "y2": "y2_pred"},
        ),
    ],
)
def test_each_target_gets_its_own_prediction(columns, pairs):
    assert roles_of(columns).actual == next(iter(pairs))
    for actual, prediction in pairs.items():
        for roles in (roles_of(columns, actual=actual), roles_of(columns, predictions=(prediction,))):
            assert (roles.actual, names_of(roles), roles.targets) == (actual, [prediction], tuple(pairs))


def test_a_feature_that_the_predictions_track_is_not_taken_for_the_outcome():
    assert question_of({"sex": CALLED, "age": AGE, "probability": CHANCE}).topic is Topic.ACTUAL


def test_a_bare_label_after_an_unnamed_column_may_be_either():
    assert question_of({"bird": BIRDS[KIND], "label": BIRDS[SEEN]}).options == ("label", "bird")
    assert roles_of({"label": BIRDS[KIND], "mine": BIRDS[SEEN]}).actual == "label"


def test_own_labels_settle_the_direction_and_the_first_cutoff():
    bureau = (700 - 40 * SIGNAL).round()
    (model,) = roles_of({"default": SICK, "score": bureau, "predicted": (bureau <= 650).astype(int)}).models
    assert model.lower_is_positive
    assert np.array_equal(bureau <= model.own_cutoff, bureau <= 650)
    assert roles_of({"y": SICK, "prob": CHANCE, "pred": (CHANCE >= 0.3).astype(int)}).models[0].own_cutoff == 0.3
    assert roles_of({"y": SICK, "prob": CHANCE, "pred": CALLED}).models[0].own_cutoff is None


def test_the_class_looked_for_and_the_direction_are_two_questions():
    columns = {"outcome": np.array(["Control", "Sepsis"])[SICK], "Albumin (g/dL)": 0.5 - SIGNAL / 20}
    first, second = question_of(columns), question_of(columns, positive="Sepsis")
    assert (first.topic, first.options) == (Topic.POSITIVE, ("Sepsis", "Control"))
    assert (second.topic, second.options) == (Topic.DIRECTION, (LOWER, HIGHER))
    (model,) = roles_of(columns, positive="Sepsis", lower_is_positive=True).models
    assert (model.lower_is_positive, model.scale) == (True, Scale.SCORE)
    assert not roles_of(columns, positive="Control").models[0].lower_is_positive


def test_a_probability_is_for_the_class_that_it_tracks():
    columns = {"actual": STATES[SICK], "probability": CHANCE}
    assert roles_of(columns).positive == "Cracked"
    assert roles_of(columns, positive="Sound").models[0].lower_is_positive
    assert question_of({"actual": STATES[SICK], "probability": NOISE}).topic is Topic.POSITIVE


def test_a_probability_named_after_a_class_need_not_be_for_1():
    assert question_of({"label": SICK, "prob_normal": 1 - CHANCE}).topic is Topic.DIRECTION
    assert not roles_of({"label": SICK, "prob": 1 - CHANCE}).models[0].lower_is_positive
    assert names_of(roles_of({"label": SICK, "prob_real": 1 - CHANCE, "prob_fake": CHANCE})) == ["prob_fake"]


def test_paired_questions_come_with_their_likeliest_answers():
    asked = question_of({"actual": BIRDS[KIND], "predicted": np.array(["z", "x", "y"])[SEEN]})
    assert dict(zip(asked.subjects, asked.guesses, strict=True)) == {"z": "finch", "x": "gull", "y": "heron"}
    asked = question_of({"actual": BIRDS[KIND], "prob_x": SHARES[1], "prob_y": SHARES[2], "prob_z": SHARES[0]})
    assert (asked.subjects, asked.guesses) == (tuple(BIRDS), ("prob_z", "prob_x", "prob_y"))


def test_columns_numbered_from_0_are_not_classes_numbered_from_1():
    (model,) = roles_of({"y": KIND + 1, **{f"prob_{code}": SHARES[code] for code in range(3)}}).models
    assert model.class_scores == (("1", "prob_0"), ("2", "prob_1"), ("3", "prob_2"))


def test_whole_numbers_are_classes_if_mostly_right():
    assert roles_of({"actual": KIND, "predicted": SEEN}).task is Task.MULTICLASS
    assert roles_of({"actual": AGE, "predicted": np.where(NOISE < 0.6, AGE, AGE[::-1])}).task is Task.MULTICLASS
    assert roles_of({"actual": AGE, "predicted": AGE + KIND - SEEN + COIN * 3}).task is Task.REGRESSION
    assert roles_of({"actual_units": KIND, "predicted_units": SEEN}).task is Task.REGRESSION
    assert question_of({"actual": KIND, "predicted": SEEN[::-1]}).topic is Topic.TASK


def test_words_among_0_and_1_make_no_regression():
    for share in (0.1, 0.4):
        roles = roles_of({"actual": np.where(share > NOISE, "pending", SICK), "score": CHANCE})
        assert (roles.task, roles.classes, roles.strays) == (Task.BINARY, ("0", "1"), ("pending",))


def test_a_late_model_is_only_offered():
    columns = {"actual": SICK, "prob_old": CHANCE, "prob_new": np.where(COIN, OTHER_CHANCE.astype(str), "")}
    assert names_of(roles_of(columns)) == ["prob_old"]
    assert names_of(with_every_model(table_of(columns), RolePicks())) == ["prob_old", "prob_new"]
    assert len(roles_of(columns | {"actual": np.where(COIN, SICK.astype(str), "")}).models) == 2


@pytest.mark.parametrize(
    ("name", "marks", "training"),
    [
        ("is_test", COIN == 1, "False"),
        ("inTrain", COIN, "1"),
        ("conjunto", np.array(["prueba", "entrenamiento"])[COIN], "entrenamiento"),
        ("test", COIN, None),
        ("covid_test", COIN == 1, None),
        ("vehicle", np.array(["bus", "train"])[COIN], None),
    ],
)
def test_what_marks_training_rows(name, marks, training):
    roles = roles_of({"actual": SICK, "score": CHANCE, name: marks})
    assert roles.training == (((name, training),) if training else ())


@pytest.mark.parametrize("decimals", [1, 9])
def test_the_sample_is_the_same_in_any_order_of_the_rows(decimals):
    random = np.random.default_rng(0)
    chance = random.random(30_000).round(decimals)
    columns = {"relapsed": (random.random(30_000) < chance).astype(int), "probability": chance}
    samples = []
    for order in (np.arange(30_000), np.argsort(chance)):
        profiles = Profiles.of(table_of({name: values[order] for name, values in columns.items()}))
        samples.append(sorted(zip(*(profiles[name].values.tolist() for name in columns), strict=True)))
    assert samples[0] == samples[1]
    assert np.mean(samples[0], axis=0) == pytest.approx([0.5, 0.5], abs=0.03)
