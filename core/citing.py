"""How a method names itself in the report's methods paragraph."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reference:
    """`short` goes in the text, as in "Wilson, 1927", and `full` in the list after it."""

    short: str
    full: str


@dataclass(frozen=True)
class Method:
    """A result carries the method that made it, so the paragraph can name no other.

    On an `Estimate`, `text` is a phrase, such as "the bootstrap". On a sheet, a section or a chart, it is a sentence in
    the past tense, without its full stop. `after` follows the citation, so that no author is credited with it.
    """

    text: str
    references: tuple[Reference, ...] = ()
    after: str = ""

    def __str__(self) -> str:
        cited = "; ".join(one.short for one in self.references)
        return self.text + f" ({cited})" * bool(cited) + self.after


@dataclass(frozen=True)
class Comparing(Method):
    """The phrase for a test between models, with the label of the `figure` that it compared."""

    figure: str = ""

    @staticmethod
    def by(test: Method, figure: str) -> "Comparing":
        return Comparing(test.text, test.references, test.after, figure)
