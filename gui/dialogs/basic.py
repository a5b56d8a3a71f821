"""Message boxes, file pickers, and the frame that the other dialogs share."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QPushButton, QWidget

from core.export.files import unused_name
from core.wording import joined, without_flags
from gui.widgets import Part, column, settings

Buttons = QDialogButtonBox.StandardButton
_KNOWN_FORMATS = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".pptx", ".xls", ".xlsx", ".csv"),
    *(".png", ".jpg", ".tif", ".tiff", ".svg", ".eps"),
)


def tell(
    parent: QWidget | None,
    text: str,
    *offers: tuple[str, Callable[[], object]],
    details: str = "",
    problem: bool = True,
    way_back: QMessageBox.StandardButton = QMessageBox.StandardButton.Close,
) -> None:
    """Shows a message without stopping the program."""
    box = QMessageBox(
        QMessageBox.Icon.Warning if problem else QMessageBox.Icon.Information, "Sugarcube", "", parent=parent
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(without_flags(text))
    box.setDetailedText(details)
    close = box.addButton(way_back)
    box.setDefaultButton(close)
    box.setEscapeButton(close)
    for label, act in offers:
        box.addButton(label, QMessageBox.ButtonRole.ActionRole).clicked.connect(lambda _=False, act=act: act())
    box.open()


def _last_folder() -> Path:
    return Path(str(settings().value("folder", Path.cwd())))


def _picked(name: str, is_folder: bool = False) -> Path | None:
    if name:
        settings().setValue("folder", name if is_folder else str(Path(name).parent))
    return Path(name) if name else None


def ask_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _picked(QFileDialog.getOpenFileName(parent, title, str(_last_folder()), f"{kinds};;All files (*)")[0])


def ask_to_open_several(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), f"{kinds};;All files (*)")[0]
    return [path for name in names if (path := _picked(name))]


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    return _picked(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())), is_folder=True)


def usual_first(title: str, kinds: dict[str, str]) -> dict[str, str]:
    """Starts with the kind of file that was last saved under this title."""
    last = settings().value(f"formats/{title}")
    return dict(sorted(kinds.items(), key=lambda kind: kind[0] != last))


def ask_to_save(
    parent: QWidget, title: str, stem: str, kinds: dict[str, str], suffix: str = "", part: str = ""
) -> Path | None:
    """`kinds` maps a suffix to its description. A name with no format's suffix gets the chosen one.

    The format is remembered by `title`. `part` says what is saved, if that is not the whole.
    """
    filters = {f"{about} (*{own})": own for own, about in usual_first(title, kinds).items()}
    start = next(text for text, own in filters.items() if own == suffix or not suffix)
    offered = _last_folder() / (re.sub(r'[\\/:*?"<>|“”\x00-\x1f]', "", stem) + filters[start])
    chosen, kind = QFileDialog.getSaveFileName(
        parent, title + f": only {part}" * bool(part), str(offered), ";;".join(filters), start
    )
    if not (path := _picked(chosen)):
        return None
    if path.suffix.lower() not in kinds:
        if path.suffix.lower() in _KNOWN_FORMATS:
            way = " For a PDF, open that file and print it." * (path.suffix.lower() == ".pdf")
            tell(parent, f"{path.name} was not saved. Its name must end in {joined(kinds, joiner='or')}.{way}")
            return None
        # The dialog has not asked about replacing a file of the longer name.
        path = unused_name(path.with_name(path.name + filters.get(kind, filters[start])))
    settings().setValue(f"formats/{title}", path.suffix.lower())
    return path


class Dialog(QDialog):
    """One that `edits_the_file` is closed when another file takes that one's place."""

    edits_the_file = True

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: Part, confirm: str | None) -> QDialogButtonBox:
        buttons = QDialogButtonBox(Buttons.Cancel if confirm else Buttons.Close)
        if confirm:
            self.confirm: QPushButton = buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
            self.confirm.setObjectName("confirm")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(*parts, buttons, margin=14, spacing=10))
        if confirm:  # A dialog knows only of a default that is set once it is inside. Else Enter would cancel.
            self.confirm.setDefault(True)
        return buttons
