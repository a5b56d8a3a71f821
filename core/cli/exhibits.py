"""The flags that add views to the report, or take them out."""

from dataclasses import replace

from core.analysis.exhibits import with_exhibit
from core.analysis.flags import Flags
from core.analysis.study import Study
from core.problems import InputError
from core.report.views import usual_title, view_named
from core.wording import listed, quoted

ADD, COMMENT, REMOVE = "add-to-report", "comment", "remove-from-report"


def with_exhibit_flags(study: Study, flags: Flags) -> Study:
    added, comments, analysis = flags.get(ADD, ()), flags.get(COMMENT, ()), study.analysis
    if comments and len(comments) != len(added):
        raise InputError(f"Give one --{COMMENT} for each --{ADD}, in the same order. A comment may be empty.")
    titles = [one.title for one in analysis.exhibits]
    for title in flags.get(REMOVE, ()):
        if title not in titles:
            known = f"Its views are {listed(titles)}." if titles else "It has no added views."
            raise InputError(f"The report has no view titled {quoted(title)}. {known}")
        analysis = replace(analysis, exhibits=tuple(one for one in analysis.exhibits if one.title != title))
    for text, comment in zip(added, comments or [""] * len(added), strict=True):
        names, _, title = text.partition("=")
        kinds = [view_named(name.strip(), study) for name in names.split(",")]
        views = tuple(dict.fromkeys(kind.name for kind in kinds))
        analysis = with_exhibit(analysis, views, title.strip() or usual_title(kinds, study), comment)
    return study if analysis is study.analysis else replace(study, analysis=analysis)
