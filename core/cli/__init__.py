"""The commands `evaluate` and `fit`."""

COMMANDS = ("evaluate", "fit")
