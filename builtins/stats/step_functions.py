"""Step functions, the empirical distribution function among them."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, generic, int_option, write, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Environment,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    current,
    get_attr,
    inherits,
    set_attr,
    set_class,
)

from .formula_samples import known


def _stored(function: Value, name: str) -> Array:
    return as_doubles(call("environment", function).get(name))


def _steps(x: Array, y: Array, left: Value, right: Value, f: float, ties: Value) -> Value:
    """A step function whose environment holds its description, where R code looks for it."""
    parts = {"x": Double(x), "y": Double(y), "yleft": left, "yright": right, "f": f}
    function = call("approxfun", **parts, method="constant", ties=ties)
    function.env = Environment(current().global_env, parts | {"method": 2, "na.rm": True})
    return function


@builtin("ecdf")
def ecdf(ctx: Context, x: Value) -> Value:
    """The function that gives the share of a sample at or below any value."""
    values, counts = np.unique(known(x), return_counts=True)
    if not len(values):
        raise RError("'x' must have 1 or more non-missing values")
    shares = counts.cumsum() / counts.sum()
    function = _steps(values, shares, 0.0, 1.0, 0.0, "ordered")
    function.env.set("nobs", int(counts.sum()))
    return set_attr(set_class(function, "ecdf", "stepfun", "function"), "call", ctx.call)


@builtin("stepfun")
def stepfun(
    ctx: Context,
    x: Double,
    y: Double,
    f: float | Missing = MISSING,
    ties: Value = "ordered",
    right: bool = False,
) -> Value:
    """The function that has the heights `y` between, and outside, the jumps at `x`."""
    if (np.diff(x.data) < 0).any():
        raise RError("stepfun: 'x' must be ordered increasingly")
    if not len(x):
        raise RError("'x' must have length >= 1")
    if len(y) != len(x) + 1:
        raise RError("'y' must be one longer than 'x'")
    heights, f = y.data[:-1] if right else y.data[1:], float(right) if f is MISSING else f
    function = _steps(x.data, heights, y.item(0), y.item(-1), f, ties)
    return set_attr(set_class(function, "stepfun", "function"), "call", ctx.call)


@builtin("is.stepfun")
def is_stepfun(x: Value) -> bool:
    """Whether a value is a step function."""
    return inherits(x, "stepfun")


@builtin("as.stepfun", dispatch="generic")
def as_stepfun(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A value as a step function."""
    if not is_stepfun(x):
        raise RError("no 'as.stepfun' method available for 'x'")
    return x


@generic("knots")
def knots(Fn: Value, dots: Dots = NO_DOTS) -> Value:
    """Where a step function jumps."""


@builtin("knots.stepfun")
def stepfun_knots(Fn: Value, dots: Dots = NO_DOTS) -> Array:
    """Where a step function jumps."""
    return _stored(Fn, "x")


def _listing(numbers: Array, digits: int | Missing, longest: int = 5) -> str:
    """The first three numbers and the last two."""
    digits = int_option("digits") - 2 if digits is MISSING else digits
    shown = numbers if len(numbers) <= longest else numbers[[0, 1, 2, -2, -1]]
    texts = as_strings(call("formatC", shown, digits=digits))
    return ", ".join(texts if len(numbers) <= longest else [*texts[:3], " ...", *texts[3:]])


def _print_jumps(title: str, function: Value, digits: int | Missing, dots: Dots) -> None:
    write(f"{title}\nCall: ")
    call("print", get_attr(function, "call"), dots)
    jumps = _stored(function, "x")
    write_lines(f" x[1:{len(jumps)}] = {_listing(jumps, digits)}")


@builtin("print.ecdf", visible=False)
def print_ecdf(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print an empirical distribution function's call and outer jumps."""
    _print_jumps("Empirical CDF ", x, digits, dots)
    return x


@builtin("print.stepfun", visible=False)
def print_stepfun(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a step function's call, outer jumps and outer heights."""
    _print_jumps("Step function", x, digits, dots)
    heights = np.concatenate([_stored(x, "yleft"), _stored(x, "y")])
    write_lines(f"{len(heights)} plateau levels = {_listing(heights, digits)}")
    return x


@builtin("summary.stepfun", visible=False)
def summary_stepfun(object: Value, dots: Dots = NO_DOTS) -> None:
    """Print a step function's jumps and heights, or summaries of them if they are many."""
    jumps = _stored(object, "x")
    heights = np.concatenate([_stored(object, "yleft"), _stored(object, "y")])
    many = len(jumps) > 6
    lead = f"Step function with continuity 'f'= {call('format', _stored(object, 'f'))} ,"
    write_lines(f"{lead}  {len(jumps)} {'knots with summary' if many else 'knots at'}")
    call("print", call("summary", jumps) if many else jumps)
    write(("\nand" if many else "  and") + f"\t{len(heights)} ")
    write_lines(f"plateau levels (y) {'with summary' if many else 'at'}")
    call("print", call("summary", heights) if many else heights)


@builtin("summary.ecdf")
def summary_ecdf(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A summary of the distinct values behind an empirical distribution function."""
    jumps = _stored(object, "x")
    header = f"Empirical CDF:\t  {len(jumps)} unique values with summary\n"
    return set_class(set_attr(call("summary", jumps, dots), "header", header), "summary.ecdf")


@builtin("print.summary.ecdf", visible=False)
def print_summary_ecdf(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the summary of an empirical distribution function."""
    write(get_attr(x, "header"))
    call("print", set_class(set_attr(x, "header", None), "summaryDefault", "table"), dots)
    return x


@builtin("quantile.ecdf")
def quantile_ecdf(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Quantiles of the sample behind an empirical distribution function."""
    counts = np.diff(np.rint(_stored(x, "nobs") * _stored(x, "y")), prepend=0)
    return call("quantile", np.repeat(_stored(x, "x"), counts.astype(int)), dots)
