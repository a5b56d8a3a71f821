"""Columns that only look like an outcome or a model, each beside the nearest synthetic table in which they are one."""

import numpy as np
import pytest

from core.problems import Topic
from core.roles.roles import Task
from core.shapes.words import Kind, kind_of
from tests.core.test_roles_readings import (
    AGE,
    BIRDS,
    CALLED,
    CHANCE,
    COIN,
    GOOD,
    KIND,
    NOISE,
    OTHER_CALLED,
    OTHER_CHANCE,
    OTHER_SEEN,
    PRICE,
    ROWS,
    SEEN,
    SHARES,
    SICK,
    SIGNAL,
    names_of,
    question_of,
    roles_of,
)

RANDOM = np.random.default_rng(11)
FLAGS = {name: RANDOM.integers(0, 2, ROWS) for name in ("Eyes", "Near", "Human", "Collage", "Blur")}
WEAK = (0.2 * PRICE + 96 + RANDOM.normal(0, 18, ROWS)).round(2)
CERTAIN = np.where(SICK, 0.9, 0.02) + (NOISE / 20).round(4)
MOODS = np.array(["Angry", "Happy", "Sad"])
LOOSE = (SHARES * RANDOM.uniform(0.6, 1, (3, ROWS))).round(4)
ASIDE = {"ward": RANDOM.integers(0, 2, ROWS), "age": AGE}


def test_a_prediction_of_an_amount_is_not_scored_against_a_flag():
    roles = roles_of({"Appeal": PRICE, **FLAGS, "prediction": WEAK})
    assert (roles.task, roles.actual) == (Task.REGRESSION, "Appeal")
    assert question_of({"Appeal": PRICE, "Human": COIN, "prediction": WEAK}).topic is Topic.ACTUAL


@pytest.mark.parametrize("prediction", [NOISE, SIGNAL])
def test_a_poor_score_stays_with_its_named_outcome(prediction):
    roles = roles_of({"size": prediction + RANDOM.normal(0, 3, ROWS), "actual": COIN, "prediction": prediction})
    assert roles.actual == "actual"


def test_labels_cut_from_the_scores_are_not_their_outcomes():
    models = {"y_full": CALLED, "y_full_prob": CHANCE, "y_small": OTHER_CALLED, "y_small_prob": OTHER_CHANCE}
    roles = roles_of({**models, "relapse": SICK})
    assert (roles.actual, roles.targets, names_of(roles)) == ("relapse", (), ["y_full_prob", "y_small_prob"])


def test_labels_cut_through_a_crowd_of_scores_are_no_outcome():
    assert roles_of({**ASIDE, "fraud_probability": CHANCE, "is_fraud": CALLED}).actual is None
    assert roles_of({**ASIDE, "fraud_probability": CERTAIN, "is_fraud": SICK}).actual == "is_fraud"


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        ({"probability": CHANCE}, CALLED),
        ({"anomaly_score": SIGNAL}, (SIGNAL > 1).astype(int)),
        ({f"prob_{bird}": shares for bird, shares in zip(BIRDS, SHARES, strict=True)}, BIRDS[SEEN]),
        ({"prediction": CALLED}, np.array(["ham", "spam"])[CALLED]),
    ],
)
def test_a_label_that_is_right_on_every_row_is_the_models_own(model, answer):
    roles = roles_of({**model, "label": answer})
    assert roles.actual is None
    assert "“label” seems to be the model's own answer, not what really happened." in roles.notes
    assert roles_of({**model, "label": answer}, actual="label").actual == "label"
    assert roles_of({**model, "actual": answer}).actual == "actual"
    assert roles_of({**model, "label": np.where(NOISE < 0.1, answer[::-1], answer)}).actual == "label"


@pytest.mark.parametrize("name", ["label", "toxic"])
def test_an_outcome_cut_from_a_rating_still_judges_a_model(name):
    roles = roles_of({"rater_score": CHANCE, name: CALLED, "predicted_probability": OTHER_CHANCE})
    assert (roles.actual, names_of(roles)) == (name, ["predicted_probability"])


def test_a_perfect_score_with_a_rival_outcome_is_asked_about():
    asked = question_of({"alarm": SICK, "alarm_prob": CERTAIN, "relapse": np.where(NOISE < 0.1, COIN, SICK)})
    assert (asked.topic, asked.options[:2]) == (Topic.ACTUAL, ("relapse", "alarm"))
    assert roles_of({"actual": SICK, "prob": CERTAIN, "smoker": CALLED}).actual == "actual"


def test_one_perfect_target_stays_among_the_others():
    roles = roles_of({"threat": SICK, "threat_score": CERTAIN, "insult": CALLED, "insult_score": OTHER_CHANCE})
    assert roles.targets == ("threat", "insult")


