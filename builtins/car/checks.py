"""Numerical checks of a regression's assumptions."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, int_option, message, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Function,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    explicit_class,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    is_factor,
    is_numeric,
    length_of,
    make_frame,
    make_list,
    make_matrix,
    make_named,
    names_of,
    warn,
)

from ..base.householder import decompose
from ..stats.models.accessors import weighted_residuals
from ..stats.models.design import build_design, design_of
from ..stats.models.expansion import code_text, symbols_in
from ..stats.models.formula import to_formula
from ..stats.models.frame import frame_from_call, model_frame, model_frame_of_fit, row_labels
from ..stats.models.scope import term_sets
from ..stats.models.tables import anova_table, chisq_tail, formatted
from ..stats.models.terms import has_intercept, term_labels, to_terms
from .hypotheses import estimates_of, residual_df

_CELLS_AT_ONCE = 200_000


@builtin("vif", dispatch="generic")
def vif(mod: Value, type: Literal["terms", "predictor"] = "terms", dots: Dots = NO_DOTS) -> Value:
    """How much collinearity inflates the variance of each term's coefficients.

    mod: a fitted model with at least two terms.
    type: "predictor" takes each variable together with those that it interacts with.

    Example:
        car::vif(lm(mpg ~ wt + hp + disp, mtcars))
    """
    terms, labels = list(term_sets(mod)), term_labels(to_terms(mod))
    if type == "terms" and not inherits(mod, "polr") and any(len(term) > 1 for term in terms):
        message(
            "there are higher-order terms (interactions) in this model\n"
            "consider setting type = 'predictor'; see ?vif"
        )
    beta, covariance, _ = estimates_of(mod)
    if np.isnan(beta).any():
        raise RError("there are aliased coefficients in the model")
    owners = np.array(design_of(mod).assign)[-len(beta) :]
    if not has_intercept(to_terms(mod)):
        warn("No intercept: vifs may not be sensible.")
    if len(terms) < 2:
        raise RError("model contains fewer than 2 terms")
    correlation = as_array(call("cov2cor", covariance[owners > 0][:, owners > 0]))
    groups, notes = {label: [at + 1] for at, label in enumerate(labels)}, {}
    if type == "predictor":
        message("GVIFs computed for predictors")
        uses = [set(symbols_in(call("str2lang", label))) for label in labels]
        variables = list(
            dict.fromkeys(name for label in labels for name in symbols_in(call("str2lang", label)))
        )
        partners = {
            name: {other for used in uses if name in used for other in used} for name in variables
        }
        groups = {
            name: [at + 1 for at, used in enumerate(uses) if used <= partners[name]]
            for name in variables
        }
        for title, inside in (("Interacts With", True), ("Other Predictors", False)):
            notes[title] = Character(
                [
                    ", ".join(
                        other
                        for other in variables
                        if other != name and (other in partners[name]) == inside
                    )
                    or "--  "
                    for name in variables
                ]
            )

    def size(chosen: Array) -> float:
        return np.linalg.slogdet(correlation[chosen][:, chosen])[1]

    masks = np.array([np.isin(owners[owners > 0], numbers) for numbers in groups.values()])
    factors, df = (
        np.exp([size(own) + size(~own) - size(own | ~own) for own in masks]),
        masks.sum(1) * 1.0,
    )
    columns = {"GVIF": factors, "Df": df, "GVIF^(1/(2*Df))": factors ** (0.5 / df)}
    if notes:
        return make_frame(columns | notes, list(groups))
    return (
        make_named(factors, labels)
        if (df == 1).all()
        else make_matrix(np.column_stack(list(columns.values())), labels, list(columns))
    )


@builtin("leveneTest", dispatch="generic")
def levene_test(
    ctx: Context,
    y: Value,
    group: Value = None,
    center: Function | Missing = MISSING,
    dots: Dots = NO_DOTS,
    data: Value = None,
) -> Value:
    """Test whether groups are equally spread.

    y: a formula `y ~ group`, a fitted one-way model, or the measurements.
    center: the function that finds a group's centre; the median unless given.

    Example:
        car::leveneTest(weight ~ group, data = PlantGrowth)
    """
    if inherits(y, "lm") and group is not None:
        raise RError("name the function that finds the centres, as in center = mean")
    if is_call(y, "~") or inherits(y, "lm"):
        frame = model_frame_of_fit(y) if inherits(y, "lm") else model_frame(y, default(data, group))
        y, *factors = frame.data
        if not factors:
            raise RError("subscript out of bounds", hint="The model has no groups to compare.")
        if any(map(is_numeric, factors)):
            raise RError(
                "Levene's test is not appropriate with quantitative explanatory variables."
            )
        if len(factors) > 1 and "+" in code_text(get_attr(frame, "terms").args[1]):
            raise RError("Model must be completely crossed formula only.")
        group, label = call("interaction", *factors) if len(factors) > 1 else factors[0], "group"
    else:
        label = ctx.label("group")
    if not is_numeric(y):
        raise RError(f"{ctx.label('y')} is not a numeric variable")
    if group is None:
        raise RError('argument "group" is missing, with no default')
    if not is_factor(group):
        warn(f"{label} coerced to factor.")
    known = call("complete.cases", y, group)
    values, group = as_doubles(call("[", y, known)), call("factor", call("[", group, known))
    centres = as_doubles(call("tapply", values, group, default(center, "median"), dots))
    data = make_frame({"spread": abs(values - centres[group.data - 1]), "group": group})
    table = fields(call("anova", call("lm", to_formula("spread ~ group"), data)))
    name = (
        "median"
        if center is MISSING
        else ctx.label("center") + "".join(f": {code_text(expr)}" for expr in dots.exprs)
    )
    return anova_table(
        {title: table[title] for title in ("Df", "F value", "Pr(>F)")},
        ["group", " "],
        [f"Levene's Test for Homogeneity of Variance (center = {name})"],
    )


@builtin("ncvTest", dispatch="generic")
def ncv_test(model: Value, var_formula: Value = None, dots: Dots = NO_DOTS) -> Value:
    """The score test for error variance that changes with the fitted values, or other variables."""
    if not inherits(model, "lm") or inherits(model, "glm", "rlm", "mlm"):
        raise RError("requires lm object")
    squares = weighted_residuals(model) ** 2
    if var_formula is None:
        x, var_formula = as_doubles(field(model, "fitted.values")), to_formula("~ fitted.values")
    else:
        terms = to_terms(var_formula)
        frame = frame_from_call(model, terms, na_action="na.pass")
        x = build_design(
            terms, call("[", frame, row_labels(model_frame_of_fit(model)), MISSING, drop=False)
        ).x
    fit = call("lm.fit", np.column_stack((np.ones(len(x)), x)), squares / squares.mean())
    explained = as_doubles(field(fit, "effects"))[1 : field(fit, "rank")]
    statistic, df = float(explained @ explained / 2), max(len(explained), 1.0) * 1.0
    parts = {
        "formula": var_formula,
        "formula.name": "Variance",
        "ChiSquare": statistic,
        "Df": df,
        "p": float(chisq_tail(statistic, df)),
    }
    return make_list(parts | {"test": "Non-constant Variance Score Test"}, "chisqTest")


@builtin("print.chisqTest", visible=False)
def print_chisq_test(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a score test."""
    parts, digits = fields(x), default(digits, max(int_option("digits") - 2, 1))
    write(
        f"{parts['test']} \n"
        f"{parts['formula.name']} formula: {' '.join(as_strings(parts['formula']))} \n"
    )
    write(
        f"Chisquare = {formatted(parts['ChiSquare'])}, Df = {formatted(parts['Df'])}, "
        f"p = {call('format.pval', parts['p'], digits=digits)}\n"
    )
    return x


