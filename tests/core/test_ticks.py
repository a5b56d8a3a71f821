from itertools import pairwise

import numpy as np
import pytest

from core.charts.axis import Axis
from core.charts.ticks import ticks_of


def room_for(text):
    return 7 * len(text) + 10


def texts(axis, length=600):
    return [text for _, text in ticks_of(axis, length, room_for)]


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis("", 0, 2.1e13), "0 5T 10T 15T 20T"),
        (Axis("", 0, 2.1e6), "0 0.5M 1.0M 1.5M 2.0M"),
        (Axis("", 0, 2.1e20), "0 0.5×10²⁰ 1.0×10²⁰ 1.5×10²⁰ 2.0×10²⁰"),
        (Axis("", -1.1e-8, 3.1e-8), "−1×10⁻⁸ 0 1×10⁻⁸ 2×10⁻⁸ 3×10⁻⁸"),
        (Axis("", -0.11, 0.31), "−0.1 0 0.1 0.2 0.3"),
        (Axis("", 1e6, 1e6 + 4.2), "1,000,000 1,000,001 1,000,002 1,000,003 1,000,004"),
        (Axis("", 0, 2.2, whole=True), "0 1 2"),
        (Axis.of_shares(""), "0% 20% 40% 60% 80% 100%"),
    ],
)
def test_an_axis_is_written_in_one_notation(axis, expected):
    assert texts(axis) == expected.split()


def test_ticks_never_overprint_or_repeat():
    random = np.random.default_rng(0)
    for _ in range(500):
        start = random.normal() * 10.0 ** random.integers(-20, 20)
        axis = Axis("", start, start + abs(start) * 10.0 ** random.uniform(-11, 3), percent=random.random() < 0.2)
        length = random.uniform(60, 900)
        ticks = ticks_of(axis, length, room_for)
        assert len({text for _, text in ticks}) == len(ticks) > 0
        for (first, one), (second, other) in pairwise(ticks):
            assert (second - first) / (axis.end - axis.start) * length >= 7 * (len(one) + len(other)) / 2


def test_a_log_axis_does_not_mix_letters_with_powers():
    assert texts(Axis("", 9e11, 2e15, log_beyond=1e11)) == ["10¹²", "10¹³", "10¹⁴", "10¹⁵"]
