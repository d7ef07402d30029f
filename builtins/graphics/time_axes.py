"""Axes and histograms for dates and times."""

from __future__ import annotations

from minir.runtime import REQUIRED, Context, builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_str,
    default,
    fields,
    get_attr,
    inherits,
    is_character,
    keep_attrs,
    length_of,
    make_list,
)

from ..base.dates.clock import make_date, make_time, zone_of
from ..grDevices.coordinates import numbers_of
from .canvas import current_plot
from .forwarding import forward, only


def _like(dates: bool, model: Value, numbers: Array) -> Value:
    return (
        make_date(numbers) if dates else make_time(numbers, "" if model is None else zone_of(model))
    )


def _time_axis(
    dates: bool, side: int, x: Value, at: Value, pattern: Value, labels: Value, dots: Dots
) -> Value:
    state, name = current_plot(), "x" if side % 2 else "y"
    ticks = call(
        "pretty", _like(dates, default(x, at), state.limits(name)), state.par["lab"][name == "y"]
    )
    pattern = default(pattern, get_attr(ticks, "format"))
    if at is not None:
        ticks = call("as.Date" if dates else "as.POSIXct", at)
    labels = call("format", ticks, pattern) if default(labels, True) is True else labels
    places = as_doubles(forward("axis", side, dots, at=numbers_of(ticks), labels=labels))
    low, high = sorted(state.limits(name))
    return Double(places[(places >= low) & (places <= high)], keep_attrs(ticks, ("class", "tzone")))


@builtin("axis.Date", "axis.POSIXct", visible=False)
def axis_of_times(
    ctx: Context,
    side: int,
    x: Value = None,
    at: Value = None,
    format: Value = None,
    labels: Value = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Add an axis of dates, or of times."""
    return _time_axis(ctx.generic == "axis.Date", side, x, at, format, labels, dots)


@builtin("Axis.Date", "Axis.POSIXt", visible=False)
def axis_for_times(
    x: Value = None,
    at: Value = None,
    dots: Dots = NO_DOTS,
    side: int = REQUIRED,
    labels: Value = True,
) -> Value:
    """Add an axis that suits dates or times."""
    return _time_axis(
        inherits(x, "Date"), side, x, at, dots.get("format"), labels, dots.without("format")
    )


@builtin("hist.Date", "hist.POSIXt", visible=False)
def hist_of_times(
    ctx: Context,
    x: Value,
    breaks: Value = None,
    dots: Dots = NO_DOTS,
    xlab: Value = None,
    plot: bool = True,
    freq: bool = False,
    start_on_monday: bool = True,
    format: Value = None,
    right: bool = True,
) -> Value:
    """A histogram of dates or times; `breaks` can be a period such as "weeks" or "months"."""
    if breaks is None:
        raise RError(
            f"Must specify 'breaks' in hist(<{'Date' if inherits(x, 'Date') else 'POSIXt'}>)"
        )
    dates = inherits(x, "Date")
    if is_character(breaks):
        periods = call(
            "levels",
            call("cut", call("range", x, na_rm=True), breaks, start_on_monday=start_on_monday),
        )
        starts = call("as.Date", periods) if dates else call("as.POSIXct", periods, tz=zone_of(x))
        edges = numbers_of(
            call("seq", call("[", starts, 1), by=breaks, length_out=length_of(starts) + 1)
        )
        long = any(
            period.startswith(as_str(breaks).split()[-1].rstrip("s"))
            for period in ("month", "quarter", "year")
        )
        breaks = Double(edges - (right and long) * (1 if dates else 86400))
    counted = fields(call("hist", numbers_of(x), numbers_of(breaks), plot=False, right=right))
    result = make_list(counted | {"xname": ctx.label("x"), "equidist": True}, "histogram")
    if plot:
        forward(
            "plot.histogram", result, dots, freq=freq, xlab=default(xlab, ctx.label("x")), xaxt="n"
        )
        if dots.get("axes", True) and dots.get("xaxt") != "n":
            at = _like(dates, x, as_doubles(counted["breaks"]))
            _time_axis(
                dates,
                1,
                x,
                at,
                default(format, ""),
                True,
                only(dots, "las", "cex.axis", "col.axis"),
            )
    return result
