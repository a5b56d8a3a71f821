"""Finds the columns of a rule in the user's own file, whatever Sugarcube joined, split or renamed since."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.analysis.source import Source
from core.reading.column import Column, Home
from core.reading.table import Table, unique_names
from core.results.code.language import Language
from core.wording import quoted


@dataclass(frozen=True)
class OwnFile:
    """The file that a model came in. In a long table, `rows` pairs the column of models with this one's name there."""

    source: Source
    table: Table
    rows: tuple[str, str] | None

    @staticmethod
    def of(source: Source, needed: Iterable[str]) -> "OwnFile":
        """Of the columns that are `needed`, the first that is not just the first file's decides."""
        homes = (column.home for name in needed if (column := source.joined.find(name)))
        home = next((one for one in homes if one and (one.file or one.rows)), Home(""))
        table = next((one for one in source.more_predictions if one.path == home.file), source.file)
        return OwnFile(source, table, home.rows)

    def keep_to_its_rows(self, language: Language) -> None:
        if not self.rows:
            return
        column, label = self.table[self.rows[0]], self.rows[1]
        if label in column.labels.names:
            language.needs_label(column, [label])
        else:
            language.unless(language.is_among(column, column.labels.names))

    def _has(self, column: Column, home: Home) -> bool:
        """Files of models may share a column such as the date, but each has predictions of its own."""
        if home.rows not in (None, self.rows):
            return False
        is_shared = column.origin is None and self.table.find(home.column)
        return (home.file or self.source.file.path) == self.table.path or bool(is_shared)

    def cell(self, column: Column, language: Language) -> Column:
        """The column as this file has it. One that it lacks is asked for, and comes after its own."""
        home = column.home or Home(column.name)
        if self._has(column, home) and (own := self.table.find(home.column)):
            if own.header == "":
                place = self.table.names.index(own.name) + 1
                language.remark(f"Give column {place} of the file the name {quoted(own.name)} first.")
            return own
        (name,) = unique_names([column.name], self.table.names)
        rows = f", where {quoted(home.rows[0])} is {quoted(home.rows[1])}" if home.rows else ""
        file = next((one for one in self.source.inputs if one.path == home.file), self.source.file)
        language.remark(f"Join {quoted(home.column)} of {file.path.name}{rows} to it first, as {quoted(name)}.")
        joined = replace(file.find(home.column) or column, name=name, header=None)
        if not language.table.find(name):
            language.table = language.table.with_columns([joined])
        return joined