@builtin("durbinWatsonTest", "dwt", dispatch="generic")
def durbin_watson_test(
    model: Value,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: Literal["resample", "normal"] = "resample",
    alternative: Literal["two.sided", "positive", "negative"] = "two.sided",
    dots: Dots = NO_DOTS,
) -> Value:
    """The autocorrelations of residuals, with bootstrapped tests."""
    if not is_numeric(model) and not inherits(model, "lm"):
        raise RError("requires vector of residuals")
    residuals, lags = (
        as_doubles(model if is_numeric(model) else call("residuals", model)),
        range(1, max_lag + 1),
    )
    alternative = "two.sided" if max_lag > 1 else alternative
    if np.isnan(residuals).any():
        raise RError("residuals include missing values")

    def statistics(errors: Array) -> Array:
        return np.array([((errors[lag:] - errors[:-lag]) ** 2).sum(0) for lag in lags]) / (
            errors**2
        ).sum(0)

    if is_numeric(model):
        return statistics(residuals)
    parts = {
        "r": np.array([residuals[lag:] @ residuals[:-lag] for lag in lags])
        / (residuals @ residuals),
        "dw": statistics(residuals),
    }
    if simulate:
        n, basis, larger = len(residuals), decompose(design_of(model).x).q(), []
        for first in range(0, reps, batch := 1 + _CELLS_AT_ONCE // n):
            count = n * min(batch, reps - first)
            draws = (
                call("sample", residuals, count, True)
                if method == "resample"
                else call("rnorm", count, 0, call("sigma", model))
            )
            errors = as_doubles(draws).reshape(-1, n).T
            larger.append(statistics(errors - basis @ (basis.T @ errors)) > parts["dw"][:, None])
        above = np.hstack(larger).mean(1)
        parts["p"] = {
            "two.sided": 2 * np.minimum(above, 1 - above),
            "positive": 1 - above,
            "negative": above,
        }[alternative]
    return make_list(parts | ({"alternative": alternative} if simulate else {}), "durbinWatsonTest")


@builtin("print.durbinWatsonTest", visible=False)
def print_durbin_watson(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print Durbin-Watson statistics."""
    parts, count = fields(x), length_of(field(x, "r"))
    columns = [
        np.arange(count) + 1,
        *(as_doubles(parts[name]) for name in ("r", "dw", "p") if name in parts),
    ]
    call(
        "print",
        make_matrix(
            np.column_stack(columns),
            [""] * count,
            ["lag", "Autocorrelation", "D-W Statistic", "p-value"][: len(columns)],
        ),
    )
    sign = {"two.sided": " != ", "positive": " > ", "negative": " < "}.get(
        parts.get("alternative", ""), ""
    )
    write(f" Alternative hypothesis: rho{'[lag]' * (count > 1)}{sign}0\n")
    return x


def outlier_chances(model: Value, t: Array) -> Array:
    """The two-sided p-values of studentised residuals."""
    is_normal = explicit_class(model)[0] == "glm"
    return 2 * as_doubles(call("pt", -abs(t), math.inf if is_normal else residual_df(model) - 1))


@builtin("outlierTest", dispatch="generic")
def outlier_test(
    model: Value,
    cutoff: float = 0.05,
    n_max: float = 10.0,
    order: bool = True,
    labels: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Bonferroni tests of the largest studentised residuals."""
    if inherits(model, "mlm"):
        raise RError("Number of labels does not correspond to number of residuals.")
    residuals = call("rstudent", model)
    if not (known := ~np.isnan(as_doubles(residuals))).any():
        raise RError("there are no studentised residuals: the model fits exactly")
    t, names = (
        as_doubles(residuals)[known],
        np.array(as_strings(default(labels, call("names", residuals))), object)[known],
    )
    p = outlier_chances(model, t)
    adjusted = p * len(p)
    ranked = np.argsort(adjusted, kind="stable") if order else np.arange(len(p))
    chosen = ranked[adjusted[ranked] <= cutoff][: int(min(n_max, len(p)))]
    shown = chosen if len(chosen) else [abs(t).argmax()]
    columns = {"rstudent": t, "p": p, "bonf.p": np.where(adjusted > 1, NA_REAL, adjusted)}
    return make_list(
        {name: make_named(column[shown], names[shown]) for name, column in columns.items()}
        | {"signif": len(chosen) > 0, "cutoff": cutoff},
        "outlierTest",
    )


@builtin("print.outlierTest", visible=False)
def print_outlier_test(x: Value, digits: int = 5, dots: Dots = NO_DOTS) -> Value:
    """Print the outliers, or the largest residual if there are none."""
    t, p, adjusted, significant, cutoff = x.data
    if not significant:
        write(
            f"No Studentized residuals with Bonferroni p < {formatted(cutoff)}\n"
            "Largest |rstudent|:\n"
        )
    call(
        "print",
        make_frame(
            {
                "rstudent": t,
                "unadjusted p-value": call("signif", p, digits),
                "Bonferroni p": call("signif", adjusted, digits),
            },
            names_of(t),
        ),
    )
    return x
