"""Asks which charts to export, in what format and at what size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QWidget

from core.charts.chart import ChartKind
from core.export.images import ImageSize
from gui.dialogs.basic import Dialog
from gui.number_box import NumberBox, count_box
from gui.widgets import STRETCH, Picker, configured, row

FORMATS = {"png": "PNG picture", "svg": "SVG drawing, with text that can be edited", "pdf": "PDF drawing"}
SIZES = {
    "To suit the chart": None,
    "Slide, 16:9": (10.0, 5.63),
    "Half a slide": (5.5, 5.0),
    "Paper, one column": (3.5, 3.0),
    "Paper, full width": (7.0, 4.5),
    "Your own": (6.4, 4.8),
}


@dataclass(frozen=True)
class ChartOrder:
    kinds: Sequence[ChartKind]
    image_format: str
    size: ImageSize


class ExportCharts(Dialog):
    edits_the_file = False

    def __init__(
        self,
        parent: QWidget,
        kinds: Sequence[ChartKind],
        first: ChartKind,
        save: Callable[[ChartOrder], object],
        copy: Callable[[ChartKind, ImageSize], object],
    ) -> None:
        super().__init__(parent, "Export charts")
        self._chart = Picker("chart", lambda _: self._update(), 30)
        self._chart.offer([*((kind.title, [kind]) for kind in kinds), ("All charts, into a folder", None)], [first])
        self._format = Picker("format", lambda _: self._update())
        self._format.offer(((about, name) for name, about in FORMATS.items()), "png")
        self._preset = Picker("size", self._use_preset)
        self._preset.offer(SIZES.items())
        self._width, self._height = (NumberBox(name, 2, 40, percent=False) for name in ("width", "height"))
        self._dpi = configured(count_box("resolution", 50, 1200), singleStep=50, value=300)
        form = QFormLayout()
        form.addRow("&Chart", self._chart)
        form.addRow("&Format", self._format)
        form.addRow("Si&ze", self._preset)
        form.addRow("", row(self._width, "×", self._height, "inches", STRETCH))
        form.addRow("Resolution", row(self._dpi, "dots per inch", STRETCH))
        self._copy = self.lay_out(form, confirm="Save…").addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self._copy.setObjectName("copy")
        self._copy.clicked.connect(lambda: copy(self._chart.value[0], self._size()))
        self._copy.clicked.connect(self.reject)
        self.accepted.connect(lambda: save(ChartOrder(self._chart.value or kinds, self._format.value, self._size())))
        self._use_preset(None)

    def _size(self) -> ImageSize:
        width, height = (self._width.number, self._height.number) if self._preset.value else (None, None)
        return ImageSize(width, height, int(self._dpi.number))

    def _use_preset(self, inches: tuple[float, float] | None) -> None:
        for box, length in zip((self._width, self._height), inches or (6.4, 4.8), strict=True):
            box.show_number(length)
            box.setEnabled(inches is not None)
        self._update()

    def _update(self) -> None:
        self._dpi.setEnabled(self._format.value == "png")
        self._copy.setEnabled(self._chart.value is not None)
