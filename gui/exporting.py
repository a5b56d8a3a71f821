"""Every way out: charts, rows, figures, the report, a saved analysis and the command line."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from core.analysis.analysis import Analysis, Topic
from core.analysis.command import Command, plain_command, saved_command
from core.analysis.saved import SUFFIX
from core.analysis.source import read_second
from core.analysis.study import Study
from core.analysis.style import Style
from core.analysis.style_choices import STYLE
from core.arrays import Ints
from core.charts.catalog import kinds_for
from core.charts.chart import ChartKind
from core.export.excel import TABLE_KINDS, TooLargeForExcel
from core.export.figures import FIGURES_KINDS, write_figures
from core.export.files import FileInUse, unused_name, write_bytes
from core.export.images import SUFFIXES, figure_of
from core.export.report import REPORT_KINDS, report_bytes
from core.export.rows import write_predictions, write_rows
from core.export.rule import rule_bytes
from core.export.saving import save_analysis
from core.problems import InputError
from core.progress import checkpoint
from core.reading.table import Fingerprint
from core.results.code.language import Language
from core.results.results import Results
from core.shell import shell_name
from core.wording import counted
from gui.dialogs.basic import ask_for_folder, ask_to_open, ask_to_save, tell
from gui.dialogs.export_charts import FORMATS, ChartOrder, ExportCharts
from gui.dialogs.report import TITLE as REPORT_TITLE
from gui.dialogs.rule import RuleDialog
from gui.opening import DATA_FILES
from gui.panes.chart_pane import ChartPane
from gui.pasting import Pasted
from gui.session import Session

Value = TypeVar("Value")


def _stem(study: Study) -> str:
    """Among several models' files, the first one's name would pass a result off as its model's."""
    return study.model.original if study.analysis.more_predictions else study.table.path.stem


