"""The rule as one CASE expression in standard SQL."""

import re
from collections.abc import Sequence

from core.derived.valuation import DECIMALS
from core.evaluation.groups import GroupBy
from core.problems import InputError
from core.reading.column import Column
from core.results.code.language import Branches, Capacity, Language, as_numbers, comments, missing_numbers, spellings
from core.wording import quoted


def _between(mark: str, text: str) -> str:
    if "\0" in text:
        raise InputError(f"{quoted(text.replace(chr(0), ' '))} has a NUL character in it, which SQL can't hold.")
    return mark + text.replace(mark, mark * 2) + mark


def _text(text: str) -> str:
    return _between("'", text)


def _name(column: Column) -> str:
    return _between('"', column.header or column.name)


def _as_number(cell: str) -> str:
    return f"CAST({cell} AS DOUBLE PRECISION)"


class Sql(Language):
    title = "SQL"
    suffix = ".sql"

    def _cell(self, column: Column) -> str:
        cell = _name(column)
        if column.is_percent:
            self.remark(f"{quoted(column.name)} is taken to be text with a percent sign, as it is in the file.")
            cell = f"REPLACE({cell}, ',', '.')" if column.mark == "," else cell
            cell = f"NULLIF(TRIM(REPLACE({cell}, '%', '')), '')"
        cell = _as_number(cell)
        for number in missing_numbers(column):
            cell = f"NULLIF({cell}, {self.literal(number)})"
        return cell

    def number(self, column: Column) -> str:
        """SQLite takes an unknown name for text, and any text for more than every number, so text is kept out."""
        name, cell, own = _name(column), self._cell(column), column.header or column.name
        is_text = f"{name} = {_text(own)}" if column.is_percent else f"{name} <> {_as_number(name)}"
        self.unless(f"{cell if column.is_percent or column.markers else name} IS NULL OR {is_text}")
        return cell

    def item(self, column: Column, place: int, length: int) -> str:
        self.remark(
            f"{quoted(column.name)} is text such as [0.8, 0.2], taken apart with SQLite's functions. If your database "
            "holds an array, put its item in their place."
        )
        spaced = f"TRIM(REPLACE(REPLACE({_name(column)}, ',', ' '), CHAR(10), ' '), 'tensor array([{{}}])')"
        items = f"""'["' || REPLACE(REPLACE(REPLACE({spaced}, ' ', '<>'), '><', ''), '<>', '","') || '"]'"""
        own = f"NULLIF(JSON_EXTRACT({items}, '$[{place}]'), 'nan')"
        self.unless(f"JSON_ARRAY_LENGTH({items}) <> {length} OR {own} IS NULL")
        return _as_number(own)

    def is_among(self, column: Column, labels: Sequence[str]) -> str:
        if numbers := as_numbers(column, labels):
            return f"{_name(column)} IN ({', '.join(self.literal(one).removesuffix('.0') for one in numbers)})"
        texts = (f"LOWER({_text(one)})" for one in spellings(column, labels))
        return f"LOWER(TRIM({_name(column)})) IN ({', '.join(texts)})"

    def needs_label(self, column: Column, labels: Sequence[str]) -> None:
        self.unless(f"{_name(column)} IS NULL")
        self.unless(f"NOT ({self.is_among(column, labels)})")

    def tied(self, gain: str) -> str:
        """Not every database can round a double to some decimals."""
        return f"ROUND({gain} * 1e{DECIMALS})"

    def choice(self, branches: Branches, otherwise: str) -> str:
        return f"CASE {' '.join(f'WHEN {when} THEN {then}' for when, then in branches)} ELSE {otherwise} END"

    def _whole(self, branches: Branches, otherwise: str) -> str:
        """The comments are inside, so that the text can stand wherever an expression can."""
        whens = (f"WHEN {when} THEN {then}" for when, then in (*((gap, "NULL") for gap in self.gaps), *branches))
        return "\n  ".join(("CASE", *comments("--", self.remarks), *whens, f"ELSE {otherwise}")) + "\nEND\n"

    def by_cutoffs(self, score: str, branches: Branches, otherwise: str) -> str:
        are_numbers = all(re.fullmatch("0|-?[1-9][0-9]{0,8}", one) for one in (otherwise, *dict(branches).values()))
        spell = str if are_numbers else _text
        return self._whole([(when, spell(label)) for when, label in branches], spell(otherwise))

    def amount(self, score: str) -> str:
        return self._whole((), score)

    def _period(self, date: str, per: GroupBy) -> str:
        if per is not GroupBy.WEEK:
            return f"SUBSTR({date}, 1, {10 if per is GroupBy.DAY else 7})"
        self.remark(
            "Standard SQL has no weeks. DATE(…, 'weekday 0') is SQLite's: elsewhere put your database's own week "
            "from Monday in its place, such as DATE_TRUNC('week', …)."
        )
        return f"DATE(SUBSTR({date}, 1, 10), 'weekday 0')"

    def by_capacity(self, capacity: Capacity, positive: str, negative: str) -> str:
        self.remark("It ranks the rows that the query selects, so it belongs in the SELECT list, and not in WHERE.")
        out = [f"COALESCE({self._cell(one)}, 0) <= 0" for one in (capacity.count, capacity.weight) if one]
        needs = self.choice(
            [(gap, "0") for gap in (*self.gaps, *out)], self._cell(capacity.count) if capacity.count else "1"
        )
        # An ELSE is worked out only for the rows that reach it, but a window's order is for all of them.
        is_cell = capacity.score.startswith(("CAST(", "NULLIF(")) and len(self.gaps) == 1
        score = capacity.score if is_cell else self.choice([(gap, "NULL") for gap in self.gaps], capacity.score)
        window = f"ORDER BY {score} {'ASC' if capacity.lower_is_better else 'DESC'}"
        if capacity.time and capacity.per:
            self.needs_iso_dates(capacity.time)
            date = f"CAST({_name(capacity.time)} AS VARCHAR(40))"
            window = f"PARTITION BY {self._period(date, capacity.per)}\n    {window}"
            out.append(f"COALESCE({date}, '') = ''")
            # A date in another form would fall into the wrong period, so it gets no prediction.
            self.unless(f"{date} <> '' AND {date} NOT LIKE '____-__-__%'")
        place = f"SUM({needs}) OVER (\n    {window}\n    RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW\n  )"
        branches = [*((one, negative) for one in out), (f"{place} <= {capacity.top}", positive)]
        return self.by_cutoffs(capacity.score, branches, negative)
