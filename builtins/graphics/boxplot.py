"""Box plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime import Promise, builtin, call, invisible, visible
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_float,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    is_character,
    length_of,
    make_matrix,
    names_of,
    recycle,
    set_names,
    warn,
)

from ..grDevices.painter import together
from ..grDevices.summaries import box_summary
from .areas import nth
from .canvas import canvas
from .forwarding import TITLES, formula_frame, forward, limits_or, only, with_defaults

_AXIS_LOOKS = (
    "xaxt",
    "yaxt",
    "xaxp",
    "yaxp",
    "las",
    "cex.axis",
    "col.axis",
    "font.axis",
    "mgp",
    "tcl",
    "tck",
)
_TITLE_LOOKS = tuple(
    f"{look}.{part}" for look in ("cex", "col", "font") for part in ("main", "sub", "lab")
)


@builtin("boxplot", dispatch="generic", visible=None)
def boxplot(
    x: Value,
    dots: Dots = NO_DOTS,
    range: float = 1.5,
    names: Value | Missing = MISSING,
    plot: bool = True,
    col: Value = "lightgray",
) -> Value:
    """Draw a box and whiskers for each group of numbers.

    x: numbers, a list or data frame of them, or a formula such as `y ~ group`.
    range: how many box lengths the whiskers may reach.
    names: the groups' labels.
    col: the boxes' colours.

    Example:
        boxplot(len ~ dose, data = ToothGrowth, col = "lightblue")
    """
    groups = (
        x.data
        if isinstance(x, List)
        else [x, *(v for name, v in dots.items() if not name and v is not MISSING)]
    )
    if not groups:
        raise RError("invalid first argument")
    if any(is_character(group) for group in groups):
        raise RError("non-numeric argument to binary operator")
    if names is MISSING:
        own = names_of(x) if isinstance(x, List) else None
        names = Character(own or [str(at + 1) for at in np.arange(len(groups))])
    elif length_of(names) > len(groups):
        raise RError(
            f"'names' attribute [{length_of(names)}] must be the same length as the vector "
            f"[{len(groups)}]"
        )
    summaries = [box_summary(as_doubles(group), range) for group in groups]
    stats, counts, notches, beyond = zip(*summaries, strict=True)
    outliers = (
        call("[", call("unclass", group), at + 1)
        for group, at in zip(groups, beyond, strict=True)
        if len(at)
    )
    result = {
        "stats": make_matrix(np.column_stack(stats)),
        "n": Double(counts),
        "conf": make_matrix(np.column_stack(notches)),
        "out": call("c", Double([]), *outliers),
        "group": np.repeat(np.arange(1.0, len(groups) + 1), [len(at) for at in beyond]),
        "names": names,
    }
    if not plot:
        return visible(result)
    forward("bxp", result, with_defaults(dots.without(""), boxfill=col))
    return invisible(result)


@builtin("boxplot.matrix", visible=None)
def boxplot_matrix(x: Value, use_cols: bool = True, dots: Dots = NO_DOTS) -> Value:
    """Box plots of a matrix's columns, or rows."""
    groups = List([Double(part) for part in (as_array(x).T if use_cols else as_array(x))])
    return invisible(forward("boxplot", set_names(groups, dimnames_of(x)[use_cols]), dots))


