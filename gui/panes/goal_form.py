"""A goal to fill in: a preset and its number, or a sentence of one's own."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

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
from core.metrics.metric import Unit
from core.words import by_words
from gui.number_box import NumberBox
from gui.widgets import STRETCH, Label, Picker, column, configured, holding, row, tip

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
DAILY, OWN = "Flag so many rows a day", "A goal of your own…"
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


def _show_bound(box: NumberBox, condition: Condition) -> None:
    metric = None if condition.key == FLAGGED else cutoff_metric(condition.key)
    is_share = bool(metric and metric.unit is Unit.SHARE)
    low, high = (0, 100) if is_share else metric.bounds if metric else (0, 1e12)
    with QSignalBlocker(box):
        box.configure(low, high, is_share)
        box.show_number(condition.bound)


class Confidence(QWidget):
    """The words "with 95% confidence", to tick and fill in."""

    edited = Signal()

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
        self._tick.clicked.connect(self.edited)
        self._level.valueChanged.connect(self.edited)
        self.setLayout(row(self._tick, self._level, "confidence"))
        self.reset()

    @property
    def value(self) -> float | None:
        return self._level.number if self._tick.isChecked() and self.isEnabled() else None

    def offer(self, can_be_had: bool) -> None:
        configured(self, enabled=can_be_had, visible=can_be_had)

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
            _show_bound(self._bound, condition)
            self._side.choose(condition.at_least)

    def _pick(self, key: str | None) -> None:
        lower = key is not None and (key == FLAGGED or cutoff_metric(key).better <= 0)
        self.show_condition(
            Condition(key, not lower, 200 if key == FLAGGED else 0.1 if lower else 0.9) if key else None
        )
        self._edited()


class GoalForm(QWidget):
    """`chosen` is sent when a preset or its number changes, but not while a goal of one's own is put together.

    Its `buttons` go on the last line.
    """

    chosen = Signal()
    wants_capacity = Signal()

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._presets = Picker("goal-preset", self._pick, 20)
        self._bound = NumberBox("goal-bound")
        self._bound.valueChanged.connect(self._take_bound)
        self._maximize = Picker("maximize", lambda _: self._edited(), 12)
        self._conditions = [ConditionRow(number + 1, self._edited) for number in range(CONDITIONS)]
        self._sentence = holding(column(row(_lead(LONGEST_LEAD), (self._maximize, 1)), *self._conditions, spacing=5))
        self._confidence = Confidence()
        self._confidence.edited.connect(self._announce)
        last = row(self._confidence, STRETCH, *buttons)
        self.setLayout(column(row((self._presets, 1), self._bound), self._sentence, last, spacing=5))
        self.name_figures()
        self.reset()

    @property
    def goal(self) -> Goal:
        conditions = tuple(filter(None, (one.condition for one in self._conditions)))
        return Goal(self._maximize.value, conditions, self._confidence.value)

    def name_figures(self) -> None:
        """In the words that are now in use."""
        self._presets.offer([*_preset_options(), (DAILY, DAILY), (OWN, OWN)], self._presets.value)
        self._maximize.offer(_aim_options(), self._maximize.value)
        for one in self._conditions:
            one.name_metrics()

    def reset(self) -> None:
        self._confidence.reset()
        self._is_own = False
        self.show_goal(FIRST_GOAL)

    def show_goal(self, goal: Goal) -> None:
        self._maximize.choose(goal.maximize)
        for place, one in enumerate(self._conditions):
            one.show_condition(goal.conditions[place] if place < len(goal.conditions) else None)
        self._confidence.show_value(goal.confidence)
        self._edited()

    def _edited(self) -> None:
        def shape(goal: Goal) -> tuple[object, ...]:
            return goal.maximize, *((one.key, one.at_least) for one in goal.conditions)

        goal, used = self.goal, [place for place, one in enumerate(self._conditions) if one.condition]
        for place, one in enumerate(self._conditions):
            one.setVisible(place <= max(used, default=-1) + 1)
        preset = next((one for one in PRESETS.values() if shape(one) == shape(goal)), None)
        self._is_own = self._is_own or preset is None
        self._presets.choose(OWN if self._is_own else preset)
        self._sentence.setVisible(self._is_own)
        self._bound.setVisible(bool(goal.conditions) and not self._is_own)
        self._confidence.offer(any(one.key in ("recall", "specificity") for one in goal.conditions))
        if goal.conditions:
            _show_bound(self._bound, goal.conditions[0])

    def _pick(self, picked: Goal | str) -> None:
        self._is_own = picked == OWN
        if isinstance(picked, Goal):
            self.show_goal(picked)
            self.chosen.emit()
        else:
            self._edited()
        if picked == DAILY:
            self.wants_capacity.emit()

    def _take_bound(self) -> None:
        if condition := self._conditions[0].condition:
            self._conditions[0].show_condition(replace(condition, bound=self._bound.number))
            self._announce()

    def _announce(self) -> None:
        if not self._is_own:
            self.chosen.emit()
