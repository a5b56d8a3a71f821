"""Least squares and logistic regression, with the checks that keep their numbers meaningful."""

import math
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
SETTLED_BELOW = 1e-8
MOST_STEPS = 60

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


def _refuse_lone_separators(blocks: Sequence[Floats], names: Sequence[str]) -> None:
    lows, highs = np.full((2, len(names)), np.inf), np.full((2, len(names)), -np.inf)
    for block in blocks:
        for outcome in (0, 1):
            rows = block[block[:, -1] == outcome, :-1]
            lows[outcome] = np.minimum(lows[outcome], rows.min(axis=0, initial=np.inf))
            highs[outcome] = np.maximum(highs[outcome], rows.max(axis=0, initial=-np.inf))
    for place in np.flatnonzero((lows[0] >= highs[1])[1:] | (lows[1] >= highs[0])[1:])[:1]:
        raise _separation([names[place + 1]])


def _slopes(blocks: Sequence[Floats], values: Floats) -> tuple[Floats, Floats]:
    """The gradient and the curvature of the logistic likelihood."""
    from scipy.special import expit

    gradient, curvature = np.zeros(len(values)), np.zeros((len(values), len(values)))
    for block in blocks:
        checkpoint()
        columns, outcome = block[:, :-1], block[:, -1]
        chances = expit(columns @ values)
        gradient += (outcome - chances) @ columns
        weighted = columns * np.sqrt(chances * (1 - chances))[:, None]
        curvature += weighted.T @ weighted
    return gradient, curvature


def logistic(blocks: Sequence[Floats], names: Sequence[str], rows: int) -> Solution:
    """Newton's method. Each block has the outcome as its last column, and is overwritten."""
    triangle = _triangle((block[:, :-1].copy("F") for block in blocks), names)
    inverse = _inverse(triangle, names) * np.sqrt(rows)
    _refuse_lone_separators(blocks, names)
    # On orthogonal columns, a flat direction of the likelihood can only mean separation.
    for block in blocks:
        checkpoint()
        block[:, :-1] = block[:, :-1] @ inverse
    values = np.zeros(len(names))
    for _ in range(MOST_STEPS):
        gradient, curvature = _slopes(blocks, values)
        curvatures, directions = np.linalg.eigh(curvature)
        if curvatures[0] < FLAT_BELOW * rows:
            break
        values += (step := directions @ (gradient @ directions / curvatures))
        if np.abs(step).max() < SETTLED_BELOW:
            root = inverse @ directions / np.sqrt(curvatures)
            return Solution(inverse @ values, np.linalg.norm(root, axis=1), root)
    # Below the intercept's row, the triangle holds each column's spread around its mean.
    parts = (np.abs(inverse @ directions[:, 0]) * np.linalg.norm(triangle[1:], axis=0))[1:]
    raise _separation([name for name, part in zip(names[1:], parts, strict=True) if part >= parts.max() / 100])
