"""The rule as a Python module that needs only the standard library."""

import re
from collections.abc import Sequence

from core.derived.valuation import DECIMALS
from core.evaluation.groups import GroupBy
from core.reading.column import Column
from core.reading.table import Table
from core.results.code.language import Branches, Capacity, Language, as_numbers, comments, missing_numbers, spellings

_HELPERS = {
    "_number": '''
def _number(cell, missing=(), thousands=",", sign=""):
    """None for a cell that holds no number. Currency signs and thousands marks are passed over."""
    if isinstance(cell, str):
        cell = re.sub("[$€£¥ ]|[" + thousands + "](?=[0-9]{3}(?![0-9]))", "", cell).rstrip(sign).replace(",", ".")
    try:
        number = float(cell)
    except (TypeError, ValueError):
        return None
    return None if math.isnan(number) or number in missing else number
''',
    "_item": '''
def _item(cell, place, length):
    """One number of a vector such as [0.8, 0.2]. None for a cell with another length."""
    inner = re.search(r"[\\[({]([^\\[\\](){}]*)[\\])}]", str(cell))
    items = inner[1].replace(",", " ").split() if inner else []
    return _number(items[place]) if len(items) == length else None
''',
    "_label": '''
def _label(cell):
    """Letter case and spaces make no difference."""
    return " ".join(str(cell).split()).casefold() if cell is not None else None
''',
    "_exp": """
def _exp(power):
    return math.exp(min(power, 700))
""",
    "_curve": '''
def _curve(x, corners):
    """Straight between the corners, and flat beyond them."""
    for (start, low), (end, high) in zip(corners, corners[1:]):
        if start <= x < end:
            return (high - low) / (end - start) * (x - start) + low
    return corners[0][1] if x < corners[0][0] else corners[-1][1]
''',
    "_day": '''
def _day(cell):
    """From a date, or from text that starts like 2026-03-31. None for a blank."""
    text = "" if cell is None else str(cell).strip()
    if text.casefold() in ("", "na", "n/a", "nan", "nat", "null"):
        return None
    return datetime.date.fromisoformat(text[:10])
''',
}
_PERIODS = {
    GroupBy.DAY: "day",
    GroupBy.WEEK: "day.isocalendar()[:2]",
    GroupBy.MONTH: "(day.year, day.month)",
}
_FOR_EACH_ROW = """
def predict_all(rows):
    return [predict(row) for row in rows]
"""
_BY_CAPACITY = '''
def predict_all(rows):
    """A prediction for each row. It takes all of a period's rows at once, since they compete for its places."""
    predictions, lines = [], {{}}
    for index, row in enumerate(rows):
        value = score(row)
        predictions.append(None if value is None else {negative})
        needs = {needs}{day}
        if value is not None and needs > 0{has_day}:
            lines.setdefault({period}, {{}}).setdefault(value, []).append((index, needs))
    for line in lines.values():
        taken = 0
        for value in sorted(line, reverse={descending}):
            taken += sum(needs for _, needs in line[value])
            if taken > {top}:
                break
            for index, _ in line[value]:
                predictions[index] = {positive}
    return predictions
'''


def _cell_of(column: Column) -> str:
    return f"row[{column.header or column.name!r}]"


