"""Stem-and-leaf displays."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, write_lines
from minir.values import RError, Value, as_doubles, as_float, is_numeric, length_of


def _units(values: list[float], scale: float, atom: float) -> tuple[float, int]:
    """What turns a value into a count of leaf units, and how many of those a line covers."""
    varies = values[-1] > values[0]
    extent = atom + (values[-1] - values[0] if varies else abs(values[0])) / scale
    multiplier = 10.0 ** (1 - math.floor(math.log10(extent)))
    if not varies:
        return multiplier, 10
    # Longer samples and narrower ranges get finer steps.
    choice = 3 * min(2, int(extent * multiplier / 25)) + 2 - 150 // (len(values) + 50)
    step = (5, 2, 1, 10, 5, 2, 20, 10, 5)[choice]
    return (multiplier, step) if step >= 5 else (10 * multiplier, 10 * step)


def _digits(number: float) -> int:
    return math.floor(math.log10(abs(number))) + (number < 0) if number else 0


@builtin("stem", visible=False)
def stem(x: Value, scale: Value = 1.0, width: int = 80, atom: float = 1e-08) -> None:
    """Print a stem-and-leaf display; a larger `scale` gives more stems."""
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    values = np.sort(as_doubles(x)[np.isfinite(as_doubles(x))]).tolist()
    if not values:
        raise RError("no finite and non-missing values")
    if length_of(scale) > 1:
        raise RError("the condition has length > 1", hint="stem() takes one sample.")
    if not (scale := as_float(scale, "scale")) > 0:
        raise RError("'scale' must be positive")
    if scale == math.inf:
        raise RError("invalid 'scale' argument")
    multiplier, step = _units(values, scale, atom)
    low = math.floor(values[0] * multiplier / step) * step
    top = math.floor(values[-1] * multiplier + 0.5) // step * step
    if low < 0 and math.floor(values[0] * multiplier) == low:
        low -= step
    if math.floor(values[0] * multiplier + 0.5) > low + step:
        low += step
    stem_width = max(_digits(low), _digits(top))
    point = 1 - math.floor(math.log10(multiplier) + 0.5)
    where = f"{abs(point)} digit(s) to the {'right' if point > 0 else 'left'} of" if point else "at"
    lines, at = ["", f"  The decimal point is {where} the |", ""], 0
    while at < len(values):
        high, leaves = low + step, []
        while at < len(values):
            units = int(values[at] * multiplier + (-0.5 if values[at] < 0 else 0.5))
            if (high == 0 and values[at] >= 0) or (units > high if low < 0 else units >= high):
                break
            leaves.append(str(abs(units) % 10))
            at += 1
        label = int((high if low < 0 else low) / 10)
        text = "-0" if label == 0 and high <= 0 else str(label)
        shown = "".join(leaves[: max(width - 12, 0)])
        overflow = f"+{len(leaves) - width}" if len(leaves) > width else ""
        lines.append(f"  {text:>{stem_width}} | {shown}{overflow}")
        low = high
    write_lines(*lines, "")
