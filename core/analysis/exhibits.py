"""Views that were added to the report. Each keeps the choices that it was made with, and follows the data."""

from dataclasses import replace

from core.analysis.analysis import Analysis, Exhibit
from core.analysis.choice import Group, value_at, with_value_at
from core.analysis.choices import CHOICES, REFERENCE
from core.analysis.source import load
from core.analysis.study import Study
from core.analysis.studying import study_of

# What the table is made from, and how the whole report looks. An exhibit takes these as they now are.
_DATA = (
    *(one.place for one in CHOICES if one.group in (Group.READING, Group.FILES) and one is not REFERENCE),
    *("layout", "earlier_outcomes", "earlier_predictions"),
)
_HOUSE_STYLE = ("looks.words", "looks.style", "looks.omitted", "looks.included", "looks.report_title")


def with_exhibit(analysis: Analysis, views: tuple[str, ...], title: str, comment: str) -> Analysis:
    exhibit = Exhibit(title.strip(), comment.strip(), views, replace(analysis, exhibits=()))
    return replace(analysis, exhibits=(*analysis.exhibits, exhibit))


def with_exhibit_replaced(analysis: Analysis, old: Exhibit, new: Exhibit | None) -> Analysis:
    """None removes it."""
    exhibits = (new if one is old else one for one in analysis.exhibits)
    return replace(analysis, exhibits=tuple(filter(None, exhibits)))


def with_exhibit_moved(analysis: Analysis, exhibit: Exhibit, step: int) -> Analysis:
    places = sorted(enumerate(analysis.exhibits), key=lambda pair: pair[0] + 1.5 * step * (pair[1] is exhibit))
    return replace(analysis, exhibits=tuple(one for _, one in places))


def study_behind(exhibit: Exhibit, study: Study) -> Study:
    """Raises `InputError` if the data no longer allows it. One that was made on another sheet stays with that sheet."""
    own, now = exhibit.analysis, study.analysis
    for place in ("file", *_HOUSE_STYLE, *(_DATA if own.reading.sheet == now.reading.sheet else ())):
        own = with_value_at(own, place, value_at(now, place))
    return study_of(own, load(own, study.source), study)
