"""Puts text on the clipboard, with the form of it that keeps a table's cells."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from core.export.clipboard import Clip
from gui.session import Session


def copy(session: Session | None, clip: Clip, what: str) -> None:
    data = QMimeData()
    data.setText(clip.text)
    if clip.html:
        data.setHtml(clip.html)
    QGuiApplication.clipboard().setMimeData(data)
    if session:
        session.announced.emit(f"Copied {what}.")
