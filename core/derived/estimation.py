"""Works out a fit's coefficients from its training rows."""

from dataclasses import replace

import numpy as np

from core.arrays import Amount, Floats, Ints
from core.derived.design import Design, Values
from core.derived.equation import Coefficient, blocks
from core.derived.solvers import Solution, idle_columns, least_squares, logistic
from core.inference.estimate import student
from core.inference.sampling import FEWEST_GROUPS, between_groups
from core.problems import InputError
from core.reading import limits
from core.rounding import OF_MANY_STEPS, without_noise
from core.wording import counted, listed


def without_idle_columns(design: Design, values: Values, training: Ints) -> Design:
    if not (optional := design.optional):
        return design
    parts = (design.matrix(values, rows) for rows in blocks(training, design.width))
    empty, redundant = idle_columns(parts, design.names, optional)
    return replace(design, empty=empty, redundant=redundant)


def _solve(design: Design, values: Values, outcome: Floats, training: Ints, is_logistic: bool) -> Solution:
    terms = design.names
    if len(training) <= len(terms):
        raise InputError(
            f"{listed(terms[1:])} and the intercept are {len(terms)} terms, for only {counted(len(training))} to train "
            "on. A fit needs more rows than terms: use fewer terms, or a smaller test share."
        )

    def with_outcome(rows: Ints) -> Floats:
        block = design.matrix(values, rows, spare_columns=1)
        block[:, -1] = outcome[rows]
        return block

    parts = map(with_outcome, blocks(training, len(terms)))
    if not is_logistic:
        return least_squares(parts, terms, len(training))
    try:
        limits.check_size(8 * len(training) * len(terms))
    except InputError as error:
        raise InputError(f"This fit is too large: {error}") from None
    return logistic(list(parts), terms, len(training))


def _by_cluster(
    solution: Solution, design: Design, values: Values, outcome: Floats, training: Ints, clusters: Ints
) -> tuple[Amount, Amount]:
    """Each coefficient's sandwich error (Liang and Zeger, 1986), and its degrees of freedom."""
    from scipy.special import expit

    codes = np.zeros(len(clusters), np.int64)
    codes[training] = np.unique(clusters[training], return_inverse=True)[1]
    count, size = int(codes.max()) + 1, design.width
    if count < FEWEST_GROUPS:
        raise InputError(
            f"The training rows come from only {counted(count, 'cluster')}, and a fit needs {FEWEST_GROUPS}. "
            "Use a smaller test share, or take the rows as unrelated (--cluster none)."
        )
    pulls, stakes = np.zeros((2, count, size))
    for rows in blocks(training, size):
        matrix = design.matrix(values, rows)
        fitted, levers = matrix @ solution.values, matrix @ solution.root @ solution.root.T
        chances = None if solution.freedom else expit(fitted)
        np.add.at(pulls, codes[rows], levers * (outcome[rows] - (fitted if chances is None else chances))[:, None])
        np.add.at(stakes, codes[rows], levers**2 * (1 if chances is None else (chances * (1 - chances))[:, None]))
    variances, freedom = between_groups(pulls, stakes)
    # With as many terms as clusters, the fit can follow each cluster, and so hide all of its pull.
    return np.maximum(np.sqrt(variances), solution.errors * (count <= size)), freedom


def coefficients_of(
    design: Design, values: Values, outcome: Floats, training: Ints, clusters: Ints | None, is_logistic: bool
) -> tuple[Coefficient, ...]:
    from scipy.special import stdtr

    solution = _solve(design, values, outcome, training, is_logistic)
    errors, freedom = solution.errors, np.full(design.width, solution.freedom or np.inf)
    if clusters is not None and errors.any():  # A perfect fit leaves nothing for a cluster to pull on.
        errors, freedom = _by_cluster(solution, design, values, outcome, training, clusters)
    steps = design.steps(values, training) if is_logistic else [(1.0, "")] * design.width
    found = np.asarray(without_noise(solution.values, OF_MANY_STEPS * errors))

    def coefficient(term: str, value: float, error: float, freedom: float, step: tuple[float, str]) -> Coefficient:
        reach = float(student(freedom)) * error
        p_value = 2 * float(stdtr(freedom, -abs(value) / error)) if error else None
        return Coefficient(term, value, error, value - reach, value + reach, p_value, *step)

    return tuple(map(coefficient, design.names, found.tolist(), errors.tolist(), freedom.tolist(), steps))
