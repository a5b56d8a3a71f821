"""Pickers for the prediction interval of the model in focus. Only amounts have one."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.analysis import choices, edits
from core.roles.roles import NO_COLUMN, Task
from gui.number_box import NumberBox
from gui.session import Session
from gui.widgets import STRETCH, Picker, configured, row, tip


class IntervalFields(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lower = Picker("lower", lambda name: self._pick(name, self._upper.value), 13)
        self._upper = Picker("upper", lambda name: self._pick(self._lower.value, name), 13)
        self._level = configured(NumberBox("interval-level", 0, 99.999), specialValueText="not stated")
        self._level.setFixedWidth(self.fontMetrics().horizontalAdvance("not stated") + 40)
        self._level.valueChanged.connect(lambda: session.edit(choices.INTERVAL_LEVEL.to(self._level.number or None)))
        self.setFocusProxy(self._level)
        self.setToolTip(tip("The columns between which this model expects the actual value to lie."))
        fields = ("Prediction interval from", self._lower, "to", self._upper, "meant to hold", self._level)
        self.setLayout(row(*fields, STRETCH, spacing=5))
        session.changed.connect(self._show)
        session.unchanged.connect(self._show)

    def _show(self) -> None:
        study = self._session.study
        self.setVisible(is_shown := bool(study and study.roles.task is Task.REGRESSION and study.roles.actual))
        if not (study and is_shown):
            return
        model, picks = study.model.columns, study.analysis.picks
        interval = next(iter(model.intervals), None)
        names = [name for name in study.table.names if name not in (study.roles.actual, model.name)]
        # An end that still lacks its partner stays in view.
        picked = [dict(pairs).get(model.name, NO_COLUMN) for pairs in (picks.lower, picks.upper)]
        for picker, name in zip((self._lower, self._upper), model.ends or picked, strict=False):
            picker.offer_names(names, name, [("(none)", NO_COLUMN)])
        self._level.show_number((interval and interval.level) or 0)
        self._level.setEnabled(interval is not None)

    def _pick(self, lower: str, upper: str) -> None:
        if study := self._session.study:
            self._session.edit(partial(edits.with_interval, model=study.model.columns, lower=lower, upper=upper))
