"""Quantile, spread and box plots that name their unusual points."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, invisible, match_function, visible, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_integers,
    as_str,
    default,
    field,
    fields,
    inherits,
    is_call,
    is_data_frame,
    is_factor,
    is_matrix,
    is_numeric,
    make_list,
    make_matrix,
    names_of,
    set_class,
    set_names,
    warn,
)

from ..base.language.frames import refuse
from ..graphics.forwarding import formula_frame, forward, limits_or, only, with_defaults
from ..stats.models.accessors import qr_of
from ..stats.models.frame import model_frame, row_labels
from ..stats.models.intervals import tail_probabilities
from ..stats.models.lm import Fields
from ..stats.models.missing_rows import unpadded
from ..stats.models.tables import formatted
from .drawing import (
    band,
    draw_points,
    fitted_line,
    gridded_plot,
    label_of,
    label_points,
    named_positions,
    panels,
    settings_of,
    smooth_line,
)
from .hypotheses import residual_df


def _simulated_envelope(model: Value, reps: int, level: float) -> Array:
    """Quantiles of the ordered studentised residuals of responses drawn from the model."""
    basis, df = qr_of(model).q(), residual_df(model)
    errors = as_doubles(call("rnorm", len(basis) * reps)).reshape(reps, -1).T
    errors = errors - basis @ (basis.T @ errors)
    scaled = errors / np.sqrt(1 - (basis**2).sum(1))[:, None]
    t = scaled / np.sqrt(((errors**2).sum(0) - scaled**2) / (df - 1))
    return np.quantile(np.sort(t, 0), tail_probabilities(level), axis=1)


@builtin("qqPlot", "qqp", dispatch="generic", visible=None)
def qq_plot(
    ctx: Context,
    x: Value,
    distribution: Value = MISSING,
    dots: Dots = NO_DOTS,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    groups: Value = None,
    layout: Value = None,
    envelope: Value = True,
    line: Literal["quartiles", "robust", "none"] | Missing = MISSING,
    simulate: bool = True,
    reps: int = 100,
    id: Value = True,
    col_lines: Value = "blue",
) -> Value:
    """A variable, or a model's studentised residuals, against a distribution's quantiles."""
    label, is_model, glab = ctx.label("x"), inherits(x, "lm"), label_of(ctx, "groups")
    if inherits(x, "glm"):
        raise RError("QQ plot for studentized residuals not available for glm")
    if is_call(x, "~"):
        data, distribution = (
            (distribution, MISSING) if is_data_frame(distribution) else (data, distribution)
        )
        frame = formula_frame(x, data, subset)
        (label, glab, *_), (x, groups, *_) = [*fields(frame), ""], [*frame.data, None]
        x = set_names(x, row_labels(frame).data)
    family = as_str(default(distribution, "t" if is_model else "norm"))
    quantile, density = (match_function(prefix + family, ctx.env) for prefix in "qd")
    shape = only(dots, *(name for name in quantile.formals() if name != "..."))
    dots = dots.without(*shape.names)
    if is_model and family == "t":
        shape = with_defaults(shape, df=residual_df(x) - 1)
    if is_factor(x):
        raise RError("‘range’ not meaningful for factors")
    sample = x
    if is_model:
        # Positions count the rows that the fit left out.
        omitted = field(x, "na.action")
        sample = call(
            "rstudent",
            call("[[<-", x, "na.action", value=omitted and set_class(omitted, "exclude")),
        )
    values, names = as_doubles(sample), names_of(sample)
    options = {"level": envelope} if is_numeric(envelope) else settings_of(envelope, level=0.95)

    def draw(rows: Array, **titles: Value) -> Value:
        rows = rows[~np.isnan(values[rows])]
        rows = rows[np.argsort(values[rows], kind="stable")]
        y, chances, labels = (
            values[rows],
            as_doubles(call("ppoints", len(rows))),
            [names[at] if names else str(at + 1) for at in rows],
        )
        z, kind = (
            as_doubles(call(quantile, chances, shape)),
            default(line, "robust" if is_model else "quartiles"),
        )
        gridded_plot(
            z,
            y,
            dots,
            xlab=f"{family} {'Q' if is_model else 'q'}uantiles",
            ylab=f"Studentized Residuals({label})" if is_model else label,
            **titles,
        )
        draw_points(z, y, dots)
        a, b = (
            fitted_line(z, y, True)
            if kind == "robust"
            else fitted_line(
                as_doubles(call(quantile, Double([0.25, 0.75]), shape)),
                np.quantile(y, [0.25, 0.75]),
            )
        )
        if kind != "none":
            forward("abline", a, b, col=col_lines, lwd=dots.get("lwd", 2))
        if options and is_model and simulate:
            low, high = _simulated_envelope(x, reps, options["level"])
            band(z, low[: len(z)], high[: len(z)], col_lines)
        elif options:
            reach = (
                call("qnorm", (1 + options["level"]) / 2)
                * b
                / as_doubles(call(density, z, shape))
                * np.sqrt(chances * (1 - chances) / len(z))
            )
            band(z, a + b * z - reach, a + b * z + reach, col_lines)
        chosen = label_points(z, y, labels, id, "y")
        return named_positions(
            sorted(chosen, key=lambda at: rows[at]) if is_model else chosen, labels, rows
        )

    if groups is None:
        return draw(np.arange(len(values)))
    parts = fields(call("split", np.arange(len(values)), groups))
    with panels(len(parts), layout, ""):
        for level, rows in parts.items():
            draw(as_integers(rows), main=f"{glab} = {level}", ylim=limits_or(None, values))
    return invisible(None)


@builtin("spreadLevelPlot", "slp", dispatch="generic")
def spread_level_plot(
    ctx: Context,
    x: Value,
    by: Value = None,
    dots: Dots = NO_DOTS,
    data: Value = None,
    robust_line: bool = True,
    start: float = 0.0,
    smooth: Value = True,
    id: Value = False,
) -> Value:
    """Spread against level on log scales, and the power that would make the spread constant."""
    refuse(dots, "subset")
    parts: Fields = {}
    if inherits(x, "lm"):
        level, spread = (
            as_doubles(field(x, "fitted.values")),
            abs(as_doubles(call("rstudent", unpadded(x)))),
        )
        if len(level) != len(spread):
            raise RError("'x' and 'y' lengths differ", hint="Leave out the rows of zero weight.")
        if dropped := (level <= 0).sum():
            warn(f"\n{dropped} negative fitted value{'s' * int(dropped > 1)} removed")
        labels = [
            name
            for name, kept in zip(names_of(field(x, "residuals")) or [], level > 0, strict=True)
            if kept
        ]
        level, spread = level[level > 0], spread[level > 0]
        gridded_plot(
            level,
            spread,
            dots,
            log="xy",
            xlab="Fitted Values",
            ylab="Absolute Studentized Residuals",
            main=f"Spread-Level Plot for\n {ctx.label('x')}",
        )
        smooth_line(level, spread, smooth, "magenta", log="xy")
        label_points(level, spread, labels, id, "x", "y")
    else:
        names = [ctx.label("x"), label_of(ctx, "by")]
        if is_call(x, "~"):
            frame = model_frame(x, default(data, by))
            names, x, by = (
                list(fields(frame)),
                frame.data[0],
                call("interaction", *frame.data[1:], sep=":"),
            )
        values = as_doubles(x) + start
        if np.nanmin(values) <= 0:
            shift = 0.05 * call("IQR", values, na_rm=True) - np.nanmin(values)
            unit = 10 ** np.floor(np.log10(shift or 1))
            shift = float(np.ceil(shift / unit) * unit)
            warn(f"\nStart = {formatted(shift)}  added to avoid 0 or negative values.")
            values = values + shift
        groups = fields(call("split", values, by, drop=True))
        hinges = np.array([as_doubles(call("fivenum", group))[1:4] for group in groups.values()])
        level, spread = hinges[:, 1], hinges[:, 2] - hinges[:, 0]
        gridded_plot(
            level,
            spread,
            dots,
            log="xy",
            xlab="Median",
            ylab="Hinge-Spread",
            main=f"Spread-Level Plot for {names[0]} by {':'.join(names[1:])}",
        )
        forward("text", level, spread, tuple(groups), pos=np.where(level > np.median(level), 2, 4))
        table = make_matrix(
            np.column_stack((hinges, spread)),
            list(groups),
            ["LowerHinge", "Median", "UpperHinge", "Hinge-Spread"],
        )
        parts["Statistics"] = call("[", table, call("order", level), MISSING)
    draw_points(level, spread, dots)
    a, b = fitted_line(np.log(level), np.log(spread), robust_line)
    ends = np.array([level.min(), level.max()])
    forward("lines", ends, np.exp(a) * ends**b, col="blue", lwd=2, lty=1 if parts else 2)
    return make_list(parts | {"PowerTransformation": 1 - b}, "spreadLevelPlot")


@builtin("print.spreadLevelPlot", visible=False)
def print_spread_level(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the suggested power."""
    if field(x, "Statistics") is not None:
        call("print", field(x, "Statistics"), dots)
    write(f"\nSuggested power transformation:  {formatted(field(x, 'PowerTransformation'))} \n")
    return x


