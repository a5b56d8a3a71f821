"""The report as a run of blocks. The web page and the Word file are the same blocks, so they can't differ."""

from collections.abc import Hashable, Iterator, Sequence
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
from core.metrics.metric import Effort
from core.problems import InputError
from core.progress import checkpoint
from core.reading.files import checksum_as_read
from core.report.captions import Names, caption_of, models_in, title_for
from core.report.findings import differing, findings, main_figures
from core.report.methods import MethodsParagraph, methods_paragraph
from core.report.tables import MAIN_FIGURES, TENTHS
from core.report.views import view_named
from core.results.code.rule import has_rule, rule_code
from core.results.code.sentence import Sentence
from core.results.code.sql import Sql
from core.results.in_full import footnotes, in_full, setting
from core.results.results import Results
from core.results.segments.weak_spots import can_search
from core.results.sheet import Sheet
from core.shell import shell_name
from core.wording import for_readers, quoted

# Longer code is for a file of its own.
LONGEST_RULE = 3_000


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
    searches = effort is Effort.FULL and Topic.WEAK_SPOTS not in study.analysis.looks.omitted and can_search(study)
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

    def draw(self, kinds: Sequence[ChartKind], study: Study, if_new: bool = False) -> None:
        analysis = study.analysis
        bands = {segments: (analysis.segment_by, analysis.edges), over_time: analysis.looks.period}
        basis = setting(study, every_model=True), analysis.scenario
        keys = {(title_for(kind, study), models_in(kind, study), bands.get(kind), basis) for kind in kinds}
        if if_new and keys <= self.drawn:
            return
        self.drawn |= keys
        caption = caption_of(kinds, study)
        self.told += [Section(kind.title, methods=kind.methods) for kind in kinds]
        self.blocks.append(Picture(self._next(Picture), self.names.in_text(caption), kinds, study))

    def exhibit(self, exhibit: Exhibit, study: Study) -> list[Section]:
        """Gives those of its sections that conclude something, under its own title."""
        self.say(Role.HEADING, exhibit.title)
        self.say(Role.PLAIN, *map(str.strip, exhibit.comment.splitlines()))
        try:
            own = study_behind(exhibit, study)
            kinds = [view_named(name, own) for name in exhibit.views]
        except InputError as error:
            self.state(Role.WARNING, f"This view can't be shown for this data. {error}")
            return []
        if exhibit.comment and exhibit.is_outdated:
            self.say(Role.WARNING, "This comment was written about earlier data, and may no longer hold.")
        known, start = Document(Results(study)).warnings, len(self.told)
        self.state(Role.WARNING, *(one for one in Document(Results(own)).warnings if one not in known))
        self.others.append((exhibit.title, own))
        for kind in kinds:
            if isinstance(kind, ChartKind):
                self.draw([kind], own)
            else:
                for section in kind.tell(_results(own, self.effort)):
                    self.tell(section, kind.setting(own))
        title = f"{exhibit.title}{differing(own, study)}"
        return [replace(one, title=title) for one in self.told[start:] if one.concludes]


def _open_with_findings(report: Report, document: Document) -> list[str]:
    """The findings, the first table and the user's own views, whose conclusions are findings too."""
    study, place = document.results.study, len(report.blocks)
    if study.has_outcomes:
        report.tell(Section("", sheets=(main_figures(document.results),)), MAIN_FIGURES.setting(study))
    added = [one for exhibit in study.analysis.exhibits for one in report.exhibit(exhibit, study)]
    later, report.blocks = report.blocks[place:], report.blocks[:place]
    found = findings(document, added, report.names)
    report.state(Role.BULLET, *found)
    report.blocks += later
    return found


def _tell_what_is_new(report: Report, sections: Sequence[Section], found: Sequence[str], study: Study) -> None:
    """Without what the findings or an added view have said. A verdict stays with its table."""
    printed = {(sheet.title, sheet.headers, sheet.rows) for section in report.told for sheet in section.sheets}
    said = {text for section in report.told for text in section.paragraphs}
    for section in sections:
        sheets = tuple(one for one in section.sheets if (one.title, one.headers, one.rows) not in printed)
        texts = [text for text in section.paragraphs if text not in said and not any(text in one for one in found)]
        if not (sheets or texts):
            report.told.append(section)
            continue
        is_detail = any(section.title == model.name for model in study.models)
        whose = f" for {quoted(section.title)}" * (is_detail and len(study.models) > 1)
        sheets = tuple(one if "“" in one.title else replace(one, title=one.title + whose) for one in sheets)
        paragraphs = tuple(texts) if section.title == study.model.name else section.paragraphs
        report.say(Role.HEADING, report.names.in_heading(section.title) + " in detail" * is_detail)
        setting = TENTHS.setting(study) if section.title == TENTHS.title else ""
        report.tell(replace(section, paragraphs=paragraphs, sheets=sheets), setting)


