"""Asks which charts to export and in what style, beside a preview that follows every change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDialogButtonBox, QFormLayout, QLineEdit, QTabWidget, QWidget

from core.analysis.study import Study
from core.analysis.style import MM_PER_INCH, PRESETS, Preset, Style
from core.charts.catalog import panels_for
from core.charts.chart import ChartKind
from core.charts.layers import Part
from core.export.images import PIXEL_FORMATS, Image, check_pixels, font_names, image_of
from core.export.panels import Subject
from core.metrics.metric import Effort
from core.problems import InputError
from core.wording import without_flags
from gui.dialogs.basic import Dialog
from gui.dialogs.chart_style import LookForm, TextsForm
from gui.faults import survivable
from gui.jobs import Jobs
from gui.panes.tick_list import TickList
from gui.widgets import STRETCH, Button, Caption, Picker, column, configured, holding, row, scrolling

FORMATS = {
    "png": "PNG picture",
    "tiff": "TIFF picture, as journals ask for",
    "svg": "SVG drawing, with text that can be edited",
    "pdf": "PDF drawing",
}
PANELS, ALL = "Several charts as panels A, B, C", "All charts, into a folder"
_BORDER = 14


@dataclass(frozen=True)
class ChartOrder:
    """Each of the `figures` is one file, of one chart or of several panels."""

    figures: Sequence[Sequence[ChartKind]]
    image_format: str
    style: Style


class Preview(QWidget):
    """A figure as a sheet of paper on a desk."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="preview", accessibleName="Preview", minimumSize=QSize(300, 260))
        self.picture = QImage()

    @property
    def room(self) -> tuple[int, int]:
        """In the screen's own pixels."""
        size = (self.size() - QSize(2 * _BORDER, 2 * _BORDER)) * self.devicePixelRatioF()
        return size.width(), size.height()

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    @survivable
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(128, 128, 128, 70))
            spare = self.size() - self.picture.deviceIndependentSize().toSize()
            painter.drawImage(spare.width() // 2, spare.height() // 2, self.picture)


class ExportCharts(Dialog):
    """`keep` gets the style whenever the dialog is not cancelled."""

    edits_the_file = False

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        study: Study,
        kinds: Sequence[ChartKind],
        first: ChartKind,
        image_format: str,
        keep: Callable[[Style], object],
        save: Callable[[ChartOrder], object],
        copy: Callable[[ChartOrder], object],
    ) -> None:
        super().__init__(parent, "Export charts")
        self._jobs, self._study, self._kinds, self._first = jobs, study, kinds, first
        self._offered = panels_for(study)
        self._style, self._keep = study.analysis.looks.style, keep
        self._subjects: dict[ChartKind, Subject] = {}
        self._is_stale = False

        self._chart = Picker("chart", self._pick_chart, 24)
        several = [(PANELS, PANELS), (ALL, ALL)] if len(kinds) > 1 else []
        self._chart.offer([*((kind.title, kind) for kind in kinds), *several], first)
        self._panels = configured(TickList("panels"), fixedHeight=9 * self.fontMetrics().height() + 22)
        self._panels.setToolTip(
            "Tick the charts in the order of their letters. One with a model's name shows it alone."
        )
        self._panels.ticked_changed.connect(self._tick_panels)
        self._format = Picker("format", lambda _: self._update())
        self._format.offer(((about, name) for name, about in FORMATS.items()), image_format)
        self._preset = configured(Picker("preset", self._pick_preset), placeholderText="Your own")
        self._preset.offer((preset.title, preset) for preset in PRESETS.values())
        self._order = QFormLayout()
        for label, field in (
            ("&Chart", self._chart),
            ("", self._panels),
            ("&Format", self._format),
            ("&Preset", self._preset),
        ):
            self._order.addRow(label, field)

        self._look, self._texts = LookForm(self._edit), TextsForm(self._edit)
        self._texts_of = Picker("texts-of", lambda _: self._update())
        reset = Button("Reset the texts", self._reset_texts, "reset-texts", "For every chart of this analysis.")
        tabs = configured(QTabWidget(), objectName="style-tabs")
        tabs.addTab(scrolling(self._look), "Loo&k")
        tabs.addTab(
            holding(
                column((scrolling(self._texts), 1), row((self._texts_of, 100), STRETCH, reset, margin=6), spacing=0)
            ),
            "&Texts",
        )
        controls = holding(column(self._order, (tabs, 1)))
        controls.setFixedWidth(self._look.sizeHint().width() + 24)

        self._preview, self._about = Preview(), configured(Caption(lines=3), objectName="about-figure")
        self._preview.resized.connect(self._draw)
        buttons = self.lay_out(
            (row(controls, (column((self._preview, 1), self._about), 1), spacing=12), 1), confirm="Save…"
        )
        self._copy = Button("Copy", partial(self._finish, copy), "copy", "Copies the chart as a picture.")
        hint = "Saves no file, but keeps this style for the report and later exports. Save and Copy keep it too."
        self._keep_only = Button("Use in the report", partial(self._finish, lambda order: None), "keep-style", hint)
        for button in (self._keep_only, self._copy):
            buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        self.accepted.connect(partial(self._hand_over, save))
        self.finished.connect(self._stop)
        self.resize(QSize(1040, 620).boundedTo(self.screen().availableSize() - QSize(40, 60)))
        self._update()
        jobs.run((self, "fonts"), font_names, self._offer_fonts)

    @property
    def _figures(self) -> list[list[ChartKind]]:
        chosen = self._chart.value
        if chosen == PANELS:
            return [[self._offered[name] for name in self._style.panels if name in self._offered]]
        return [[kind] for kind in self._kinds] if chosen == ALL else [[chosen]]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a box only puts its value into the preview."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QAbstractSpinBox | QLineEdit)):
            super().keyPressEvent(event)

    def _allow(self, can_be_drawn: bool) -> None:
        for button in (self.confirm, self._keep_only, self._copy):
            button.setEnabled(can_be_drawn and not (button is self._copy and self._chart.value == ALL))

    def _hand_over(self, act: Callable[[ChartOrder], object]) -> None:
        self._keep(self._style)
        act(ChartOrder(self._figures, self._format.value, self._style))

    def _finish(self, act: Callable[[ChartOrder], object]) -> None:
        self._hand_over(act)
        self.reject()

    def _stop(self) -> None:
        for channel in ("fonts", "preview"):
            self._jobs.cancel((self, channel))

    def _offer_fonts(self, names: list[str]) -> None:
        self._look.offer_fonts(names)
        self._look.show_style(self._style, self._format.value in PIXEL_FORMATS)

    def _edit(self, change: Callable[[Style], Style]) -> None:
        self._style = change(self._style)
        self._update()

    def _pick_preset(self, preset: Preset) -> None:
        """A drawing suits every destination, so only a picture's format follows."""
        if self._format.value in PIXEL_FORMATS:
            self._format.choose(preset.picture_format)
        self._edit(preset.on)

    def _reset_texts(self) -> None:
        self._edit(partial(replace, titles=(), subtitles=(), names=()))

    def _pick_chart(self, chosen: object) -> None:
        if chosen == PANELS and not self._figures[0]:
            self._style = replace(self._style, panels=(self._first.name,))
        self._update()

    def _tick_panels(self) -> None:
        ticked = [name for name, kind in self._offered.items() if kind.title in self._panels.ticked]
        kept = (name for name in self._style.panels if name in ticked)
        self._edit(partial(replace, panels=tuple(dict.fromkeys((*kept, *ticked)))))

    def _update(self) -> None:
        style, has_panels = self._style, self._chart.value == PANELS
        kinds = [kind for figure in self._figures for kind in figure]
        self._order.setRowVisible(self._panels, has_panels)
        self._panels.offer((kind.title for kind in self._offered.values()), [kind.title for kind in kinds])
        self._preset.choose(next((preset for preset in PRESETS.values() if preset.on(style) == style), None))
        self._look.show_style(style, self._format.value in PIXEL_FORMATS)
        titles = (f"{letter}: " * has_panels + kind.title for letter, kind in zip(ascii_uppercase, kinds, strict=False))
        in_view = self._texts_of.value if self._texts_of.value in kinds else next(iter(kinds), None)
        self._texts_of.offer(zip(titles, kinds, strict=False), in_view)
        self._texts_of.setVisible(len(kinds) > 1)
        try:  # At once, as the click that leaves a box may be on Save.
            style.check()
            self._allow(bool(kinds))
        except InputError:
            self._allow(False)
        self._draw()

    def _draw(self) -> None:
        """One preview at a time. What changes in the meantime is drawn next."""
        self._is_stale = self._jobs.is_running((self, "preview"))
        if self._is_stale or not self.isVisible():
            return
        kinds = [self._texts_of.value] if self._chart.value == ALL else self._figures[0]
        style, room, image_format = self._style, self._preview.room, self._format.value

        def work() -> Image:
            if not kinds:
                raise InputError("Tick the charts to put together.")
            for kind in set(kinds) - self._subjects.keys():
                self._subjects[kind] = Subject(kind, self._study, Effort.FULL)
            image = image_of([self._subjects[kind] for kind in kinds], style, "png", room)
            if image_format in PIXEL_FORMATS:
                check_pixels(image.inches, style.dpi)
            return image

        if self._preview.picture.isNull() or set(kinds) - self._subjects.keys():
            self._about.setText("Drawing…")
        self._jobs.run((self, "preview"), work, partial(self._show, kinds), refused=partial(self._show, kinds))

    def _show(self, kinds: Sequence[ChartKind], image: Image | InputError) -> None:
        self._preview.show_picture(QImage.fromData(image.content) if isinstance(image, Image) else QImage())
        self._about.setText(self._described(image) if isinstance(image, Image) else without_flags(str(image)))
        if not self._is_stale:
            self._allow(isinstance(image, Image))
        subjects = [self._subjects[kind] for kind in kinds if kind in self._subjects]
        parts = {part for subject in subjects for part in subject.parts}
        has_legend = any(subject.in_our_words(self._style).entries for subject in subjects)
        self._look.show_parts(Part.CUTOFF in parts, Part.INTERVAL in parts, has_legend)
        if subject := self._subjects.get(self._texts_of.value):
            self._texts.show_panel(subject.in_our_words(self._style), self._style)
        if self._is_stale:
            self._draw()

    def _described(self, image: Image) -> str:
        millimetres = " × ".join(f"{side * MM_PER_INCH:,.0f}" for side in image.inches)
        pixels = " × ".join(f"{int(side * self._style.dpi):,}" for side in image.inches)
        size = f"{millimetres} mm" + f", {pixels} pixels" * (self._format.value in PIXEL_FORMATS)
        return " ".join((f"{size}, with a font of {image.font_size:g} points.", *image.remarks))
