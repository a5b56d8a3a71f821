"""The rule as a file, in the language that its ending names."""

import io
from pathlib import Path

from core.analysis.study import Study
from core.export.excel import workbook
from core.problems import InputError
from core.results.code.excel import Excel
from core.results.code.language import Language
from core.results.code.rule import LANGUAGES, RuleCode, rule_code
from core.results.rows.columns import PREDICTION


def language_of(path: Path) -> type[Language]:
    if found := next((one for one in LANGUAGES if one.suffix == path.suffix.lower()), None):
        return found
    endings = ", ".join(f"{one.suffix} ({one.title})" for one in LANGUAGES)
    raise InputError(f"{path.name} does not say how to write the rule. End its name in one of {endings}.")


def _workbook(code: RuleCode) -> bytes:
    """The file's column names, and the formula beside an empty row. Excel shows it in the user's own language."""
    content, names, formulas = io.BytesIO(), code.columns, code.text.split("\t")
    with workbook(content) as book:
        sheet = book.sheet("Rule")
        sheet.start([*names, *("Score", PREDICTION)[-len(formulas) :]], [], 1)
        sheet.add_formulas(len(names), formulas)
        book.sheet("About").add_prose(("Put your rows under the names on the sheet Rule.", *code.remarks))
    return content.getvalue()


def rule_bytes(study: Study, path: Path) -> bytes:
    code = rule_code(study, language := language_of(path))
    return _workbook(code) if language is Excel else code.text.encode(errors="replace")
