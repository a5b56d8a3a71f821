"""The report as a Word file, or as one self-contained web page with no scripts."""

import re
from collections.abc import Iterator, Sequence
from importlib import resources
from itertools import groupby
from pathlib import Path

from core.analysis.command import Command
from core.analysis.study import Study
from core.export.images import figure_in_parts, figure_of
from core.metrics.metric import Effort
from core.problems import InputError
from core.progress import checkpoint
from core.report.contents import Block, Picture, Text, report_blocks

WORD = ".docx"
REPORT_KINDS = {WORD: "Word document", ".html": "Web page"}


def check_report_name(path: Path) -> None:
    """A web page under one of these names would only open as a damaged file."""
    if path.suffix.lower() in (".doc", ".odt", ".rtf", ".pdf", ".xlsx", ".pptx"):
        raise InputError(f"{path.name} must end in .html or .docx. Either can be printed to PDF.")


def _inline(svg: bytes, prefix: str) -> str:
    """Without the XML prologue, and with ids that no other chart on the page has."""
    text = svg.decode()
    text = text[text.index("<svg") :]
    return re.sub(r"<[^>]*>", lambda tag: re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{prefix}-", tag[0]), text)


def _page(blocks: Sequence[Block], images: dict[Picture, bytes]) -> bytes:
    import jinja2

    runs = groupby(blocks, lambda block: block.role if isinstance(block, Text) else type(block).__name__.lower())
    source = resources.files("resources").joinpath("report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    page = template.render(
        title=blocks[0],
        runs=[(kind, list(run)) for kind, run in runs],
        svgs={picture: _inline(svg, f"figure-{picture.number}") for picture, svg in images.items()},
    )
    return page.encode(errors="replace")  # A file's name need not be Unicode.


def _pictures(blocks: Sequence[Block]) -> Iterator[Picture]:
    """Drawing them takes most of the time, so they mark the progress."""
    pictures = [block for block in blocks if isinstance(block, Picture)]
    for done, picture in enumerate(pictures):
        checkpoint(done / len(pictures))
        yield picture


def report_bytes(path: Path, study: Study, command: Command | None, effort: Effort = Effort.FULL) -> bytes:
    """In the format that the path asks for."""
    blocks = report_blocks(study, command, effort)
    if path.suffix.lower() != WORD:
        return _page(blocks, {one: figure_of(one.kinds, one.study, "svg", effort).content for one in _pictures(blocks)})
    from core.export.word import word_bytes

    return word_bytes(blocks, {one: figure_in_parts(one.kinds, one.study, "png", effort) for one in _pictures(blocks)})
