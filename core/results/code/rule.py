"""Writes out the rule of the model in focus: its score's arithmetic, and then its cutoffs or its capacity."""

import math
from dataclasses import dataclass
from decimal import Decimal

from core.analysis.study import Study
from core.decisions.model import Model
from core.evaluation.cutoff_text import spelled
from core.evaluation.rule import Cutoff, Zone, Zones
from core.problems import InputError
from core.results.code.excel import Excel
from core.results.code.language import Capacity, Language
from core.results.code.own_file import OwnFile
from core.results.code.python import Python
from core.results.code.raw_cutoff import on_raw_score
from core.results.code.scoring import CROSS_FITTED, Score, Scoring, slack_at
from core.results.code.sentence import Sentence
from core.results.code.sql import Sql
from core.results.rules.zones import prediction_labels
from core.wording import amount, counted, joined, quoted

LANGUAGES: tuple[type[Language], ...] = (Sentence, Sql, Python, Excel)
# Stands in for an infinite cutoff. It is the largest number that a spreadsheet takes.
LARGEST = 9.99e307


@dataclass(frozen=True)
class RuleCode:
    """`remarks` say what it takes to use the text, on a file with these `columns`. Code also has them as comments."""

    text: str
    remarks: tuple[str, ...]
    columns: tuple[str, ...]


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


def _by_cutoffs(scoring: Scoring, model: Model, score: Score, labels: dict[Zone, str]) -> str:
    study, language, rule, lower = scoring.study, scoring.language, model.rule, model.columns.lower_is_positive
    assert isinstance(rule, Cutoff)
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


def _by_capacity(scoring: Scoring, model: Model, score: Score, labels: dict[Zone, str]) -> str:
    study, language, rule, roles = scoring.study, scoring.language, model.capacity, scoring.study.roles
    assert rule
    if (stacked := study.source.layout.stacked) and stacked.apart:
        language.remark(f"Run it on each value of {quoted(stacked.column)} apart, as each has the whole capacity.")
    if roles.training or (model.fit and model.fit.train):
        language.remark("Leave training rows out first: they take no places in Sugarcube.")
    if study.analysis.scenario.reference_rows:
        language.remark("Leave the reference's rows out first: they take no places in Sugarcube.")
    if any((other.binary.unscored() & ~model.binary.unscored()).any() for other in study.models):
        language.remark("Rows that another model did not score take no places in Sugarcube, but they do here.")
    size = scoring.column(roles.weight) if roles.weight else None
    capacity = Capacity(
        language.tied(score.text) if model.valued else score.text,
        model.columns.lower_is_positive,
        rule.top,
        rule.per,
        scoring.column(rule.time) if rule.per and rule.time else None,
        *((size, None) if roles.weights_are_counts else (None, size)),
    )
    return language.by_capacity(capacity, labels[Zone.POSITIVE], labels[Zone.NEGATIVE])


def _needed(study: Study, model: Model) -> list[str]:
    """The columns of the table that the model's score starts from."""
    if made := model.valued or model.recalibrated:
        return _needed(study, next(one for one in study.models if one.columns == made.original))
    if fit := model.fit:
        return list(map(fit.recipe.column_for, fit.equation.design.predictors))
    return [str(model.columns.score)]


def _explain(scoring: Scoring, model: Model) -> None:
    """What a rule on the raw score has to do with the recalibrated `model`. Only the sentence has its arithmetic."""
    language, cutoffs = scoring.language, (spelled(one, False, 4) for one in model.rule.handles.values())
    is_cross_fitted = bool(model.recalibrated and model.recalibrated.is_cross_fitted)
    meaning = f"That is {'about ' * is_cross_fitted}where the recalibrated probability reaches {joined(cutoffs)}."
    meaning = "The recalibrated probability puts the rows in the same order." if model.capacity else meaning
    if isinstance(language, Sentence):
        language.meaning = meaning
        scoring.of(model)
    else:
        language.remark(f"The cutoff is on the raw score. {meaning}" if not model.capacity else meaning)
    if is_cross_fitted:
        language.remark(CROSS_FITTED)


def rule_code(study: Study, kind: type[Language]) -> RuleCode:
    model = study.model
    if not has_rule(study):
        raise InputError(
            f"{quoted(model.name)} has no rule to write out, as it holds finished predictions. "
            "A rule takes scores for two classes, or a fit."
        )
    file = OwnFile.of(study.source, _needed(study, model))
    scoring = Scoring(study, language := kind(file.table), file)
    origin, name = study.set_on(model), file.table.path.name
    made = f", made on {origin}" if origin and origin != study.analysis.data_name else ""
    language.remark(f"The rule of {quoted(model.name)}{made}. It reads the columns of {name}.")
    file.keep_to_its_rows(language)
    if raw := on_raw_score(study, model):
        _explain(scoring, model)
    score = scoring.of(raw or model)
    if model.decision is None:
        text = language.amount(score.text)
    else:
        write = _by_capacity if model.capacity else _by_cutoffs
        text = write(scoring, raw or model, score, prediction_labels(model))
    return RuleCode(text, tuple(language.remarks), tuple(language.table.names))


def rule_to_use(study: Study) -> str:
    """For a recalibration whose rule is one on a file's own column: that rule, and its counts where they differ."""
    model = study.model
    if not (raw := on_raw_score(study, model)):
        return ""
    file = OwnFile.of(study.source, _needed(study, model)).table.path.name
    text = f"The rule to use, on the columns of {file}: {rule_code(study, Sentence).text.splitlines()[0]}"
    own, judged = raw.counts, model.counts
    if (own.tp, own.fp) != (judged.tp, judged.fp):
        text += (
            f" {'Here' if raw.binary.counted else 'By weight,'} it catches {amount(own.tp)} of {amount(own.positives)}"
            f", with {counted(own.fp, 'false positive')}. The other figures differ a little, as they judge each row "
            "by a recalibration that left it out."
        )
    return text
