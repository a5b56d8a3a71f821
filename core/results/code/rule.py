"""Writes out the rule of the model in focus: its score's arithmetic, and then its cutoffs or its capacity."""

import math
from dataclasses import dataclass
from decimal import Decimal

from core.analysis.study import Study
from core.evaluation.rule import Cutoff, Top, Zone, Zones
from core.problems import InputError
from core.results.code.excel import Excel
from core.results.code.language import Capacity, Language
from core.results.code.python import Python
from core.results.code.scoring import Score, Scoring, slack_at
from core.results.code.sentence import Sentence
from core.results.code.sql import Sql
from core.results.rules.zones import prediction_labels
from core.wording import quoted

LANGUAGES: tuple[type[Language], ...] = (Sentence, Sql, Python, Excel)
# Stands in for an infinite cutoff. It is the largest number that a spreadsheet takes.
LARGEST = 9.99e307


@dataclass(frozen=True)
class RuleCode:
    """`remarks` say what it takes to use the text. SQL and Python also have them inside, as comments."""

    text: str
    remarks: tuple[str, ...]


def has_rule(study: Study) -> bool:
    return bool(study.model.decision or study.model.fit)


def _in_percent(cutoff: float, lower: bool) -> float:
    """The first number of percent that Sugarcube would read as reaching the cutoff.

    That is the cutoff with its point moved, unless it has 17 digits: doubles lie otherwise near 33 than near 0.33.
    """
    sign, percent = -1 if lower else 1, float(Decimal(repr(cutoff)).scaleb(2))
    if float(f"{percent:.15g}") == percent:
        return percent
    near = (percent + sign * step * math.ulp(percent) for step in range(-4, 5))
    return next(one for one in near if sign * float(Decimal(repr(one)).scaleb(-2)) >= sign * cutoff)


def _by_cutoffs(study: Study, language: Language, score: Score, rule: Cutoff, labels: dict[Zone, str]) -> str:
    model, lower = study.model, study.model.columns.lower_is_positive
    cutoffs = {Zone.POSITIVE: rule.cutoff} | ({Zone.REVIEW: rule.review_from} if isinstance(rule, Zones) else {})
    branches, otherwise = [], labels[Zone.NEGATIVE]
    for zone, cutoff in cutoffs.items():
        loosest = float(lower) if model.binary.has_probabilities else model.binary.oriented(-math.inf)
        if cutoff == loosest:
            otherwise = labels[zone]
            break
        if math.isnan(cutoff):
            continue
        cutoff = min(max(float(cutoff), -LARGEST), LARGEST)
        if score.is_computed:
            text = language.literal(cutoff * 100 if score.in_percent else cutoff)
        elif score.in_percent:
            text = language.literal(_in_percent(cutoff, lower))
        else:
            has_sign = study.table[str(model.columns.score)].is_percent
            text = language.percent(cutoff) if has_sign else language.literal(cutoff)
        slack = slack_at(cutoff, model) if score.is_computed else 0
        branches.append((language.reaches(language.subject(score.text), lower, text, slack), labels[zone]))
    return language.by_cutoffs(score.text, branches, otherwise)


def _by_capacity(study: Study, language: Language, score: Score, rule: Top, labels: dict[Zone, str]) -> str:
    model, roles, table = study.model, study.roles, study.table
    if (stacked := study.source.layout.stacked) and stacked.apart:
        language.remark(f"Run it on each value of {quoted(stacked.column)} apart, as each has the whole capacity.")
    if roles.training or (model.fit and model.fit.train):
        language.remark("Leave training rows out first: they take no places in Sugarcube.")
    if study.analysis.scenario.reference_rows:
        language.remark("Leave the reference's rows out first: they take no places in Sugarcube.")
    if any((other.binary.unscored() & ~model.binary.unscored()).any() for other in study.models):
        language.remark("Rows that another model did not score take no places in Sugarcube, but they do here.")
    size = table[roles.weight] if roles.weight else None
    capacity = Capacity(
        language.tied(score.text) if model.valued else score.text,
        model.columns.lower_is_positive,
        rule.top,
        rule.per,
        table[rule.time] if rule.per and rule.time else None,
        *((size, None) if roles.weights_are_counts else (None, size)),
    )
    return language.by_capacity(capacity, labels[Zone.POSITIVE], labels[Zone.NEGATIVE])


def rule_code(study: Study, kind: type[Language]) -> RuleCode:
    model = study.model
    if not has_rule(study):
        raise InputError(
            f"{quoted(model.name)} has no rule to write out, as it holds finished predictions. "
            "A rule takes scores for two classes, or a fit."
        )
    language = kind(study.source.joined)
    language.remark(f"The rule of {quoted(model.name)}, from {study.table.path.name}.")
    if study.source.layout.long or study.source.layout.vectors or study.source.layout.files:
        language.remark("It names the columns as Sugarcube's exported rows have them, since the table was reshaped.")
    score = Scoring(study, language).of(model)
    if model.decision is None:
        text = language.amount(score.text)
    else:
        rule, labels = model.rule, prediction_labels(model)
        if isinstance(rule, Top):
            text = _by_capacity(study, language, score, rule, labels)
        else:
            assert isinstance(rule, Cutoff)
            text = _by_cutoffs(study, language, score, rule, labels)
    return RuleCode(text, tuple(language.remarks))
