"""Measures the real window: python -m tests.benchmarks.window SCENARIO. Prints JSON."""

import gc
import json
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from core.analysis import choices
from gui import exporting
from gui.app import start_application, warm_up
from tests.benchmarks.data import amounts, patients, predictions, three_years, with_a_weak_spot
from tests.driver import CTRL, SHIFT, App

MOVES = 120


def move_time(app, slider="cutoff-slider"):
    """The 95th percentile in milliseconds, from moving the slider until the window is repainted."""
    slider, times = app[slider], []
    for step in range(MOVES):
        start = time.perf_counter()
        slider.setValue(10 + step % 70)
        for _ in range(3):  # The layout, and then the paint that it asks for.
            QApplication.processEvents()
        times.append(time.perf_counter() - start)
        time.sleep(max(0, 1 / 60 - times[-1]))
    app.wait()
    return float(np.percentile(times, 95) * 1000)


def every_tab(app):
    found = {}
    for title in dict.fromkeys([*app.tabs(), "Compare"]):
        app.tab(title)
        if title == "Segments":
            app.break_down("region")
        found[title] = move_time(app)
    app.tab("Overview")
    app.click("more-figures")
    found["More figures"] = move_time(app)
    app.click("more-figures")
    app.click("True positive")
    found["Only true positives"] = move_time(app)
    app.click("All")
    return found


def longest_freeze(app, act):
    """The longest gap, in milliseconds, between the ticks of a fast timer."""
    ticks, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    act()
    app.wait()
    timer.stop()
    return float(np.diff([*ticks, time.perf_counter()]).max() * 1000)


def one_million(app, folder):
    app.open(predictions(1))
    moves = every_tab(app)
    app.tab("Cutoff")
    app.click("find")
    return moves | {"With a goal": move_time(app)}


def clustered(app, folder):
    app.open(patients())
    assert app.session.study.roles.cluster == "patient_id"
    return every_tab(app)


def ten_million(app, folder):
    header = app.window.workspace.table.horizontalHeader()
    exporting.ask_to_save = lambda parent, title, stem, kinds, *_: folder / f"export{next(iter(kinds))}"

    def narrow():
        app.click("Filter…")
        app.pick("column", "region")
        app.click("confirm")

    acts = {
        "loading": lambda: app.open(predictions(10)),
        "sorting by score": lambda: header.setSortIndicator(3, Qt.SortOrder.DescendingOrder),
        "sorting by text": lambda: header.setSortIndicator(2, Qt.SortOrder.AscendingOrder),
        "showing one cell's rows": lambda: app.click("False positive"),
        "showing all rows": lambda: (header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder), app.click("All")),
        "selecting all": lambda: app["rows"].selectAll(),
        "exporting rows": lambda: app.menu("Rows for Excel…"),
        "exporting a chart": lambda: (app.menu("Charts…"), app.click("confirm")),
        "filtering": narrow,
        "removing the filter": lambda: app.click("chip"),
    }
    freezes = {name: longest_freeze(app, act) for name, act in acts.items()}
    return {"freezes": freezes, "moves": every_tab(app)}


def rules(app, folder):
    """Ten million rows: each cutoff of a review zone, and then the number of top rows."""

    def on_tabs(slider):
        found = {}
        for title in ("Overview", "Curves", "Cutoff", "Segments"):
            app.tab(title)
            found[title] = move_time(app, slider)
        app.tab("Cutoff")
        return found

    app.open(predictions(10))
    app.tab("Segments")
    app.break_down("region")
    app.tab("Cutoff")
    app.click("rule-review")
    app.type("review", "0.05")
    found = {"cutoff": on_tabs("cutoff-slider")}
    app.type("cutoff", "0.9")
    found["review"] = on_tabs("review-slider")
    freeze = longest_freeze(app, lambda: app.click("rule-top"))
    return found | {"top": on_tabs("cutoff-slider"), "freeze": {"turning to top rows": freeze}}


