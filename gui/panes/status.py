"""The status bar: the rows used and left out, what was assumed, and the progress of slow work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from core.results.left_out import from_whom, reason_text, rows_used
from core.results.rows.row_sets import LeftOut
from core.wording import counted, shortened
from gui.session import Session
from gui.widgets import Button, Caption, Label, configured, emptied, holding, literal, row, tip

PROGRESS_MS = 150
MESSAGE_MS = 8_000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._summary = Label()
        self._summary.setObjectName("rows-used")
        self._reasons = row(spacing=0)
        self._message = Caption(muted=False)
        self._message.setObjectName("message")
        self._notes = configured(QToolButton(), objectName="assumptions", visible=False)
        self._notes.clicked.connect(lambda: session.request("assumptions"))
        self._task, self._bar = (
            Label(),
            configured(QProgressBar(), textVisible=False, maximumWidth=160, maximumHeight=14),
        )
        self._progress = holding(row(self._task, self._bar, Button("Cancel", session.jobs.cancel_awaited, "cancel")))
        self._progress.hide()
        whole = holding(row(self._summary, self._reasons, (self._message, 1), self._progress, self._notes, spacing=8))
        whole.setContentsMargins(6, 0, 0, 0)
        whole.setMinimumSize(300, self._progress.sizeHint().height())
        self.addPermanentWidget(whole, 1)

        # Work that ends before the first tick never shows a bar.
        self._ticks = QTimer(self, interval=PROGRESS_MS)
        self._ticks.timeout.connect(self._show_progress)
        self._expiry = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self._message.setText(""))
        session.jobs.changed.connect(self._watch_jobs)
        session.changed.connect(self._show)
        session.announced.connect(self._announce)

    def _announce(self, text: str) -> None:
        self._message.setText(text)
        self._expiry.start()

    def _watch_jobs(self) -> None:
        if not self._session.jobs.awaited:
            self._ticks.stop()
            self._progress.hide()
        elif not self._ticks.isActive():
            self._ticks.start()

    def _show_progress(self) -> None:
        for job in self._session.jobs.awaited[-1:]:
            known = job.share is not None and job.share < 1
            self._task.setText(f"{shortened(job.label, 40)}…")
            self._bar.setRange(0, 1000 if known else 0)
            self._bar.setValue(round((job.share or 0) * 1000))
            self._progress.show()

    def _show(self) -> None:
        state, study = self._session.state, self._session.study
        assert state
        self._message.setText("")
        table = state.source.table
        self._summary.setText(
            f"{shortened(state.analysis.data_name, 44)} · {rows_used(study) if study else counted(table.row_count)}"
        )
        emptied(self._reasons)
        for reason, rows in study.prepared.scope.left_out.items() if study else ():
            text = reason_text(reason, rows) + (from_whom(study, reason) if study else "")
            button = configured(QToolButton(), text=literal(text), autoRaise=True, toolTip=tip("Show these rows."))
            button.clicked.connect(lambda _=False, reason=reason: self._session.show_rows(LeftOut(reason)))
            self._reasons.addWidget(button)
        notes = [note.text for note in state.notes if not note.routine]
        self._notes.setText("What was assumed" + (f" · {counted(len(notes), 'note')}" if notes else ""))
        self._notes.setToolTip(tip("\n".join(notes[:8])))
        self._notes.show()
