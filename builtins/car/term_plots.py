"""Plots that ask whether each term of a regression enters in the right form."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, invisible
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    field,
    inherits,
    is_matrix,
    is_numeric,
    warn,
)

from ..base.householder import decompose
from ..base.language.frames import refuse
from ..graphics.areas import nth
from ..graphics.forwarding import forward
from ..stats.models.accessors import weight_array
from ..stats.models.anova import response_text
from ..stats.models.design import design_of
from ..stats.models.frame import model_frame_of_fit
from ..stats.models.missing_rows import unpadded
from ..stats.models.scope import term_sets
from ..stats.models.terms import term_labels, to_terms
from .drawing import (
    PALETTE,
    draw_points,
    gridded_plot,
    key_above,
    label_points,
    local_fit,
    named_positions,
    panels,
    smooth_line,
)
from .regression_plots import chosen_terms, row_names


def _numeric_terms(model: Value, labels: list[str]) -> dict[str, Array]:
    frame = model_frame_of_fit(model)
    columns = {label: field(frame, label.strip("`")) for label in labels}
    return {n: as_doubles(c) for n, c in columns.items() if is_numeric(c) and not is_matrix(c)}


def _columns(model: Value, label: str) -> Array:
    """Which columns of the model matrix belong to a term."""
    owners = np.array(["", *term_labels(to_terms(model))])
    return owners[design_of(model).assign] == label


def _titled(ctx: Context, main: Value) -> bool:
    """Whether this is the function for one panel, whose title goes above that panel."""
    if (is_single := not ctx.generic.endswith("s")) and ctx.supplied("main"):
        forward("title", main=main)
    return is_single


@builtin("leveragePlots", "leveragePlot", visible=None)
def leverage_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    layout: Value = None,
    ask: Value = None,
    main: Value = "Leverage Plots",
    dots: Dots = NO_DOTS,
    id: Value = True,
    col_lines: Value = "blue",
    lwd: Value = 2,
) -> Value:
    """The response against each term's share of the fit, both freed of the others (Sall 1990)."""
    wanted, dots = chosen_terms(model, dots.get("term.name", terms)), dots.without("term.name")
    x, roots = design_of(model).x, np.sqrt(weight_array(model))
    if inherits(model, "glm"):
        raise RError("Leverage plot requires an lm object")
    beta, errors = (as_doubles(field(model, name)) for name in ("coefficients", "residuals"))
    marked = []
    with panels(len(wanted), layout, main):
        for label in wanted:
            own = _columns(model, label)
            share = x[:, own] @ np.nan_to_num(beta[own])
            share = decompose(x[:, ~own], row_scales=roots).resid(share * roots) / roots
            titles = {"xlab": f"{label} | others", "ylab": f"{response_text(model)} | others"}
            gridded_plot(share, share + errors, dots, **titles)
            draw_points(share, share + errors, dots)
            forward("abline", 0, 1, col=nth(col_lines, 0), lwd=lwd)
            marked = label_points(share, share + errors, row_names(model), id, errors, "x")
    is_single = _titled(ctx, main)
    return named_positions(marked, row_names(model)) if is_single else invisible(0.0)


@builtin("ceresPlots", "ceresPlot", visible=False)
def ceres_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    layout: Value = None,
    ask: Value = None,
    main: Value = "CERES Plots",
    dots: Dots = NO_DOTS,
    id: Value = False,
    line: bool = True,
    smooth: Value = True,
    col_lines: Value = MISSING,
    lwd: Value = 2,
) -> float:
    """Partial residuals that allow for curved relations between the predictors (Cook 1993)."""
    if any(len(term) > 1 for term in term_sets(model)):
        raise RError("CERES plots not available for models with interactions.")
    wanted, dots = chosen_terms(model, dots.get("variable", terms)), dots.without("variable")
    known = _numeric_terms(model, chosen_terms(model, None))
    if not set(wanted) <= known.keys():
        warn("Factors skipped in drawing CERES plots.")
    x, roots = design_of(model).x, np.sqrt(weight_array(model))
    working = x @ np.nan_to_num(as_doubles(field(model, "coefficients")))
    working += as_doubles(field(model, "residuals"))
    inks = default(col_lines, Character(PALETTE[1:]))
    with panels(len(wanted := [label for label in wanted if label in known]), layout, main):
        for label in wanted:
            own, others = known[label], (v for name, v in known.items() if name != label)
            trends = [local_fit(own, other, own, 0.75, "gaussian", 2)[0] for other in others]
            larger = np.column_stack((x, *trends))
            beta = decompose(larger, row_scales=roots).coef(working * roots, 0)
            rest, (at,) = ~_columns(model, label), np.flatnonzero(_columns(model, label))
            y = working - x[:, rest] @ beta[: len(rest)][rest] - beta[at] * own.mean()
            gridded_plot(own, y, dots, xlab=label, ylab=f"CERES Residual({response_text(model)})")
            draw_points(own, y, dots)
            if line:
                forward("abline", call("lsfit", own, y), lty=2, lwd=lwd, col=nth(inks, 0))
            smooth_line(own, y, smooth, nth(inks, 1))
            label_points(own, y, row_names(model), id, y - y.mean(), "x")
    _titled(ctx, main)
    return 0.0


