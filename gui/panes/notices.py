"""What must stay in view: filters as chips, and notices that each offer a way to act."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.analysis import edits
from core.charts.inks import BLUE, ORANGE, Ink
from core.results.notes import Remedy
from core.roles.roles import ModelColumns
from core.wording import percent, shortened
from gui import theme
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, column, configured, emptied, holding, literal, row

MOST_NOTICES = 2


class Notice(QWidget):
    def __init__(
        self, text: str, ink: Ink, action: tuple[str, Callable[[], object]] | None, dismiss: Callable[[], object]
    ) -> None:
        super().__init__()
        configured(self, objectName="notice", accessibleName=text)
        self._ink = ink
        buttons = [Button(*action), Button("Hide", dismiss)] if action else [Button("Hide", dismiss)]
        self.setLayout(row((Label(text, wrap=True), 1), *buttons, margin=3))
        self.setContentsMargins(6, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(self._ink, 0.2))
            painter.drawRoundedRect(QRectF(self.rect()), 4, 4)


class Notices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._hidden: set[str] = set()
        self._list = column(spacing=4)
        self.setLayout(self._list)
        self.hide()
        session.changed.connect(self._show)
        session.opened.connect(self._start_afresh)
        session.file_changed.connect(self._tell_of_change)

    def _start_afresh(self) -> None:
        self._hidden.clear()
        self._show()

    def _tell_of_change(self) -> None:
        self._hidden.discard(self._session.disk_notice)
        self._show()

    def _dismiss(self, text: str) -> None:
        self._hidden.add(text)
        self._show()

    def _flip(self, model: ModelColumns) -> None:
        self._session.edit(lambda analysis: edits.with_direction(analysis, model.name, not model.lower_is_positive))

    def _chips(self) -> list[QWidget]:
        assert self._session.state
        conditions, edit, chips = self._session.state.analysis.scenario, self._session.edit, list[QWidget]()

        def add(text: str, remove: Callable[[], object]) -> None:
            chips.append(Button(literal(f"{shortened(text, 50)}  ✕"), remove, "chip", f"{text}\nClick to remove."))
            chips[-1].setMinimumWidth(60)

        for pair in conditions.where:
            add(f"Only {pair[0]}: {pair[1]}", partial(edit, partial(edits.without_filter, pair=pair)))
        if conditions.tune_on:
            add(
                "Cutoff chosen on {}: {}".format(*conditions.tune_on),
                lambda: edit(lambda one: one.with_scenario(tune_on=None)),
            )
        if conditions.prevalence:
            text = f"Figures assume {percent(conditions.prevalence, 4)} are positive"
            add(text, lambda: edit(lambda one: one.with_scenario(prevalence=None)))
        return chips

    def _show(self) -> None:
        state, session = self._session.state, self._session
        assert state
        emptied(self._list)
        if chips := self._chips():
            self._list.addWidget(holding(row(*chips, STRETCH)))
        notices: list[tuple[str, Ink, tuple[str, Callable[[], object]] | None]] = []
        if session.disk_notice:
            notices.append(
                (session.disk_notice, ORANGE, ("Reload", session.reload) if state.analysis.file.exists() else None)
            )
        notices += [(text, ORANGE, None) for text in session.warnings]
        for note in state.notes:
            if note.urgent:
                flip = (
                    ("Flip the direction", partial(self._flip, note.model))
                    if note.remedy is Remedy.FLIP and note.model
                    else None
                )
                notices.append((note.text, ORANGE, flip))
        # A guess that changes the figures is worth one line. The rest are a click away in the status bar.
        guesses = [note.text for note in state.notes if note.remedy is Remedy.ROLES and not note.routine]
        if guesses and state.study and state.study.has_outcomes:
            notices.append((" ".join(guesses[:2]), BLUE, ("Review…", lambda: session.request("assumptions"))))
        for text, ink, action in [notice for notice in notices if notice[0] not in self._hidden][:MOST_NOTICES]:
            self._list.addWidget(Notice(text, ink, action, partial(self._dismiss, text)))
        self.setVisible(self._list.count() > 0)
