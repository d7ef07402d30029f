"""Diagnostic plots of a regression's terms and of its influential rows."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.runtime import Context, builtin, call, invisible, visible
from minir.values import (
    MISSING,
    NA,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    default,
    field,
    fields,
    inherits,
    is_character,
    is_factor,
    is_matrix,
    make_frame,
    make_matrix,
    names_of,
)

from ..base.language.frames import refuse
from ..graphics.areas import nth
from ..graphics.forwarding import forward, with_defaults
from ..stats.models.accessors import weight_array, weighted_residuals
from ..stats.models.anova import response_text
from ..stats.models.design import design_of
from ..stats.models.frame import model_frame_of_fit
from ..stats.models.glm import problem_of
from ..stats.models.missing_rows import unpadded
from ..stats.models.scope import relative_terms, term_sets
from ..stats.models.scoring import score
from ..stats.models.tables import chisq_tail, rounded_text
from ..stats.models.terms import term_labels, to_terms
from .checks import outlier_chances
from .drawing import (
    PALETTE,
    draw_points,
    fitted_line,
    gridded_plot,
    label_points,
    panels,
    smooth_line,
)
from .hypotheses import residual_df


def chosen_terms(model: Value, terms: Value) -> list[str]:
    if not inherits(model, "lm") or inherits(model, "mlm"):
        raise RError("the model must be a linear or generalised linear one, with one response")
    known = term_labels(to_terms(model))
    if terms is None or is_character(terms):
        wanted = known if terms is None else as_strings(terms)
    else:
        wanted = list(relative_terms(model, terms).values())
    if strangers := [label for label in wanted if label not in known + design_of(model).names]:
        raise RError(f"{strangers[0]} is not in the model.")
    return wanted


def row_names(model: Value) -> Any:
    return names_of(field(model, "residuals"))


@builtin("avPlots", "avPlot", visible=False)
def added_variable_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    intercept: bool = False,
    layout: Value = None,
    ask: Value = None,
    main: Value = MISSING,
    dots: Dots = NO_DOTS,
    id: Value = True,
    variable: Value = None,
    col_lines: Value = "blue",
) -> Value:
    """The response against each predictor, both freed of the other predictors."""
    design, wanted, response = (
        design_of(model),
        chosen_terms(model, default(variable, terms)),
        response_text(model),
    )
    owners, roots = ["", *term_labels(to_terms(model))], np.sqrt(weight_array(model))
    columns = [
        at
        for at, (name, owner) in enumerate(zip(design.names, design.assign, strict=True))
        if name in wanted or owners[owner] in wanted or (intercept and not owner)
    ]
    beta, results = np.nan_to_num(as_doubles(field(model, "coefficients"))), {}
    with panels(len(columns), layout, default(main, "Added-Variable Plots")):
        for at in columns:
            name, others = design.names[at], np.delete(design.x, at, 1) * roots[:, None]
            x = as_doubles(call("qr.resid", call("qr", others), design.x[:, at] * roots)) / roots
            y = beta[at] * x + (errors := as_doubles(field(model, "residuals")))
            title = default(main, f"Added-Variable Plot: {name}") if ctx.generic == "avPlot" else ""
            gridded_plot(
                x, y, dots, xlab=f"{name} | others", ylab=f"{response}  | others", main=title
            )
            draw_points(x, y, dots)
            forward("abline", 0, beta[at], col=col_lines, lwd=2)
            label_points(x, y, row_names(model), id, errors, "x")
            results[name] = make_matrix(np.column_stack((x, y)), row_names(model), [name, response])
    return next(iter(results.values())) if ctx.generic == "avPlot" else results


def _predictor(model: Value, label: str) -> Value:
    """A term's variable; for a basis such as `poly`, its part of the linear predictor."""
    values = field(model_frame_of_fit(model), label.strip("`"))
    if is_matrix(values):
        return call("[", call("predict", unpadded(model), type="terms"), MISSING, label)
    return call("as.factor", values) if is_character(values) else values


