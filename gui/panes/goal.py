"""A goal as a sentence to fill in, and what the search found."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from core.analysis import deciding
from core.analysis.study import Study
from core.charts.two_classes import has_both_classes
from core.decisions.goal import (
    FLAGGED,
    USUAL_CONFIDENCE,
    Condition,
    Goal,
    aim_named,
    cutoff_metric,
    cutoff_metrics,
    in_a_sentence,
)
from core.metrics.counts import value
from core.metrics.metric import Unit
from core.results import sheets
from core.results.results import Results
from core.results.rules import cautions, goals
from core.results.sheet import Sheet
from core.wording import without_flags
from core.words import by_words
from gui.number_box import NumberBox
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Label, Picker, column, configured, holding, row, tip

CONDITIONS = 3
LONGEST_LEAD = "Get the best"
PRESETS = {
    "The best balance": Goal("balanced_accuracy"),
    "Catch at least so many": Goal("precision", (Condition("recall", True, 0.9),)),
    "Be right at least so often": Goal("recall", (Condition("precision", True, 0.8),)),
    "Clear at least so many negatives": Goal("recall", (Condition("specificity", True, 0.9),)),
    "Flag at most so many rows": Goal("recall", (Condition(FLAGGED, False, 200),)),
    "The most profit": Goal("value"),
}
CLINICAL_NAMES = {
    "The best balance": "Youden's index",
    "Catch at least so many": "A floor on sensitivity",
    "Be right at least so often": "A floor on positive predictive value",
    "Clear at least so many negatives": "A floor on specificity",
}
FIRST_GOAL = PRESETS["Catch at least so many"]


def _metric_options() -> list[tuple[str, str]]:
    return [(in_a_sentence(metric), metric.key) for metric in cutoff_metrics()]


def _aim_options() -> list[tuple[str, str]]:
    return [(aim_named(metric.key), metric.key) for metric in cutoff_metrics()]


def _preset_options() -> list[tuple[str, Goal]]:
    return [(by_words(name, CLINICAL_NAMES.get(name, name)), goal) for name, goal in PRESETS.items()]


def _lead(text: str) -> Label:
    """The words that start the form's lines are equally wide, so that its boxes line up."""
    label = Label(text)
    label.setMinimumWidth(label.fontMetrics().horizontalAdvance(LONGEST_LEAD) + 4)
    return label


class Confidence(QWidget):
    """The words "with 95% confidence", to tick and fill in."""

    def __init__(self, prefix: str = "") -> None:
        super().__init__()
        self._tick = configured(
            QCheckBox("with"),
            objectName=f"{prefix}confident",
            accessibleName="With confidence",
        )
        self.setToolTip(tip("Makes the floor hold on new data, and not only on these rows."))
        self._level = configured(NumberBox(f"{prefix}confidence", 50, 99.9999), enabled=False)
        self._tick.toggled.connect(self._level.setEnabled)
        self.setLayout(row(self._tick, self._level, "confidence"))
        self.reset()

    @property
    def value(self) -> float | None:
        return self._level.number if self._tick.isChecked() and self.isEnabled() else None

    def show_value(self, confidence: float | None) -> None:
        self._tick.setChecked(confidence is not None)
        self._level.show_number(confidence or self._level.number)

    def reset(self) -> None:
        self._level.show_number(USUAL_CONFIDENCE)
        self.show_value(None)


class ConditionRow(QWidget):
    def __init__(self, number: int, edited: Callable[[], object]) -> None:
        super().__init__()
        self._edited = edited
        self._metric = Picker(f"condition-{number}", self._pick, 11)
        self.name_metrics()
        self._side = Picker(f"condition-{number}-side", letters=7)
        self._side.offer([("is at least", True), ("is at most", False)], True)
        self._bound = NumberBox(f"condition-{number}-bound")
        self.setLayout(row(_lead("while" if number == 1 else "and"), (self._metric, 1), self._side, self._bound))
        for box in (self._side, self._bound):
            box.setSizePolicy(configured(box.sizePolicy(), retainSizeWhenHidden=True))

    def name_metrics(self) -> None:
        self._metric.offer(
            [("(no condition)", None), ("rows flagged", FLAGGED), *_metric_options()], self._metric.value
        )

    @property
    def condition(self) -> Condition | None:
        return self._metric.value and Condition(self._metric.value, self._side.value, self._bound.number)

    def show_condition(self, condition: Condition | None) -> None:
        self._metric.choose(condition and condition.key)
        self._side.setVisible(condition is not None)
        self._bound.setVisible(condition is not None)
        if condition:
            metric = None if condition.key == FLAGGED else cutoff_metric(condition.key)
            is_share = bool(metric and metric.unit is Unit.SHARE)
            low, high = (0, 100) if is_share else metric.bounds if metric else (0, 1e12)
            self._bound.configure(low, high, is_share)
            self._bound.show_number(condition.bound)
            self._side.choose(condition.at_least)

    def _pick(self, key: str | None) -> None:
        lower = key is not None and (key == FLAGGED or cutoff_metric(key).better <= 0)
        self.show_condition(
            Condition(key, not lower, 200 if key == FLAGGED else 0.1 if lower else 0.9) if key else None
        )
        self._edited()


