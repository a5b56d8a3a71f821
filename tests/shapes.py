"""Two synthetic models, and the same in a long table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.helpers import synthetic, values

ACTUAL, FIRST, SECOND = synthetic(decimals=4)
IDS = np.arange(1000, 1400)
AUCS = [pytest.approx(roc_auc_score(ACTUAL, scores)) for scores in (FIRST, SECOND)]
RANDOM = np.random.default_rng(1)
NOISE = RANDOM.normal(size=(2, 400)).round(3)


def one_model(scores, actual=ACTUAL, **more):
    return pd.DataFrame({"id": IDS, "y_true": actual, "y_prob": scores, **more})


def long(column="model", names=("boost", "forest"), shuffled=True):
    parts = [one_model(scores).assign(**{column: name}) for name, scores in zip(names, (FIRST, SECOND), strict=True)]
    return pd.concat([parts[0], parts[1].sample(frac=1, random_state=0) if shuffled else parts[1]], ignore_index=True)


def aucs(found):
    return {model["name"]: values(model)["roc_auc"] for model in found["models"]}


def both(*names):
    return dict(zip(names, AUCS, strict=True))
