"""qplot: a ggplot in one call."""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    LazyDots,
    Missing,
    Value,
    as_strings,
    fields,
    get_attr,
    is_call,
    length_of,
    make_call,
    make_frame,
)

from ..rlang.quosures import squashed
from .aesthetics import captured, in_columns, make_mapping, quoted, standardised
from .building.tables import is_categorical
from .catalogue import SCALED, X_AESTHETICS, Y_AESTHETICS
from .layers import make_layer
from .plot import added, new_plot
from .scale_functions import limited, make_scale
from .themes import make_theme


@builtin("qplot", "quickplot")
def qplot(
    ctx: Context,
    x: Promise | Missing = MISSING,
    y: Promise | Missing = MISSING,
    dots: LazyDots = NO_DOTS,
    data: Value = None,
    facets: Value = None,
    margins: bool = False,
    geom: Value = "auto",
    xlim: Value = None,
    ylim: Value = None,
    log: str = "",
    main: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    asp: Value = None,
) -> Value:
    """A quick ggplot: a scatter plot of two variables, or the distribution of one.

    ...: aesthetics such as `colour = cyl`; wrap a fixed value in `I()`.
    data: a data frame that holds the variables.
    geom: the names of geoms to draw, such as `c("point", "smooth")`.
    facets: a formula to facet by.

    Example:
        library(ggplot2)
        qplot(wt, mpg, data = mtcars, colour = factor(cyl))
    """
    given = standardised(
        {name: arg for name, arg in [("x", x), ("y", y), *dots.items()] if arg is not MISSING}
    )
    aesthetics = {*SCALED, *X_AESTHETICS, *Y_AESTHETICS, "group", "label", "sample", "weight", "z"}
    mapping = {
        name: captured(arg)
        for name, arg in given.items()
        if name in aesthetics and not is_call(arg.expr, "I")
    }
    params = {
        name: in_columns(captured(arg), fields(data))
        for name, arg in given.items()
        if name not in mapping
    }
    if "y" in mapping and "x" not in mapping:
        mapping["x"] = quoted(
            make_call("seq_along", squashed(mapping["y"])), get_attr(mapping["y"], ".Environment")
        )
    if data is None and facets is not None:
        data = make_frame(
            {
                name: ctx.env.find(name)
                for name in as_strings(call("all.vars", facets))
                if name != "."
            }
        )
    automatic = (
        "qq"
        if "sample" in mapping
        else "point"
        if "y" in mapping
        else "bar"
        if is_categorical(in_columns(mapping.get("x"), fields(data)))
        else "histogram"
    )
    parts = [
        make_layer(f"geom_{automatic if name == 'auto' else name}", None, None, params)
        for name in as_strings(geom)
    ]
    if facets is not None:
        parts.append(
            call("facet_wrap", facets)
            if length_of(facets) == 2
            else call("facet_grid", facets, margins=margins)
        )
    for axis, limits in (("x", xlim), ("y", ylim)):
        if limits is not None or axis in log:
            parts.append(
                make_scale(axis, "log10", Dots([limits], ["limits"]))
                if axis in log
                else limited(axis, limits)
            )
    titles = {
        name: text for name, text in (("title", main), ("x", xlab), ("y", ylab)) if text is not None
    }
    parts += [call("labs", **titles), None if asp is None else make_theme({"aspect.ratio": asp})]
    return added(new_plot(data, make_mapping(mapping)), *parts)
