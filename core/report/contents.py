"""The report as a run of blocks. The web page and the Word file are the same blocks, so they can't differ."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum

from core.analysis.analysis import Exhibit, Topic
from core.analysis.command import Command
from core.analysis.exhibits import study_behind
from core.analysis.study import Study
from core.charts.breakdowns import segments
from core.charts.catalog import panels_of
from core.charts.chart import ChartKind
from core.charts.over_time import over_time
from core.document import Document, Section
from core.evaluation.rule import Cutoff
from core.metrics.metric import Effort
from core.problems import InputError
from core.progress import checkpoint
from core.reading.files import checksum_as_read
from core.report.captions import Names, caption_of, models_in, title_for, without_title
from core.report.chapters import Chapter, chapters
from core.report.findings import differing, findings
from core.report.main_table import main_figures
from core.report.methods import MethodsParagraph, methods_paragraph
from core.report.tables import MAIN_FIGURES, TABLES, TENTHS
from core.report.topics import usual_report_title
from core.report.views import view_named
from core.results.code.raw_cutoff import on_raw_score
from core.results.code.rule import has_rule, rule_code
from core.results.code.sentence import Sentence
from core.results.code.sql import Sql
from core.results.figures import positive_in_words
from core.results.in_full import footnotes, in_full, rule_of, setting
from core.results.presenting import presenter
from core.results.results import Results
from core.results.segments.weak_spots import can_search
from core.results.sheet import Sheet
from core.shell import shell_lines, shell_name
from core.wording import for_readers, quoted

# Longer code is for a file of its own.
LONGEST_RULE = 3_000
# So many letters of code fit across a page.
CODE_WIDTH = 90


class Role(StrEnum):
    TITLE = "title"
    HEADING = "heading"
    PLAIN = "plain"
    QUIET = "quiet"
    WARNING = "warning"
    BULLET = "bullet"
    CODE = "code"
    REFERENCE = "reference"


@dataclass(frozen=True)
class Text:
    text: str
    role: Role = Role.PLAIN


@dataclass(frozen=True)
class Table:
    """`note` goes under it."""

    number: int
    caption: str
    sheet: Sheet
    note: str


@dataclass(frozen=True, eq=False)
class Picture:
    number: int
    caption: str
    kinds: Sequence[ChartKind]
    study: Study


Block = Text | Table | Picture


def table_of(sheet: Sheet, setting: str, number: int = 0, minus: str = "-") -> Table:
    return Table(number, sheet.title, in_full(sheet, minus), " ".join((setting, *footnotes(sheet))).strip())


def _results(study: Study, effort: Effort) -> Results:
    searches = effort is Effort.FULL and study.analysis.looks.reports(Topic.WEAK_SPOTS) and can_search(study)
    return Results(study, effort, with_weak_spots=searches)


@dataclass(eq=False)
class Report:
    """`told` has every section that is in it, and `others` the studies behind its exhibits, for the methods.

    `drawn` has each chart's subject, with all that it depends on.
    """

    effort: Effort
    names: Names
    blocks: list[Block] = field(default_factory=list)
    told: list[Section] = field(default_factory=list)
    others: list[tuple[str, Study]] = field(default_factory=list)
    drawn: set[Hashable] = field(default_factory=set)

    def say(self, role: Role, *texts: str) -> None:
        self.blocks += [Text(text, role) for text in texts if text]

    def state(self, role: Role, *texts: str) -> None:
        """For sentences that were written for the window or the terminal."""
        self.say(role, *(self.names.in_text(for_readers(text)) for text in texts))

    def _next(self, kind: type) -> int:
        return 1 + sum(isinstance(block, kind) for block in self.blocks)

    def tell(self, section: Section, setting: str = "") -> None:
        checkpoint()
        self.told.append(section)
        self.state(Role.PLAIN, *section.paragraphs)
        for sheet in section.sheets:
            titled = self.names.in_sheet(replace(sheet, title=sheet.title or section.title or sheet.headers[0]))
            self.blocks.append(table_of(titled, self.names.in_text(setting), self._next(Table), "−"))

    def unsaid(self, texts: Iterable[str]) -> list[str]:
        said = "\n".join(block.text for block in self.blocks if isinstance(block, Text))
        return [text for text in texts if self.names.in_text(for_readers(text)) not in said]

    def tell_if_new(self, section: Section, setting: str = "") -> None:
        """Without what the findings, an added view or another section have said."""
        printed = {(sheet.headers, sheet.rows) for one in self.told for sheet in one.sheets}
        sheets = tuple(one for one in section.sheets if (one.headers, one.rows) not in printed)
        self.tell(replace(section, paragraphs=tuple(self.unsaid(section.paragraphs)), sheets=sheets), setting)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        """A heading with nothing under it is left out."""
        place = len(self.blocks)
        yield
        self.blocks[place:place] = [Text(heading, Role.HEADING)] * (len(self.blocks) > place)

    def add(self, chapter: Chapter, setting: str = "") -> None:
        with self.under(self.names.in_heading(chapter.title)):
            for section in chapter.sections:
                self.tell_if_new(section, setting)
            for kind, study in chapter.charts:
                self.draw([kind], study, if_new=True)

    def draw(self, kinds: Sequence[ChartKind], study: Study, if_new: bool = False) -> None:
        analysis = study.analysis
        bands = {segments: (analysis.segment_by, analysis.edges), over_time: analysis.looks.period}
        basis = setting(study, every_model=True), analysis.scenario
        keys = {(title_for(kind, study), models_in(kind, study), bands.get(kind), basis) for kind in kinds}
        if if_new and keys <= self.drawn:
            return
        self.drawn |= keys
        caption = caption_of(kinds, study)
        has_bands = self.effort is Effort.FULL and analysis.looks.style.intervals
        self.told += [Section(kind.title, methods=kind.methods + kind.band_methods * has_bands) for kind in kinds]
        self.blocks.append(
            Picture(self._next(Picture), self.names.in_text(caption), kinds, without_title(kinds, study))
        )

    def exhibit(self, exhibit: Exhibit, study: Study) -> list[Section]:
        """Gives those of its sections that conclude something, under its own title. The findings tell that."""
        self.say(Role.PLAIN, *map(str.strip, exhibit.comment.splitlines()))
        try:
            own = study_behind(exhibit, study)
            kinds = [view_named(name, own) for name in exhibit.views]
        except InputError as error:
            self.state(Role.WARNING, f"This view can't be shown for this data. {error}")
            return []
        if exhibit.comment and exhibit.is_outdated:
            self.say(Role.WARNING, "This comment was written about earlier data, and may no longer hold.")
        known, title, concluding = Document(Results(study)).warnings, f"{exhibit.title}{differing(own, study)}", []
        self.state(Role.WARNING, *(one for one in Document(Results(own)).warnings if one not in known))
        self.others.append((exhibit.title, own))
        for kind in kinds:
            if isinstance(kind, ChartKind):
                self.draw([kind], own)
                continue
            for section in kind.tell(_results(own, self.effort)):
                concluding += [replace(section, title=title)] * bool(section.concludes)
                rest = replace(section, paragraphs=section.paragraphs[section.concludes :])
                self.tell_if_new(rest, kind.setting(own))
        return concluding


def _open_with_findings(report: Report, results: Results, following: Sequence[Chapter]) -> None:
    """The findings, the first table and the user's own views, whose conclusions are findings too."""
    study, place = results.study, len(report.blocks)
    if study.has_outcomes:
        report.tell(Section("", sheets=(main_figures(results),)), MAIN_FIGURES.setting(study))
    added = []
    for exhibit in study.analysis.exhibits:
        with report.under(exhibit.title):
            added += report.exhibit(exhibit, study)
    later, report.blocks = report.blocks[place:], report.blocks[:place]
    leading, others = (
        [replace(one, title=report.names.in_heading(one.title)) for part in parts for one in part.sections]
        for parts in ([one for one in following if one.leads], [one for one in following if not one.leads])
    )
    found = findings(results, leading, [*added, *others])
    report.told.insert(1, found)
    report.state(Role.BULLET, *found.paragraphs)
    report.blocks += later


