"""The window."""

import builtins

import PySide6.QtCore  # noqa: F401

# For `from __feature__`, which is not used here, PySide reads the source of every module that is imported after it.
# That is a sixth of the time to start.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