def test_scores_named_after_other_forms_of_the_classes_are_one_model():
    scores = {"pred_happiness_score": LOOSE[1], "pred_sad_score": LOOSE[2], "pred_anger_score": LOOSE[0]}
    (model,) = roles_of({"label": MOODS[KIND], **scores}).models
    assert dict(model.class_scores) == dict(zip(("Happy", "Sad", "Angry"), scores, strict=True))
    scores["pred_rage_score"] = scores.pop("pred_anger_score")
    asked = question_of({"label": MOODS[KIND], **scores})
    assert asked.guesses == ("pred_rage_score", "pred_happiness_score", "pred_sad_score")


def test_a_guessed_score_for_a_third_class_is_left_aside():
    columns = {"label": MOODS[KIND], "happy_prob": LOOSE[1], "chance of being sad today": LOOSE[2]}
    assert names_of(roles_of(columns)) == ["happy_prob"]
    assert names_of(roles_of(columns, positive="Sad")) == ["chance of being sad today"]


def test_a_detector_whose_minus_one_means_yes():
    columns = {"V1": NOISE, "Class": SICK, "AnomalyScore": 0.5 - CHANCE, "AnomalyPrediction": 1 - 2 * (CHANCE > 0.5)}
    roles = roles_of(columns)
    assert (roles.actual, roles.positive, roles.models[0].lower_is_positive) == ("Class", "1", True)
    assert dict(roles_of({"actual": SICK, "predicted": 2 * CALLED - 1}).same_class)["-1"] == "0"
    assert question_of({"actual": SICK, "predicted": 2 * COIN - 1}).topic is Topic.SAME_CLASS


def test_two_teams_are_not_an_outcome_and_its_prediction():
    teams = {"team1": BIRDS[KIND], "team2": BIRDS[(KIND + 1 + COIN) % 3]}
    assert roles_of({**teams, "elo_prob1": CHANCE, "result1": SICK}).actual == "result1"
    assert names_of(roles_of({"truth": BIRDS[KIND], "first": BIRDS[SEEN], "second": BIRDS[OTHER_SEEN]})) == [
        "first",
        "second",
    ]


def test_free_answers_are_new_classes_and_respelled_ones_are_asked_about():
    names = np.array([f"kind {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"])
    truth = np.arange(ROWS) % 12
    free = np.where(truth < 6, truth, RANDOM.integers(12, 26, ROWS))
    assert roles_of({"actual": names[truth], "predicted": names[free]}).task is Task.MULTICLASS
    respelled = np.where(truth < 6, truth, truth + 6)
    assert question_of({"actual": names[truth], "predicted": names[respelled]}).topic is Topic.SAME_CLASS


def test_a_marker_leads_and_not_the_grade_that_the_outcome_was_made_from():
    grade = 1 + COIN + 3 * SICK
    asked = question_of({"grade": grade, "outcome": SICK, "age": AGE, "ferritin": SIGNAL + 20, "urea": PRICE})
    assert (asked.options[0], asked.options[-1]) == ("ferritin", "grade")


def test_the_likeliest_column_of_a_wide_table_is_the_one_that_tracks_the_outcome():
    genes = {f"gene{place}": RANDOM.normal(20, 2, ROWS).round(2) for place in range(400)}
    assert question_of({**genes, "gene250": SIGNAL + 20, "outcome": SICK}).options[0] == "gene250"


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("nazwa algorytm", ["a1", "b2"], Kind.MODELS),
        ("oog", ["a1", "b2"], Kind.REPEATS),
        ("posisi", ["kiri", "kanan"], Kind.REPEATS),
        ("задача", ["a1", "b2"], Kind.RUNS),
        ("car model", ["a1", "b2"], Kind.UNKNOWN),
    ],
)
def test_what_tells_rows_apart_is_known_in_other_languages(name, values, kind):
    assert kind_of(name, values) is kind


def test_a_feature_called_a_score_does_not_displace_the_predicted_labels():
    marks = (60 + 10 * SIGNAL + RANDOM.normal(0, 4, ROWS)).round()
    called = np.where(RANDOM.uniform(size=ROWS) < 0.2, ~SICK, SICK).astype(int)
    assert names_of(roles_of({"Final_Score": marks, "Actual": SICK.astype(int), "Predicted": called})) == ["Predicted"]


def test_a_score_for_not_the_class_is_no_second_model_though_the_two_do_not_add_up():
    against = ((1 - CHANCE) ** 2).round(6)
    roles = roles_of({"not_whale": against, "whale": CHANCE, "pred": (against < CHANCE) * 1, "target": SICK * 1})
    assert names_of(roles) == ["whale"]