def exploring(app, folder):
    """The longest freeze while each chart of ten million rows is brushed, zoomed to single rows, moved and reset."""

    def at(name, across, up):
        view = app[name].plot.view
        return view.x.value_at(across), view.y.value_at(up)

    def explore(name, point):
        app.drag_chart(name, at(name, 0.1, 0.1), at(name, 0.7, 0.9), SHIFT)
        assert 0 < app["rows"].model().rowCount() < 10_000_000
        for _ in range(6):
            app.scroll_chart(name, *point(), notches=4)
        app.drag_chart(name, at(name, 0.5, 0.5), at(name, 0.4, 0.4), CTRL)
        app.drag_chart(name, at(name, 0.1, 0.1), at(name, 0.9, 0.9), SHIFT)
        app.click("Reset zoom")
        app.click("All")

    def on(tab, *names, point=None):
        app.tab(tab)
        return {name: longest_freeze(app, partial(explore, name, point or partial(marker, name))) for name in names}

    def marker(name):
        (dot,) = (one for one in app[name].plot.layers if getattr(one, "label", "") == "At the cutoff")
        return dot.x, dot.y

    app.open(predictions(10))
    found = on("Overview", "precision-recall") | on("Curves", "roc")
    found |= on("Curves", "scores", point=lambda: (0.3, 0))
    found |= on("Cutoff", "goal-curves", point=lambda: (0.3, 0))
    found |= on("Calibration", "calibration", point=lambda: (0.3, 0.3))
    app.open(amounts())
    found |= on("Overview", "actual-predicted", point=lambda: (100, 100))
    found |= on("Residuals", "residual-histogram", "normal-quantiles", point=lambda: (0, 0))
    found["colouring"] = longest_freeze(app, lambda: app.session.edit(choices.COLOUR_BY.to("region")))
    found |= on("Overview", "residuals", point=lambda: (100, 0))
    found["selecting all"] = longest_freeze(app, app["rows"].selectAll)
    found["filling the window"] = longest_freeze(app, app["residuals"].toggle_filling)
    return found | {"filled": longest_freeze(app, partial(explore, "filled", lambda: (100, 0)))}


def five_models(app, folder):
    app.open(predictions(1, models=5))
    assert len(app.session.study.models) == 5
    found = {"Overview": move_time(app)}
    app.tab("Compare")
    found["Compare"] = move_time(app)
    app.click("all-figures")
    found["Side by side"] = move_time(app)
    app.tab("Segments")
    app.break_down("region")
    assert len(app.session.study.segments.parts) == 50
    return found | {"Fifty segments": move_time(app)}


def over_time(app, folder, millions=10):
    app.open(three_years(millions))
    app.menu("With some rows of this file…")
    app.pick("column", "date")
    app.type("value", "2023")
    found = {}
    for view in ("Against the reference", "What moved", "By period"):
        app.tab(view, "over-time-views")
        found[view] = move_time(app)
    app.pick("time-metric", "Recall")
    for period in ("quarter", "month", "week"):
        app.pick("period", period)
        found[f"Recall by {period}"] = move_time(app)
    return found


def weak_spots(app, folder):
    app.open(with_a_weak_spot())
    app.tab("Segments")
    assert app["weak-spots"].sheet.rows
    found = {"Weak spots": move_time(app)}
    app.break_down("kind_9")
    app.menu("F1")
    found["Twelve segments"] = move_time(app)
    app.pick("segment-metric", "Share flagged")
    return found | {"With ratios": move_time(app)}


def fifty_million(app, folder):
    start = time.perf_counter()
    app.open(predictions(50, "parquet"))
    seconds = time.perf_counter() - start
    assert sum(app.counts) == 50_000_000
    return {"seconds": seconds, "move": move_time(app)}


def fifty_million_dated(app, folder):
    """With dates, so that Over time is among the tabs."""
    app.wait = partial(app.wait, seconds=600)  # The search for weak spots is long.
    app.open(three_years(50))
    assert sum(app.counts) == 50_000_000
    return every_tab(app)


def many_files(app, folder):
    """Megabytes in use after 50 files and after 200."""
    lines = predictions(1).read_bytes()[:4_000_000].splitlines(keepends=True)[:-1]
    used = {}
    for number in range(1, 201):
        path = folder / f"{number}.csv"
        path.write_bytes(b"".join([lines[0], *lines[number:]]))
        app.open(path)
        app.tab(app.tabs()[number % len(app.tabs())])
        path.unlink()
        used[number] = psutil.Process().memory_info().rss / 2**20
    return {"early": np.median([used[n] for n in range(40, 60)]), "late": np.median([used[n] for n in range(181, 201)])}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        gc.freeze()  # As main.py does.
        application = start_application()
        warm_up((app := App()).window)
        print(json.dumps(globals()[sys.argv[1]](app, Path(scratch))), flush=True)
    os._exit(0)
