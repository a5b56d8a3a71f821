"""Starts the app as `sugarcube` does, and leaves as soon as its window is painted."""

import os
import sys

from PySide6.QtCore import QTimer

import main
from gui.window import MainWindow

MainWindow.paintEvent = lambda window, event: QTimer.singleShot(0, lambda: os._exit(0))
sys.argv = ["sugarcube"]
main.main()
