"""The sentence that heads a tab, and answers its question."""

import numpy as np

from core.analysis.study import Study
from core.evaluation.rule import Zone
from core.metrics.metric import Estimate
from core.metrics.ranks import roc_auc
from core.results.figures import positive_in_words, value_text
from core.results.rules.zones import outcomes_by_zone
from core.wording import amount, capitalised, counted, percent, quoted


def catch_lead(study: Study) -> str:
    """What the rule catches, misses and wastes, in the grid's own counts."""
    model = study.model
    found = outcomes_by_zone(model.rule, model.binary)
    (caught, wasted), (missed, _), reviewed = found[Zone.POSITIVE], found[Zone.NEGATIVE], found[Zone.REVIEW]
    subject = "the model" if not study.scored else "this rule" if model.capacity or any(reviewed) else "this cutoff"
    name = positive_in_words(study.roles)
    positives = f"{amount(caught + missed + reviewed[0])} {'with ' * (not name.startswith('“'))}{name}"
    text = (
        f"{subject} catches {amount(caught)} of the {positives} and misses {amount(missed)}, "
        f"with {counted(wasted, 'false positive')}."
    )
    text += f" It leaves {amount(reviewed[0])} of them, and {amount(reviewed[1])} others, to review." * any(reviewed)
    return capitalised("by weight, " * (not model.binary.counted) + text)


def ranking_lead(study: Study) -> str:
    evaluation = study.model.binary
    area = roc_auc.overall(evaluation)
    if not isinstance(area, Estimate):
        return ""
    return (
        f"The model ranks a random {quoted(evaluation.positive, 24)} ahead of a random "
        f"{quoted(evaluation.negative, 24)} {percent(area.value)} of the time "
        f"({roc_auc.label} {value_text(roc_auc, area)}). A coin gets 50%."
    )


def classes_lead(study: Study) -> str:
    """About the class of which the smallest share is found."""
    matrix = study.model.multiclass.matrix
    sizes, right = matrix.counts.sum(1), matrix.counts.diagonal()
    shares = np.divide(right, sizes, out=np.ones(len(sizes)), where=sizes > 0)
    if not (shares < 1).any():
        return "Every row of every class is predicted correctly."
    worst = shares.argmin()
    mistakes = np.where(np.arange(len(sizes)) == worst, 0, matrix.counts[worst])
    return (
        f"No class is missed more often than {quoted(matrix.labels[worst], 24)}: {amount(right[worst])} of "
        f"{amount(sizes[worst])} are found ({percent(shares[worst])}), and {amount(mistakes.max())} "
        f"{'is' if mistakes.max() == 1 else 'are'} taken for {quoted(matrix.labels[mistakes.argmax()], 24)}."
    )
