"""Tails of which GNU R's series leave no digit right. The expected values are mpmath's."""

import pytest

from minir import Session


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("pt(-40, 4.5, ncp = 12)", 1.7386284e-43),
        ("dt(60, 4.5, ncp = -3)", 2.834371e-13),
        ("pf(2000, 4, 60, ncp = 2, lower.tail = FALSE)", 3.6902127e-60),
        ("pbeta(0.7, 3, 300, ncp = 90, lower.tail = FALSE)", 4.4206937e-86),
        ("dchisq(3000, 0, ncp = 200, log = TRUE)", -831.6961),
    ],
)
def test_a_far_non_central_tail_is_accurate(call, expected):
    output = Session().run(f"cat(format({call}, digits = 12))").output
    assert float(output) == pytest.approx(expected, rel=2e-7, abs=0)