class Python(Language):
    """Names and labels appear only as `repr` spells them."""

    title = "Python"
    suffix = ".py"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._lines: list[str] = []
        self._variables: dict[str, str] = {}

    def unless(self, condition: str) -> None:
        if condition not in self.gaps:
            self._lines += [f"if {condition}:", "    return None"]
        super().unless(condition)

    def step(self, name: str, expression: str) -> str:
        if expression not in self._variables:
            variable = "_".join(re.findall("[a-z0-9]+", name.lower()))[:40]
            while variable in self._variables.values():
                variable += "_"
            self._variables[expression] = variable
            self._lines.append(f"{variable} = {expression}")
        return self._variables[expression]

    def call(self, function: str, *arguments: str) -> str:
        name = {"exp": "_exp", "ln": "math.log", "power": "math.pow"}.get(function, function)
        return f"{name}({', '.join(arguments)})"

    def tied(self, gain: str) -> str:
        return f"round({gain}, {DECIMALS})"

    def indicator(self, condition: str) -> str:
        return f"({condition})"

    def curve(self, x: str, xs: Sequence[float], ys: Sequence[float]) -> str:
        corners = "".join(f"        {corner!r},\n" for corner in zip(xs, ys, strict=True))
        return f"_curve({x}, [\n{corners}    ])"

    def _cell(self, column: Column) -> str:
        options = f", missing={missing!r}" if (missing := missing_numbers(column)) else ""
        options += ', thousands="."' * (column.mark == ",") + ', sign="%"' * column.is_percent
        return f"_number({_cell_of(column)}{options})"

    def _read(self, column: Column, expression: str) -> str:
        """The prefix keeps a column's name from being one of Python's."""
        return self.step(f"x {column.name}", expression)

    def number(self, column: Column) -> str:
        self.unless(f"{(variable := self._read(column, self._cell(column)))} is None")
        return variable

    def item(self, column: Column, place: int, length: int) -> str:
        self.unless(f"{(variable := self._read(column, f'_item({_cell_of(column)}, {place}, {length})'))} is None")
        return variable

    def is_among(self, column: Column, labels: Sequence[str]) -> str:
        if numbers := as_numbers(column, labels):
            return f"{self._read(column, self._cell(column))} in {numbers!r}"
        texts = dict.fromkeys(" ".join(one.split()).casefold() for one in spellings(column, labels))
        return f"{self._read(column, f'_label({_cell_of(column)})')} in {list(texts)!r}"

    def needs_label(self, column: Column, labels: Sequence[str]) -> None:
        self.unless(f"not ({self.is_among(column, labels)})")

    def choice(self, branches: Branches, otherwise: str) -> str:
        return "".join(f"{then} if {when} else " for when, then in branches) + otherwise

    def subject(self, score: str) -> str:
        return "value"

    def _whole(self, score: str, *functions: str) -> str:
        body = "".join(f"    {line}\n" for line in (*self._lines, f"return {score}"))
        own = [f'def score(row):\n    """None for a row that gets no prediction."""\n{body}', *functions]
        calls = "".join(own).replace("_item(", "_item(_number(")
        helpers = [text for name, text in _HELPERS.items() if f"{name}(" in calls]
        # Python looks for a file's encoding in the comments of its first two lines, so the user's text comes later.
        head = '"""A row maps column names to values, as those of csv.DictReader do."""\n\n'
        head += "\n".join(comments("#", self.remarks)) + "\n\n" + "import datetime\n" * (_HELPERS["_day"] in helpers)
        return "\n\n\n".join(part.strip("\n") for part in (head + "import math\nimport re", *helpers, *own)) + "\n"

    def by_cutoffs(self, score: str, branches: Branches, otherwise: str) -> str:
        lines = ["def predict(row):", "value = score(row)", "if value is None:", "    return None"]
        lines += [line for when, label in branches for line in (f"if {when}:", f"    return {label!r}")]
        return self._whole(score, "\n    ".join((*lines, f"return {otherwise!r}")), _FOR_EACH_ROW)

    def amount(self, score: str) -> str:
        return self._whole(score, "def predict(row):\n    return score(row)", _FOR_EACH_ROW)

    def by_capacity(self, capacity: Capacity, positive: str, negative: str) -> str:
        time, count, weight = capacity.time, capacity.count, capacity.weight
        if time:
            self.needs_iso_dates(time)
        needs = f"{self._cell(count)} or 0" if count else f"({self._cell(weight)} or 0) > 0" if weight else "1"
        function = _BY_CAPACITY.format(
            needs=needs,
            day=f"\n        day = _day({_cell_of(time)})" if time else "",
            has_day=" and day" * bool(time),
            period=_PERIODS[capacity.per] if capacity.per else None,
            descending=not capacity.lower_is_better,
            top=capacity.top,
            positive=repr(positive),
            negative=repr(negative),
        )
        return self._whole(capacity.score, function)