def _details(results: Results) -> Iterator[Chapter]:
    """Every table that the terminal would print, with the model in focus first."""
    study = results.study
    names = [model.name for model in study.models]
    sections = Document(results, study.analysis.looks.omitted).sections
    for section in sorted(sections, key=lambda one: one.title != study.model.name):
        is_detail = section.title in names
        whose = f" for {quoted(section.title)}" * (is_detail and len(names) > 1)
        tables = tuple(one if "“" in one.title else replace(one, title=one.title + whose) for one in section.sheets)
        yield Chapter(section.title + " in detail" * is_detail, [replace(section, sheets=tables)])


def _tell_rule(report: Report, results: Results) -> None:
    """In words if the findings don't give the whole of it, with what it is expected to do."""
    study, model, reports = results.study, results.study.model, results.study.analysis.looks.reports
    is_plain = isinstance(model.rule, Cutoff) and not (model.fit or model.is_derived)
    # The findings call a column by its given name, which the file lacks.
    is_raw = study.has_outcomes and not report.names.given and on_raw_score(study, model, exactly=False)
    with report.under("The rule"):
        for language, role, wanted in (
            (Sentence, Role.PLAIN, not (is_plain or is_raw)),
            (Sql, Role.CODE, reports(Topic.SQL)),
        ):
            try:
                code = rule_code(study, language) if wanted else None
            except InputError as error:
                report.say(Role.QUIET, str(error))
                continue
            if not code:
                continue
            if len(text := code.text.strip()) > LONGEST_RULE:
                report.say(Role.QUIET, f"{language.title}: too long to print here. Sugarcube can export it in full.")
            else:
                report.say(role, *([text] if role is Role.CODE else [*text.splitlines(), " ".join(code.remarks)]))
        report.tell_if_new(Section("", sheets=tuple(presenter(study).rule_tables(model, results.effort))))
        for section in TABLES["expected"].tell(results) if results.search(model) else ():
            if is_plain:
                name, rule = quoted(model.name), rule_of(model)
                report.state(Role.PLAIN, f"{name} predicts {positive_in_words(study.roles)} when {rule}.")
            titled = (replace(one, title=f"{one.title} from {quoted(model.name)}") for one in section.sheets)
            report.tell_if_new(replace(section, sheets=tuple(titled)))