class Exporting(QObject):
    """Each export takes the study as it is when asked, so the user can go on working while it is written.

    `stopped` says why one was not written, with the ways out. `written` gives a document that can now be opened.
    """

    stopped = Signal(str, object)
    written = Signal(object)

    def __init__(self, window: QWidget, session: Session, pasted: Pasted) -> None:
        super().__init__(window)
        self._window, self._session, self._pasted = window, session, pasted
        self._channels: list[object] = []
        self._image_format = "png"
        self._last_saved: tuple[Analysis, Command, Path, Fingerprint] | None = None

    @property
    def is_writing(self) -> bool:
        return any(map(self._session.jobs.is_running, self._channels))

    @property
    def _study(self) -> Study:
        assert self._session.study
        return self._session.study

    def _ask(self, study: Study, title: str, ending: str, kinds: dict[str, str], suffix: str = "") -> Path | None:
        return ask_to_save(self._window, title, _stem(study) + ending, kinds, suffix)

    def _write(
        self,
        name: str,
        work: Callable[[], Value],
        then: Callable[[Value], object] | None = None,
        as_csv: Callable[[], object] | None = None,
    ) -> None:
        def done(result: Value) -> None:
            self._session.announced.emit(f"Saved {name}.")
            if then:
                then(result)

        def refused(error: InputError) -> None:
            if isinstance(error, FileInUse):
                self.stopped.emit(str(error), [("Try again", partial(self._write, name, work, then, as_csv))])
            elif isinstance(error, TooLargeForExcel) and as_csv:
                self.stopped.emit(str(error), [("Save as CSV", as_csv)])
            else:
                self.stopped.emit(str(error), [])

        self._channels = [*filter(self._session.jobs.is_running, self._channels), object()]
        self._session.jobs.run(self._channels[-1], work, done, f"Writing {name}", refused)

    def _write_table(
        self, path: Path, work: Callable[[Path], Value], then: Callable[[Path, Value], object] | None = None
    ) -> None:
        """What Excel can't hold is offered as CSV."""

        def as_csv() -> None:
            self._write_table(unused_name(path.with_suffix(".csv")), work, then)

        def done(result: Value) -> None:
            self.written.emit(path)
            if then:
                then(path, result)

        self._write(path.name, partial(work, path), done, as_csv)

    def _chart_in_view(self, kinds: Sequence[ChartKind]) -> ChartKind:
        """Of several, the one that has the keyboard or the pointer, or else the largest."""

        def prominence(pane: ChartPane) -> tuple[bool, bool, int]:
            focused = self._window.focusWidget()
            return bool(focused and pane.isAncestorOf(focused)), pane.underMouse(), pane.width() * pane.height()

        panes = [pane for pane in self._window.findChildren(ChartPane) if pane.isVisible() and pane.kind in kinds]
        return max(panes, key=prominence).kind if panes else kinds[0]

    def charts(self, first: ChartKind | None = None) -> None:
        def keep(style: Style) -> None:
            if (state := self._session.state) and state.analysis.file == study.analysis.file:
                self._session.edit(STYLE.to(style))

        study = self._study
        if kinds := kinds_for(study):
            save, copy = partial(self._save_charts, study), partial(self._copy_figure, study)
            first = first or self._chart_in_view(kinds)
            ExportCharts(
                self._window, self._session.jobs, study, kinds, first, self._image_format, keep, save, copy
            ).open()

    def _save_charts(self, study: Study, order: ChartOrder) -> None:
        self._image_format = order.image_format
        endings = [f" {kinds[0].name if len(kinds) == 1 else 'charts'}" for kinds in order.figures]
        suffixes = [suffix for suffix, own in SUFFIXES.items() if own == order.image_format]
        if len(endings) == 1:
            about = FORMATS[order.image_format].split(",")[0]
            path = self._ask(study, "Save the chart", endings[0], dict.fromkeys(suffixes, about))
            paths = [path] if path else []
        else:
            folder = ask_for_folder(self._window, "Save the charts in")
            paths = [unused_name(folder / f"{study.table.path.stem}{one}{suffixes[0]}") for one in endings if folder]

        def work() -> None:
            for done, (kinds, path) in enumerate(zip(order.figures, paths, strict=True)):
                checkpoint(done / len(paths))
                image = figure_of(kinds, study, order.image_format, style=order.style)
                write_bytes(path, image.content, study.analysis.inputs)

        def done(_: None) -> None:
            self.written.emit(paths[0] if len(paths) == 1 else paths[0].parent)

        if paths:
            self._write(paths[0].name if len(paths) == 1 else counted(len(paths), "chart"), work, done)

    def copy_chart(self, kind: ChartKind) -> None:
        self._copy_figure(self._study, ChartOrder([[kind]], "png", self._study.analysis.looks.style))

    def _copy_figure(self, study: Study, order: ChartOrder) -> None:
        def work() -> QImage:
            picture = QImage.fromData(figure_of(order.figures[0], study, "png", style=order.style).content)
            if picture.isNull():
                raise InputError("That image is too large for the clipboard. Lower its resolution, or save it instead.")
            return picture

        def done(picture: QImage) -> None:
            QGuiApplication.clipboard().setImage(picture)
            self._session.announced.emit("Copied the chart.")

        self._session.jobs.run("copying", work, done, "Copying")

    def rows(self, shown: Callable[[], Ints | None] = lambda: None, part: str = "") -> None:
        """`shown` is called in the background, and gives the rows to write, or None for all."""
        study = self._study
        stem = f"{_stem(study)} {part or 'rows'}"
        if path := ask_to_save(self._window, "Export the rows", stem, TABLE_KINDS, "", part):
            self._write_table(path, lambda path: write_rows(path, study, shown()))

    def figures(self) -> None:
        study = self._study
        if path := self._ask(study, "Export the figures", " figures", FIGURES_KINDS):
            self._write_table(path, lambda path: write_figures(path, Results(study)))

    def _saved(self, study: Study, path: Path) -> Command:
        """Saves the analysis, with its table if that was pasted, and gives the command that opens it."""
        kept = self._pasted.copied_beside(study, path)
        save_analysis(kept, path)
        self._last_saved = (
            study.analysis,
            (command := saved_command(kept.analysis, path)),
            path,
            Fingerprint.of(path),
        )
        return command

    def _plain_command(self, study: Study) -> Command | None:
        return None if study.analysis.file in self._pasted else plain_command(study)

    def _command_at_hand(self, study: Study) -> Command | None:
        """By flags, or by the saved analysis if nothing has changed since it was written."""
        if (command := self._plain_command(study)) or not self._last_saved:
            return command
        analysis, command, path, fingerprint = self._last_saved
        return command if analysis == study.analysis and path.exists() and Fingerprint.of(path) == fingerprint else None

    def report(self, study: Study, suffix: str) -> None:
        def work(path: Path) -> bool:
            has_command = study.analysis.looks.reports(Topic.COMMAND)
            command = self._command_at_hand(study) if has_command else None
            if must_save := has_command and not command:
                command = self._saved(study, unused_name(path.with_suffix(SUFFIX)))
            write_bytes(path, report_bytes(path, study, command), study.analysis.inputs)
            return must_save

        def done(path: Path, has_saved: bool) -> None:
            if has_saved:
                self._pasted.note_saved(study)
                self._session.announced.emit(f"Saved {path.name}, and beside it the analysis that its command needs.")
            self.written.emit(path)

        if path := self._ask(study, REPORT_TITLE, " report", REPORT_KINDS, suffix):
            self._write(path.name, partial(work, path), partial(done, path))

    def save_analysis(self, then: Callable[[Command], object] | None = None, study: Study | None = None) -> None:
        def done(command: Command) -> None:
            self._pasted.note_saved(chosen)
            if then:
                then(command)

        chosen = study or self._study
        if path := self._ask(chosen, "Save the analysis", "", {SUFFIX: "Sugarcube analysis"}):
            self._write(path.name, partial(self._saved, chosen, path), done)

    def copy_command(self) -> None:
        def copy(command: Command | None) -> None:
            if command:
                QGuiApplication.clipboard().setText(command.line())
                self._session.announced.emit(f"Copied the command, for {shell_name()}.")
            else:
                text = "Flags alone can't repeat what the window shows, so the command needs a saved analysis."
                tell(self._window, text, ("Save and copy…", partial(self.save_analysis, copy, study)), problem=False)

        study = self._study
        self._session.jobs.run("copying", partial(self._command_at_hand, study), copy, "Copying")

    def rule(self) -> None:
        def save(language: type[Language]) -> None:
            if path := self._ask(study, "Save the rule", " rule", {language.suffix: language.title}):
                self._write(path.name, lambda: write_bytes(path, rule_bytes(study, path), study.analysis.inputs))

        study = self._study
        RuleDialog(self._window, self._session, study, save).open()

    def apply_fit(self) -> None:
        def done(path: Path, notes: tuple[str, ...]) -> None:
            if notes:
                tell(self._window, "\n".join((f"Saved {path.name}.", *notes)), problem=False)

        study = self._study
        other = ask_to_open(self._window, "Predict the rows of", DATA_FILES)
        if other and (
            path := ask_to_save(self._window, "Save the predictions", f"{other.stem} predictions", TABLE_KINDS)
        ):
            self._write_table(
                path, lambda path: write_predictions(path, read_second(other, study.analysis.reading), study), done
            )
