"""Synthetic tables in the shapes that tools write, where a plausible reading gives wrong figures."""

import numpy as np
import pytest

from core.analysis.suspects import logged_in
from core.problems import Topic
from tests.core.test_roles_readings import (
    AGE,
    AREA,
    BIRDS,
    CALLED,
    CHANCE,
    COIN,
    CONFIDENCE,
    FAIR,
    GOOD,
    KIND,
    NOISE,
    OTHER_CHANCE,
    PRICE,
    SEEN,
    SHARES,
    SICK,
    SIGNAL,
    names_of,
    question_of,
    roles_of,
    table_of,
)
from tests.helpers import cells, evaluate, model, refusal, table, values

CODED = np.array(["LABEL_0", "LABEL_1", "LABEL_2"])
MAIL = np.array(["ham", "spam"])


@pytest.mark.parametrize("picks", [{}, {"predictions": ("score",)}])
@pytest.mark.parametrize("is_last", [False, True])
@pytest.mark.parametrize(("truth", "positive"), [(SICK, "1"), (MAIL[SICK], "spam")])
def test_a_score_beside_coded_labels_is_the_confidence_in_them(truth, positive, is_last, picks):
    output, outcome = {"label": CODED[CALLED], "score": CONFIDENCE}, {"true_label": truth}
    roles = roles_of(output | outcome if is_last else outcome | output, **picks)
    (model,) = roles.models
    assert (roles.actual, roles.positive, model.label, model.is_confidence) == ("true_label", positive, "label", True)
    assert dict(roles.same_class)["LABEL_1"] == positive


def test_coded_labels_of_several_classes_are_the_model():
    roles = roles_of({"true_label": BIRDS[KIND], "label": CODED[SEEN], "score": SHARES.max(0)})
    assert (roles.actual, names_of(roles)) == ("true_label", ["label"])


def test_a_probability_beside_coded_labels_is_no_confidence():
    assert not roles_of({"true_label": SICK, "label": CODED[CALLED], "score": CHANCE}).models[0].is_confidence


def test_columns_saved_by_spss():
    roles = roles_of({"readm": SICK + 1, "age": AGE, "PRE_1": CHANCE, "PGR_1": CALLED + 1, "RES_1": SICK - CHANCE})
    assert (roles.actual, names_of(roles), roles.positive) == ("readm", ["PRE_1"], "2")
    assert not roles.models[0].lower_is_positive
    assert question_of({"age": AGE, "PRE_1": GOOD, "POST_1": PRICE}).topic is Topic.PREDICTION


def test_what_happened_is_the_outcome():
    roles = roles_of({"Risk %": CHANCE, "Flag": CALLED, "What happened": SICK})
    assert (roles.actual, names_of(roles)) == ("What happened", ["Risk %"])


def test_a_few_open_cases_do_not_make_the_flag_the_model():
    answers = np.array(["No", "Yes"])
    left = np.where(np.arange(len(SICK)) < 8, "tbc", answers[SICK])
    roles = roles_of({"Risk %": CHANCE, "Flag": np.array(["N", "Y"])[CALLED], "Left?": left})
    assert (roles.actual, names_of(roles), roles.strays) == ("Left?", ["Risk %"], ("tbc",))


@pytest.mark.parametrize(
    ("columns", "picks"),
    [
        ({"pred": CALLED, "correct": (SICK == CALLED).astype(int), "conf": CONFIDENCE}, {}),
        ({"pred": BIRDS[SEEN], "correct": KIND == SEEN, "conf": SHARES.max(0)}, {"actual": "correct"}),
    ],
)
def test_only_the_confidence_is_held_against_a_verdict(columns, picks):
    roles = roles_of(columns, **picks)
    (model,) = roles.models
    assert (roles.actual, model.score, model.label, model.is_confidence) == ("correct", "conf", None, False)
    assert "whether “pred” was right" in roles.notes[0]
    assert roles_of(columns, actual="correct", predictions=("conf",)).models == roles.models


def test_correct_may_hold_the_right_labels():
    assert roles_of({"pred": CALLED, "correct": SICK, "conf": CONFIDENCE}).models[0].is_confidence
    assert question_of({"pred": CALLED, "correct": SICK == CALLED}).topic is Topic.ACTUAL


@pytest.mark.parametrize(
    ("columns", "logarithm"),
    [
        ({"price": PRICE, "pred_log_price": np.log(np.abs(GOOD))}, "pred_log_price"),
        ({"actual": PRICE, "predicted": np.log10(np.abs(GOOD))}, "predicted"),
        ({"actual": np.log(PRICE), "predicted": GOOD}, "actual"),
        ({"log_price": np.log(PRICE), "pred_log_price": np.log(np.abs(GOOD))}, None),
        ({"actual": PRICE, "predicted": GOOD / 1000}, None),
    ],
)
def test_a_logarithm_beside_an_amount_is_noticed(columns, logarithm):
    assert [one.column for one in logged_in(roles_of(columns), table_of(columns))] == [logarithm] * bool(logarithm)


