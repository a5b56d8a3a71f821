"""Whether a model's errors run in streaks along time, and the blocks of time that then stand in for clusters."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.evaluation.multiclass import Multiclass
from core.evaluation.regression import Regression

BLOCKS = 10
FEWEST_PERIODS = 8
# Several series are tried at two scales, and about 4% of files without streaks pass one of the tests.
EVIDENCE = 2.6
SMALLEST_EXCESS = 0.05
COARSE_PERIODS = 40
MOST_ROWS_TESTED = 1_000_000
ROWS_IN_A_RUN = 20_000


def _tamed(values: Floats) -> Floats:
    """Centred, and with outliers drawn in, so that a few of them can neither fake a streak nor hide one."""
    values = np.clip(values, -1e150, 1e150)
    values = values - np.median(values)
    return np.tanh(values / (4 * np.quantile(np.abs(values), 0.75) or np.abs(values).max() or 1))


def _midranks(values: Floats) -> Floats:
    """From 0 to 1. They are the same on any scale, so points and their probabilities get the same intervals."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(counts) - counts / 2)[places] / len(values)
    return ranks


def _error_series(evaluation: Evaluation, rows: Ints) -> Iterator[Floats]:
    truth = evaluation.truth[rows]
    if isinstance(evaluation, Regression):
        misses = _tamed(evaluation.actual[rows] - evaluation.predicted[rows])
        yield from (misses, np.abs(misses))
    elif isinstance(evaluation, Binary):
        scores = _midranks(evaluation.scores[rows])
        scores -= (np.bincount(truth, scores) / np.maximum(np.bincount(truth), 1))[truth]
        yield from (truth * 1.0, scores, np.where(truth, scores, -scores))
    elif isinstance(evaluation, Multiclass):
        yield from ((truth == evaluation.predicted[rows]) * 1.0, (truth == np.bincount(truth).argmax()) * 1.0)
    else:
        raise TypeError(f"The errors of a {type(evaluation).__name__} are not defined.")


def _neighbours_agree(errors: Floats, periods: Ints, copies: Floats) -> bool:
    """Adds up the products of all pairs of errors in the same or in adjacent periods.

    For independent rows each product is as likely negative as positive, which gives the sum's variance.
    """
    errors = errors - np.average(errors, weights=copies)
    squared = errors * errors
    sums, squares, fourths = (np.bincount(periods, copies * power) for power in (errors, squared, squared * squared))
    products = sums @ sums - squares.sum() + 2 * sums[1:] @ sums[:-1]
    variance = 2 * (squares @ squares - fourths.sum()) + 4 * squares[1:] @ squares[:-1]
    matters = squares.sum() > 1e-20 and products > SMALLEST_EXCESS * squares.sum()
    return bool(matters and products > EVIDENCE * np.sqrt(max(variance, 0)))


def renumbered(codes: Ints) -> Ints:
    """From 0 up, in the same order and with no gaps."""
    places: Ints = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return places


def in_blocks(periods: Ints, copies: Floats, blocks: int) -> Ints:
    """Consecutive blocks of about equal size. A period is never split."""
    sizes = np.bincount(periods, copies)
    return renumbered(((np.cumsum(sizes) - sizes / 2) * blocks / sizes.sum()).astype(np.intp))[periods]


def _series_have_streaks(evaluation: Regression, series: Ints, rows: Ints, periods: Ints, copies: Floats) -> bool:
    """Among many series, a row's neighbours in time are mostly other series', which would drown its own streak.

    So the series are laid end to end. Each one's errors are taken from its own mean, and in its own size.
    """
    series, places = np.unique(series, return_inverse=True)[1], periods.astype(np.int64)
    sizes = np.bincount(series, copies)
    misses = np.clip(evaluation.actual[rows], -1e150, 1e150) - np.clip(evaluation.predicted[rows], -1e150, 1e150)

    def centred(values: Floats) -> Floats:
        return values - (np.bincount(series, copies * values) / sizes)[series]

    misses = centred(misses)
    misses = np.tanh(misses / np.maximum(4 * np.bincount(series, copies * np.abs(misses)) / sizes, 1e-300)[series])
    return _neighbours_agree(centred(misses), series * (places.max() + 2) + places, copies)


def streak_blocks(evaluation: Evaluation) -> Ints | None:
    """Each judged row's block of time, if errors that are close in time are alike."""
    if evaluation.time is None or not evaluation.size:
        return None
    rows = np.flatnonzero(evaluation.judged)
    periods = renumbered(evaluation.time[rows])
    if periods.max() + 1 < FEWEST_PERIODS:
        return None
    copies = evaluation.weights[rows] if evaluation.counted and evaluation.weights is not None else np.ones(len(rows))
    runs = range(0, len(rows), ROWS_IN_A_RUN * -(-len(rows) // MOST_ROWS_TESTED))
    tested = np.concatenate([np.arange(start, min(start + ROWS_IN_A_RUN, len(rows))) for start in runs])
    fine = renumbered(periods[tested])
    scales = (fine, in_blocks(fine, copies[tested], COARSE_PERIODS))
    for errors in _error_series(evaluation, rows[tested]):
        if any(_neighbours_agree(errors, scale, copies[tested]) for scale in scales):
            return in_blocks(periods, copies, BLOCKS)
    if isinstance(evaluation, Regression) and evaluation.series is not None:
        series = evaluation.series[rows[tested]]
        if _series_have_streaks(evaluation, series, rows[tested], fine, copies[tested]):
            return in_blocks(periods, copies, BLOCKS)
    return None