@builtin("Boxplot", dispatch="generic", visible=None)
def labelled_boxplot(
    ctx: Context,
    y: Value,
    g: Value = None,
    id: Value = True,
    xlab: Value = MISSING,
    ylab: Value = MISSING,
    dots: Dots = NO_DOTS,
    data: Value = None,
    subset: Promise | Missing = MISSING,
) -> Value:
    """Box plots that label their outliers, and return the labels."""
    titles, labels = [label_of(ctx, "y"), "" if g is None else label_of(ctx, "g")], None
    if is_call(y, "~"):
        frame = formula_frame(y, default(data, g), subset)
        titles, labels = list(fields(frame)), row_labels(frame)
        y, g = (
            frame.data[0],
            call("interaction", *frame.data[1:], sep=":") if len(frame) > 1 else None,
        )
    elif is_data_frame(y) or is_matrix(y):
        y = call("as.matrix", y)
        titles, labels, g = ["", ""], call("rownames", y), call("col", y, as_factor=True)
    options, values = settings_of(id, n=10), as_doubles(y)
    labels = call(
        "rep_len",
        default((options or {}).get("labels", labels), np.arange(len(values)) + 1),
        len(values),
    )
    groups = fields(call("split", np.arange(len(values)), default(g, 1)))
    boxes = {level: values[as_integers(rows)] for level, rows in groups.items()}
    drawn = forward(
        "boxplot",
        boxes,
        dots,
        xlab=default(xlab, ":".join(titles[1:])),
        ylab=default(ylab, titles[0]),
    )
    named: list[int] = []
    for place, (rows, ends) in enumerate(
        zip(map(as_integers, groups.values()), as_array(field(drawn, "stats")).T, strict=True)
    ):
        for sign, end in ((1, ends[0]), (-1, ends[4])) if options else ():
            beyond, most = rows[sign * values[rows] < sign * end], as_float((options or {})["n"])
            beyond = (
                beyond
                if len(beyond) <= most
                else beyond[np.argsort(sign * values[beyond], kind="stable")[: int(most)]]
            )
            if len(beyond):
                forward(
                    "text",
                    np.full(len(beyond), place + 1),
                    values[beyond],
                    call("[", labels, beyond + 1),
                    pos=4,
                )
            named += beyond.tolist()
    if not named:
        return invisible(None)
    result = call("[", labels, np.array(named) + 1)
    return visible(result if g is None else call("as.character", result))
