"""A version 1 analysis opens with the models and cutoffs that it was saved with, whatever is guessed today."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.helpers import evaluate

RANDOM = np.random.default_rng(7)


def reopened(tmp_path, frame, **analysis):
    path, saved = tmp_path / "data.csv", tmp_path / "old.sugarcube"
    frame.to_csv(path, index=False)
    content = {"format": "sugarcube analysis", "version": 1, "checksums": [None]}
    saved.write_text(json.dumps(content | {"analysis": {"file": str(path), **analysis}}))
    return evaluate(path, "--analysis", saved, "--saved-with", path)


def test_a_lone_other_column_is_the_prediction(tmp_path):
    x = RANDOM.uniform(1, 50, 40)
    frame = pd.DataFrame({"y": 3 * x**2, "x": x})
    [model] = reopened(tmp_path, frame, roles={"actual": "y"})["models"]
    assert model["metrics"]["mae"]["value"] == pytest.approx((frame.y - frame.x).abs().mean())


def test_no_outcome_is_found_where_there_was_none(tmp_path):
    chance = RANDOM.uniform(size=200)
    frame = pd.DataFrame({"probability": chance, "is_green": (RANDOM.uniform(size=200) < chance).astype(int)})
    found = reopened(tmp_path, frame, roles={"positive": "Positive"}, cutoffs=[["probability", 0.3]])
    assert found["roles"]["actual"] is None
    assert [(model["name"], model["cutoff"]) for model in found["models"]] == [("probability", 0.3)]


def test_cutoffs_on_logits_stay_on_the_logits(tmp_path):
    label = RANDOM.integers(0, 2, 80)
    frame = pd.DataFrame({"label": label, "logit_0": RANDOM.normal(-label, 2), "logit_1": RANDOM.normal(label, 2)})
    cutoffs = [["logit_0", 0.0], ["logit_1", 1.5]]
    models = reopened(tmp_path, frame, roles={"actual": "label", "positive": "1"}, cutoffs=cutoffs)["models"]
    caught = [[name, int(((frame[name] >= cutoff) & (label == 1)).sum())] for name, cutoff in cutoffs]
    assert [[model["name"], model["confusion"]["tp"]] for model in models] == caught
