"""Marking points and fitted lines on a plot that is already drawn."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, invisible
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_doubles,
    as_strings,
    default,
    make_named,
    warn,
)

from ..graphics.forwarding import forward
from ..stats.models.design import design_of
from ..stats.models.missing_rows import unpadded
from .drawing import label_points, named_positions


@builtin("showLabels", visible=None)
def show_labels(
    x: Double,
    y: Double,
    labels: Value = None,
    method: Value = "identify",
    n: Value = MISSING,
    cex: Value = 1,
    col: Value = "black",
    location: Value = "lr",
    dots: Dots = NO_DOTS,
) -> Value:
    """Label the points that stand out, and give their positions."""
    if len(x) != len(y):
        raise RError("'x' and 'y' lengths differ")
    if method == "identify":
        return invisible(None)
    rows, texts = np.flatnonzero(np.isfinite(x.data + y.data)), as_strings(labels)
    if texts and len(texts) != len(x):
        raise RError("there must be one label for each point")
    shown = [texts[row] if texts else str(row + 1) for row in rows]
    options = call("list", method=method, n=default(n, len(x)), cex=cex, location=location)
    chosen = label_points(x.data[rows], y.data[rows], shown, options, col=col)
    return named_positions(chosen, shown, rows)


@builtin("whichNames")
def which_names(names: Character, object: Value, dots: Dots = NO_DOTS) -> Value:
    """The positions of the rows that have these names."""
    known = as_strings(default(call("rownames", object), call("names", object)))
    if strangers := [str(name) for name in names.data if name not in known]:
        warn(f"{', '.join(strangers)} not matched")
    found = [name for name in names.data if name in known]
    return make_named(Integer([known.index(name) + 1 for name in found]), found)


@builtin("regLine", visible=None)
def regression_line(
    mod: Value, col: Value = "blue", lwd: Value = 2, lty: Value = 1, dots: Dots = NO_DOTS
) -> Value:
    """Draw a simple regression between the ends of its predictor's range."""
    if (x := design_of(mod).x).shape[1] != 2:
        raise RError("requires simple linear regression")
    ends, y = [x[:, 1].argmin(), x[:, 1].argmax()], as_doubles(call("fitted", unpadded(mod)))
    return invisible(forward("lines", x[ends, 1], y[ends], dots, col=col, lwd=lwd, lty=lty))
