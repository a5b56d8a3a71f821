"""The report as a run of blocks. The web page and the Word file are the same blocks, so they can't differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from core.analysis.analysis import Exhibit
from core.analysis.command import Command
from core.analysis.exhibits import study_behind
from core.analysis.study import Study
from core.charts.catalog import panels_of
from core.charts.chart import ChartKind
from core.document import Document, Section
from core.metrics.metric import Effort
from core.problems import InputError
from core.progress import checkpoint
from core.reading.files import checksum_as_read
from core.report.findings import findings, main_figures
from core.report.methods import MethodsParagraph, methods_paragraph
from core.report.tables import MAIN_FIGURES, TENTHS
from core.report.views import view_named
from core.results.code.rule import has_rule, rule_code
from core.results.code.sentence import Sentence
from core.results.code.sql import Sql
from core.results.in_full import footnotes, in_full, setting
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.weak_spots import can_search
from core.wording import without_flags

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


def table_of(sheet: Sheet, setting: str, number: int = 0) -> Table:
    return Table(number, sheet.title, in_full(sheet), " ".join((setting, *footnotes(sheet))).strip())


@dataclass(eq=False)
class Report:
    """`told` has every section that is in it, and `others` the studies behind its exhibits, for the methods."""

    effort: Effort
    blocks: list[Block] = field(default_factory=list)
    told: list[Section] = field(default_factory=list)
    others: list[tuple[str, Study]] = field(default_factory=list)

    def say(self, role: Role, *texts: str) -> None:
        self.blocks += [Text(text, role) for text in texts if text]

    def _next(self, kind: type) -> int:
        return 1 + sum(isinstance(block, kind) for block in self.blocks)

    def tell(self, section: Section, setting: str = "") -> None:
        checkpoint()
        self.told.append(section)
        self.say(Role.PLAIN, *map(without_flags, section.paragraphs))
        for sheet in section.sheets:
            titled = replace(sheet, title=sheet.title or section.title or sheet.headers[0])
            self.blocks.append(table_of(titled, setting, self._next(Table)))

    def draw(self, kinds: Sequence[ChartKind], study: Study) -> None:
        """Several charts are panels of one figure. One without headings needs its caption to say what it is of."""
        letters = (f"{chr(ord('A') + place)}: " * (len(kinds) > 1) for place in range(len(kinds)))
        caption = " ".join(f"{letter}{kind.title}." for letter, kind in zip(letters, kinds, strict=True))
        caption += "" if study.analysis.looks.style.headings else f" {setting(study)}"
        self.told += [Section(kind.title, methods=kind.methods) for kind in kinds]
        self.blocks.append(Picture(self._next(Picture), caption, kinds, study))

    def exhibit(self, exhibit: Exhibit, study: Study) -> None:
        self.say(Role.HEADING, exhibit.title)
        self.say(Role.PLAIN, *map(str.strip, exhibit.comment.splitlines()))
        try:
            own = study_behind(exhibit, study)
            kinds = [view_named(name, own) for name in exhibit.views]
        except InputError as error:
            self.say(Role.WARNING, f"This view can't be shown for this data. {without_flags(str(error))}")
            return
        if exhibit.comment and exhibit.is_outdated:
            self.say(Role.WARNING, "This comment was written about earlier data, and may no longer hold.")
        known = Document(Results(study)).warnings
        self.say(Role.WARNING, *(without_flags(one) for one in Document(Results(own)).warnings if one not in known))
        self.others.append((exhibit.title, own))
        for kind in kinds:
            if isinstance(kind, ChartKind):
                self.draw([kind], own)
            else:
                for section in kind.tell(Results(own, self.effort)):
                    self.tell(section, kind.setting(own))


def _body(study: Study, effort: Effort) -> Report:
    results = Results(study, effort, with_weak_spots=effort is Effort.FULL and can_search(study))
    document, report = Document(results), Report(effort)
    report.say(Role.TITLE, f"How good are the predictions in {document.file}?")
    report.say(Role.QUIET, document.rows)
    report.say(Role.WARNING, *map(without_flags, document.warnings))
    report.say(Role.HEADING, "Findings")
    report.say(Role.BULLET, *findings(document))
    if study.has_outcomes:
        report.tell(Section("", sheets=(main_figures(document.results),)), MAIN_FIGURES.setting(study))
    for exhibit in study.analysis.exhibits:
        report.exhibit(exhibit, study)
    report.say(Role.HEADING, "Charts" if document.charts else "")
    panels = panels_of(study)
    for kinds in filter(None, (panels * (len(panels) > 1), *([kind] for kind in document.charts))):
        report.draw(kinds, study)
    for section in document.sections:
        report.say(Role.HEADING, section.title)
        report.tell(section)
    for section in TENTHS.tell(results) if TENTHS.applies(study) else ():
        report.say(Role.HEADING, section.title)
        report.tell(section, TENTHS.setting(study))
    report.say(Role.HEADING, "What was assumed and left out")
    report.say(Role.BULLET, f"{document.rows}.", *map(without_flags, document.assumptions))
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
    report = _body(study, effort)
    saved = " and the saved analysis, which carries the choices that have no flag" * ("analysis" in command.flags)
    if has_rule(study):
        _tell_rule(report, study)
    report.say(Role.HEADING, "To repeat this")
    report.say(Role.PLAIN, f"Run this in the folder that holds the data{saved}:")
    report.say(Role.CODE, command.line(names_only=True))
    report.say(Role.QUIET, *_checksums(study))
    methods = methods_paragraph(study, report.told, report.others)
    report.say(Role.HEADING, "Methods")
    report.say(Role.PLAIN, methods.text)
    report.say(Role.HEADING, "References" if methods.references else "")
    report.say(Role.REFERENCE, *methods.references)
    return report.blocks
