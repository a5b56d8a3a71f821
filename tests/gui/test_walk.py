"""Random steps through the window, over files of every task. After each, what it shows is checked against pandas."""

import os
import random

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from tests.helpers import read_rows, synthetic, table

STEPS = int(os.environ.get("SUGARCUBE_WALK_STEPS", "80"))
SEED = int(os.environ.get("SUGARCUBE_WALK_SEED", "1"))
CELLS = ("True positive", "False positive", "False negative", "True negative")
TABS = {
    "two": {"Overview", "Curves", "Cutoff", "Segments"},
    "several": {"Overview", "Classes", "Segments"},
    "amounts": {"Overview", "Residuals", "Segments"},
}
SUB_TABS = {
    ("two", "Compare"): ("compare-charts", {"Precision and recall", "ROC"}),
    ("two", "Cutoff"): ("cutoff-charts", {"Figures", "Gains"}),
    ("several", "Compare"): ("compare-charts", {"By model", "Classes"}),
    ("amounts", "Compare"): ("compare-charts", {"By model", "Errors"}),
}


def step(*tasks, is_a_look=False):
    def mark(method):
        method.tasks, method.is_a_look = tasks or tuple(TABS), is_a_look
        return method

    return mark


def files(write):
    for size in (90, 400, 21_000):
        y, old, new = synthetic(size, seed=size)
        extra = np.random.default_rng(size)
        zone, actual = extra.choice(list("NSW"), size), np.where(y, "yes", "no")
        actual = np.where(extra.random(size) < 0.05, "", actual)
        stretch = 1 if size != 400 else 50  # Plain scores start at the median, which a filter must not move.
        yield write(table(actual=actual, score=old * stretch, rival=new, zone=zone, x=new * 9), f"two {size}.csv")
    _, old, new = synthetic(300)
    zone, names = np.resize(list("NSW"), 300), np.array(["low", "middle", "high"])
    yield write(
        table(actual=names[(new * 3).astype(int)], predicted=names[(old * 3).astype(int)], zone=zone), "several.csv"
    )
    yield write(table(actual=new * 70 + 0.5, predicted=old * 70, zone=zone), "amounts.csv")


