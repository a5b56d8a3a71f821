"""Something that was assumed or left out, with the way to change it."""

from dataclasses import dataclass
from enum import Enum, auto

from core.roles.roles import ModelColumns


class Remedy(Enum):
    NONE = auto()
    READING = auto()
    ROLES = auto()
    FLIP = auto()
    SEARCH = auto()
    FIND = auto()
    CLUSTER = auto()
    REFIT = auto()
    RECALIBRATE = auto()
    REFERENCE = auto()
    OTHER_DATA = auto()
    RUNS = auto()
    TARGETS = auto()
    SERIES = auto()


@dataclass(frozen=True)
class Note:
    """An `urgent` note changes how the figures should be taken, and a `shown` one is good to know. Both are shown
    without being asked for. A `routine` note is one that every file gets.
    """

    text: str
    remedy: Remedy = Remedy.NONE
    urgent: bool = False
    shown: bool = False
    routine: bool = False
    model: ModelColumns | None = None
    column: str | None = None
