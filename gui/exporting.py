"""Every way out: charts, rows, figures, the report, a saved analysis and the command line."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from core.analysis.command import command_line, needs_saved_analysis
from core.analysis.saved import SUFFIX, saved_text
from core.analysis.source import read_second
from core.analysis.study import Study
from core.arrays import Ints
from core.charts.catalog import kinds_for
from core.charts.chart import ChartKind
from core.export.files import unused_name, write_bytes
from core.export.images import ImageSize, render
from core.export.report import report_html
from core.export.results import as_csv, as_json, results_of
from core.export.rows import write_predictions, write_rows
from core.progress import checkpoint
from core.wording import counted
from gui.dialogs.basic import ask_for_folder, ask_to_open, ask_to_save, tell
from gui.dialogs.export_charts import FORMATS, ChartOrder, ExportCharts
from gui.opening import DATA_FILES
from gui.session import Session

CSV = {".csv": "CSV"}


class Exporting(QObject):
    """Each export takes the study as it is when asked, so the user can go on working while it is written."""

    def __init__(self, window: QWidget, session: Session, is_pasted: Callable[[Path], bool]) -> None:
        super().__init__(window)
        self._window, self._session, self._is_pasted = window, session, is_pasted
        self._channels: list[object] = []

    @property
    def is_writing(self) -> bool:
        return any(map(self._session.jobs.is_running, self._channels))

    @property
    def _study(self) -> Study:
        assert self._session.study
        return self._session.study

    def _ask(self, title: str, ending: str, kinds: dict[str, str]) -> Path | None:
        return ask_to_save(self._window, title, self._study.table.path.stem + ending + next(iter(kinds)), kinds)

    def _write(self, name: str, work: Callable[[], object], then: Callable[[], object] | None = None) -> None:
        def done(_: object) -> None:
            self._session.announced.emit(f"Saved {name}.")
            if then:
                then()

        self._channels = [*filter(self._session.jobs.is_running, self._channels), object()]
        self._session.jobs.run(self._channels[-1], work, done, f"Writing {name}")

    def charts(self, first: ChartKind | None = None) -> None:
        if kinds := kinds_for(self._study):
            ExportCharts(self._window, kinds, first or kinds[0], self._save_charts, self.copy_chart).open()

    def _save_charts(self, order: ChartOrder) -> None:
        study, suffix = self._study, f".{order.image_format}"
        if len(order.kinds) == 1:
            path = self._ask(
                "Save the chart", f" {order.kinds[0].name}", {suffix: FORMATS[order.image_format].split(",")[0]}
            )
            paths = [path] if path else []
        else:
            folder = ask_for_folder(self._window, "Save the charts in")
            paths = [
                unused_name(folder / f"{study.table.path.stem} {kind.name}{suffix}") for kind in order.kinds if folder
            ]

        def work() -> None:
            for done, (kind, path) in enumerate(zip(order.kinds, paths, strict=True)):
                checkpoint(done / len(paths))
                write_bytes(path, render(kind, study, order.image_format, order.size), study.analysis.inputs)

        if paths:
            self._write(paths[0].name if len(paths) == 1 else counted(len(paths), "chart"), work)

    def copy_chart(self, kind: ChartKind, size: ImageSize | None = None) -> None:
        def done(picture: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(picture))
            self._session.announced.emit("Copied the chart.")

        study = self._study
        self._session.jobs.run("copying", lambda: render(kind, study, "png", size), done, "Copying")

    def rows(self, shown: Callable[[], Ints | None] = lambda: None) -> None:
        """`shown` is called in the background, and gives the rows to write, or None for all."""
        study = self._study
        if path := self._ask("Export the rows", " rows", CSV):
            self._write(path.name, lambda: write_rows(path, study, shown()))

    def figures(self) -> None:
        def work(path: Path) -> None:
            results = results_of(study)
            content = as_json(results).encode() if path.suffix.lower() == ".json" else as_csv(results)
            write_bytes(path, content, study.analysis.inputs)

        study = self._study
        if path := self._ask("Export the figures", " figures", CSV | {".json": "JSON"}):
            self._write(path.name, lambda: work(path))

    def report(self) -> None:
        def work(path: Path) -> None:
            # The report's command needs a saved analysis if some choice has no flag.
            saved = unused_name(path.with_suffix(SUFFIX)) if needs_saved_analysis(study) else None
            write_bytes(path, report_html(study, saved=saved).encode(), study.analysis.inputs)
            if saved:
                write_bytes(saved, saved_text(study.pinned(), study.source, saved).encode(), study.analysis.inputs)

        study = self._study
        if path := self._ask("Write the report", " report", {".html": "Web page"}):
            self._write(path.name + " and its saved analysis" * needs_saved_analysis(study), lambda: work(path))

    def save_analysis(self, then: Callable[[Study, Path], object] | None = None) -> None:
        study = self._study
        if not (path := self._ask("Save the analysis", "", {SUFFIX: "Sugarcube analysis"})):
            return
        # A pasted table has no file of its own, so it gets one beside the analysis.
        pasted = study.analysis.file if self._is_pasted(study.analysis.file) else None
        if pasted:
            study = replace(study, analysis=replace(study.analysis, file=unused_name(path.with_suffix(".txt"))))

        def work() -> None:
            if pasted:
                write_bytes(study.analysis.file, pasted.read_bytes(), ())
            write_bytes(path, saved_text(study.pinned(), study.source, path).encode(), study.analysis.inputs)

        self._write(path.name, work, then and (lambda: then(study, path)))

    def copy_command(self) -> None:
        def copy(study: Study, saved: Path | None = None) -> None:
            QGuiApplication.clipboard().setText(command_line(study, saved))
            self._session.announced.emit("Copied the command.")

        if needs_saved_analysis(self._study) or self._is_pasted(self._study.analysis.file):
            text = "Some of what the window shows has no flag, so the command needs a saved analysis."
            tell(self._window, text, ("Save and copy…", lambda: self.save_analysis(copy)), problem=False)
        else:
            copy(self._study)

    def apply_fit(self) -> None:
        study, notes = self._study, list[str]()
        other = ask_to_open(self._window, "Predict the rows of", DATA_FILES)
        if other and (path := ask_to_save(self._window, "Save the predictions", f"{other.stem} predictions.csv", CSV)):
            self._write(
                path.name,
                lambda: notes.extend(write_predictions(path, read_second(other, study.analysis.reading), study)),
                lambda: (
                    tell(self._window, "\n".join((f"Saved {path.name}.", *notes)), problem=False) if notes else None
                ),
            )
