"""The rule as a spreadsheet formula for row 2, with the columns where the file has them."""

import re
from collections.abc import Sequence

from core.derived.valuation import DECIMALS
from core.evaluation.groups import GroupBy
from core.problems import InputError
from core.reading.column import Column
from core.reading.table import Table
from core.results.code.language import (
    Branches,
    Capacity,
    Language,
    as_numbers,
    missing_numbers,
    ramps,
    spellings,
)
from core.wording import quoted

# Excel's own limits.
LONGEST_FORMULA, LONGEST_TEXT, LAST_COLUMN = 8192, 120, 16_384
# With more numbers, a widened vector is longer than a cell's text may be.
LONGEST_VECTOR = 35


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _text(text: str) -> str:
    """A tab or a line break would split the formula when it is pasted."""
    parts = re.findall(rf"[\0-\x1f]|[^\0-\x1f]{{1,{LONGEST_TEXT}}}", text)
    spelled = (f"CHAR({ord(part)})" if part < " " else '"' + part.replace('"', '""') + '"' for part in parts)
    return "&".join(spelled) or '""'


def _any_of(conditions: Sequence[str]) -> str:
    return conditions[0] if len(conditions) == 1 else f"OR({', '.join(conditions)})"


class Excel(Language):
    """A capacity on a computed score takes two cells. Their formulas have a tab between them, and paste as such."""

    title = "Excel formula"
    suffix = ".xlsx"
    reads_percents = True

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._used: dict[str, str] = {}

    def _column(self, column: Column) -> str:
        return self._used.setdefault(column.name, _letters(self.table.names.index(column.name)))

    def literal(self, value: float) -> str:
        return super().literal(value).removesuffix(".0").upper()

    def call(self, function: str, *arguments: str) -> str:
        if function == "exp":
            return f"EXP(MIN({arguments[0]}, 700))"
        return super().call(function, *arguments)

    def tied(self, gain: str) -> str:
        return f"ROUND({gain}, {DECIMALS})"

    def indicator(self, condition: str) -> str:
        return f"({condition})"

    def curve(self, x: str, xs: Sequence[float], ys: Sequence[float]) -> str:
        pieces = [*((start, low, slope) for start, _, low, slope in ramps(xs, ys)), (xs[-1], ys[-1], 0)]
        starts, lows, slopes = ("{" + ",".join(map(self.literal, part)) + "}" for part in zip(*pieces, strict=True))
        x = f"MAX({x}, {self.literal(xs[0])})"
        return f"LOOKUP({x}, {starts}, {slopes}) * ({x} - LOOKUP({x}, {starts})) + LOOKUP({x}, {starts}, {lows})"

    def number(self, column: Column) -> str:
        cell = f"{self._column(column)}2"
        self.unless(f"NOT(ISNUMBER({cell}))")
        for number in missing_numbers(column):
            self.unless(f"{cell} = {self.literal(number)}")
        return cell

    def item(self, column: Column, place: int, length: int) -> str:
        """Spaces are widened until each number has a stretch of the text to itself."""
        if length > LONGEST_VECTOR:
            raise InputError(f"Excel can't split the {length} numbers in {quoted(column.name)}. Use SQL or Python.")
        text = f"{self._column(column)}2"
        for mark in ("tensor", "array", *"[](){},\n"):
            text = f'SUBSTITUTE({text}, {_text(mark)}, " ")'
        wide = 25 * length
        own = f'TRIM(MID(SUBSTITUTE(TRIM({text}), " ", REPT(" ", {wide})), {place * wide + 1}, {wide}))'
        own = f'VALUE(SUBSTITUTE({own}, ".", MID(1/2, 2, 1)))'  # With the user's own decimal mark.
        self.unless(f"NOT(ISNUMBER({own}))")
        self.unless(f'LEN(TRIM({text})) - LEN(SUBSTITUTE({text}, " ", "")) <> {length - 1}')
        return own

    def is_among(self, column: Column, labels: Sequence[str]) -> str:
        cell = f"{self._column(column)}2"
        if numbers := as_numbers(column, labels):
            return f"AND(ISNUMBER({cell}), {_any_of([f'{cell} = {self.literal(one)}' for one in numbers])})"
        # A spreadsheet opens a code such as 007 as the number 7.
        texts = dict.fromkeys(
            text for one in spellings(column, labels) for text in (one, re.sub("^0+(?=[0-9]+$)", "", one))
        )
        return _any_of([f"LOWER(TRIM({cell})) = LOWER(TRIM({_text(text)}))" for text in texts])

    def needs_label(self, column: Column, labels: Sequence[str]) -> None:
        self.unless(f"NOT({self.is_among(column, labels)})")

    def choice(self, branches: Branches, otherwise: str) -> str:
        return "".join(f"IF({when}, {then}, " for when, then in branches) + otherwise + ")" * len(branches)

    def _guarded(self, value: str) -> str:
        """OR works out all that it is given, so arithmetic waits until the cells are known to be numbers."""
        cells = [gap for gap in self.gaps if gap.startswith("NOT(")]
        groups = (cells, [gap for gap in self.gaps if gap not in cells])
        return self.choice([(_any_of(group), '""') for group in groups if group], value)

    def _whole(self, *formulas: str) -> str:
        if (length := max(map(len, formulas))) >= LONGEST_FORMULA or len(self.table.columns) > LAST_COLUMN - 2:
            raise InputError(
                f"Excel can't hold this rule: it takes {length:,} characters and {len(self.table.columns):,} columns, "
                f"and the limits are {LONGEST_FORMULA:,} and {LAST_COLUMN:,}. Use SQL or Python."
            )
        where = ", ".join(f"{quoted(name)} in column {letters}" for name, letters in self._used.items())
        free = _letters(len(self.table.columns))
        place = f"{free}2, where it fills two cells: the score and the prediction" if formulas[1:] else "row 2"
        self.remark(f"It expects {where}. Paste it into {place}, and fill down.")
        return "\t".join(f"={formula}" for formula in formulas)

    def by_cutoffs(self, score: str, branches: Branches, otherwise: str) -> str:
        return self._whole(self._guarded(self.choice([(when, _text(one)) for when, one in branches], _text(otherwise))))

    def amount(self, score: str) -> str:
        return self._whole(self._guarded(score))

    def _period(self, date: str, per: GroupBy) -> tuple[str, str]:
        """Its first day, and the first of the next."""
        if per is GroupBy.MONTH:
            return f"EOMONTH({date}, -1) + 1", f"EOMONTH({date}, 0) + 1"
        start = f"INT({date})" + f" - WEEKDAY({date}, 3)" * (per is GroupBy.WEEK)
        return start, f"{start} + {7 if per is GroupBy.WEEK else 1}"

    def by_capacity(self, capacity: Capacity, positive: str, negative: str) -> str:
        """COUNTIFS would be shorter, but it compares with a number's text, which has lost digits."""
        is_cell = self.gaps == [f"NOT(ISNUMBER({capacity.score}))"]
        own = capacity.score[:-1] if is_cell else _letters(len(self.table.columns))

        def rows_of(letters: str) -> str:
            return f"${letters}$2:INDEX(${letters}:${letters}, MATCH(9.99E+307, ${own}:${own}))"

        factors = [f"ISNUMBER({rows_of(own)})", f"({rows_of(own)} {'<=' if capacity.lower_is_better else '>='} {own}2)"]
        branches = [(f"NOT(ISNUMBER({own}2))", '""')]
        if capacity.time and capacity.per:
            dates = self._column(capacity.time)
            start, end = self._period(f"{dates}2", capacity.per)
            factors += [f"({rows_of(dates)} >= {start})", f"({rows_of(dates)} < {end})"]
            branches += [(f'{dates}2 = ""', _text(negative)), (f"NOT(ISNUMBER({dates}2))", "NA()")]
            self.remark(f"{quoted(capacity.time.name)} must hold dates. Text there gives #N/A.")
        counts = ""
        if size := capacity.count or capacity.weight:
            branches.append((f"N({self._column(size)}2) <= 0", _text(negative)))
            factors += [f"ISNUMBER({(sizes := rows_of(self._column(size)))})", f"({sizes} > 0)"]
            counts = f", {sizes}" * bool(capacity.count)
        branches.append((f"SUMPRODUCT({' * '.join(factors)}{counts}) <= {capacity.top}", _text(positive)))
        self.remark("Each row is compared with all the others, which is slow past some 20,000 rows.")
        return self._whole(*[self._guarded(capacity.score)] * (not is_cell), self.choice(branches, _text(negative)))
