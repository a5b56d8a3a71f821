"""The methods paragraph, to read and to copy."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from core.analysis.study import Study
from core.export.clipboard import Clip, methods_clip
from core.report.contents import methods_of_main_figures, methods_of_report
from gui.clipboard import copy
from gui.dialogs.basic import Dialog
from gui.session import Session
from gui.widgets import STRETCH, Picker, configured, row

SCOPES = (("the main figures", methods_of_main_figures), ("everything in the report", methods_of_report))


class MethodsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, study: Study) -> None:
        super().__init__(parent, "Methods paragraph")
        self._session, self._study, self._clip = session, study, Clip("")
        self._scope = Picker("methods-scope", lambda _: self._work(), 22)
        self._scope.offer(SCOPES, SCOPES[0][1])
        self._text = configured(QPlainTextEdit(), objectName="methods", accessibleName="Methods", readOnly=True)
        self.lay_out(row("Name the methods behind", self._scope, STRETCH), (self._text, 1), confirm="Copy")
        self.accepted.connect(lambda: copy(session, self._clip, "the methods"))
        self.finished.connect(lambda: session.jobs.cancel("methods"))
        self.resize(720, 440)
        self._work()

    def _work(self) -> None:
        self._text.setPlainText("Working it out…")
        self.confirm.setEnabled(False)
        work = partial(self._scope.value, self._study)
        self._session.jobs.run("methods", lambda: methods_clip(work()), self._show)

    def _show(self, clip: Clip) -> None:
        self._clip = clip
        self._text.setPlainText(clip.text)
        self.confirm.setEnabled(True)
