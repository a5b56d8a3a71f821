"""A journey makes choices in the window, and names the flags that those have."""

from collections import namedtuple

import numpy as np

from tests.months import MARCH

RICH = MARCH.assign(
    points=(850 - 500 * MARCH["score"] ** 0.5 + MARCH["age"]).round(),
    n=MARCH["id"] % 3 + 1,
    grade=np.where(MARCH["id"] % 7 == 0, "unsure", MARCH["actual"]),
)

Journey = namedtuple("Journey", "steps flags")


def journey(flags):
    return lambda steps: Journey(steps, flags.split())


def pick_value(app, button, column, value):
    app.click(button)
    app.pick("column", column)
    app.type("value", value)
