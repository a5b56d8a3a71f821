"""The report's blocks as a Word file. All of its looks are in styles, so a house template can replace them."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any
from unicodedata import east_asian_width

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Emu, Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from core.export.images import Image
from core.progress import checkpoint
from core.report.contents import Block, Picture, Role, Table, Text
from core.results.sheet import Sheet

# A4, with the text also fitting on US Letter.
PAGE, MARGIN = (Mm(210), Mm(297)), Mm(22)
TEXT_WIDTH = PAGE[0] - 2 * MARGIN
# A chart whose size the user left open is made smaller, so that any two share a page with their captions and a heading.
USUAL_SCALE, SMALLEST_SCALE = 0.72, 0.6
HALF_A_PAGE, TALLEST_CHART = Mm(108), Mm(215)
LETTER, CELL_PADDING = Pt(4.4), Mm(4.2)
# In letters: past this a cell wraps, and past that even a single word does.
LONGEST_LINE, LONGEST_WORD = 48, 24

INK, MUTED, BLUE = "1C2128", "555C66", "005A8E"
CELL, NOTE, CAPTION, CHART, RULED = "Table Text", "Table Note", "Caption", "Figure", "Results Table"
STYLES = {
    Role.TITLE: "Title",
    Role.HEADING: "Heading 1",
    Role.PLAIN: "Normal",
    Role.QUIET: "Aside",
    Role.WARNING: "Warning",
    Role.BULLET: "List Bullet",
    Role.CODE: "Command",
    Role.REFERENCE: "Bibliography",
}
# Size, colour, and the space before and after, in points.
_LOOKS = {
    "Normal": (10, INK, 0, 6),
    "Title": (17, INK, 0, 6),
    "Heading 1": (13, BLUE, 16, 6),
    "List Bullet": (10, INK, 0, 3),
    "Aside": (9, MUTED, 0, 6),
    "Warning": (10, INK, 4, 6),
    "Command": (8, INK, 2, 6),
    "Bibliography": (9, INK, 0, 3),
    CAPTION: (9, INK, 8, 4),
    CHART: (10.5, INK, 6, 0),
    CELL: (8.5, INK, 1.5, 1.5),
    NOTE: (8, MUTED, 3, 8),
}
_RULED_TABLE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ResultsTable">
<w:name w:val="{RULED}"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top w:val="single" w:sz="8" w:color="{INK}"/>
<w:bottom w:val="single" w:sz="8" w:color="{INK}"/><w:insideH w:val="single" w:sz="2" w:color="D5D9DE"/>
</w:tblBorders></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr>
<w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="4" w:color="{INK}"/></w:tcBorders></w:tcPr></w:tblStylePr>
</w:style>"""


def _legal(text: str) -> str:
    """XML can't hold control characters, nor the half characters of a file name that is not Unicode."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _add_field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    """A number that Word keeps up to date."""
    field = _element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown, "Strong" if instruction.startswith("SEQ") else None).element)
    paragraph._p.append(field)


def _blank(title: str) -> Document:
    document = docx.Document()
    styles: Any = document.styles
    for name, (size, colour, before, after) in _LOOKS.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = None if name == "Normal" else styles["Normal"]
        if name in ("Warning", "Command"):  # Shading must come before the spacing that is set below.
            fill = "F7E8CC" if name == "Warning" else "F3F5F7"
            style.element.get_or_add_pPr().append(_element("shd", val="clear", color="auto", fill=fill))
        style.element.get_or_add_rPr()._remove_rFonts()
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1.1 if name in ("Normal", "List Bullet") else 1
    styles["Normal"].font.name, styles["Command"].font.name = "Arial", "Courier New"
    styles[CAPTION].font.bold, styles[CAPTION].paragraph_format.keep_together = False, True
    styles[CHART].paragraph_format.keep_with_next = True
    styles["Bibliography"].paragraph_format.left_indent = Mm(8)
    styles["Bibliography"].paragraph_format.first_line_indent = Mm(-8)
    styles.element.append(parse_xml(_RULED_TABLE))

    page = document.sections[0]
    page.page_width, page.page_height = PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(page.footer.paragraphs[0], "PAGE", "1")
    about = document.core_properties
    about.title, about.author, about.comments, about.last_modified_by = _legal(title)[:255], "", "", ""
    about.created = about.modified = datetime.now(UTC)
    # Without this, Word opens the file in the compatibility mode of its 2007 version.
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    return document


def _add_caption(document: Document, word: str, number: int, text: str) -> Paragraph:
    caption = document.add_paragraph(style=CAPTION)
    caption.add_run(f"{word} ", "Strong")
    _add_field(caption, f"SEQ {word} \\* ARABIC", str(number))
    caption.add_run(". ", "Strong")
    caption.add_run(_legal(text))
    return caption


def _length(text: str) -> int:
    """In letters. Those of East Asian scripts take the room of two."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _widths(cells: Sequence[str]) -> list[int]:
    """The least that a column can do with, then enough for its cells, and then for its header too."""
    words = (word for cell in cells for word in cell.split())
    least = min(max(map(_length, words), default=1) + 1, LONGEST_WORD)
    header, *lines = (min(_length(cell) + 1, LONGEST_LINE) for cell in cells)
    return [int(letters * LETTER + CELL_PADDING) for letters in accumulate((least, max(lines, default=0), header), max)]


