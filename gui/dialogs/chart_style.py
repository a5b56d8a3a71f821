"""The export dialog's two forms: how a chart looks, and what it says. Each hands over edits of a `Style`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from core.analysis.style import DPI, FONT_POINTS, Legend, Size, Style, Unit
from core.export.panels import Panel
from core.wording import shortened
from gui.number_box import LARGEST, NumberBox, count_box
from gui.widgets import STRETCH, Label, Picker, column, configured, row, tip

Edited = Callable[[Callable[[Style], Style]], object]

_UNITS = {"mm": Unit.MILLIMETRES, "inches": Unit.INCHES, "pixels": Unit.PIXELS}
_LEGENDS = {"Below": Legend.BELOW, "On the right": Legend.RIGHT, "Inside": Legend.INSIDE, "None": Legend.NONE}
_PARTS = {"headings": "Automatic titles", "grid": "Grid", "cutoff": "Cutoff", "intervals": "Interval bands"}


def _optional_box(name: str, high: float) -> NumberBox:
    return configured(NumberBox(name, 0, high, percent=False), specialValueText="auto")


class LookForm(QWidget):
    def __init__(self, edited: Edited) -> None:
        super().__init__()
        self._edited, self._fonts = edited, list[str]()
        self._width, self._height = (_optional_box(name, LARGEST) for name in ("width", "height"))
        self._unit = Picker("unit", lambda unit: edited(lambda style: style.in_unit(unit)), 6)
        self._unit.offer(_UNITS.items(), Unit.MILLIMETRES)
        self._dpi = configured(count_box("resolution", *DPI), singleStep=50)
        self._font = Picker("font", partial(self._set, "font"))
        self._font_size = _optional_box("font-size", FONT_POINTS[1])
        self._colours = Picker("colours", partial(self._set, "greyscale"))
        self._colours.offer([("Colour", False), ("Greyscale, with dashes", True)])
        self._legend = Picker("legend", partial(self._set, "legend"))
        self._legend.offer(_LEGENDS.items())
        for box in (self._width, self._height):
            box.valueChanged.connect(self._set_size)
        self._dpi.valueChanged.connect(lambda dpi: self._set("dpi", int(dpi)))
        self._font_size.valueChanged.connect(lambda size: self._set("font_size", size or None))
        self._parts, parts = {}, QGridLayout()
        for place, (field, text) in enumerate(_PARTS.items()):
            tick = self._parts[field] = configured(QCheckBox(text), objectName=f"show-{field}")
            tick.clicked.connect(lambda _=False, field=field, tick=tick: self._set(field, tick.isChecked()))
            parts.addWidget(tick, *divmod(place, 2))
        form = self._form = QFormLayout(self)
        form.addRow("Size", row(self._width, "×", self._height, (self._unit, 1)))
        form.addRow("Resolution", row(self._dpi, "dots per inch", STRETCH))
        form.addRow("F&ont", self._font)
        form.addRow("Font size", row(self._font_size, "points", STRETCH))
        form.addRow("Colo&urs", self._colours)
        form.addRow("&Legend", self._legend)
        form.addRow("Show", parts)

    def _set(self, field: str, value: Any) -> None:
        self._edited(lambda style: replace(style, **{field: value}))

    def _set_size(self) -> None:
        width, height = self._width.value(), self._height.value()
        self._set("size", Size(width, height or None, self._unit.value) if width else None)

    def offer_fonts(self, names: list[str]) -> None:
        self._fonts = names

    def show_style(self, style: Style, in_pixels: bool) -> None:
        size = style.size or Size(0, unit=self._unit.value)
        numbers = (size.width, size.height, style.dpi, style.font_size)
        for box, number in zip((self._width, self._height, self._dpi, self._font_size), numbers, strict=True):
            if box.value() != (number or 0):  # Else what is being typed would be lost.
                box.show_number(number or 0)
        self._height.setEnabled(style.size is not None)
        self._dpi.setEnabled(in_pixels or size.unit is Unit.PIXELS)
        self._unit.choose(size.unit)
        fonts = dict.fromkeys([*self._fonts, *filter(None, [style.font])])
        self._font.offer_names(fonts, style.font, first=[("Standard", None)])
        self._colours.choose(style.greyscale)
        self._legend.choose(style.legend)
        for field, tick in self._parts.items():
            tick.setChecked(getattr(style, field))

    def show_parts(self, has_cutoff: bool, has_intervals: bool, has_legend: bool) -> None:
        """Only what the chart has is offered."""
        self._parts["cutoff"].setVisible(has_cutoff)
        self._parts["intervals"].setVisible(has_intervals)
        self._form.setRowVisible(self._legend, has_legend)


def _with_text(style: Style, field: str, key: str, ours: str, text: str) -> Style:
    """Only what differs from our own text is kept, so that the rest still follows the data."""
    pairs = dict(getattr(style, field)) | {key: text}
    kept: Any = tuple(pair for pair in pairs.items() if pair != (key, ours))
    return replace(style, **{field: kept})


class _Slot(NamedTuple):
    """A text box, by its object `name`, and the `field` of `Style` and the `key` there that it edits."""

    label: str
    name: str
    field: str
    key: str


def _slots(panel: Panel) -> list[_Slot]:
    entries = dict.fromkeys(entry.name for entry in panel.entries)
    return [
        _Slot("Title", "text-title", "titles", panel.key),
        _Slot("Subtitle", "text-subtitle", "subtitles", panel.key),
        _Slot("X axis", "text-x", "names", panel.x.label),
        _Slot("Y axis", "text-y", "names", panel.y.label),
        *(_Slot(name, f"legend-name-{number}", "names", name) for number, name in enumerate(entries, start=1)),
    ]


class TextsForm(QWidget):
    """Our subtitle is only shown behind its box. Its figures follow the data, which an edited copy would not."""

    def __init__(self, edited: Edited) -> None:
        super().__init__()
        self._edited, self._form = edited, QFormLayout()
        self._boxes: dict[_Slot, QLineEdit | QPlainTextEdit] = {}
        self._title = ""
        self.setLayout(column(self._form, STRETCH, margin=9))

    def _ours(self, slot: _Slot) -> str:
        return {"titles": self._title, "subtitles": "", "names": slot.key}[slot.field]

    def _box_for(self, slot: _Slot) -> QLineEdit | QPlainTextEdit:
        def typed(text: str) -> None:
            self._edited(partial(_with_text, field=slot.field, key=slot.key, ours=self._ours(slot), text=text))

        if slot.field != "subtitles":
            line = QLineEdit(placeholderText="none")
            line.textEdited.connect(typed)
            return line
        lines = configured(QPlainTextEdit(), tabChangesFocus=True, fixedHeight=6 * self.fontMetrics().height())
        lines.textChanged.connect(lambda: typed(lines.toPlainText()))
        return lines

    def _lay_out(self, slots: Sequence[_Slot]) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self._boxes = {slot: self._box_for(slot) for slot in slots}
        for slot, box in self._boxes.items():
            if slot.name == "legend-name-1":
                self._form.addRow(Label("Names in the legend", bold=True))
            configured(box, objectName=slot.name, accessibleName=slot.label)
            self._form.addRow(configured(Label(shortened(slot.label, 16)), toolTip=tip(slot.label)), box)

    def show_panel(self, panel: Panel, style: Style) -> None:
        """`panel` is in our own words. A box that already holds its text is left alone, as it may be being typed in."""
        self._title = panel.title
        if (slots := _slots(panel)) != list(self._boxes):
            self._lay_out(slots)
        for slot, box in self._boxes.items():
            text = dict(getattr(style, slot.field)).get(slot.key, self._ours(slot))
            with QSignalBlocker(box):
                if isinstance(box, QPlainTextEdit):
                    box.setPlaceholderText(panel.subtitle or "none")
                    if box.toPlainText() != text:
                        box.setPlainText(text)
                elif box.text() != text:
                    configured(box, text=text, cursorPosition=0)