@builtin("crPlots", "crPlot", "crp", visible=False)
def component_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    layout: Value = None,
    ask: Value = None,
    main: Value = MISSING,
    dots: Dots = NO_DOTS,
    id: Value = False,
    variable: Value = None,
    line: bool = True,
    smooth: Value = True,
    col_lines: Value = MISSING,
) -> Value:
    """Each term's partial residuals against its variable."""
    if any(len(term) > 1 for term in term_sets(model)):
        raise RError("C+R plots not available for models with interactions.")
    wanted, partial, results = (
        chosen_terms(model, default(variable, terms)),
        call("residuals", unpadded(model), "partial"),
        {},
    )
    inks, response = default(col_lines, Character(PALETTE[1:])), response_text(model)
    with panels(len(wanted), layout, default(main, "Component + Residual Plots")):
        for label in wanted:
            values, y = _predictor(model, label), as_doubles(call("[", partial, MISSING, label))
            titles, x = (
                {"xlab": label, "ylab": f"Component+Residual({response})"},
                as_doubles(values),
            )
            results[label] = make_frame([(label, values), (response, y)], row_names(model))
            if is_factor(values):
                forward("plot", values, y, with_defaults(dots, **titles))
                continue
            gridded_plot(x, y, dots, **titles)
            draw_points(x, y, dots)
            if line:
                forward("abline", fitted_line(x, y), lty=2, lwd=2, col=nth(inks, 0))
            smooth_line(x, y, smooth, nth(inks, 1))
            label_points(x, y, row_names(model), id, as_doubles(field(model, "residuals")), "x")
    return next(iter(results.values())) if ctx.generic == "crPlot" else results


def _curvature(model: Value, x: Array, is_tukey: bool) -> list[float]:
    """The test of a variable's square as one more term."""
    design = np.column_stack((design_of(model).x, x**2))
    if inherits(model, "glm"):
        larger = score(design, *problem_of(model))
        change = field(model, "deviance") - larger.deviance
        return [change, float(chisq_tail(change, 1))]
    roots, errors = np.sqrt(weight_array(model)), weighted_residuals(model)
    own = as_doubles(call("qr.resid", call("qr", design[:, :-1] * roots[:, None]), x**2 * roots))
    if np.linalg.norm(own) < 1e-7 * np.linalg.norm(x**2 * roots):
        return [NA_REAL, NA_REAL]
    effect, df = own @ errors / np.linalg.norm(own), residual_df(model) - 1
    t = effect / math.sqrt((errors @ errors - effect**2) / df)
    return [float(t), 2 * call("pt", -abs(t), math.inf if is_tukey else df)]


@builtin("residualPlots", "residualPlot", visible=False)
def residual_plots(
    ctx: Context,
    model: Value,
    terms: Value = None,
    layout: Value = None,
    ask: Value = None,
    main: Value = "",
    fitted: bool = True,
    plot: bool = True,
    tests: bool = True,
    dots: Dots = NO_DOTS,
    type: str = "pearson",
    variable: Value = "fitted",
    id: Value = False,
    quadratic: bool | Missing = MISSING,
    smooth: Value = MISSING,
) -> Value:
    """Residuals against each predictor and the fitted values, with tests of curvature."""
    refuse(dots, "groups", "AsIs")
    model, is_glm, frame = unpadded(model), inherits(model, "glm"), model_frame_of_fit(model)
    if ctx.generic == "residualPlot":
        variable = default(terms, variable)
        terms, fitted, tests = (
            Character([]) if variable == "fitted" else variable,
            variable == "fitted",
            False,
        )
    shown = {
        label: _predictor(model, label)
        for label in chosen_terms(model, terms)
        if label.strip("`") in fields(frame)
    }
    if fitted:
        shown["Linear Predictor" if is_glm else "Fitted values"] = call("predict", model)
    y = as_doubles(
        call(type, model) if type in ("rstudent", "rstandard") else call("residuals", model, type)
    )
    with panels(len(shown) if plot else 1, layout, main):
        for label, values in shown.items() if plot else ():
            titles, x = (
                {"xlab": label, "ylab": f"{type.capitalize()} residuals"},
                as_doubles(values),
            )
            if is_factor(values):
                forward("plot", values, y, with_defaults(dots, **titles))
            else:
                gridded_plot(x, y, dots, **titles)
                draw_points(x, y, dots)
                if default(quadratic, not is_glm) and len(np.unique(x)) > 2:
                    grid = np.linspace(x.min(), x.max(), 200)
                    forward("lines", grid, np.polynomial.Polynomial.fit(x, y, 2)(grid), col="blue")
                smooth_line(x, y, default(smooth, is_glm), "magenta")
                label_points(x, y, row_names(model), id, "r")
            forward("abline", h=0, lty=2)
    rows = {}
    for label, values in shown.items():
        is_fitted = label.strip("`") not in fields(frame)
        if is_factor(values) or is_matrix(field(frame, label)):
            rows[label] = [NA_REAL, NA_REAL]
        elif not (is_fitted and is_glm):
            rows["Tukey test" if is_fitted else label] = _curvature(
                model, as_doubles(values), is_fitted
            )
    table = make_matrix(
        np.reshape(list(rows.values()), (-1, 2)), list(rows), ["Test stat", "Pr(>|Test stat|)"]
    )
    if tests and rows:
        call("printCoefmat", table, has_Pvalue=True, na_print="")
    return table


