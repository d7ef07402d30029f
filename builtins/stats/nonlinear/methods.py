"""Reading, summarising and profiling a nonlinear fit."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, message, option, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    field,
    fields,
    get_attr,
    inherits,
    make_frame,
    make_list,
    make_matrix,
    names_of,
    set_attr,
    set_attrs,
)

from ...base.printing import shown_digits
from ...base.source_text import call_text
from ..models.intervals import chosen_names, confint_profile
from ..models.missing_rows import for_all_rows, write_left_out
from ..models.tables import (
    after_na,
    anova_table,
    coefficient_table,
    f_tail,
    formatted,
    print_correlation,
    rounded_text,
    shows_stars,
)
from .gauss_newton import Model, Outcome, Point, bounded_fit, bounds_of, gauss_newton
from .nls import settings_of


def _read(fit: Value, name: str, *args: Value) -> Value:
    return call(field(field(fit, "m"), name), *args)


def _algorithm(fit: Value) -> str:
    return as_str(call("$", field(fit, "call"), "algorithm"))


def _weights(fit: Value) -> Array:
    given = field(fit, "weights")
    return np.ones(len(as_doubles(_read(fit, "resid")))) if given is None else as_doubles(given)


@builtin("coef.nls")
def coef_nls(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The estimates of the parameters."""
    return _read(object, "getAllPars")


