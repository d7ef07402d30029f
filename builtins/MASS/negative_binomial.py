"""Negative binomial regression."""

from __future__ import annotations

import math
from functools import cache
from typing import Literal

import numpy as np

from minir.runtime import Builtin, Context, Promise, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_int,
    default,
    field,
    fields,
    get_attr,
    inherits,
    length_of,
    make_list,
    set_attrs,
    set_class,
    unsupported,
    warn,
    wrap,
)

from ..base.scipy_parts import special
from ..stats.models.accessors import like
from ..stats.models.design import Design, build_design
from ..stats.models.family import Family
from ..stats.models.formula import with_arguments
from ..stats.models.frame import model_frame, model_offset
from ..stats.models.glm import NO_START, fit_design
from ..stats.models.lm import Fields, frame_response, frame_weights
from ..stats.models.scoring import Control
from ..stats.models.tables import after_na, formatted
from ..stats.models.terms import has_intercept
from .fitting import comparison_table, in_frame_order, likelihood, nested_models, without_nulls

_START = """{
    if (any(y < 0)) stop("negative values not allowed for the negative binomial family")
    n <- rep(1, nobs)
    mustart <- y + (y == 0) / 6
}"""


@cache
def _start() -> Value:
    return call("str2expression", _START)


def _log_likelihood(theta: float, y: Array, mu: Array, weights: Array) -> float:
    lgamma = special.gammaln
    terms = (
        lgamma(theta + y)
        - lgamma(theta)
        - lgamma(y + 1)
        + theta * np.log(theta)
        + y * np.log(mu + (y == 0))
    )
    return float(weights @ (terms - (theta + y) * np.log(theta + mu)))


def _link(link: Promise | Missing) -> Value:
    if link is MISSING:
        return "log"
    return (
        link.expr.name
        if type(link.expr) is Symbol and link.expr.name in ("log", "sqrt", "identity")
        else link.force()
    )


def _family(theta: float, link: Value) -> Value:
    def variance(mu: Double) -> Value:
        return like(mu.data + mu.data**2 / theta, mu)

    def deviances(y: Double, mu: Double, wt: Double) -> Value:
        counts, means = y.data, mu.data
        return (
            2
            * wt.data
            * (
                counts * np.log(np.maximum(1, counts) / means)
                - (counts + theta) * np.log((counts + theta) / (means + theta))
            )
        )

    def aic(y: Double, n: Value, mu: Double, wt: Double, dev: Value) -> float:
        return -2 * _log_likelihood(theta, y.data, mu.data, wt.data)

    def simulate(object: Value, nsim: int) -> Value:
        means = call("fitted", object)
        return rnegbin(nsim * length_of(means), means, theta)

    parts = fields(call("poisson", link=link))
    del parts["dispersion"]
    parts["family"] = f"Negative Binomial({formatted(round(theta, 4))})"
    parts |= {"variance": Builtin(variance), "dev.resids": Builtin(deviances), "aic": Builtin(aic)}
    return make_list(
        parts | {"initialize": _start(), "simulate": Builtin(simulate)},
        "family",
    )


@builtin("negative.binomial")
def negative_binomial(theta: float | Missing = MISSING, link: Promise | Missing = MISSING) -> Value:
    """The family of counts whose variance is `mu + mu^2 / theta`, for `glm`."""
    if theta is MISSING:
        raise RError("'theta' must be specified")
    return _family(theta, _link(link))


@builtin("rnegbin")
def rnegbin(n: Value, mu: Value = MISSING, theta: Value = MISSING) -> Value:
    """Negative binomial counts, drawn as Poisson counts with gamma means."""
    if theta is MISSING:
        raise RError("'theta' must be specified")
    count = length_of(n) if length_of(n) > 1 else n
    return call(
        "rpois", count, call("/", call("*", default(mu, n), call("rgamma", count, theta)), theta)
    )


