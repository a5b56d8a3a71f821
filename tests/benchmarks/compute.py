"""Times a fit beside statsmodels, a search, the intervals and the guessing of roles. Prints JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import statsmodels.api as sm

from core.analysis.analysis import Analysis
from core.analysis.source import load
from core.analysis.studying import study_of
from core.decisions.expectation import expectation
from core.decisions.goal import Condition, Goal
from core.decisions.search import search
from core.derived.fit import Recipe, fit_model
from core.metrics.catalog import measure, metrics_for
from core.metrics.metric import Effort
from core.reading.column import Column
from core.reading.files import read_table
from core.reading.options import ReadOptions
from core.reading.table import Table
from core.roles.resolve import resolve
from core.roles.roles import RolePicks
from tests.benchmarks.data import MILLION, patients, predictions


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def fits():
    random = np.random.default_rng(0)
    features = random.normal(size=(20, MILLION))
    outcome = np.arange(20) @ features + random.normal(size=MILLION)
    names = [f"x{place}" for place in range(20)]

    def ours():
        columns = zip([*names, "y"], [*features, outcome], strict=True)
        table = Table(Path("synthetic"), tuple(Column(name, pa.chunked_array([values])) for name, values in columns))
        return [
            one.standard_error for one in fit_model(table, Recipe("y", tuple(names), test_size=0)).equation.coefficients
        ]

    def theirs():
        return sm.OLS(outcome, sm.add_constant(features.T)).fit().bse

    runs = [(timed(ours), timed(theirs)) for _ in range(3)]
    np.testing.assert_allclose(runs[0][0][1], runs[0][1][1], rtol=1e-9)
    return {"fit": np.median([run[0][0] for run in runs]), "statsmodels": np.median([run[1][0] for run in runs])}


def cutoffs(path, cluster):
    analysis = Analysis(path)
    study = study_of(analysis, load(analysis))
    assert study.roles.cluster == cluster
    goal = Goal("precision", (Condition("recall", True, 0.9),), 0.95)
    searching, found = timed(lambda: search(goal, study.binary))
    intervals, _ = timed(lambda: measure(study.binary, found.rule, metrics_for(study.roles.task), Effort.FULL))
    expecting, _ = timed(lambda: expectation(goal, study.binary, found.rule, study.binary))
    return {"search": searching, "intervals": intervals + expecting}


def guessing():
    table = read_table(predictions(10), ReadOptions())
    seconds, roles = timed(lambda: resolve(table, RolePicks()))
    assert (roles.actual, [model.name for model in roles.models]) == ("outcome", ["score"])
    return {"seconds": seconds}


PARTS = {
    "plain": lambda: cutoffs(predictions(1), None) | fits(),
    "clustered": lambda: cutoffs(patients(), "patient_id"),
    "guessing": guessing,
}

if __name__ == "__main__":
    print(json.dumps(PARTS[sys.argv[1]]()))
