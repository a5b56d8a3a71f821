"""Pickers for what the columns mean. Every guess can be changed here."""

from typing import Any

from PySide6.QtWidgets import QWidget

from core.analysis import choices, edits
from core.analysis.choice import Choice
from core.problems import Question
from core.results.presenting import presenter_of
from core.roles.roles import NO_COLUMN, Scale, Task
from gui.panes.interval_fields import IntervalFields
from gui.panes.shape_fields import ShapeFields
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, column, holding, row, tip

SCALE_NAMES = {Scale.PROBABILITY: "Probability, 0 to 1", Scale.PERCENT: "Percent, 0 to 100", Scale.SCORE: "Plain score"}
GUESS = object()


class Field(QWidget):
    def __init__(self, label: str, picker: Picker, hint: str) -> None:
        super().__init__(toolTip=tip(hint))
        self.picker = picker
        picker.setPlaceholderText("Pick…")
        self.setLayout(row(Label(label), (picker, 1), spacing=5))


class RolesBar(QWidget):
    def __init__(self, session: Session, leading: list[QWidget]) -> None:
        super().__init__()
        self._session = session
        self._outcome = self._field("Outcome column", choices.ACTUAL, 10, "The column that says what really happened.")
        self._outcome.picker.setObjectName("outcome")
        self._outcome.picker.setAccessibleName("outcome")
        self._positive = self._field("Positive class", choices.POSITIVE, 8, "The class that you want to catch.")
        self._prediction = Field(
            "Prediction", Picker("prediction", self._pick_prediction), "The column that the model wrote."
        )
        self._task = self._field("Task", choices.TASK, 16, "Whether the outcome is classes or amounts.")
        self._scale = Field("Scale", Picker("scale", self._pick_scale, 13), "How to take this model's scores.")
        self._direction = Field(
            "Direction", Picker("direction", self._pick_direction, 12), "Which end of this model's scores is positive."
        )
        self._negative = self._field("Against", choices.NEGATIVE, 8, "Rows of any third class are left out.")
        self._confidence = self._field(
            "Probability of", choices.SCORE_IS_FOR, 11, "Some tools write their confidence in the predicted label."
        )
        self._weights = Field(
            "Rows",
            Picker("weights", self._pick_weights, 11),
            "A count stands for that many rows. A weight is a sampling weight.",
        )
        self._cluster = self._field(
            "Same person or case",
            choices.CLUSTER,
            11,
            "Rows with the same value, such as one patient's, count for less in intervals and tests.",
        )
        self._time = self._field(
            "Time order", choices.TIME, 11, "Over time follows it, and intervals allow for errors that run in streaks."
        )
        self._more = Button(
            "Details", name="more-roles", hint="The task, the scores' scale and direction, weights, clusters and time."
        )
        self._more.setCheckable(True)
        narrow = Button("Filter…", lambda: session.request("filter"), "filter", "Use only the rows with some value.")
        self._interval = IntervalFields(session)
        fields = (self._task, self._scale, self._direction, self._negative, self._confidence)
        details = holding(
            column(
                row(*fields, STRETCH, spacing=10),
                row(self._weights, self._cluster, self._time, STRETCH, spacing=10),
                self._interval,
                ShapeFields(session),
            )
        )
        details.hide()
        self._more.toggled.connect(details.setVisible)
        holds_its_place = self._prediction.sizePolicy()
        holds_its_place.setRetainSizeWhenHidden(True)
        self._prediction.setSizePolicy(holds_its_place)
        pickers = ((self._outcome, 3), (self._positive, 2), (self._prediction, 4))
        self.setLayout(column(row(*leading, *pickers, self._more, narrow, spacing=10), details))
        session.changed.connect(self._show)
        session.unchanged.connect(self._show)

    def show_all(self) -> None:
        self._more.setChecked(True)
        self._outcome.picker.setFocus()

    def ask_for_level(self) -> None:
        self._more.setChecked(True)
        self._interval.setFocus()

    def offer_outcomes(self) -> None:
        self._outcome.picker.showPopup()

    def _field(self, label: str, choice: Choice, letters: int, hint: str) -> Field:
        return Field(label, Picker(choice.flag, lambda value: self._session.edit(choice.to(value)), letters), hint)

    def _show(self) -> None:
        state, study = self._session.state, self._session.study
        assert state
        names, chosen = state.source.table.names, state.analysis.picks
        roles, model = (study.roles, study.evaluation.columns) if study else (None, None)
        actual = (roles.actual or NO_COLUMN) if roles else chosen.actual
        for field in (self._outcome, self._prediction):  # The page of questions has its own, filled in.
            field.setVisible(not isinstance(state.obstacle, Question))
        targets = [str(one.picks.actual) for one in state.analysis.targets]
        self._outcome.picker.offer_names(
            dict.fromkeys([*filter(state.source.table.find, targets), *names]), actual, [("(none)", NO_COLUMN)]
        )
        groups = [one.name for one in roles.models if one.name not in names] if roles else []
        shown = model.name if model else next(iter(chosen.predictions), None)
        self._prediction.picker.offer_names([*groups, *names], shown, [("(guess)", GUESS)])
        classes = roles.classes if roles else ()
        several = len(classes) > 2
        every = [("All classes", None)] if several and model and (model.label or model.class_scores) else []
        self._positive.picker.offer_names(classes, (roles and roles.positive) or None, every)
        self._positive.setVisible(len(classes) > 1)

        self._task.picker.offer(
            ((presenter_of(task).title, task) for task in Task), roles.task if roles else chosen.task
        )
        self._scale.picker.offer(
            ((name, scale) for scale, name in SCALE_NAMES.items()), model.scale if model else chosen.scale
        )
        is_given = bool(study and not study.model.is_derived)
        self._scale.setVisible(
            bool(is_given and model and model.score_columns and classes)
            or (not study and bool(chosen.scale or chosen.scales))
        )
        self._direction.picker.offer(
            [("Higher is positive", False), ("Lower is positive", True)], model and model.lower_is_positive
        )
        self._direction.setVisible(bool(is_given and study and study.scored))
        others = (name for name in classes if roles and name != roles.positive)
        self._negative.picker.offer_names(others, roles and roles.negative, [("All the rest", None)])
        self._negative.setVisible(several and bool(study and study.binary))
        labels = [(f"The label in {name}", name) for name in names if name != actual]
        is_for = model.label if model and model.is_confidence else NO_COLUMN
        self._confidence.picker.offer([("The positive class", NO_COLUMN), *labels], is_for)
        self._confidence.setVisible(
            bool(is_given and study and study.scored and study.scored.has_probabilities and not several)
        )
        kinds = [(f"{kind.title()}: {name}", (kind, name)) for kind in ("count", "weight") for name in names]
        count = roles.weight if roles and roles.weights_are_counts else chosen.count
        weights = ("count", count) if count else ("weight", chosen.weight) if chosen.weight else None
        self._weights.picker.offer([("Count once each", None), *kinds], weights)
        for field, name in (
            (self._cluster, roles.cluster if roles else chosen.cluster),
            (self._time, roles.time if roles and roles.actual else chosen.time),
        ):
            field.picker.offer_names(names, name or NO_COLUMN, [("(none)", NO_COLUMN)])

    def _pick_scale(self, scale: Scale) -> None:
        study = self._session.study
        if study is None:
            self._session.edit(choices.SCALE.to(scale))
        elif scale is not study.model.columns.scale:
            self._session.edit(choices.SCALE_OF.to_entry(study.model.columns.score_columns[0], scale))

    def _pick_direction(self, lower: bool) -> None:
        if (study := self._session.study) and lower != study.model.columns.lower_is_positive:
            self._session.edit(choices.DIRECTIONS.to_entry(study.model.name, lower))

    def _pick_prediction(self, name: Any) -> None:
        state, study = self._session.state, self._session.study
        if study and name in (model.name for model in study.models):
            self._session.edit(choices.FOCUS.to(name))
        elif study and name is not GUESS:
            self._session.edit(lambda one: edits.with_other_prediction(one, name, study))
        elif state:
            columns, table = () if name is GUESS else (name,), state.source.table
            self._session.edit(lambda one: edits.with_predictions(one, columns, table))

    def _pick_weights(self, picked: tuple[str, str] | None) -> None:
        given = dict([picked] if picked else ())
        self._session.edit(
            lambda one: choices.WEIGHT.set(choices.COUNT.set(one, given.get("count")), given.get("weight"))
        )
