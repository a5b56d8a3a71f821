from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import csv

from tests.helpers import evaluate, study
from tests.oracles.cases import CASES, Case


@dataclass
class Run:
    """A case, and what Sugarcube makes of its file."""

    case: Case
    path: Path

    @cached_property
    def study(self):
        return study(self.path, *self.case.flags, verb=self.case.verb)

    def json(self, *flags, intervals=False):
        return evaluate(self.path, *self.case.flags, *flags, verb=self.case.verb, intervals=intervals)


@pytest.fixture(scope="package")
def runs(tmp_path_factory):
    found = {}
    for name, make in CASES.items():
        found[name] = Run(make(), tmp_path_factory.mktemp("case") / "table.csv")
        csv.write_csv(pa.table(found[name].case.columns), found[name].path)
    return found


@pytest.fixture(params=CASES)
def run(request, runs):
    return runs[request.param]