def grouped_response(
    frame: Value, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Value:
    """The first column of a model frame, split by the others."""
    if len(frame) == 1:
        return List(frame.data)
    return call(
        "split", frame.data[0], List(frame.data[1:]), drop=drop, sep=sep, lex_order=lex_order
    )


@builtin("boxplot.formula", visible=None)
def boxplot_formula(
    formula: Value,
    data: Value = None,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = None,
    drop: bool = False,
    sep: str = ".",
    lex_order: bool = False,
) -> Value:
    """Box plots of a response in the groups that a formula gives."""
    if len(formula.args) != 2:
        raise RError("'formula' missing or incorrect")
    frame = formula_frame(formula, data, subset, na_action)
    response, *factors = names_of(frame) or []
    labels = [" : ".join(factors), response][:: -1 if as_bool(dots.get("horizontal", False)) else 1]
    groups = grouped_response(frame, drop, sep, lex_order)
    return forward("boxplot", groups, with_defaults(dots, xlab=labels[0], ylab=labels[1]))


@builtin("bxp", visible=False)
def bxp(
    z: Value,
    notch: bool = False,
    width: Double | None = None,
    varwidth: bool = False,
    outline: bool = True,
    notch_frac: float = 0.5,
    log: str = "",
    border: Value = None,
    pars: Value = None,
    frame_plot: bool | Missing = MISSING,
    horizontal: bool = False,
    ann: bool | Missing = MISSING,
    add: bool = False,
    at: Double | None = None,
    show_names: bool | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw box plots from their summaries."""
    looks = fields(pars) | dots.named()
    settings = Dots(list(looks.values()), list(looks))
    stats, notches = (
        as_doubles(field(z, "stats")).reshape(-1, 5),
        as_doubles(field(z, "conf")).reshape(-1, 2),
    )
    outliers, owners, count = as_doubles(field(z, "out")), as_doubles(field(z, "group")), len(stats)
    if not count:
        raise RError("invalid first argument")
    places = np.arange(1.0, count + 1) if at is None else at.data
    if len(places) != count:
        raise RError(f"'at' must have same length as 'z$n', i.e. {count}")
    state = canvas()
    if not add:
        shown = [stats, *[outliers] * outline, *[notches] * notch]
        limits = [
            default(looks.get("xlim"), (places.min() - 0.5, places.max() + 0.5)),
            limits_or(looks.get("ylim"), *shown),
        ]
        styles = [looks.get("xaxs"), looks.get("yaxs")]
        (xlim, ylim), (xaxs, yaxs) = (pair[:: -1 if horizontal else 1] for pair in (limits, styles))
        forward("plot.new")
        forward("plot.window", xlim, ylim, log, xaxs=xaxs, yaxs=yaxs)
    axis = "y" if horizontal else "x"
    if width is not None and (len(width) != count or not (width.data > 0).all()):
        raise RError("invalid boxplot widths")
    shares = (
        width.data
        if width is not None
        else np.sqrt(as_doubles(field(z, "n")))
        if varwidth
        else np.ones(count)
    )
    shares = shares / shares.max() * (0.5 if count == 1 and width is None and not varwidth else 1)
    halves = shares * recycle(as_doubles(looks.get("boxwex", 0.8)), count) / 2
    border = border if length_of(border) else state.par["fg"]

    for box, (low, lower, median, upper, high) in enumerate(stats.tolist()):
        if np.isnan(stats[box]).any():
            continue

        def look(part: str, name: str, fallback: Value = None, box: int = box) -> Value:
            general = border if name == "col" else default(fallback, looks.get(name))
            return nth(looks.get(part + name, general), box)

        def pen(part: str, lty: Value = None, lwd: Value = None) -> dict[str, Value]:
            return {
                "lty": look(part, "lty", lty),
                "lwd": look(part, "lwd", lwd),
                "col": look(part, "col"),
            }

        def at_(offsets: Any, values: Any, box: int = box) -> list[Array]:
            across = state.unlogged(
                axis, state.logged(axis, places[box]) + np.multiply(offsets, halves[box])
            )
            return together(across, values)[:: -1 if horizontal else 1]

        waist = notch_frac if notch else 1
        heights = (
            [lower, notches[box, 0], median, notches[box, 1], upper] if notch else [lower, upper]
        )
        reach = [1, 1, waist, 1, 1] if notch else [1, 1]
        shape = at_([*reach, *np.negative(reach)], heights + heights[::-1])
        forward("polygon", *shape, lty="blank", col=look("box", "fill"))
        thick = 3 * as_float(default(look("box", "lwd"), state.par["lwd"]))
        forward("lines", *at_([-waist, waist], median), lend="butt", **pen("med", lwd=thick))
        marks = {name: look("med", name) for name in ("cex", "col", "bg")}
        forward("points", *at_(0, median), pch=look("med", "pch", NA), **marks)
        dashes = pen("whisk", looks.get("lty", "dashed"))
        forward("segments", *at_(0, [low, high]), *at_(0, [lower, upper]), **dashes)
        staple = as_float(look("staple", "wex", 0.5))
        forward("segments", *at_(-staple, [low, high]), *at_(staple, [low, high]), **pen("staple"))
        edge = pen("box")
        forward("polygon", *shape, border=edge.pop("col"), **edge)
        if outline and (own := outliers[owners == box + 1]).size:
            marks = {name: look("out", name) for name in ("pch", "cex", "col", "bg", "lwd")}
            forward("points", *at_(0, own), **marks)
            if np.isinf(own).any():
                listed = ", ".join(as_strings(Double(np.unique(own[np.isinf(own)]))))
                plural = int(np.isinf(own).sum()) > 1
                warn(
                    f"Outlier{'s' * plural} ({listed}) in boxplot {box + 1} "
                    f"{'are' if plural else 'is'} not drawn"
                )
    if notch and ((notches[:, 0] < stats[:, 1]) | (notches[:, 1] > stats[:, 3])).any():
        warn("some notches went outside hinges ('box'): maybe set notch=FALSE")
    axes = as_bool(looks.get("axes", True))
    if axes:
        if default(show_names, count > 1):
            forward(
                "axis",
                1 + horizontal,
                only(settings, *_AXIS_LOOKS),
                at=places,
                labels=field(z, "names"),
            )
        forward("axis", 2 - horizontal, only(settings, *_AXIS_LOOKS))
    if default(ann, not add):
        forward("title", only(settings, *TITLES, *_TITLE_LOOKS, "mgp"))
    if default(frame_plot, axes):
        forward("box")
    return places if at is not None else np.arange(1, count + 1)