def _measures(model: Value) -> tuple[dict[str, Array], list[str]]:
    model = unpadded(model)
    names = {"StudRes": "rstudent", "Hat": "hatvalues", "CookD": "cooks.distance"}
    return {title: as_doubles(call(name, model)) for title, name in names.items()}, names_of(
        call("hatvalues", model)
    ) or []


@builtin("influencePlot", dispatch="generic", visible=None)
def influence_plot(
    model: Value,
    scale: float = 10.0,
    xlab: Value = "Hat-Values",
    ylab: Value = "Studentized Residuals",
    id: Value = True,
    fill: bool = True,
    fill_col: Value = "blue",
    fill_alpha: float = 0.5,
    dots: Dots = NO_DOTS,
) -> Value:
    """Studentised residuals against leverage, in circles whose areas show Cook's distance."""
    measures, labels = _measures(model)
    t, hat, cook = measures.values()
    shares = np.nan_to_num(cook / np.nanmax(cook))
    forward("plot", hat, t, dots, xlab=xlab, ylab=ylab, type="n")
    forward("abline", v=np.array([2, 3]) * hat.mean(), h=(-2, 0, 2), lty=2)

    def shades(amounts: Array, alpha: float) -> Value:
        return call(
            "rgb",
            call(call("colorRamp", call("c", "white", fill_col)), amounts),
            alpha=255 * alpha,
            maxColorValue=255,
        )

    forward(
        "points",
        hat,
        t,
        cex=scale * np.sqrt(shares),
        pch=21,
        bg=shades(shares, fill_alpha) if fill else NA,
    )
    if fill:
        left, right, bottom, top = as_doubles(call("par", "usr"))
        edges, (low, high) = (
            left + (right - left) * np.linspace(0.2, 0.8, 101),
            top + (top - bottom) * np.array([0.025, 0.07]),
        )
        forward(
            "rect",
            edges[:-1],
            low,
            edges[1:],
            high,
            col=shades(np.linspace(0, 1, 100), 1),
            border=NA,
            xpd=True,
        )
        forward("rect", edges[0], low, edges[-1], high, xpd=True)
        forward(
            "text",
            edges[[0, -1]],
            (low + high) / 2,
            ("Cook's D: 0", rounded_text(np.nanmax(cook), 3)),
            pos=(2, 4),
            xpd=True,
        )
    rows = sorted(label_points(hat, t, labels, id, t, hat, cook))
    if not rows:
        return invisible(None)
    return visible(
        make_frame(
            {title: values[rows] for title, values in measures.items()}, [labels[at] for at in rows]
        )
    )


@builtin("influenceIndexPlot", "infIndexPlot", visible=False)
def influence_index_plot(
    model: Value,
    vars: Character | None = None,
    id: Value = True,
    grid: bool = True,
    main: Value = "Diagnostic Plots",
    dots: Dots = NO_DOTS,
) -> None:
    """Cook's distance, studentised residual, its Bonferroni p-value and leverage, row by row."""
    measures, labels = _measures(model)
    t, hat, cook = measures.values()
    p = np.minimum(1, len(t) * outlier_chances(model, t))
    series = {
        "Cook's distance": cook,
        "Studentized residuals": t,
        "Bonferroni p-value": p,
        "hat-values": hat,
    }
    wanted = [
        title
        for name in ([""] if vars is None else as_strings(vars))
        for title in series
        if title.lower().startswith(name.lower())
    ]
    old, x = (
        forward("par", mfrow=(len(wanted), 1), mar=(1, 4, 0, 2), mgp=(2, 1, 0), oma=(6, 0, 6, 0)),
        np.arange(len(t)) + 1.0,
    )
    for title in wanted:
        y, base = series[title], float(title.startswith("Bonf"))
        gridded_plot(x, y, with_defaults(dots, grid=grid), xlab="", ylab=title, xaxt="n")
        forward("segments", x, base, x, y)
        draw_points(x, y, dots)
        forward("axis", 1, labels=title == wanted[-1], xaxt="s")
        if y is t:
            forward("abline", h=0, lty=2)
        label_points(x, y, labels, id, y - base)
    forward("mtext", main, side=3, outer=True, cex=1.2, line=1)
    forward("mtext", "Index", side=1, outer=True, line=3)
    call("par", old)