@builtin("formula.nls")
def formula_nls(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The formula of a nonlinear fit."""
    return _read(x, "formula")


@builtin("deviance.nls")
def deviance_nls(object: Value, dots: Dots = NO_DOTS) -> float:
    """The weighted residual sum of squares."""
    return _read(object, "deviance")


@builtin("nobs.nls")
def nobs_nls(object: Value, dots: Dots = NO_DOTS) -> int:
    """The number of observations that have any weight."""
    return int(np.count_nonzero(_weights(object)))


@builtin("df.residual.nls")
def df_residual_nls(object: Value, dots: Dots = NO_DOTS) -> int:
    """The residual degrees of freedom."""
    return nobs_nls(object) - len(coef_nls(object))


@builtin("fitted.nls")
def fitted_nls(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The curve at each observation."""
    values = Double(as_doubles(_read(object, "fitted")))
    return set_attr(for_all_rows(object, values), "label", "Fitted values")


@builtin("residuals.nls")
def residuals_nls(object: Value, type: str = "response", dots: Dots = NO_DOTS) -> Value:
    """Each observation's distance above the curve; "pearson" scales them."""
    if "pearson".startswith(type):
        values = as_doubles(_read(object, "resid")) / as_float(field(summary_nls(object), "sigma"))
        return set_attr(for_all_rows(object, Double(values)), "label", "Standardized residuals")
    values = as_doubles(_read(object, "lhs")) - as_doubles(_read(object, "fitted"))
    return set_attr(for_all_rows(object, Double(values)), "label", "Residuals")


@builtin("predict.nls")
def predict_nls(object: Value, newdata: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The curve at new values of the variables."""
    if newdata is MISSING:
        return as_doubles(fitted_nls(object))
    return _read(object, "predict", newdata)


@builtin("logLik.nls")
def log_lik_nls(object: Value, REML: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The normal log-likelihood."""
    if REML:
        raise RError('cannot calculate REML log-likelihood for "nls" objects')
    n, weights = nobs_nls(object), _weights(object)
    spread = np.log(2 * math.pi * deviance_nls(object) / n)
    value = float(np.log(weights[weights > 0]).sum() - n * (spread + 1)) / 2
    return set_attrs(
        value, {"df": len(coef_nls(object)) + 1, "nobs": n, "nall": n, "class": "logLik"}
    )


@builtin("summary.nls")
def summary_nls(
    object: Value, correlation: bool = False, symbolic_cor: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The estimates of a nonlinear fit, with their standard errors and tests."""
    estimates, df = coef_nls(object), df_residual_nls(object)
    names, inverse = names_of(estimates), np.linalg.inv(as_array(_read(object, "Rmat")))
    sigma, unscaled = (
        math.sqrt(deviance_nls(object) / df) if df > 0 else math.nan,
        inverse @ inverse.T,
    )
    table = coefficient_table(
        as_doubles(estimates), sigma * np.sqrt(unscaled.diagonal()), names, df
    )
    parts = {
        "formula": formula_nls(object),
        "residuals": as_doubles(_read(object, "resid")),
        "sigma": sigma,
        "df": np.array([len(estimates), df]),
        "cov.unscaled": make_matrix(unscaled, names, names),
        **{name: field(object, name) for name in ("call", "convInfo", "control", "na.action")},
        "coefficients": table,
        "parameters": table,
    }
    if correlation and df > 0:
        parts |= {
            "correlation": call("cov2cor", parts["cov.unscaled"]),
            "symbolic.cor": symbolic_cor,
        }
    return make_list(parts, "summary.nls")


@builtin("vcov.nls", "vcov.summary.nls")
def vcov_nls(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the estimates."""
    summary = summary_nls(object) if inherits(object, "nls") else object
    return call("*", field(summary, "cov.unscaled"), as_float(field(summary, "sigma")) ** 2)


def _print_convergence(fit: Value, digits: int) -> None:
    report = fields(field(fit, "convInfo"))
    if _algorithm(fit) == "port":
        write(f'\nAlgorithm "port", convergence message: {report["stopMessage"]}\n')
        return
    if not report["isConv"] or option("show.nls.convergence") is not False:
        ending = "to convergence" if report["isConv"] else "till stop"
        write(f"\nNumber of iterations {ending}: {report['finIter']} \n")
        write(f"Achieved convergence tolerance: {formatted(report['finTol'], digits)}\n")
    if not report["isConv"]:
        write(f"Reason stopped: {report['stopMessage']}\n")


@builtin("print.nls", visible=False)
def print_nls(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a nonlinear fit's estimates."""
    digits, weights = shown_digits(digits), _weights(x)
    model, data = (as_strings(call("deparse", part)) for part in (formula_nls(x), field(x, "data")))
    write(f"Nonlinear regression model\n  model: {''.join(model)}\n   data: {''.join(data)}\n")
    call("print", coef_nls(x), dots, digits=digits)
    kind = "weighted " if np.ptp(weights) else ""
    write(f" {kind}residual sum-of-squares: {formatted(deviance_nls(x), digits)}\n")
    _print_convergence(x, digits)
    return x


@builtin("print.summary.nls", visible=False)
def print_summary_nls(
    x: Value,
    digits: Value = MISSING,
    symbolic_cor: Value = MISSING,
    signif_stars: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print the summary of a nonlinear fit."""
    digits, df = shown_digits(digits), as_strings(field(x, "df"))[1]
    write(f"\nFormula: {call_text(field(x, 'formula'))}\n\nParameters:\n")
    stars = shows_stars(signif_stars)
    call("printCoefmat", field(x, "coefficients"), dots, digits=digits, signif_stars=stars)
    sigma = rounded_text(field(x, "sigma"), digits)
    write(f"\nResidual standard error: {sigma} on {df} degrees of freedom\n")
    print_correlation(x, symbolic_cor, digits, "Parameter Estimates")
    _print_convergence(x, digits)
    write_left_out(x)
    write("\n")
    return x


@builtin("anova.nls")
def anova_nls(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare nested nonlinear fits by F tests."""
    fits = [object, *dots.values]
    if len(fits) < 2:
        raise RError('anova is only defined for sequences of "nls" objects')
    df, rss = (np.array([call(name, fit) for fit in fits]) for name in ("df.residual", "deviance"))
    gained, explained = -np.diff(df), -np.diff(rss)
    larger = np.arange(len(gained)) + (gained > 0)
    statistic = np.where(gained == 0, NA_REAL, explained / gained / (rss[larger] / df[larger]))
    columns = {
        "Res.Df": df,
        "Res.Sum Sq": rss,
        "Df": call("as.integer", after_na(gained)),
        "Sum Sq": after_na(explained),
        "F value": after_na(statistic),
        "Pr(>F)": after_na(f_tail(statistic, np.abs(gained), df[larger])),
    }
    rows = [str(at + 1) for at in range(len(fits))]
    models = (
        f"Model {at}: {call('deparse1', call('formula', fit))}" for at, fit in enumerate(fits, 1)
    )
    return anova_table(columns, rows, ["Analysis of Variance Table\n", "\n".join(models)])


def _model_of(fit: Value) -> Model:
    formula, fitted = formula_nls(fit), _read(fit, "getEnv")
    env = type(fitted)(fitted.parent, dict(fitted.vars))
    start = {name: env.get(name) for name in as_strings(get_attr(field(fit, "m"), "parameters"))}
    response, roots = as_doubles(_read(fit, "lhs")), np.sqrt(_weights(fit))
    settings, is_linear = settings_of(field(fit, "control")), _algorithm(fit) == "plinear"
    return Model(formula.args[1], env, start, response, roots, settings, is_linear)


@builtin("profile.nls")
def profile_nls(
    fitted: Value,
    which: Value = MISSING,
    maxpts: int = 100,
    alphamax: float = 0.01,
    delta_t: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The signed root of the rise in the sum of squares, as each parameter is held off its best."""
    made_by = field(fitted, "call")
    given = dict(zip(made_by.names, made_by.args, strict=True))
    model, summary, estimates = _model_of(fitted), summary_nls(fitted), _read(fitted, "getPars")
    best, names = model.at(as_doubles(estimates)), names_of(estimates) or []
    errors, df = as_array(field(summary, "coefficients"))[:, 1], df_residual_nls(fitted)
    cutoff = math.sqrt(call("qf", 1 - alphamax, 1, df))
    stride = cutoff / 5 if delta_t is MISSING else as_float(delta_t)
    low, high = bounds_of(given.get("lower", -math.inf), given.get("upper", math.inf), len(names))

    def refit(guess: Array, free: Array) -> Outcome:
        if given.get("algorithm") != "port":
            return gauss_newton(model, model.at(guess), free, given.get("trace") is True)
        box = np.where(free, low, guess), np.where(free, high, guess)
        return bounded_fit(model, model.at(guess.clip(*box)), box, given.get("trace") is True)

    def trail(at: int, sign: int) -> list[tuple[float, Point]]:
        free, points = np.arange(len(names)) != at, [(0.0, best)]
        guess = best.parameters + sign * stride * errors[at] * ~free
        while (
            len(points) <= maxpts and abs(guess - best.parameters)[at] <= 10 * cutoff * errors[at]
        ):
            if given.get("algorithm") == "port" and not low[at] <= guess[at] <= high[at]:
                break
            if not (found := refit(guess, free)).has_converged:
                raise RError(found.message)
            rise = (found.point.deviance - best.deviance) / (best.deviance / df)
            tau, (before, previous) = sign * math.sqrt(max(rise, 0)), points[-1]
            if not rise >= 0 or abs(tau - before) < 0.1:
                break
            points.append((tau, found.point))
            if abs(tau) > cutoff:
                break
            here = found.point.parameters
            guess = here + (here - previous.parameters) * stride / abs(tau - before)
        return points

    profiles = {}
    for name in chosen_names(names, which):
        at = names.index(name)
        points = trail(at, -1)[:0:-1] + trail(at, 1)
        values = make_matrix(np.array([point.parameters for _, point in points]), None, names)
        frame = make_frame({"tau": Double([tau for tau, _ in points]), "par.vals": values})
        profiles[name] = set_attr(
            frame, "parameters", make_list({"par": at + 1, "std.err": errors[at]})
        )
    attrs = {
        "original.fit": fitted,
        "summary": summary,
        "class": Character(["profile.nls", "profile"]),
    }
    return set_attrs(make_list(profiles), attrs)


@builtin("confint.profile.nls")
def confint_profile_nls(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """The values at which each profile crosses the t quantiles."""
    fit = get_attr(object, "original.fit")
    # Shrinking each profile takes the t quantile to the normal one, as for a glm.
    tail = (1 + level) / 2
    ratio = call("qnorm", tail) / call("qt", tail, df_residual_nls(fit))
    shrunk = {
        name: [as_doubles(points.data[0]) * ratio, points.data[1]]
        for name, points in fields(object).items()
    }
    estimates = make_list({"coefficients": coef_nls(fit)})
    bounds = confint_profile(set_attr(make_list(shrunk), "original.fit", estimates), parm, level)
    labels = Character([f"{round(100 * p, 1):g}%" for p in (1 - tail, tail)])
    return call("names<-" if names_of(bounds) else "colnames<-", bounds, labels)


@builtin("confint.nls")
def confint_nls(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """Intervals from the profile of the sum of squares."""
    message("Waiting for profiling to be done...")
    return confint_profile_nls(profile_nls(object, parm, alphamax=(1 - level) / 4), parm, level)
