"""A list of names to tick."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from gui.widgets import configured, tip


class TickList(QListWidget):
    ticked_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=name.replace("-", " "), uniformItemSizes=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumHeight(60)
        self.setSpacing(1)
        self.itemChanged.connect(self.ticked_changed)

    @property
    def names(self) -> list[str]:
        return [self.item(row).text() for row in range(self.count())]

    @property
    def ticked(self) -> list[str]:
        items = (self.item(row) for row in range(self.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def offer(self, names: Iterable[str], ticked: Collection[str]) -> None:
        with QSignalBlocker(self):
            if (names := list(names)) != self.names:
                self.clear()
                for name in names:
                    QListWidgetItem(name, self).setToolTip(tip(name))
            for row, name in enumerate(names):
                self.item(row).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