@builtin("mmps", "marginalModelPlots", "mmp", "marginalModelPlot", visible=False)
def marginal_model_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    fitted: bool = True,
    layout: Value = None,
    ask: Value = None,
    main: Value = "Marginal Model Plots",
    dots: Dots = NO_DOTS,
    smooth: Value = True,
    key: bool = True,
    col_line: Value = MISSING,
    id: Value = False,
) -> None:
    """Smooths of the response and of the fitted values against each predictor."""
    refuse(dots, "sd", "groups", "variable", "lwd")
    model, shown = unpadded(model), {}
    if not ctx.generic.endswith("s"):
        fitted = terms is None
        shown = {} if fitted else {ctx.label("terms"): as_doubles(terms)}
    elif len(shown := _numeric_terms(model, wanted := chosen_terms(model, terms))) < len(wanted):
        warn("Interactions and/or factors skipped")
    if fitted:
        title = "Linear Predictor" if inherits(model, "glm") else "Fitted values"
        shown[title] = as_doubles(call("predict", model))
    means, smooth = (
        as_doubles(call("fitted", model)),
        call("list", family="gaussian") if smooth is True else smooth,
    )
    y = means + as_doubles(call("residuals", model, type="response"))
    inks = call("rep_len", default(col_line, Character(["blue", "red"])), 2)
    with panels(len(shown), layout, main):
        for label, x in shown.items():
            gridded_plot(x, y, dots, xlab=label, ylab=response_text(model))
            draw_points(x, y, dots)
            smooth_line(x, y, smooth, nth(inks, 0))
            smooth_line(x, means, smooth, nth(inks, 1), 2)
            label_points(x, y, row_names(model), id, "y")
            if key:
                key_above(("Data", "Model"), inks, lty=(1, 2), cex=0.75)
    _titled(ctx, main)


@builtin("dfbetaPlots", "dfbetasPlots", visible=False)
def deletion_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    intercept: bool = False,
    layout: Value = None,
    ask: Value = None,
    main: Value = MISSING,
    dots: Dots = NO_DOTS,
    id_n: int = 0,
    id_method: Value = "y",
    id_cex: Value = 1,
    id_col: Value = "black",
    labels: Value = None,
) -> None:
    """The change in each coefficient when each row is left out."""
    refuse(dots, "id.location", "lwd")
    marks = call("list", n=id_n, method=id_method, cex=id_cex, col=id_col)
    name, model = ctx.generic.removesuffix("Plots"), unpadded(model)
    wanted = np.any([_columns(model, t) for t in chosen_terms(model, terms) + [""] * intercept], 0)
    estimated, moves = ~np.isnan(as_doubles(field(model, "coefficients"))), call(name, model)
    titles = np.array(design_of(model).names)[wanted & estimated].tolist()
    with panels(len(titles), layout, default(main, f"{name} Plots")):
        for title, y in zip(titles, as_array(moves).T[wanted[estimated]], strict=True):
            x = np.arange(len(y)) + 1.0
            gridded_plot(x, y, dots, xlab="Index", ylab=title)
            draw_points(x, y, dots)
            forward("abline", h=(-1, 0, 1) if name == "dfbetas" else 0, lty=2)
            label_points(x, y, as_strings(labels) or row_names(model), marks)
