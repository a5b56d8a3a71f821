"""Puts the parts together."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QMainWindow, QMessageBox, QStackedWidget

from core.export.drafts import discard_drafts
from gui import theme
from gui.actions import Actions
from gui.dialogs.basic import Dialog, tell
from gui.disk_watch import DiskWatch
from gui.faults import survivable
from gui.opening import dropped_paths
from gui.pages.welcome import Welcome
from gui.panes.chart_pane import ChartPane
from gui.panes.open_offer import OpenOffer
from gui.panes.status import StatusBar
from gui.session import Session
from gui.state import Moment, state_at
from gui.widgets import configured, scrolling, settings
from gui.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        configured(self, windowTitle="Sugarcube", acceptDrops=True)
        self.setWindowIcon(QIcon(theme.icon_path()))
        self.session = Session(self)
        self.session.changed.connect(self._show_workspace)
        self.session.failed.connect(self._tell)
        self.session.leaving.connect(self._close_dialogs)
        self.workspace = Workspace(self.session)
        self.session.leaving.connect(self._scroll_back)
        theme.outline_fields()
        self._stack = QStackedWidget()
        self._stack.addWidget(scrolling(Welcome(self.session)))
        self._stack.addWidget(self.workspace)
        self.setCentralWidget(self._stack)
        self.setStatusBar(StatusBar(self.session))
        self.statusBar().addPermanentWidget(to_open := OpenOffer(self.session))
        self._actions = Actions(self, self.session, self.workspace)
        self._actions.exporting.stopped.connect(self._tell)
        self._actions.exporting.written.connect(to_open.offer)
        self._closes_when_written = False
        self.session.jobs.changed.connect(self._close_if_written)
        DiskWatch(self.session)
        self.session.warm_up.add(self._making_first_page())
        self.resize(1280, 720)
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def open_file(self, path: str | os.PathLike[str]) -> None:
        """Returns at once, and loads in the background."""
        self._actions.opening.open(Path(path))

    def open_files(self, paths: list[Path]) -> None:
        """As one table, such as the files of several models."""
        self._actions.opening.open_together(paths)

    def _making_first_page(self) -> Iterator[object]:
        self.workspace.build_page(self.workspace.tabs.currentIndex())
        yield None
        yield from (pane.plot for pane in self.workspace.findChildren(ChartPane))

    def _show_workspace(self) -> None:
        assert self.session.state
        self._stack.setCurrentWidget(self.workspace)
        self.setWindowTitle(f"{self.session.state.analysis.data_name} – Sugarcube")

    def _scroll_back(self) -> None:
        """Another file starts at the top of every pane."""
        for area in self.workspace.findChildren(QAbstractScrollArea):
            if not isinstance(area, QGraphicsView):
                area.verticalScrollBar().setValue(0)
                area.horizontalScrollBar().setValue(0)

    def _tell(self, text: str, offers: Sequence[tuple[str, Callable[[], object]]] = ()) -> None:
        self._closes_when_written = False
        tell(self, text, *offers)

    def _close_dialogs(self) -> None:
        for dialog in self.findChildren(Dialog):
            if dialog.edits_the_file:
                dialog.reject()

    @survivable
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            QTimer.singleShot(0, self, theme.outline_fields)
            QTimer.singleShot(0, self, partial(theme.repaint_styled, self))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_files(dropped_paths(event.mimeData()))

    def _close_if_written(self) -> None:
        if self._closes_when_written and not self._actions.exporting.is_writing:
            self.close()

    def _ask_about_pasted(self, moment: Moment) -> None:
        def discard() -> None:
            del self._actions.opening.pasted.unsaved[file]
            QTimer.singleShot(0, self, self.close)

        file, state, study = moment.saved.analysis.file, self.session.state, self.session.study
        if state and state.analysis.file != file:
            keep = "Go back to it", lambda: self.session.open(file.name, lambda: state_at(moment, []))
        else:
            keep = "Save…", lambda: self._actions.exporting.save_analysis(then=lambda *_: self.close())
        text = "A pasted table has work on it that is not saved. It has no file, so closing discards both."
        offers = [keep] * bool(study or keep[0] != "Save…") + [("Discard", discard)]
        tell(self, text, *offers, way_back=QMessageBox.StandardButton.Cancel)

    def wind_down(self) -> None:
        """Leaves nothing half-written, and nothing unremembered."""
        self.session.shut_down()
        self._actions.opening.remembering.write()
        self._actions.opening.pasted.tidy_up()
        discard_drafts()

    def closeEvent(self, event: QCloseEvent) -> None:
        """An export that is under way is finished first, unless the user cancels it."""
        self._closes_when_written = self._actions.exporting.is_writing
        if self._closes_when_written:
            self.session.announced.emit("Closing once the export is written.")
            event.ignore()
        elif unsaved := self._actions.opening.pasted.unsaved:
            self._ask_about_pasted(next(reversed(unsaved.values())))
            event.ignore()
        else:
            settings().setValue("geometry", self.saveGeometry())
            self.wind_down()
            super().closeEvent(event)