class GoalPane(View):
    needs_payoffs = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._loaded: Goal | None = None
        self._presets = Picker("goal-preset", self._show_goal, 20)
        self._presets.offer(_preset_options())
        self._presets.setPlaceholderText("Your own")
        self._maximize = Picker("maximize", lambda _: self._edited(), 12)
        self._maximize.offer(_aim_options())
        self._conditions = [ConditionRow(number + 1, self._edited) for number in range(CONDITIONS)]
        self._confidence = Confidence()
        find = Button("Find the cutoff", self._find, "find")
        tune = Button(
            "Choose on some rows…",
            lambda: session.request("tune on"),
            "tune-on",
            "Choose the cutoff on some rows, and report on the others.",
        )
        self._verdict, self._spread = Label(wrap=True), Label(wrap=True, muted=True)
        self._verdict.setObjectName("goal-verdict")
        self._use = Button("Use this cutoff", lambda: session.decide(deciding.at_found), "use-found")
        self._expected = SheetView("expected", fitted=True)
        self._caution = configured(Label(wrap=True), objectName="floor-caution")
        self._hold = Button("Make it hold", self._make_it_hold, "make-it-hold", "Searches again with 95% confidence.")
        self._outlook = holding(column(row((self._caution, 1), self._hold), self._expected, self._spread, spacing=5))
        self.setLayout(
            column(
                row(_lead("Start from"), (self._presets, 1)),
                row(_lead(LONGEST_LEAD), (self._maximize, 1)),
                *self._conditions,
                row(self._confidence, STRETCH, tune, find),
                row((self._verdict, 1), self._use),
                self._outlook,
                STRETCH,
                margin=10,
                spacing=5,
            )
        )
        self._show_goal(FIRST_GOAL)
        self.clear()

    def applies(self, study: Study) -> object:
        return has_both_classes(study) and not study.model.capacity

    def _goal(self) -> Goal:
        conditions = tuple(filter(None, (one.condition for one in self._conditions)))
        return Goal(self._maximize.value, conditions, self._confidence.value)

    def _show_goal(self, goal: Goal) -> None:
        self._maximize.choose(goal.maximize)
        for place, one in enumerate(self._conditions):
            one.show_condition(goal.conditions[place] if place < len(goal.conditions) else None)
        self._confidence.show_value(goal.confidence)
        self._edited()

    def _edited(self) -> None:
        def shape(goal: Goal) -> tuple[str, ...]:
            return goal.maximize, *(condition.key for condition in goal.conditions)

        used = [place for place, one in enumerate(self._conditions) if one.condition]
        for place, one in enumerate(self._conditions):
            one.setVisible(place <= max(used, default=-1) + 1)
        own = shape(self._goal())
        self._confidence.setEnabled(not {"recall", "specificity"}.isdisjoint(own[1:]))
        self._presets.choose(next((goal for goal in PRESETS.values() if shape(goal) == own), None))

    def _find(self) -> None:
        goal, study = self._goal(), self.session.study
        if goal.maximize == value.key and study and not study.analysis.scenario.payoffs:
            self.needs_payoffs.emit()
        self.session.decide(partial(deciding.searched, goal=goal, or_nearest=False), "Searching")

    def _make_it_hold(self) -> None:
        if self._loaded and (goal := cautions.with_confidence(self._loaded)):
            self.session.decide(partial(deciding.searched, goal=goal, or_nearest=False), "Searching")

    def forget(self) -> None:
        self._loaded = None
        self._confidence.reset()
        self._show_goal(FIRST_GOAL)

    def clear(self) -> None:
        self._verdict.clear()
        self._spread.clear()
        self._expected.show_sheet(None)
        self._caution.hide()
        self._hold.hide()

    def rebuild(self, study: Study) -> None:
        goal, model = study.analysis.goal, study.model
        self._presets.offer(_preset_options(), self._presets.value)
        self._maximize.offer(_aim_options(), self._maximize.value)
        for one in self._conditions:
            one.name_metrics()
        if goal and goal != self._loaded:
            self._show_goal(goal)
        self._loaded = goal
        if not (model.decision and (found := model.decision.search)):
            return
        self._verdict.setText(goals.goal_verdict(study, model))
        self._use.setText("Go back to this cutoff" if found.met else "Use the nearest")

        def outlook() -> tuple[Sheet | None, str, str, str]:
            expected, is_held_out = Results(study).expected(model), bool(study.analysis.scenario.tune_on)
            return (
                sheets.expectation_sheet(expected, model, is_held_out) if expected else None,
                goals.spread_text(expected, model) if expected else "",
                cautions.floor_caution(study, model),
                cautions.held_out_verdict(study, model),
            )

        def show(parts: tuple[Sheet | None, str, str, str]) -> None:
            sheet, spread, caution, held_out = parts
            self._expected.show_sheet(sheet)
            self._spread.setText(spread)
            self._caution.setText(without_flags(caution))
            self._caution.setVisible(bool(caution))
            self._hold.setVisible(bool(caution and goal and cautions.with_confidence(goal) and model.tuning.counted))
            self._verdict.setText(f"{held_out} {goals.goal_verdict(study, model)}".strip())

        if not study.search_here(model):
            self._spread.setText("The cutoff stays where it is. Press Find the cutoff to search here.")
        elif found.met:
            self._spread.setText("Working out what to expect on new data…")
            self.prepare(None, outlook, show)

    def follow(self, study: Study) -> None:
        searches = ((model.cutoff_rule, model.decision and model.decision.search) for model in study.models)
        is_elsewhere = any(found and found.rule != rule for rule, found in searches)
        # What to expect is true of the cutoff that was found, and of no other.
        here = study.search_here(study.model)
        self._outlook.setVisible(here is None or here.rule == study.model.cutoff_rule)
        self._use.setVisible(is_elsewhere and bool(self._verdict.text()))
