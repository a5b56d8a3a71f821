"""Offers to open the file that was last exported."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from core.wording import shortened
from gui import theme
from gui.session import Session
from gui.widgets import Button, literal, tip


class OpenOffer(Button):
    """It stays until the results change, and the file no longer shows them."""

    def __init__(self, session: Session) -> None:
        super().__init__("", self._open, "open-export")
        self._session, self._path = session, Path()
        self.setFont(theme.font(1, True))
        self.hide()
        for signal in (session.changed, session.moved):
            signal.connect(self.hide)

    def offer(self, path: Path) -> None:
        self._path = path.absolute()
        self.setText(literal(f"Open {shortened(path.name, 32)}"))
        self.setToolTip(tip(str(self._path)))
        self.show()

    def _open(self) -> None:
        self.hide()
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._path)):
            self._session.failed.emit(f"No program here could open {self._path}.")
