"""The generic that draws any object; the methods are in the packages that know the objects."""

from __future__ import annotations

from minir.runtime import generic
from minir.values import MISSING, NO_DOTS, Dots, Missing, Value


@generic("plot")
def plot(x: Value, y: Value | Missing = MISSING, dots: Dots = NO_DOTS) -> None:
    """Draw points, a formula, a function, a table, a fitted model or another object.

    x: the object, or the x coordinates.
    y: the y coordinates.
    ...: settings such as `type`, `main`, `xlab`, `xlim`, `col` and `pch`.

    Example:
        plot(dist ~ speed, data = cars, main = "Stopping distance", pch = 19)
    """
