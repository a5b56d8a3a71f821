"""Least squares and logistic regression, with the checks that keep their numbers meaningful."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.problems import InputError
from core.progress import checkpoint
from core.rounding import OF_A_FEW_STEPS, without_noise
from core.wording import listed, quoted

# NIST's Filip problem, which is hard but sound, reaches 5e-8.
COLLINEAR_BELOW = 1e-12
REDUNDANT_BELOW = 1e-10
FLAT_BELOW = 1e-7

Places = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Solution:
    """`root` times its transpose is the inverse of the curvature. Only a linear fit has `freedom`."""

    values: Floats
    errors: Floats
    root: Floats
    freedom: int | None = None


def _triangle(blocks: Iterable[Floats], names: Sequence[str]) -> Floats:
    """R of the QR decomposition, a block of rows at a time. Scaling R's columns equals scaling the data's."""
    from scipy.linalg import qr

    triangles = []
    for block in blocks:
        checkpoint()
        too_large = ~(np.maximum(block.max(axis=0), -block.min(axis=0)) < 1e140)
        if too_large.any():
            name = [*names, "the outcome"][int(np.argmax(too_large))]
            raise InputError(f"The values of {quoted(name)} are too large to fit. Rescale it, or use a lower power.")
        triangles.append(qr(block, mode="raw", overwrite_a=True, check_finite=False)[1])
        if len(triangles) == 16:
            triangles = [qr(np.vstack(triangles), mode="raw")[1]]
    triangle: Floats = qr(np.vstack(triangles), mode="raw")[1] if len(triangles) > 1 else triangles[0]
    return triangle


def _inverse(triangle: Floats, names: Sequence[str]) -> Floats:
    from scipy.linalg import solve_triangular

    lengths = np.linalg.norm(triangle, axis=0)
    scaled = triangle / np.where(lengths > 0, lengths, 1)
    for place in np.flatnonzero(np.abs(np.diag(scaled)) < COLLINEAR_BELOW)[:1]:
        shares = np.abs(solve_triangular(scaled[:place, :place], scaled[:place, place]))
        partners = [name for name, share in zip(names[1:place], shares[1:], strict=True) if share > 1e-7]
        if not partners:
            raise InputError(f"{quoted(names[place])} is constant in the training rows. Leave it out.")
        raise InputError(
            f"{quoted(names[place])} is collinear with {listed(partners)}: it can be worked out from "
            f"{'it' if len(partners) == 1 else 'them'}, so their effects can't be told apart. Leave one out."
        )
    inverse: Floats = solve_triangular(scaled, np.eye(len(names))) / lengths[:, None]
    return inverse


def idle_columns(blocks: Iterable[Floats], names: Sequence[str], optional: Sequence[int]) -> tuple[Places, Places]:
    """Of the `optional` columns, those that are all zero, and those that the ones before them add up to."""
    triangle = _triangle(blocks, names)
    lengths = np.linalg.norm(triangle, axis=0)
    basis, redundant = np.empty((len(triangle), 0)), []
    for place in np.flatnonzero(lengths).tolist():
        rest = triangle[:, place] / lengths[place]
        for _ in range(2):  # Gram and Schmidt's method needs a second pass to be exact.
            rest = rest - basis @ (basis.T @ rest)
        if np.linalg.norm(rest) >= REDUNDANT_BELOW:
            basis = np.column_stack((basis, rest / np.linalg.norm(rest)))
        elif place in optional:
            redundant.append(place)
    return tuple(place for place in optional if not lengths[place]), tuple(redundant)


def least_squares(blocks: Iterable[Floats], names: Sequence[str], rows: int) -> Solution:
    """Each block has the outcome as its last column."""
    from scipy.linalg import solve_triangular

    triangle, size = _triangle(blocks, names), len(names)
    inverse = _inverse(triangle[:size, :size], names)
    noise, levers = OF_A_FEW_STEPS * math.hypot(*triangle[:, size]), np.linalg.norm(inverse, axis=1)
    spread = without_noise(abs(triangle[size, size]), noise) / np.sqrt(rows - size)
    values = solve_triangular(triangle[:size, :size], triangle[:size, size])
    return Solution(np.asarray(without_noise(values, noise * levers)), spread * levers, inverse, rows - size)


def _separation(culprits: Sequence[str]) -> InputError:
    verb = "separates" if len(culprits) == 1 else "together separate"
    return InputError(
        f"{listed(culprits)} {verb} the classes perfectly in some or all of the training rows, so no finite "
        "coefficient fits. Leave it out, merge rare categories, or add rows. If it is known only after the outcome, "
        "it is no predictor."
    )


def logistic(matrix: Floats, outcome: Floats, names: Sequence[str]) -> Solution:
    from statsmodels.discrete.discrete_model import Logit

    blocks = (np.array(matrix[start : start + 20_000], order="F") for start in range(0, len(matrix), 20_000))
    inverse = _inverse(_triangle(blocks, names), names)
    for name, column in zip(names[1:], matrix.T[1:], strict=True):
        ones, zeros = column[outcome == 1], column[outcome == 0]
        if ones.min() >= zeros.max() or zeros.min() >= ones.max():
            raise _separation([name])

    # On orthogonal columns, a flat direction of the likelihood can only mean separation.
    inverse *= np.sqrt(len(matrix))
    model = Logit(outcome, matrix @ inverse, check_rank=False, hasconst=False)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            fitted = model.fit(maxiter=60, disp=False, callback=lambda _: checkpoint())
        except np.linalg.LinAlgError:
            raise _separation(names[1:]) from None
        curvatures, directions = np.linalg.eigh(np.nan_to_num(-model.hessian(fitted.params)))
    if curvatures[0] < FLAT_BELOW * len(matrix) or not fitted.mle_retvals["converged"]:
        parts = np.abs(inverse @ directions[:, 0])[1:] * matrix[:, 1:].std(axis=0)
        raise _separation([name for name, part in zip(names[1:], parts, strict=True) if part >= parts.max() / 100])
    root = inverse @ directions / np.sqrt(curvatures)
    return Solution(inverse @ fitted.params, np.linalg.norm(root, axis=1), root)