def test_logarithms_of_a_target_that_is_not_open_are_asked_about_too(write):
    logs = np.log(AREA.clip(1)) + COIN / 9
    path = write(table(actual_price=PRICE, pred_price=GOOD, actual_area=AREA.clip(1), pred_area=logs))
    assert "“pred_area” seems to be on a log scale" in evaluate(path)["targets"][1]["reason"]
    kept = evaluate(path, "--logarithm", "pred_area=none")
    assert values(kept["targets"][1]["models"][0])["mae"] == pytest.approx(np.mean(np.abs(AREA.clip(1) - logs)))
    assert "“pred_area” is compared as it is, though it may be on a log scale." in kept["notes"]


@pytest.mark.parametrize(
    ("kind", "logarithm"), [("ln", np.log), ("log1p", np.log1p), ("log10", np.log10), ("log2", np.log2)]
)
def test_logarithms_are_asked_about_and_then_undone(write, kind, logarithm):
    amounts = np.abs(GOOD)
    path = write(table(actual=PRICE, pred_log=logarithm(amounts)))
    assert "--logarithm" in refusal(path)
    undone = model(path, "--logarithm", f"pred_log={kind}")
    assert values(undone)["mae"] == pytest.approx(np.mean(np.abs(PRICE - amounts)))
    plain = model(path, "--logarithm", "pred_log=none")
    assert values(plain)["mae"] == pytest.approx(np.mean(np.abs(PRICE - logarithm(amounts))))


def test_features_from_0_to_1_among_others_are_no_models():
    columns = {"radius": AREA, "smooth": CHANCE, "concave": OTHER_CHANCE, "even": CHANCE**2, "target": SICK}
    assert question_of(columns).topic is Topic.PREDICTION


def test_a_marker_in_a_raw_table_is_held_against_its_classes():
    columns = {"Age": AGE, "AMH (ng/mL)": SIGNAL + 9, "Ovarian response": np.array(["Normal", "Poor"])[SICK]}
    assert question_of(columns).options[0] == "AMH (ng/mL)"
    columns = {"mean size": SIGNAL + 20, "worst size": SIGNAL + 21 + COIN / 9, "area": AREA, "target": SICK}
    assert roles_of(columns, predictions=("worst size",)).actual == "target"


def test_the_median_of_quantiles_predicts_the_other_column():
    roles = roles_of({"demand": PRICE, "p10": GOOD - 10, "p50": GOOD, "p90": GOOD + 10})
    assert (roles.actual, names_of(roles)) == ("demand", ["p50"])


@pytest.mark.parametrize(("no", "yes"), [("nej", "ja"), ("ei", "kyllä"), ("ne", "ano")])
def test_yes_is_positive_in_more_languages(no, yes):
    assert roles_of({"utfall": np.array([no, yes])[SICK], "sannolikhet": CHANCE}).positive == yes


@pytest.mark.parametrize("more", [{}, {"prob": CHANCE}])
def test_two_classes_get_their_outcome_back_from_whether_each_label_was_right(write, more):
    found = model(write(table(**more, pred=CALLED, correct=SICK == CALLED)))
    assert cells(found) == tuple(np.sum((flag == CALLED) & (truth == SICK)) for flag in (1, 0) for truth in (1, 0))


def test_correct_beside_a_probability_is_its_outcome_only_if_it_rises_with_it():
    assert "whether “pred” was right" in str(question_of({"pred": CHANCE, "correct": SICK == CALLED}))
    assert roles_of({"pred": CHANCE, "correct": SICK}).actual == "correct"


def test_a_measurement_that_is_lower_in_the_yeses_gets_a_question():
    asked = question_of({"dialysis": SICK, "eGFR": 60 - 9 * SIGNAL}, predictions=("eGFR",))
    assert (asked.topic, asked.guesses) == (Topic.DIRECTION, ("lower",))


@pytest.mark.parametrize("name", ["pred_log1p", "predicted"])
def test_logarithms_of_small_counts_are_asked_about(write, name):
    mean = np.exp(1 + SIGNAL / 3)
    units = np.random.default_rng(0).poisson(mean)
    assert f"--logarithm {name}=log1p" in refusal(write(table(units=units, **{name: np.log1p(mean)})))
    assert model(write(table(units=units, predicted=mean)))["name"] == "predicted"


def test_a_measurement_is_not_the_outcome_of_labels_that_have_nothing_to_do_with_it():
    assert roles_of({"pred": BIRDS[SEEN], "is_correct": KIND == SEEN, "latency_ms": AGE * 7}).actual is None


def test_forecasts_may_be_called_fc():
    roles = roles_of({"units_sold": PRICE.round(), "fc_ets": FAIR, "fc_ml": GOOD, "naive": (PRICE + 9 * NOISE).round()})
    assert (roles.actual, [one.name for one in roles.models][:2]) == ("units_sold", ["fc_ets", "fc_ml"])


def test_fraud_is_looked_for_even_where_it_is_the_commoner_label():
    names = np.array(["fraud", "ok"])
    assert roles_of({"actual": names[SICK], "predicted": names[CALLED]}).positive == "fraud"