@builtin("theta.ml")
def theta_ml(
    y: Value,
    mu: Value = MISSING,
    n: Value = MISSING,
    weights: Value = MISSING,
    limit: int = 10,
    eps: float = 2.0**-13,
    trace: bool = False,
) -> Value:
    """The maximum likelihood estimate of theta for counts with known means."""
    if trace:
        raise unsupported("'trace'")
    if inherits(y, "lm"):
        y, mu = field(y, "y"), field(y, "fitted.values")
    counts, means, psi = as_doubles(y), as_doubles(mu), special.psi
    w = as_doubles(default(weights, wrap(np.ones(len(counts)))))
    if not counts.any():
        raise RError("missing value where TRUE/FALSE needed", hint="Every count is zero.")
    theta = as_float(default(n, float(w.sum()))) / (w @ (counts / means - 1) ** 2)
    steps, change, information = 1, 1.0, math.nan
    while steps < limit and abs(change) > eps:
        theta, steps = abs(theta), steps + 1
        total, share = means + theta, (counts + theta) / (means + theta)
        slope = w @ (psi(theta + counts) - psi(theta) + np.log(theta) + 1 - np.log(total) - share)
        information = w @ (
            special.zeta(2, theta)
            - special.zeta(2, theta + counts)
            - 1 / theta
            + (2 - share) / total
        )
        change = slope / information
        theta += change
    note = (
        "iteration limit reached"
        if steps == limit
        else "estimate truncated at zero"
        if theta < 0
        else None
    )
    if note:
        warn(note)
    return set_attrs(max(float(theta), 0.0), {"warn": note, "SE": float(np.sqrt(1 / information))})


@builtin("glm.nb")
def glm_nb(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    weights: Promise | Missing = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    start: Value = None,
    etastart: Promise | Missing = MISSING,
    mustart: Promise | Missing = MISSING,
    control: Value = MISSING,
    method: Literal["glm.fit", "model.frame"] = "glm.fit",
    model: bool = True,
    x: bool = False,
    y: bool = True,
    contrasts: Value = None,
    dots: Dots = NO_DOTS,
    init_theta: float | Missing = MISSING,
    link: Promise | Missing = MISSING,
) -> Value:
    """Fit a negative binomial regression, estimating the coefficients and theta in turn."""
    frame = model_frame(
        formula, data, subset, na_action, True, weights=weights, etastart=etastart, mustart=mustart
    )
    if method == "model.frame":
        return frame
    control = (
        call("glm.control", dots) if control is MISSING else call("do.call", "glm.control", control)
    )
    terms, limits, chosen = get_attr(frame, "terms"), Control.of(control), _link(link)
    design, response, offset = (
        build_design(terms, frame, contrasts),
        frame_response(frame),
        model_offset(frame),
    )
    counts, prior = as_doubles(response), frame_weights(frame)
    limits = limits._replace(trace=as_float(field(control, "trace")) > 1)
    w = np.ones(len(counts)) if prior is None else as_doubles(prior)

    def fit(family: Value, columns: Design = design, **given: Value) -> Fields:
        return fit_design(
            columns,
            response,
            prior,
            offset,
            Family.of(family),
            limits,
            NO_START | given,
            has_intercept(terms),
        )

    def estimate(parts: Fields) -> Value:
        return theta_ml(response, parts["fitted.values"], weights=wrap(w), limit=limits.maxit)

    def height(theta: Value, parts: Fields) -> float:
        return _log_likelihood(as_float(theta), counts, as_doubles(parts["fitted.values"]), w)

    first = call("poisson", link=chosen) if init_theta is MISSING else _family(init_theta, chosen)
    parts = fit(
        first, start=start, etastart=field(frame, "(etastart)"), mustart=field(frame, "(mustart)")
    )
    theta, scale = estimate(parts), math.sqrt(2 * max(1, as_float(parts["df.residual"])))
    note = None
    for _ in range(limits.maxit):
        old, old_parts = theta, parts
        parts = fit(_family(as_float(old), chosen), etastart=parts["linear.predictors"])
        theta = estimate(old_parts)
        if (
            abs(height(old, old_parts) - height(theta, parts)) / scale
            + abs(as_float(old) - as_float(theta))
            <= limits.epsilon
        ):
            break
    else:
        warn(note := "alternation limit reached")
    if offset is not None and has_intercept(terms):
        constant = Design(design.x[:, :1], design.rows, design.names[:1], [0])
        parts["null.deviance"] = fit(_family(as_float(theta), chosen), constant)["deviance"]
    shown = {
        "init.theta": call("signif", as_float(theta), 10),
        "link": Symbol("log") if link is MISSING else link.expr,
    }
    twice = 2 * height(theta, parts)
    parts |= {
        "th.warn": note or get_attr(theta, "warn"),
        "terms": terms,
        "call": with_arguments(ctx.match_call(), shown),
        "model": frame if model else None,
        "na.action": get_attr(frame, "na.action"),
        "x": design.as_matrix() if x else None,
        "y": parts["y"] if y else None,
    }
    parts |= {
        "theta": as_float(theta),
        "SE.theta": get_attr(theta, "SE"),
        "twologlik": twice,
        "aic": 2 * as_float(parts["rank"]) + 2 - twice,
        "contrasts": design.contrasts,
    }
    return without_nulls(
        parts | in_frame_order(frame) | {"method": method, "control": control, "offset": offset},
        "negbin",
        "glm",
        "lm",
    )


