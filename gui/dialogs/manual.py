"""The manual, read inside the app."""

import re
from importlib import resources
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from gui.dialogs.basic import Dialog
from gui.widgets import STRETCH, Picker, row

PAGES = {"Guide": "guide.md", "Files": "files.md", "Methods": "methods.md", "Command line": "command-line.md"}
PICTURE_WIDTH = 820


def manual_folder() -> Path:
    """A wheel carries docs/ as resources/manual."""
    packaged = Path(str(resources.files("resources"))) / "manual"
    return packaged if packaged.is_dir() else packaged.parent.parent / "docs"


def _anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class _Browser(QTextBrowser):
    def doSetSource(
        self, name: QUrl | str, type: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource
    ) -> None:
        """Qt gives the headings of Markdown no anchors, so links to them would lead nowhere."""
        super().doSetSource(name, type)
        wanted, block = QUrl(name).fragment(), self.document().begin()
        while wanted and block.isValid():
            if block.blockFormat().headingLevel() and _anchor_of(block.text()) == wanted:
                self.moveCursor(QTextCursor.MoveOperation.End)  # Coming from below leaves the heading at the top.
                self.setTextCursor(QTextCursor(block))
                return
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture = QImage(str(manual_folder() / "images" / QUrl(name).fileName()))
        width = min(PICTURE_WIDTH, picture.width())
        return picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)


class Manual(Dialog):
    edits_the_file = False

    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Sugarcube manual")
        self._browser = _Browser(openExternalLinks=True)
        self._browser.document().setDocumentMargin(16)
        pages = Picker("manual-page", self._show, 14)
        pages.offer(PAGES.items(), PAGES[page])
        self._browser.sourceChanged.connect(lambda source: pages.choose(source.fileName()))
        self.lay_out(row(pages, STRETCH), (self._browser, 1), confirm=None)
        self.resize(920, 660)
        self._show(PAGES[page])

    def _show(self, name: str) -> None:
        self._browser.setSource(QUrl.fromLocalFile(manual_folder() / name))
