"""Every choice goes from the window through the copied command and the saved file, and comes back."""

import json

import pytest
from PySide6.QtGui import QGuiApplication

from core.analysis.analysis import Analysis
from core.analysis.choices import CHOICES
from tests.gui.journeys import Journey, data, results
from tests.helpers import evaluate, words_of

JOURNEYS = {name: one for name, one in (vars(data) | vars(results)).items() if isinstance(one, Journey)}
# The window makes these for one model at a time, with --scale-of and --lower-is-positive-for.
# A preset is spelled as the flags that it sets.
SHORTHANDS = {"scale", "lower-is-positive", "chart-preset", "rank-by-value"}


def figures_in(app, path):
    app.will_choose(path)
    app.menu("Figures for Excel…")
    return without_remarks(json.loads(path.read_bytes()))


def without_remarks(figures):
    """Notes tell of guesses, which flags leave none of."""
    return {key: value for key, value in figures.items() if key != "notes"}


@pytest.mark.parametrize("name", JOURNEYS)
def test_the_window_the_command_and_the_saved_file_agree(app, write, tmp_path, name):
    steps, flags = JOURNEYS[name]
    steps(app, write)
    shown, analysis = figures_in(app, tmp_path / "shown.json"), app.session.study.analysis

    app.menu("Copy as command")
    _, verb, *words = words_of(QGuiApplication.clipboard().text())
    assert {f"--{flag}" for flag in flags} <= {word.partition("=")[0] for word in words}
    repeated = evaluate(*words, "--save", tmp_path / "by command.sugarcube", verb=verb, intervals=True)
    assert without_remarks(repeated) == shown

    app.will_choose(tmp_path / "by window.sugarcube")
    app.menu("Save the analysis…")
    assert without_remarks(evaluate(tmp_path / "by window.sugarcube", intervals=True)) == shown
    for saved in ("by command", "by window"):
        app.open(tmp_path / f"{saved}.sugarcube")
        assert figures_in(app, tmp_path / f"{saved}.json") == shown
        assert app.session.study.analysis.looks == analysis.looks
    assert app.session.study.analysis == analysis != Analysis(analysis.file)


def test_every_choice_has_a_journey():
    travelled = {flag for _, flags in JOURNEYS.values() for flag in flags}
    assert {choice.flag for choice in CHOICES} - travelled == SHORTHANDS