class Walk:
    def __init__(self, app, write, folder):
        self.app, self.folder, self.chance = app, folder, random.Random(SEED)
        self.files = list(files(write))
        app.open(self.files[0])

    @property
    def task(self):
        return self.app.session.study.analysis.file.stem.split()[0]

    @property
    def cutoffs(self):
        return {model.name: model.rule for model in self.app.session.study.scored_models}

    def _pick_without_waiting(self, name, text):
        self.app[name].setCurrentText(text)
        self.app[name].activated.emit(self.app[name].currentIndex())

    @step()
    def open(self):
        self.app.open(self.chance.choice(self.files))

    @step()
    def open_another_task(self):
        self.app.open(self.chance.choice([file for file in self.files if not file.stem.startswith(self.task)]))

    @step(is_a_look=True)
    def cancel(self):
        self.app.window.open_file(self.chance.choice(self.files))
        self.app.session.jobs.cancel_awaited()

    @step(is_a_look=True)
    def reload(self):
        self.app.menu("Reload")

    @step("two")
    def change_positive(self):
        self.app.pick("positive", self.chance.choice(["yes", "no"]))

    @step("two")
    def change_prediction(self):
        self.app.pick("prediction", self.chance.choice(["score", "rival"]))

    @step("two")
    def drag(self):
        for _ in range(5):
            self.app["cutoff-slider"].setValue(self.chance.randrange(101))

    @step("two")
    def drag_during_a_change(self):
        self.app.menu("Reload", wait=False)
        self.drag()
        dragged_to = self.cutoffs
        self.app.wait()
        assert self.cutoffs == dragged_to

    @step("two", is_a_look=True)
    def undo_during_jobs(self):
        before, positive = self.app.session.study.analysis, self.app["positive"].currentText()
        turns = [{"yes": "no", "no": "yes"}[positive], positive][: self.chance.choice([1, 2])]
        for name in turns:
            self._pick_without_waiting("positive", name)
        for _ in turns:
            self.app.menu("Undo", wait=False)
        self.app.wait()
        assert self.app.session.study.analysis == before

    @step(is_a_look=True)
    def switch_tab(self):
        self.app.tab(self.chance.choice(self.app.tabs()), wait=self.chance.random() < 0.5)

    @step("two", is_a_look=True)
    def show_some_rows(self):
        self.app.click(self.chance.choice(["All", "True positive", "False negative"]))

    @step(is_a_look=True)
    def narrow(self):
        self.app.tab("Segments")
        self.app.break_down("zone")
        self.app.click("chip") if self.app.all("chip") else self.app.click_row("segment-table", 1)

    @step("two")
    def find(self):
        self.app.tab("Cutoff")
        self.app.pick("goal-preset", self.chance.choice(["The best balance", "Flag at most so many rows"]))
        self.app.click("find")

    @step("two")
    def fit(self):
        self.app.menu("Fit a model…")
        self.app.pick("fit-outcome", "actual")
        if not self.app["fit-terms"].ticked:
            self.app.tick("fit-terms", "x")
        self.app.click("fit")
        for box in self.app.messages():
            assert "separate" in box.text() or "No row" in box.text()
            box.close()

    @step()
    def undo(self):
        if self.app.session.can_undo:
            self.app.menu("Undo")

    @step()
    def redo(self):
        if self.app.session.can_redo:
            self.app.menu("Redo")

    @step(is_a_look=True)
    def save_and_reopen(self):
        self.app.will_choose(path := self.folder / f"{self.chance.random()}.sugarcube")
        self.app.menu("Save the analysis…")
        self.app.open(path)

    @step("two", is_a_look=True)
    def export(self):
        self.app.will_choose(path := self.folder / f"{self.chance.random()}.csv")
        self.app.menu("Rows for Excel…")
        assert [row["Accuracy type"] for row in read_rows(path)[:50]] == self.app.column("Accuracy type", 50)

    def _check_two_classes(self, rows):
        app, study, name = self.app, self.app.session.study, self.app["prediction"].currentText()
        used = rows["actual"].notna()
        for fit in filter(None, (model.fit for model in study.models)):
            rows[fit.columns[0].name] = fit.columns[0].numbers[rows.index]
            used &= np.array(fit.columns[1].cells.to_pylist())[rows.index] != "train"
        cutoff = float(app["cutoff"].text().replace("none", "nan"))
        lower = "at most" in app.window.workspace.cutoff._sentence.text()
        flags = rows[name] <= cutoff if lower else rows[name] >= cutoff
        right = flags == (rows["actual"] == app["positive"].currentText())
        kinds = right.map({True: "True", False: "False"}) + flags.map({True: " positive", False: " negative"})
        kinds = kinds.where(used, "")
        tp, fp, fn, tn = (sum(kinds == kind) for kind in CELLS)

        only = app.session.shown.label(study)
        shown = list(kinds if only == "All" else kinds[kinds == only])
        assert (app["rows"].model().rowCount(), app.column("Accuracy type", 60)) == (len(shown), shown[:60])
        assert app.counts == (tp, fp, fn, tn)
        assert f"catches {tp:,} of the {tp + fn:,} " in app["overview-lead"].text()

    def check(self):
        app, task = self.app, self.task
        tab = app["tabs"].tabText(app["tabs"].currentIndex())
        assert TABS[task] <= set(app.tabs())
        if (task, tab) in SUB_TABS:
            name, titles = SUB_TABS[task, tab]
            assert titles <= set(app.tabs(name))
        rows = pd.read_csv(app.session.study.analysis.file)
        if app.all("chip"):
            rows = rows[rows["zone"] == app["chip"].text().split()[2]]
        app.tab("Overview")
        if task == "two":
            self._check_two_classes(rows)
        elif task == "several":
            expected = sk.f1_score(rows["actual"], rows["predicted"], average="macro")
            assert float(app.shown("f1_macro")) == pytest.approx(expected, abs=5.1e-4)
        else:
            assert float(app.shown("r2")) == pytest.approx(sk.r2_score(rows["actual"], rows["predicted"]), abs=5.1e-4)
        app.tab(tab, wait=False)


def test_a_random_walk_always_agrees_with_a_plain_recomputation(app, write, tmp_path):
    walk = Walk(app, write, tmp_path)
    for number in range(STEPS):
        take = walk.chance.choice([one for one in vars(Walk).values() if walk.task in getattr(one, "tasks", ())])
        print(number, walk.task, take.__name__)
        before = walk.cutoffs
        take(walk)
        app.wait()
        assert not take.is_a_look or walk.cutoffs == before
        walk.check()
