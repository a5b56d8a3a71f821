"""Vectors in one cell."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, mean_absolute_error, roc_auc_score

from tests.helpers import evaluate, values
from tests.shapes import ACTUAL, AUCS, FIRST, NOISE, SECOND, aucs


@pytest.mark.parametrize(
    "spelling", ["[{}, {}]", "[{} {} ]", "({},{})", "tensor([{}, {}], device='cuda:0')", "{{{},{}}}"]
)
@pytest.mark.parametrize("classes", [(0, 1), (1, 2), (-1, 1), ("no", "yes")])
def test_a_vector_is_one_model(csv, spelling, classes):
    vectors = [spelling.format(round(1 - score, 4), score) for score in SECOND]
    frame = pd.DataFrame({"label": np.array(classes)[ACTUAL], "probs": vectors})
    found = evaluate(
        csv(frame),
        "--positive",
        classes[1],
        *(f"--class-score={c}=probs [{at}]" for at, c in enumerate(classes) if classes[0]),
    )
    assert list(aucs(found).values()) == AUCS[1:]


def test_sparks_raw_scores_and_features_are_no_models(csv):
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
        found = evaluate(csv(frame), *flags)
        assert list(aucs(found).values()) == [pytest.approx(roc_auc_score(ACTUAL[1:], FIRST[1:]))]
        assert "does not hold 2 numbers in 1 row" in " ".join(found["notes"])


def test_a_vector_of_logits_goes_through_the_softmax(csv):
    logits = np.random.default_rng(3).normal(0, 2, (400, 3)).round(3)
    truth = (logits + np.random.default_rng(4).gumbel(size=(400, 3))).argmax(axis=1)
    expected = log_loss(truth, np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True))
    for outcome in (truth, list(map(str, np.eye(3, dtype=int)[truth].tolist()))):
        (model,) = evaluate(csv(pd.DataFrame({"label": outcome, "logits": list(map(str, logits.tolist()))})))["models"]
        assert values(model)["log_loss"] == pytest.approx(expected)


def test_an_interval_beside_an_amount_is_no_model(csv):
    frame = pd.DataFrame({"actual": NOISE[0], "predicted": NOISE[0] + NOISE[1] / 4})
    frame["prediction_interval"] = [f"[{value - 1:.2f}, {value + 1:.2f}]" for value in frame["predicted"]]
    (model,) = evaluate(csv(frame))["models"]
    assert values(model)["mae"] == pytest.approx(mean_absolute_error(frame["actual"], frame["predicted"]))