def test_a_score_that_goes_with_the_labels_is_kept_and_one_that_goes_with_the_outcome_is_offered():
    risk = (50 + 10 * (np.log(CHANCE / (1 - CHANCE + 1e-4)) + RANDOM.normal(0, 0.5, ROWS))).round(1)
    assert names_of(roles_of({"y_true": SICK, "y_pred": CALLED, "risk_score": risk})) == ["risk_score"]
    exam = roles_of({"final_score": 60 + 15 * SICK + RANDOM.normal(0, 6, ROWS), "y_true": SICK, "y_pred": CALLED})
    assert names_of(exam) == ["y_pred"]
    assert any("“final_score”" in note for note in exam.notes)


def test_a_target_may_be_a_goal():
    goal = (PRICE * RANDOM.normal(1.1, 0.25, ROWS)).round()
    assert question_of({"target": goal, "sales": PRICE, "forecast": GOOD}).options == ("sales", "target")
    assert roles_of({"target": PRICE, "sales": goal, "forecast": GOOD}).actual == "target"


def test_a_lone_flag_that_the_score_does_not_track_is_asked_about():
    assert question_of({"premium": COIN, "probability": CHANCE}).topic is Topic.ACTUAL
    assert roles_of({"actual": COIN, "probability": CHANCE}).actual == "actual"
    assert roles_of({"kept": SICK, "probability": CHANCE}).actual == "kept"


MEMBER = (np.random.default_rng(5).logistic(size=ROWS) + 1.5 < SIGNAL).astype(int)


@pytest.mark.parametrize("picks", [{}, {"predictions": ("score",)}])
@pytest.mark.parametrize("scores", [CHANCE, 600 + 40 * SIGNAL])
@pytest.mark.parametrize("flag", [MEMBER, np.array(["no", "yes"])[MEMBER], np.array(["Basic", "Plus"])[MEMBER]])
def test_a_lone_flag_that_the_score_only_goes_with_is_asked_about(flag, scores, picks):
    asked = question_of({"id": np.arange(ROWS), "is_member": flag, "score": scores}, **picks)
    assert (asked.topic, asked.options) == (Topic.ACTUAL, ("is_member", ""))


def test_a_lone_flag_is_taken_on_a_name_and_with_a_note_on_its_values():
    assert question_of({"is_member": SICK, "renewal_probability": CHANCE}).topic is Topic.ACTUAL
    for columns in ({"is_member": MEMBER, "member_score": CHANCE}, {"is_fraud": MEMBER, "score": CHANCE}):
        assert (roles_of(columns).actual, roles_of(columns).notes) == (next(iter(columns)), ())
    for columns in ({"is_member": SICK, "score": CHANCE}, {"is_member": MEMBER, "score": CHANCE, "pred": CALLED}):
        assert roles_of(columns).notes[0].startswith("Only its values suggest that “is_member” is what really happened")
        assert roles_of(columns, actual="is_member").notes == ()


@pytest.mark.parametrize(("name", "scores"), [("value", CHANCE), ("m1", CHANCE.round(2)), ("anomaly", SIGNAL)])
def test_labels_cut_from_an_unnamed_score_are_no_outcome(name, scores):
    labels = (SIGNAL > 0).astype(int) if name == "anomaly" else CALLED
    assert roles_of({"id": np.arange(ROWS), name: scores, "label": labels}).actual is None


def test_a_confidence_in_words_is_not_the_models_answer():
    sure = np.where(SHARES.max(0) > 0.8, "high", "low")
    columns = {"sighting": BIRDS[SEEN], "confidence_label": sure, "confidence_numeric": SHARES.max(0)}
    assert names_of(roles_of(columns | {"true_label": BIRDS[KIND]})) == ["sighting"]


def test_an_actual_something_else_does_not_beat_the_amount_that_is_predicted():
    distance = (PRICE * 3 + RANDOM.normal(0, 60, ROWS)).round()
    assert roles_of({".pred": GOOD, "actual_distance_km": distance, "fare": PRICE}).actual == "fare"


def test_a_flat_forecast_goes_with_the_only_amount_on_its_level():
    flat = (PRICE.mean() + NOISE).round(2)
    assert roles_of({"calls": PRICE, "team": BIRDS[KIND], "agents": AGE % 7, "lstm_pred": flat}).actual == "calls"


def test_a_probability_of_something_else_does_not_make_counts_into_classes():
    cases = PRICE[:20].round()
    roles = roles_of({"cases": cases.astype(int), "predicted_cases": GOOD[:20], "high_risk_prob": cases / 500})
    assert (roles.task, names_of(roles)) == (Task.REGRESSION, ["predicted_cases"])
