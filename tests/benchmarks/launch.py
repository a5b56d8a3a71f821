"""Starts the app as `sugarcube` does, and leaves as soon as its window is painted."""

import os
import sys

from PySide6.QtWidgets import QMainWindow

import main

show = QMainWindow.show


def show_and_leave(window):
    from PySide6.QtTest import QTest

    show(window)
    assert QTest.qWaitForWindowExposed(window)
    window.repaint()
    os._exit(0)


QMainWindow.show = show_and_leave
sys.argv = ["sugarcube"]
main.main()
