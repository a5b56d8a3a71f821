"""One self-contained HTML file, with no scripts, no data rows and no folder names."""

import re
from importlib import resources
from pathlib import Path

from core import VERSION
from core.analysis.command import command_line, needs_saved_analysis
from core.analysis.study import Study
from core.charts.catalog import kinds_for
from core.charts.chart import ChartKind
from core.export.images import render
from core.export.outline import rows_text, sections_of, summary_of
from core.metrics.metric import Effort
from core.progress import checkpoint
from core.reading.files import checksum_as_read
from core.results.notes import assumptions


def _inline(svg: bytes, prefix: str) -> str:
    """Without the XML prologue, and with ids that no other chart on the page has."""
    text = svg.decode()
    text = text[text.index("<svg") :]
    return re.sub(r"<[^>]*>", lambda tag: re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{prefix}-", tag[0]), text)


def report_html(study: Study, effort: Effort = Effort.FULL, saved: Path | None = None) -> str:
    import jinja2

    kinds, charts = kinds_for(study), list[tuple[ChartKind, str]]()
    for kind in kinds:
        checkpoint(len(charts) / len(kinds))
        charts.append((kind, _inline(render(kind, study, "svg", effort=effort), kind.name)))
    source = resources.files("resources").joinpath("report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    sections = list(sections_of(study, None, effort))
    return template.render(
        name=study.table.path.name,
        model=study.evaluation.name,
        rows=rows_text(study),
        summary=summary_of(study, effort),
        verdicts=[
            section.paragraphs[0]
            for section in sections[len(study.evaluations) + bool(study.fit) :]
            if section.paragraphs
        ],
        charts=charts,
        sections=sections,
        assumptions=assumptions(study),
        files=[
            (table.path.name, checksum_as_read(table)) for table in (study.source.file, study.source.outcomes) if table
        ],
        command=command_line(study, saved, names_only=True),
        needs_saved=needs_saved_analysis(study),
        version=VERSION,
    )
