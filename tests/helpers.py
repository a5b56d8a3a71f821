"""Runs the command line inside the test's own process."""

import contextlib
import csv
import io
import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from core.cli.parser import make_parser
from core.cli.request import requested
from core.cli.run import run

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "resources" / "samples"
SUGAR_CUBES = SAMPLES / "sugar_cubes.csv"
LIKELIHOOD = "Model-estimated likelihood of return"


def command(*words):
    """The exit status, standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([str(word) for word in words])
    return status, out.getvalue(), err.getvalue()


def words_of(line):
    """What a program gets when the line is pasted into this system's shell."""
    if sys.platform != "win32":
        return shlex.split(line)
    parts = re.findall(r"""'((?:[^']|'')*)'|"((?:`.|[^"`])*)"|(\S+)""", line.replace(" `\n", " "))
    return [re.sub(r"(['‘’])\1", r"\1", one) + re.sub("`(.)", r"\1", two) + bare for one, two, bare in parts]


def evaluate(path, *flags, verb="evaluate", intervals=False, status=0):
    found, out, err = command(verb, path, "--json", *flags, *([] if intervals else ["--no-intervals"]))
    assert found == status, err
    return json.loads(out)


def study(path, *flags, verb="evaluate"):
    return requested(make_parser().parse_args([verb, str(path), *map(str, flags)]))


def refusal(path, *flags, verb="evaluate"):
    status, out, err = command(verb, path, *flags)
    assert (status, out) == (2, "")
    return err


def model(*words, **options):
    return evaluate(*words, **options)["models"][0]


def values(found):
    return {key: result["value"] for key, result in found["metrics"].items()}


def cells(found):
    return tuple(found["confusion"][key] for key in ("tp", "fp", "fn", "tn"))


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False, lineterminator="\n")


def read_rows(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def synthetic(size=400, seed=0, decimals=2):
    """Outcomes, and two models' probabilities with many ties."""
    random = np.random.default_rng(seed)
    signal = random.normal(-0.7, 1.4, size)
    actual = (random.logistic(size=size) < signal).astype(int)
    first, second = (1 / (1 + np.exp(-signal - random.normal(0, noise, size))) for noise in (1.2, 0.1))
    return actual, *(scores.round(decimals).clip(0.01, 0.99) for scores in (first, second))
