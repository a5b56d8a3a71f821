"""What is 0 or 1 on paper is written so, and what is really tiny is kept."""

import re

import numpy as np
import pandas as pd
import pytest

from core.cli.run import run
from core.wording import number
from tests.helpers import evaluate

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(50, 10, 200).round(1)
Y = (3 * X + RANDOM.normal(0, 5, 200)).round(2)
FITTED = np.polyval(np.polyfit(X, Y, 1), X)
CHANCES = np.repeat([0.1, 0.3, 0.7, 0.9], 50)
RAW = pd.DataFrame({"x": X, "z": RANDOM.normal(5, 1, 200).round(2), "y": Y, "exact": (0.3 * X).round(2)})
AMOUNTS = pd.DataFrame(
    {"actual": Y, "a": FITTED, "b": FITTED * 0.1 * 10, "c": Y * 0.1 * 10, "d": Y + 0.3, "e": Y.mean()}
)
CALIBRATED = pd.DataFrame({"actual": (np.arange(200) % 50 < 50 * CHANCES - 0.01) * 1, "score": CHANCES, "w": 0.1})


@pytest.mark.parametrize(
    ("frame", "flags"),
    [
        (RAW, "fit --actual y --term x --test-size 0"),
        (RAW, "fit --actual exact --term x --term z"),
        (AMOUNTS, "evaluate --actual actual " + " ".join(f"--prediction {name}" for name in "abcde")),
        (CALIBRATED, "evaluate --weight w"),
        (CALIBRATED, "evaluate --recalibrate logistic"),
    ],
)
def test_no_noise_is_written(csv, capsys, frame, flags):
    verb, *rest = flags.split()
    assert run([verb, str(csv(frame)), *rest]) == 0
    assert not re.findall(r".*(?:e-09|e-[1-9]\d|\.\d{9}).*", capsys.readouterr().out)


def test_data_in_tiny_units_keeps_its_figures(csv):
    frame = pd.DataFrame({"actual": Y * 1e-18, "predicted": (Y + 2) * 1e-18})
    figures = evaluate(csv(frame), "--task", "regression")["models"][0]["metrics"]
    assert figures["bias"]["value"] == pytest.approx(2e-18, abs=0, rel=1e-9)


def test_one_huge_value_does_not_hide_the_other_rows_misses(csv):
    frame = pd.DataFrame({"actual": [1e15, *Y], "predicted": [1e15, *(Y + 2)]})
    assert evaluate(csv(frame))["models"][0]["metrics"]["mae"]["value"] == pytest.approx(400 / 201)


def test_large_numbers_are_written_alike():
    assert [number(value) for value in (5e12, 1e13, 1.1e20 + 16384)] == [
        f"{n:,}" for n in (5 * 10**12, 10**13, 11 * 10**19)
    ]
