"""One self-contained HTML file, with no scripts, no data rows and no folder names."""

import re
from importlib import resources

from core import VERSION
from core.analysis.command import Command
from core.analysis.study import Study
from core.charts.chart import ChartKind
from core.document import Document
from core.export.images import render
from core.metrics.metric import Effort
from core.progress import checkpoint
from core.reading.files import checksum_as_read
from core.results.results import Results


def _inline(svg: bytes, prefix: str) -> str:
    """Without the XML prologue, and with ids that no other chart on the page has."""
    text = svg.decode()
    text = text[text.index("<svg") :]
    return re.sub(r"<[^>]*>", lambda tag: re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{prefix}-", tag[0]), text)


def report_html(study: Study, command: Command, effort: Effort = Effort.FULL) -> bytes:
    import jinja2

    document = Document(Results(study, effort))
    kinds, charts = document.charts, list[tuple[ChartKind, str]]()
    for kind in kinds:
        checkpoint(len(charts) / len(kinds))
        charts.append((kind, _inline(render(kind, study, "svg", effort=effort), kind.name)))
    source = resources.files("resources").joinpath("report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    page = template.render(
        document=document,
        model=study.model.name,
        charts=charts,
        files=[(table.path.name, checksum_as_read(table)) for table in study.source.inputs],
        command=command.line(names_only=True),
        needs_saved="analysis" in command.flags,
        version=VERSION,
    )
    return page.encode(errors="replace")  # A file's name need not be Unicode.