def _parts(sheet: Sheet) -> Iterator[dict[int, int]]:
    """The width of each column. A table that is too wide goes on in further parts, each with the first column."""
    needs = [_widths(cells) for cells in zip(sheet.headers, *sheet.rows, strict=True)]
    parts = [[0]]
    for place in range(1, len(needs)):
        if len(parts[-1]) > 1 and sum(needs[one][0] for one in (*parts[-1], place)) > 0.92 * TEXT_WIDTH:
            # The models' columns of one figure, such as "Bias: a" and "Bias: b", stay together if they can.
            figure = sheet.headers[place].partition(": ")[0]
            start = next((at for at, one in enumerate(parts[-1]) if sheet.headers[one].startswith(f"{figure}: ")), 0)
            at = start if start > 1 else len(parts[-1])
            parts[-1:] = [parts[-1][:at], [0, *parts[-1][at:]]]
        parts[-1].append(place)
    for part in parts:
        widths = {place: needs[place][0] for place in part}
        # Columns that are nearly content get their wish first, so that figures stay on one line and prose wraps.
        for wish in (1, 2):
            waiting = sorted((needs[place][wish] - widths[place], place) for place in part)
            for done, (lack, place) in enumerate(waiting):
                widths[place] += min(lack, (TEXT_WIDTH - sum(widths.values())) // (len(waiting) - done))
        spare = min((TEXT_WIDTH - sum(widths.values())) // len(part), Mm(10))
        yield {place: width + spare for place, width in widths.items()}


def _add_grid(document: Document, sheet: Sheet, widths: dict[int, int], has_note: bool) -> None:
    table, rows = document.add_table(0, len(widths), RULED), (sheet.headers, *sheet.rows)
    table.autofit = False
    for column, width in zip(table.columns, widths.values(), strict=True):
        column.width = Emu(width)
    style = document.styles[CELL].style_id
    for number, texts in enumerate(rows):
        checkpoint()
        row = table.add_row()
        row._tr.get_or_add_trPr().extend(map(_element, ("cantSplit", *["tblHeader"] * (number == 0))))
        for cell, place in zip(row.cells, widths, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # Looking a style up by its name is slow.
            paragraph.add_run(_legal(texts[place]))
            # A short table stays on one page, and a long one at least starts with a few rows.
            if (len(rows) <= 16 or number < 3) and (has_note or number < len(rows) - 1):
                paragraph.paragraph_format.keep_with_next = True


def _add_table(document: Document, table: Table) -> None:
    _add_caption(document, "Table", table.number, table.caption).paragraph_format.keep_with_next = True
    for place, widths in enumerate(_parts(table.sheet)):
        if place:
            document.add_paragraph(f"Table {table.number}, continued", CAPTION).paragraph_format.keep_with_next = True
        _add_grid(document, table.sheet, widths, bool(table.note))
    if table.note:
        document.add_paragraph(_legal(table.note), NOTE)


def _scale(width: int, height: int, has_own_size: bool) -> float:
    wanted = 1 if has_own_size else min(USUAL_SCALE, max(HALF_A_PAGE / height, SMALLEST_SCALE))
    return min(wanted, TEXT_WIDTH / width, TALLEST_CHART / height)


def _add_picture(document: Document, picture: Picture, parts: Sequence[Image]) -> None:
    width, height = (Inches(max(one.inches[side] for one in parts)) for side in (0, 1))
    scale = _scale(width, height, bool(picture.study.analysis.looks.style.size))
    for place, image in enumerate(parts):
        run = document.add_paragraph(style=CHART).add_run()
        shape = run.add_picture(io.BytesIO(image.content), *(Inches(scale * side) for side in image.inches))
        shape._inline.docPr.set("descr", _legal(picture.caption))
        if place:
            document.add_paragraph(f"Chart {picture.number}, continued", CAPTION)
        else:
            _add_caption(document, "Chart", picture.number, picture.caption)


def word_bytes(blocks: Sequence[Block], images: dict[Picture, list[Image]]) -> bytes:
    assert isinstance(blocks[0], Text)
    document, file = _blank(blocks[0].text), io.BytesIO()
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, Table):
            _add_table(document, block)
        elif isinstance(block, Picture):
            _add_picture(document, block, images[block])
        else:
            paragraph = document.add_paragraph(_legal(block.text), STYLES[block.role])
            if isinstance(before, Table) and not before.note and block.role is not Role.HEADING:
                paragraph.paragraph_format.space_before = Pt(8)
            leads_in = isinstance(after, Table) or (isinstance(after, Text) and after.role is Role.CODE)
            if isinstance(after, Picture) or (block.role is Role.PLAIN and leads_in):
                paragraph.paragraph_format.keep_with_next = True
    document.save(file)
    return file.getvalue()
