"""The parts that a report can have besides its findings, and which of them a study has any use for."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from core.analysis.analysis import EXTRA_TOPICS, Analysis, Topic
from core.analysis.study import Study
from core.results.code.rule import has_rule
from core.results.segments.weak_spots import can_search

TITLES = {
    Topic.CHARTS: "The charts that the findings call for",
    Topic.DIFFERENCES: "Differences between the models",
    Topic.CHANGE: "What has changed",
    Topic.SEGMENTS: "Segments",
    Topic.WEAK_SPOTS: "Weak spots, if there are any",
    Topic.RULE: "The rule",
    Topic.ASSUMPTIONS: "What was assumed",
    Topic.COMMAND: "How to repeat it (may save the analysis too)",
    Topic.METHODS: "Methods and references",
    Topic.DETAILS: "Every figure",
    Topic.ALL_CHARTS: "Every chart",
    Topic.TENTHS: "Tenths",
    Topic.SQL: "The rule as SQL",
}


def usual_report_title(study: Study) -> str:
    return f"How good are the predictions in {study.analysis.data_name}?"


def topics_for(study: Study) -> list[Topic]:
    analysis = study.analysis
    needs = {
        Topic.DIFFERENCES: study.has_outcomes and len(study.models) > 1,
        Topic.CHANGE: analysis.reference or analysis.reference_rows or study.time_column,
        Topic.SEGMENTS: study.segments,
        Topic.WEAK_SPOTS: can_search(study),
        Topic.RULE: has_rule(study),
        Topic.TENTHS: study.has_outcomes and study.scored,
        Topic.SQL: has_rule(study),
    }
    return [topic for topic in TITLES if needs.get(topic, True)]


def with_topics(analysis: Analysis, offered: Iterable[Topic], ticked: Collection[Topic]) -> Analysis:
    """Those that were not offered stay as they were."""
    looks = analysis.looks
    if not (changed := {one for one in offered if (one in ticked) != looks.reports(one)}):
        return analysis
    wanted = {one for one in Topic if looks.reports(one) != (one in changed)}
    omitted = tuple(one for one in Topic if one not in wanted and one not in EXTRA_TOPICS)
    included = tuple(one for one in EXTRA_TOPICS if one in wanted)
    return replace(analysis, looks=replace(looks, omitted=omitted, included=included))