def _body(study: Study, effort: Effort) -> Report:
    results, looks = _results(study, effort), study.analysis.looks
    document, report = Document(results), Report(effort, Names(study))
    report.say(Role.TITLE, looks.report_title or usual_report_title(study))
    report.say(Role.QUIET, f"{study.analysis.data_name} · " * bool(looks.report_title) + document.rows)
    report.state(Role.WARNING, *document.warnings)
    report.say(Role.HEADING, "Findings")
    following = list(chapters(document))
    _open_with_findings(report, results, following)
    has_charts, panels = looks.reports(Topic.CHARTS), panels_of(study)
    if has_charts and len(panels) > 1:
        report.draw(panels, study)
    for chapter in following:
        report.add(chapter if has_charts else replace(chapter, charts=()))
    if has_rule(study) and looks.reports(Topic.RULE):
        _tell_rule(report, results)
    for chapter in _details(results) if looks.reports(Topic.DETAILS) else ():
        report.add(chapter)
    if TENTHS.applies(study) and looks.reports(Topic.TENTHS):
        report.add(Chapter(TENTHS.title, list(TENTHS.tell(results))), TENTHS.setting(study))
    if has_charts and looks.reports(Topic.ALL_CHARTS):
        report.add(Chapter("The other charts", (), [(kind, study) for kind in document.charts]))
    if looks.reports(Topic.ASSUMPTIONS):
        report.say(Role.HEADING, "What was assumed")
        report.say(Role.BULLET, *(f"{quoted(b)} is the column {quoted(a)}." for a, b in report.names.given.items()))
        report.state(Role.BULLET, *report.unsaid(document.assumptions))
    return report


def _checksums(study: Study) -> Iterator[str]:
    for table in study.source.inputs:
        checksum = checksum_as_read(table)
        lack = "no checksum, as the file changed or was removed after it was read."
        yield f"{table.path.name}: {f'SHA-256 {checksum}' if checksum else lack}"


def _tell_command(report: Report, study: Study, command: Command) -> None:
    saved = " and the saved analysis, which carries the choices that have no flag" * ("analysis" in command.flags)
    report.say(Role.HEADING, "To repeat this")
    report.say(Role.PLAIN, f"Run this in {shell_name()}, in the folder that holds the data{saved}:")
    report.say(Role.CODE, shell_lines(command.words(names_only=True), CODE_WIDTH))
    report.say(Role.QUIET, *_checksums(study))


def methods_of_report(study: Study) -> MethodsParagraph:
    report = _body(study, Effort.FULL)
    return methods_paragraph(study, report.told, report.others)


def methods_of_main_figures(study: Study) -> MethodsParagraph:
    """For a paper that gives only the main figures, and says which model is best."""
    results = Results(study)
    sections = [Section("", sheets=(main_figures(results),)), *Document(results).standing()]
    return methods_paragraph(study, sections if study.has_outcomes else ())


def report_blocks(study: Study, command: Command | None, effort: Effort) -> Sequence[Block]:
    """No data rows and no folder names are in it."""
    report, reports = _body(study, effort), study.analysis.looks.reports
    if command and reports(Topic.COMMAND):
        _tell_command(report, study, command)
    if reports(Topic.METHODS):
        methods = methods_paragraph(study, report.told, report.others)
        report.say(Role.HEADING, "Methods")
        report.say(Role.PLAIN, methods.text)
        report.say(Role.HEADING, "References" if methods.references else "")
        report.say(Role.REFERENCE, *methods.references)
    return report.blocks
