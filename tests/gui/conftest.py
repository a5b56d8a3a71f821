import threading

import pytest

from gui import state
from tests.months import MARCH


@pytest.fixture
def cubes(app):
    app.click("Sugar cubes")
    return app


@pytest.fixture
def march(app, csv):
    app.open(csv(MARCH, "march.csv"))
    return app


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, every load and every edit waits."""
    gate, load = threading.Event(), state.load
    gate.set()
    monkeypatch.setattr(state, "load", lambda *arguments: gate.wait(60) and load(*arguments))
    yield gate
    gate.set()