@builtin("summary.negbin")
def summary_negbin(
    object: Value, dispersion: Value = 1.0, correlation: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The summary of a generalised linear model, with theta."""
    parts = fields(
        call("summary.glm", object, dispersion=default(dispersion, 1.0), correlation=correlation)
    )
    own = {
        name: part
        for name, part in fields(object).items()
        if name in ("theta", "SE.theta", "twologlik", "th.warn")
    }
    return make_list(parts | own, "summary.negbin", "summary.glm")


@builtin("print.summary.negbin", visible=False)
def print_summary_negbin(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the summary of a negative binomial regression."""
    call("print.summary.glm", x, dots)
    places = max(2 - math.floor(math.log10(as_float(field(x, "SE.theta")))), 0)
    theta, error, twice = (
        call("format", call("round", field(x, name), digits), nsmall=places)
        for name, digits in (("theta", places), ("SE.theta", places), ("twologlik", 3))
    )
    write(f"\n              Theta:  {theta} \n          Std. Err.:  {error} \n")
    if note := field(x, "th.warn"):
        write(f"Warning while fitting theta: {note} \n")
    write(f"\n 2 x log-likelihood:  {twice} \n")
    return x


@builtin("vcov.negbin")
def vcov_negbin(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the coefficients, for a known theta."""
    return field(summary_negbin(object), "cov.scaled")


@builtin("logLik.negbin")
def log_lik_negbin(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The log-likelihood; theta counts as a parameter."""
    return likelihood(
        field(object, "twologlik") / 2, as_int(field(object, "rank")) + 1, call("nobs", object)
    )


@builtin("extractAIC.negbin")
def extract_aic_negbin(
    fit: Value, scale: Value = 0.0, k: float = 2.0, dots: Dots = NO_DOTS
) -> Value:
    """The number of coefficients, and an AIC that does not count theta."""
    return Double([field(fit, "rank"), k * field(fit, "rank") - field(fit, "twologlik")])


@builtin("drop1.negbin", "add1.negbin")
def single_terms_negbin(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """Drop or add each term in turn, holding theta fixed."""
    family = make_list(fields(field(object, "family")) | {"dispersion": 1.0}, "family")
    plain = make_list(
        fields(object) | {"family": family, "aic": extract_aic_negbin(object).data[1]}, "glm", "lm"
    )
    return call(ctx.function.name.removesuffix(".negbin"), plain, dots)


@builtin("anova.negbin")
def anova_negbin(object: Value, dots: Dots = NO_DOTS, test: Value = "Chisq") -> Value:
    """Test a model's terms in turn, or compare nested models by their likelihoods."""
    if not dots:
        warn("tests made without re-estimating 'theta'")
        return call("anova.glm", set_class(object, "glm", "lm"), dispersion=1.0, test=test)
    if not all(inherits(fit, "negbin") for fit in dots.values):
        raise RError('not all objects are of class "negbin"')
    models, sides, tests, response = nested_models([object, *dots.values])
    theta, df, twice = (
        np.array([as_float(field(fit, name)) for fit in models])
        for name in ("theta", "df.residual", "twologlik")
    )
    spent, gain = after_na(-np.diff(df)), after_na(np.diff(twice))
    columns = {
        "Model": sides,
        "theta": theta,
        "Resid. df": df,
        "   2 x log-lik.": twice,
        "Test": tests,
        "   df": spent,
        "LR stat.": gain,
        "Pr(Chi)": 1 - as_doubles(call("pchisq", gain, spent)),
    }
    return comparison_table(columns, "Likelihood ratio tests of Negative Binomial Models", response)
