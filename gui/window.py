"""Puts the parts together."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from gui import theme
from gui.actions import Actions
from gui.dialogs.basic import tell
from gui.disk_watch import DiskWatch
from gui.opening import dropped_path
from gui.pages.welcome import Welcome
from gui.panes.status import StatusBar
from gui.session import Session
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
        self.workspace = Workspace(self.session)
        self._stack = QStackedWidget()
        self._stack.addWidget(scrolling(Welcome(self.session)))
        self._stack.addWidget(self.workspace)
        self.setCentralWidget(self._stack)
        self.setStatusBar(StatusBar(self.session))
        self._actions = Actions(self, self.session, self.workspace)
        self._closes_when_written = False
        self.session.jobs.changed.connect(self._close_if_written)
        DiskWatch(self.session)
        self.workspace.build_page(self.workspace.tabs.currentIndex())
        self.resize(1280, 720)
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def open_file(self, path: str | os.PathLike[str]) -> None:
        """Returns at once, and loads in the background."""
        self._actions.opening.open(Path(path))

    def _show_workspace(self) -> None:
        assert self.session.state
        self._stack.setCurrentWidget(self.workspace)
        self.setWindowTitle(f"{self.session.state.analysis.file.name} – Sugarcube")

    def _tell(self, text: str) -> None:
        self._closes_when_written = False
        tell(self, text)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_path(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_path(event.mimeData()):
            self.open_file(path)

    def _close_if_written(self) -> None:
        if self._closes_when_written and not self._actions.exporting.is_writing:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        """An export that is under way is finished first, unless the user cancels it."""
        self._closes_when_written = self._actions.exporting.is_writing
        if self._closes_when_written:
            self.session.announced.emit("Closing once the export is written.")
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        self.session.jobs.shut_down()
        self._actions.opening.tidy_up()
        super().closeEvent(event)