def _body(study: Study, effort: Effort) -> Report:
    results, omitted = _results(study, effort), study.analysis.looks.omitted
    document, report = Document(results, omitted), Report(effort, Names(study))
    report.say(Role.TITLE, f"How good are the predictions in {document.file}?")
    report.say(Role.QUIET, document.rows)
    report.state(Role.WARNING, *document.warnings)
    report.say(Role.HEADING, "Findings")
    found = _open_with_findings(report, document)
    if Topic.CHARTS not in omitted:
        place, panels = len(report.blocks), panels_of(study)
        for kinds in filter(None, (panels * (len(panels) > 1), *([kind] for kind in document.charts))):
            report.draw(kinds, study, if_new=len(kinds) == 1)
        report.blocks[place:place] = [Text("Charts", Role.HEADING)] * (len(report.blocks) > place)
    tenths = TENTHS.tell(results) if TENTHS.applies(study) and Topic.TENTHS not in omitted else ()
    _tell_what_is_new(report, [*document.sections, *tenths], found, study)
    if Topic.ASSUMPTIONS not in omitted:
        report.say(Role.HEADING, "What was assumed and left out")
        report.say(Role.BULLET, *(f"{quoted(b)} is the column {quoted(a)}." for a, b in report.names.given.items()))
        report.state(Role.BULLET, f"{document.rows}.", *document.assumptions)
    return report


def _tell_rule(report: Report, study: Study) -> None:
    report.say(Role.HEADING, "The rule")
    for language, role in ((Sentence, Role.PLAIN), (Sql, Role.CODE)):
        try:
            text = rule_code(study, language).text.strip()
        except InputError as error:
            report.say(Role.QUIET, str(error))
            continue
        if len(text) > LONGEST_RULE:
            report.say(Role.QUIET, f"{language.title}: too long to print here. Sugarcube can export it in full.")
        else:
            report.say(role, *([text] if role is Role.CODE else text.splitlines()))


def _checksums(study: Study) -> Iterator[str]:
    for table in study.source.inputs:
        checksum = checksum_as_read(table)
        lack = "no checksum, as the file changed or was removed after it was read."
        yield f"{table.path.name}: {f'SHA-256 {checksum}' if checksum else lack}"


def _tell_command(report: Report, study: Study, command: Command) -> None:
    saved = " and the saved analysis, which carries the choices that have no flag" * ("analysis" in command.flags)
    report.say(Role.HEADING, "To repeat this")
    report.say(Role.PLAIN, f"Run this in {shell_name()}, in the folder that holds the data{saved}:")
    report.say(Role.CODE, command.line(names_only=True))
    report.say(Role.QUIET, *_checksums(study))


def methods_of_report(study: Study) -> MethodsParagraph:
    report = _body(study, Effort.FULL)
    return methods_paragraph(study, report.told, report.others)


def methods_of_main_figures(study: Study) -> MethodsParagraph:
    """For a paper that gives only the main figures, and says which model is best."""
    results = Results(study)
    sections = [Section("", sheets=(main_figures(results),)), *Document(results).standing()]
    return methods_paragraph(study, sections if study.has_outcomes else ())


def report_blocks(study: Study, command: Command, effort: Effort) -> Sequence[Block]:
    """No data rows and no folder names are in it."""
    report, omitted = _body(study, effort), study.analysis.looks.omitted
    if has_rule(study) and Topic.RULE not in omitted:
        _tell_rule(report, study)
    if Topic.COMMAND not in omitted:
        _tell_command(report, study, command)
    if Topic.METHODS not in omitted:
        methods = methods_paragraph(study, report.told, report.others)
        report.say(Role.HEADING, "Methods")
        report.say(Role.PLAIN, methods.text)
        report.say(Role.HEADING, "References" if methods.references else "")
        report.say(Role.REFERENCE, *methods.references)
    return report.blocks
