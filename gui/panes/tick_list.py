"""A list of names to tick."""

from collections.abc import Collection, Iterable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from gui.widgets import configured, tip

CONTROL_WIDTH = 180


class TickList(QListWidget):
    ticked_changed = Signal()

    def __init__(self, name: str) -> None:
        self._controls: dict[str, QWidget] = {}
        super().__init__()
        configured(self, objectName=name, accessibleName=name.replace("-", " "), uniformItemSizes=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumHeight(60)
        self.setSpacing(1)
        self.itemChanged.connect(self.ticked_changed)

    @property
    def names(self) -> list[str]:
        return [self.item(place).text() for place in range(self.count())]

    @property
    def ticked(self) -> list[str]:
        items = (self.item(place) for place in range(self.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def offer(self, names: Iterable[str], ticked: Collection[str]) -> None:
        with QSignalBlocker(self):
            if (names := list(names)) != self.names:
                self.clear()
                for name in names:
                    QListWidgetItem(name, self).setToolTip(tip(name))
            for place, name in enumerate(names):
                self.item(place).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)

    def adorn(self, icons: Mapping[str, QIcon], controls: Mapping[str, QWidget]) -> None:
        """Puts icons before some names, and controls at the end of their lines, in place of any earlier ones."""
        with QSignalBlocker(self):
            for place, name in enumerate(self.names):
                self.item(place).setIcon(icons.get(name, QIcon()))
        for old in self._controls.values():
            old.hide()
            old.deleteLater()
        self._controls = dict(controls)
        for control in controls.values():
            control.setParent(self.viewport())
            control.show()
        self.updateGeometries()

    def updateGeometries(self) -> None:
        """Qt's own widgets for items would take the clicks and keys that tick them."""
        super().updateGeometries()
        for place, name in enumerate(self.names if self._controls else ()):
            if control := self._controls.get(name):
                line = self.visualItemRect(self.item(place))
                control.setGeometry(self.viewport().width() - CONTROL_WIDTH, line.top(), CONTROL_WIDTH, line.height())
