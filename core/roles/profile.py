"""A column as the guesser sees it: its name, and its values on a sample of the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.memo import once
from core.reading.column import Column
from core.reading.dates import holds_dates
from core.reading.labels import NO_LABEL, Labels
from core.reading.numbers import span_of
from core.reading.table import Table
from core.roles import evidence
from core.roles.class_names import is_number
from core.roles.names import EXPORTED, SETS_ASIDE, Name, Says, name_of, paired_names, spelled_out
from core.roles.sample import sample_of, telling_rows
from core.roles.scores import are_probabilities, holds_scores, scores_in
from core.roles.vocabulary import Meaning

# Our own export is known by this column.
_EXPORT_MARKS = ("Accuracy type", "Prediction accuracy", "Absolute error")


@dataclass(frozen=True, eq=False)
class Profile:
    """`rows` are the table's sample, and `place` is the column's place among `among` columns."""

    column: Column
    rows: Ints
    place: int
    among: int
    is_paired: bool = False
    stands_for: str | None = None

    @property
    def text(self) -> str:
        return self.column.name

    @once
    def name(self) -> Name:
        name = name_of(self.stands_for or self.column.origin or self.column.name)
        return replace(name, meaning=name.meaning & ~SETS_ASIDE) if self.is_paired else name

    @once
    def sample(self) -> Column:
        return sample_of(self.column, self.rows)

    @once
    def variety(self) -> int:
        """A sample can miss a rare class, or all the cells of a nearly empty column."""
        if self.sample.variety > 1 or not (self.column.variety and len(self.rows) < len(self.column.cells)):
            return self.sample.variety
        return len(self.column.labels.names) if self.column.variety <= 50 else self.column.variety

    @once
    def is_numeric(self) -> bool:
        return holds_scores(self.sample if self.sample.variety else self.column)

    @once
    def values(self) -> Floats:
        return scores_in(self.sample) if self.is_numeric else np.full(len(self.rows), np.nan)

    @once
    def span(self) -> tuple[float, float]:
        return span_of(self.values)

    @once
    def ranks(self) -> Floats:
        """Midranks from 0 to 1, or NaN."""
        known = ~np.isnan(self.values)
        _, places, counts = np.unique(self.values[known], return_inverse=True, return_counts=True)
        ranks = np.full(len(known), np.nan)
        ranks[known] = (np.cumsum(counts) - counts / 2)[places] / max(len(places), 1)
        return ranks

    @once
    def is_whole(self) -> bool:
        return self.is_numeric and evidence.is_whole(self.sample) and not self.sample.is_percent

    @once
    def in_unit_range(self) -> bool:
        return are_probabilities(*self.span) and not self.name.has_unit

    @once
    def says_percent(self) -> bool:
        """Whether the name says that 57 would be 57%."""
        return self.name.says(Meaning.PROBABILITY | Meaning.PERCENT | Meaning.CONFIDENCE) and not self.name.has_unit

    @once
    def probabilities(self) -> Floats | None:
        if self.in_unit_range:
            return self.values
        return self.values / 100 if self.says_percent and 0 <= self.span[0] <= self.span[1] <= 100 else None

    @once
    def could_hold_classes(self) -> bool:
        if not self.sample.variety:
            return evidence.could_hold_classes(self.column)
        return evidence.could_hold_classes(self.sample) and not (self.is_numeric and self.sample.is_percent)

    @once
    def labels(self) -> Labels:
        return self.sample.labels

    @once
    def classes(self) -> tuple[str, ...]:
        if not self.could_hold_classes:
            return ()
        return (self.labels if self.sample.variety > 1 else self.column.labels).names

    @once
    def two_classes(self) -> tuple[str, ...]:
        """Its two classes, if any others are strays or are words among two numbers."""
        if len(self.classes) <= 2 or self.variety > 50:
            return self.classes if len(self.classes) == 2 else ()
        codes = without_strays(self.labels.names, self.labels.counts)
        return tuple(self.labels.names[code] for code in codes) if len(codes) == 2 else ()

    def is_class(self, label: str) -> Floats:
        """1 or 0 for each row of the sample, or NaN."""
        codes = self.labels.codes
        return np.where(codes == NO_LABEL, np.nan, codes == self.labels.code_of(label))

    @once
    def is_identifier(self) -> bool:
        if self.name.says(Meaning.IDENTIFIER) or not self.is_whole or len(self.rows) == len(self.column.cells):
            return evidence.is_identifier(self.sample, self.among)
        # Row numbers, of which the sample holds only some.
        is_dense = self.span[1] - self.span[0] < len(self.column.cells) and self.variety > len(self.rows) * 0.999
        unnamed = not (self.name.outcome or self.name.prediction)
        return evidence.is_identifier(self.sample, self.among) or (is_dense and unnamed and self.among > 2)

    @once
    def is_plain(self) -> bool:
        """Whether it has no other part to play, so that it could be an outcome or a model under any name."""
        name = self.name
        if name.is_derived or name.describes_a_score or name.says_only(Meaning.TIME) or EXPORTED.match(self.text):
            return False
        if not self.variety or self.is_identifier or evidence.is_likely_weight(self.sample):
            return False
        return self.is_numeric or not (evidence.is_free_text(self.sample) or holds_dates(self.sample))

    def is_relabelled(self, other: "Profile") -> bool:
        return bool(self.classes and other.classes) and evidence.are_relabelled(self.sample, other.sample)


def without_strays(names: Sequence[str], counts: Ints) -> list[int]:
    """The codes of the classes that occur, or of only two if the others are typos, footnotes or "pending"."""
    commonest = [code for code in np.argsort(-counts, kind="stable").tolist() if counts[code]]
    if len(commonest) <= 2:
        return sorted(commonest)
    numbers = [code for code in commonest if is_number(names[code])]
    if len(numbers) == 2:
        return sorted(numbers)
    few = evidence.are_few_strays(int(counts[commonest[2:]].sum()), int(counts[commonest[1]]), int(counts.sum()))
    return sorted(commonest[:2] if few else commonest)


def sum_to_one(profiles: Sequence[Profile]) -> bool:
    with np.errstate(invalid="ignore", over="ignore"):
        total = np.sum([profile.values for profile in profiles], axis=0)
    total = total[np.isfinite(total)]
    slack = min(0.0051 * len(profiles), 0.2)
    return len(total) > 0 and any(np.mean(np.abs(total / whole - 1) <= slack) >= 0.99 for whole in (1, 100))


def in_file_order(profiles: Iterable[Profile]) -> list[Profile]:
    return sorted(set(profiles), key=lambda profile: profile.place)


@dataclass(frozen=True, eq=False)
class Profiles:
    """Every column of a table. Nothing is read from one until it is asked for."""

    table: Table
    by_column: dict[Column, Profile]

    @staticmethod
    def of(table: Table) -> "Profiles":
        rows, among, paired = telling_rows(table), len(table.columns), paired_names(table.names)
        meant = spelled_out(table.names)
        profiles = (
            Profile(one, rows, place, among, one.name in paired, meant.get(one.name))
            for place, one in enumerate(table.columns)
        )
        return Profiles(table, {profile.column: profile for profile in profiles})

    def __getitem__(self, name: str) -> Profile:
        return self.by_column[self.table[name]]

    @once
    def all(self) -> list[Profile]:
        """Without the columns that our own export added."""
        is_export = any(name in self.table.by_name for name in _EXPORT_MARKS)
        return [
            profile
            for profile in self.by_column.values()
            if not (is_export and EXPORTED.match(profile.text) and (profile.name.is_derived or not profile.is_numeric))
        ]

    @once
    def joined(self) -> list[Profile]:
        """The columns that came from a file of outcomes."""
        return [self[ours] for _, ours in self.table.joined]

    @once
    def twins(self) -> dict[Profile, Profile]:
        """Columns that have a namesake in the file of outcomes, each with that namesake."""
        return {self[theirs]: self[ours] for theirs, ours in self.table.joined if theirs != ours}

    def says_prediction(self, profile: Profile) -> Says:
        if profile in self.twins:
            return Says.SURELY
        # "probwin_outcome" holds what came of "probwin".
        is_outcome = profile.name.says(Meaning.PROBABILITY) and profile.name.outcome and profile.is_whole
        return Says.NOTHING if is_outcome else profile.name.prediction
