"""Starts the app as `sugarcube FILE` does, and prints its longest freeze until the file is shown and at rest."""

import os
import tempfile
import time

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QMainWindow

import main

show = QMainWindow.show


def show_and_watch(window):
    def tick():
        nonlocal last, longest, calm
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        calm = calm + 1 if window.session.study and window.session.is_idle else 0
        if calm == 20:
            settings.cleanup()
            print(longest * 1000, flush=True)
            os._exit(0)

    show(window)
    last, longest, calm = time.perf_counter(), 0, 0
    timer = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()


settings = tempfile.TemporaryDirectory()
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings.name)
QMainWindow.show = show_and_watch
main.main()
