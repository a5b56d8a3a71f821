"""The switch between a fit's test rows and its training rows, which every tab obeys."""

from functools import partial

from PySide6.QtWidgets import QToolButton

from core.analysis import fitting
from core.analysis.study import Study
from gui.session import Session
from gui.view import View
from gui.widgets import Label, configured, row

SIDES = {
    False: ("Test rows", "The rows that were held out. They show how the fit does on new cases."),
    True: ("Training rows", "The rows that the fit was made on. They flatter it."),
}


class FitRows(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._buttons: dict[bool, QToolButton] = {}
        for training, (text, hint) in SIDES.items():
            name = text.lower().replace(" ", "-")
            button = self._buttons[training] = configured(QToolButton(), objectName=name, text=text, toolTip=hint)
            configured(button, checkable=True, autoRaise=True)
            button.clicked.connect(lambda _=False, training=training: self._pick(training))
        self.setLayout(row(Label("Judge the fit on", muted=True), *self._buttons.values(), spacing=4))
        self.hide()
        session.changed.connect(self._offer)
        session.unchanged.connect(self.refresh)

    def applies(self, study: Study) -> object:
        return study.model.fit and study.model.fit.train and study.model.fit.test

    def _offer(self) -> None:
        self.setVisible(bool(self.session.study and self.applies(self.session.study)))

    def rebuild(self, study: Study) -> None:
        for training, button in self._buttons.items():
            button.setChecked(training == bool(fitting.training_filters(study.analysis, study.source)))

    def _pick(self, training: bool) -> None:
        if (study := self.session.study) and (fit := study.model.fit):
            self.session.edit(partial(fitting.judged_on, fit=fit, source=study.source, training=training))
