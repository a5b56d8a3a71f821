"""Drives the real window as a user would, with clicks and keys. Tests, benchmarks and screenshots share it."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QAction, QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox, QWidget

from gui.window import MainWindow

LEFT = Qt.MouseButton.LeftButton
PLAIN, SHIFT, CTRL = (getattr(Qt.KeyboardModifier, f"{key}Modifier") for key in ("No", "Shift", "Control"))
ON_REQUEST = {"Compare": "With another column of this file", "Segments": "Between bands or classes"}


class App:
    def __init__(self, size=(1280, 720)):
        self.window = MainWindow()
        self.session = self.window.session
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowExposed(self.window)

    def close(self):
        while not self.window.close() and self.messages():
            self.click("Discard")
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, until=None, seconds=120):
        """Until the window has nothing left to do."""
        deadline, calm = time.monotonic() + seconds, 0
        while calm < 2:
            assert time.monotonic() < deadline, "the window never came to rest"
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if (until() if until else self.session.is_idle) else 0
            time.sleep(0.002)

    def open(self, path):
        self.window.open_file(path)
        self.wait()

    def all(self, name):
        return [widget for widget in self.window.findChildren(QWidget, name) if widget.isVisible()]

    def __getitem__(self, name):
        found = self.all(name)
        assert found, f"nothing named {name} is in sight"
        return found[0]

    def button(self, text):
        buttons = [one for one in self.window.findChildren(QAbstractButton) if one.isVisible()]
        found = [one for one in buttons if one.objectName() == text or one.text().replace("&", "") == text]
        found = found or [one for one in buttons if one.text().startswith(text)]
        assert found, f"no button {text} is in sight"
        return found[-1]

    def click(self, text):
        button = self.button(text)
        assert button.isEnabled(), f"{text} is disabled"
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.wait()

    def menu(self, text, wait=True):
        action = next(one for one in self.window.findChildren(QAction) if one.text().replace("&", "") == text)
        assert action.isEnabled(), f"{text} is disabled"
        action.trigger()
        if wait:
            self.wait()

    def type(self, name, text, enter=True):
        widget = self[name]
        widget.setFocus()
        QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClicks(widget, text) if text else QTest.keyClick(widget, Qt.Key.Key_Delete)
        if enter:
            QTest.keyClick(widget, Qt.Key.Key_Return)
        self.wait()

    def pick(self, name, text):
        box = self[name]
        self._pick_in(box, box.findText(text), f"{name} offers no {text}")

    def _pick_in(self, box, place, complaint):
        assert place >= 0, complaint
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(place, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def break_down(self, column):
        """On the Segments tab: from the list of columns, or by the picker once one is open."""
        if self.all("segment"):
            self.pick("segment", column)
        else:
            self.click_row("searched", list(self.sheet("searched")).index(column))

    def tick(self, name, *texts):
        if name == "models" and not self.all(name):
            self.tab("Models", "comparison-tabs")
        for text in texts:
            ticks = self[name]
            ticks.setCurrentRow(ticks.names.index(text))
            QTest.keyClick(ticks, Qt.Key.Key_Space)
            self.wait()

    def pick_answer(self, topic, label, place=0):
        """By the start of its text, which goes on with some of its values."""
        box = self.all(f"answer-{topic}")[place]
        self._pick_in(box, box.findText(label, Qt.MatchFlag.MatchStartsWith), f"{topic} offers no {label}")

    def answer(self, positive=None, pairs=()):
        """Answers the question that is in view."""
        for place, text in enumerate(pairs):
            self.pick_answer("same_class" if self.all("answer-same_class") else "class_score", text, place)
        self.click(positive or "Continue")

    def tabs(self, name="tabs"):
        """Those that have room on the screen."""
        bar = self[name].tabBar()
        return [bar.tabText(at) for at in range(bar.count()) if bar.isTabVisible(at) and bar.tabRect(at).width()]

    def tab(self, title, name="tabs", wait=True):
        bar = self[name].tabBar()
        place = [bar.tabText(place) for place in range(bar.count())].index(title)
        if name == "tabs" and title in ON_REQUEST and not bar.isTabVisible(place):
            self.menu(ON_REQUEST[title])
        assert bar.isTabVisible(place), f"there is no tab {title}"
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        if wait:
            self.wait()

    def click_chart(self, name, x, y):
        widget, point = self[name].plot.position_of(x, y)
        QTest.mouseClick(widget, LEFT, pos=point)
        self.wait()

    def drag_chart(self, name, start, end, keys=PLAIN):
        (widget, first), (_, last) = (self[name].plot.position_of(*point) for point in (start, end))
        QTest.mousePress(widget, LEFT, keys, first)
        for step in range(1, 5):
            QTest.mouseMove(widget, first + (last - first) * step / 4)
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, keys, last)
        self.wait()

    def scroll_chart(self, name, x, y, notches, keys=CTRL):
        """Says whether the chart kept the wheel to itself."""
        return self._turn_wheel(*self[name].plot.position_of(x, y), notches, keys)

    def scroll(self, name, notches):
        return self._turn_wheel(self[name], QPoint(9, 9), notches, PLAIN)

    def _turn_wheel(self, widget, point, notches, keys):
        places, turn = (QPointF(point), QPointF(widget.mapToGlobal(point))), QPoint(0, 120 * notches)
        event = QWheelEvent(*places, QPoint(), turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(widget, event)
        self.wait()
        return event.isAccepted()

    def chart_menu(self, name, text):
        point = QPoint(9, 9)
        QApplication.sendEvent(self[name], QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, point, point))
        menu = QApplication.activePopupWidget()
        actions = (action for part in (menu, *menu.findChildren(QMenu)) for action in part.actions())
        next(action for action in actions if action.text() == text).trigger()
        menu.close()
        self.wait()

    def click_row(self, name, row):
        QTest.mouseClick(self[name].viewport(), LEFT, pos=self[name].row_rect(row).center())
        self.wait()

    def will_choose(self, *paths):
        """Types each path into the next file dialog that opens."""
        waiting, timer = list(paths), QTimer(self.window, interval=10)

        def answer():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog) and dialog.isVisible():
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
                if not waiting:
                    timer.stop()
                dialog.accept()

        timer.timeout.connect(answer)
        timer.start()

    def report(self, path):
        self.menu("Report…")
        self.will_choose(path)
        self.click("confirm")

    def messages(self):
        return [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]

    def message(self):
        """The one message that is showing, which is then closed."""
        (box,) = self.messages()
        text = box.text()
        box.close()
        self.wait()
        return text

    def shown(self, key):
        return self[f"figure-{key}"].value.text()

    def sheet(self, name):
        return {row[0]: row[1:] for row in self[name].sheet.rows}

    @property
    def counts(self):
        """TP, FP, FN and TN, as the grid describes them."""
        parts = self["confusion"].accessibleDescription().split(", ")
        return tuple(float(part.split()[0].replace(",", "")) for part in parts)

    def column(self, name, most=None):
        model = self.window.findChild(QWidget, "rows").model()
        place = [model.headerData(one, Qt.Orientation.Horizontal) for one in range(model.columnCount())].index(name)
        return [model.index(row, place).data() for row in range(min(model.rowCount(), most or model.rowCount()))]
