"""Proportional odds regression for ordered responses."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from minir.runtime import Context, Promise, builtin, call, message, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_integers,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    is_factor,
    length_of,
    levels_of,
    make_factor,
    make_matrix,
    make_named,
    names_of,
    recycle,
    row_count,
    set_names,
    warn,
)

from ..base.printing import shown_digits
from ..base.scipy_parts import special
from ..stats.models.design import Design, build_design, design_of
from ..stats.models.frame import model_frame, model_frame_of_fit, model_offset
from ..stats.models.lm import Fields, frame_weights
from ..stats.models.predict import new_design
from ..stats.models.tables import print_call
from ..stats.models.terms import has_intercept
from .fitting import (
    in_frame_order,
    likelihood,
    numeric_function,
    print_lower_triangle,
    print_missing,
    without_intercept,
    without_nulls,
)

Method = Literal["logistic", "probit", "loglog", "cloglog", "cauchit"]
_Curve = Callable[[Array], Array]
_LATENT: dict[str, tuple[_Curve, _Curve]] = {
    "logistic": (
        lambda z: 1 / (1 + np.exp(-z)),
        lambda z: np.exp(-abs(z)) / (1 + np.exp(-abs(z))) ** 2,
    ),
    "probit": (lambda z: special.ndtr(z), lambda z: np.exp(-z * z / 2) / math.sqrt(2 * math.pi)),
    "loglog": (lambda z: np.exp(-np.exp(-z)), lambda z: np.exp(-z - np.exp(-z))),
    "cloglog": (lambda z: 1 - np.exp(-np.exp(z)), lambda z: np.exp(z - np.exp(z))),
    "cauchit": (lambda z: 0.5 + np.arctan(z) / math.pi, lambda z: 1 / (math.pi * (1 + z * z))),
}
"""The distribution function and density of the unseen continuous response."""


def _cut_points(free: Array) -> Array:
    """The optimiser moves the first cut point and the logarithms of the gaps."""
    return np.cumsum(np.append(free[0], np.exp(free[1:])))


def _cut_slopes(free: Array) -> Array:
    return np.tril(np.tile(np.append(1, np.exp(free[1:])), (len(free), 1)))


class _Ordinal(NamedTuple):
    x: Array
    codes: Array
    weights: Array
    offset: Array
    method: str

    @classmethod
    def of(cls, frame: Value, x: Array, method: str) -> _Ordinal:
        weights = recycle(as_doubles(default(frame_weights(frame), 1.0)), len(x))
        return cls(
            x,
            frame.data[0].data,
            weights,
            recycle(as_doubles(default(model_offset(frame), 0.0)), len(x)),
            method,
        )

    def fit(
        self, start: Array, dots: Dots = NO_DOTS, hessian: bool = False
    ) -> tuple[Array, Array, Fields]:
        """The coefficients, the cut points and the optimiser's report."""
        p, (below, density) = self.x.shape[1], _LATENT[self.method]

        def bounds(free: Array) -> tuple[Array, Array]:
            cuts, eta = (
                np.concatenate(([-np.inf], _cut_points(free[p:]), [np.inf])),
                self.offset + self.x @ free[:p],
            )
            return np.maximum(cuts[self.codes - 1] - eta, -100), np.minimum(
                cuts[self.codes] - eta, 100
            )

        def misfit(free: Array) -> float:
            low, high = bounds(free)
            chances = below(high) - below(low)
            return float(-self.weights @ np.log(chances)) if (chances > 0).all() else math.inf

        def slopes(free: Array) -> Array:
            low, high = bounds(free)
            down, up = (density(z) * self.weights / (below(high) - below(low)) for z in (low, high))
            size = len(free) - p + 2
            by_cut = (np.bincount(self.codes - 1, down, size) - np.bincount(self.codes, up, size))[
                1:-1
            ]
            return np.append((up - down) @ self.x, by_cut @ _cut_slopes(free[p:]))

        first = np.append(start[: p + 1], np.log(np.diff(start[p:])))
        report = fields(
            call(
                "optim",
                first,
                numeric_function(misfit),
                numeric_function(slopes),
                dots,
                method="BFGS",
                hessian=hessian,
            )
        )
        best = as_doubles(report["par"])
        return best[:p], _cut_points(best[p:]), report

    def guess(self, count: int) -> Array:
        """Starting values from a binary regression of the upper half of the levels."""
        link = {"logistic": "logit", "cauchit": "cauchit"}.get(self.method, "probit")
        x, upper = np.column_stack((np.ones(len(self.x)), self.x)), self.codes > count // 2
        binary = call(
            "glm.fit",
            x,
            upper * 1.0,
            self.weights,
            family=call("binomial", link=link),
            offset=self.offset,
        )
        if not field(binary, "converged"):
            raise RError("attempt to find suitable starting values failed")
        estimates, ranks = as_doubles(field(binary, "coefficients")), np.arange(1, count)
        cuts = np.log(ranks / (count - ranks)) / (1 if link == "logit" else 1.7)
        return np.append(estimates[1:], cuts - cuts[count // 2 - 1] - estimates[0])


def _chances(eta: Array, cuts: Array, method: str) -> Array:
    return np.diff(_LATENT[method][0](cuts - eta[:, None]), prepend=0, append=1)


@builtin("polr")
def polr(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    weights: Promise | Missing = MISSING,
    start: Value = MISSING,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    contrasts: Value = None,
    Hess: bool = False,
    model: bool = True,
    method: Method = "logistic",
) -> Value:
    """Fit a logistic or probit regression to an ordered factor."""
    frame = model_frame(formula, data, subset, na_action, weights=weights)
    terms, levels = get_attr(frame, "terms"), levels_of(frame.data[0])
    if not has_intercept(terms):
        warn("an intercept is needed and assumed")
    if not is_factor(frame.data[0]):
        raise RError("response must be a factor")
    if len(levels) < 3:
        raise RError("response must have 3 or more levels")
    design = without_intercept(build_design(terms, frame, contrasts))
    problem, names = _Ordinal.of(frame, design.x, method), design.names
    first = problem.guess(len(levels)) if start is MISSING else as_doubles(start)
    if len(first) != len(names) + len(levels) - 1:
        raise RError("'start' is not of the correct length")
    if not (kept := ~np.isnan(first)).all():
        warn("design appears to be rank-deficient, so dropping some coefs")
        columns = np.flatnonzero(kept[: len(names)])
        problem, names, first = (
            problem._replace(x=design.x[:, columns]),
            [names[at] for at in columns],
            first[kept],
        )
    beta, cuts, report = problem.fit(first, dots, Hess)
    cut_names = [f"{low}|{high}" for low, high in zip(levels, levels[1:], strict=False)]
    eta, total, every_name = (
        problem.offset + problem.x @ beta,
        float(problem.weights.sum()),
        names + cut_names,
    )
    parts = {
        "coefficients": make_named(beta, names),
        "zeta": make_named(cuts, cut_names),
        "deviance": 2 * report["value"],
        "fitted.values": make_matrix(_chances(eta, cuts, method), design.rows, levels),
        "lev": Character(levels),
        "terms": terms,
        "df.residual": total - len(first),
        "edf": len(first),
        "n": total,
        "nobs": total,
        "call": ctx.match_call(),
        "method": method,
        "convergence": report["convergence"],
        "niter": set_names(report["counts"], ["f.evals.function", "g.evals.gradient"]),
        "lp": make_named(eta, design.rows),
    }
    parts |= {
        "Hessian": make_matrix(as_array(report["hessian"]), every_name, every_name)
        if Hess
        else None,
        "model": frame if model else None,
        "na.action": None,
        "contrasts": design.contrasts,
    }
    return without_nulls(parts | in_frame_order(frame), "polr")


def _columns(fit: Value, design: Design) -> Array:
    return design.x[
        :, [design.names.index(name) for name in names_of(field(fit, "coefficients")) or []]
    ]


@builtin("model.frame.polr")
def model_frame_polr(formula: Value, dots: Dots = NO_DOTS) -> Value:
    """The model frame of an ordinal regression."""
    return model_frame_of_fit(formula, dots)


def ordinal_problem(fit: Value) -> tuple[_Ordinal, Array]:
    estimates = np.append(as_doubles(field(fit, "coefficients")), as_doubles(field(fit, "zeta")))
    return _Ordinal.of(
        model_frame_of_fit(fit), _columns(fit, design_of(fit)), field(fit, "method")
    ), estimates


@builtin("vcov.polr")
def vcov_polr(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the coefficients and cut points."""
    hessian, cuts = field(object, "Hessian"), as_doubles(field(object, "zeta"))
    if hessian is None:
        message("\nRe-fitting to get Hessian\n")
        problem, estimates = ordinal_problem(object)
        _, cuts, report = problem.fit(estimates, hessian=True)
        hessian = report["hessian"]
    names = [
        name for part in ("coefficients", "zeta") for name in names_of(field(object, part)) or []
    ]
    slopes = np.eye(len(names))
    slopes[-len(cuts) :, -len(cuts) :] = _cut_slopes(np.append(0, np.log(np.diff(cuts))))
    return make_matrix(slopes @ as_array(call("MASS::ginv", hessian)) @ slopes.T, names, names)


@builtin("summary.polr")
def summary_polr(
    object: Value, digits: Value = MISSING, correlation: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The estimates of an ordinal regression with their standard errors."""
    parts, covariance = fields(object), vcov_polr(object)
    estimates = np.append(as_doubles(parts["coefficients"]), as_doubles(parts["zeta"]))
    errors = np.sqrt(as_array(covariance).diagonal())
    table = make_matrix(
        np.column_stack((estimates, errors, estimates / errors)),
        dimnames_of(covariance)[0],
        ["Value", "Std. Error", "t value"],
    )
    parts |= {
        "coefficients": table,
        "pc": length_of(parts["coefficients"]),
        "digits": shown_digits(digits),
    }
    return without_nulls(
        parts | {"correlation": call("cov2cor", covariance) if correlation else None},
        "summary.polr",
    )


@builtin("print.polr", "print.summary.polr", visible=False)
def print_polr(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print an ordinal regression or its summary."""
    print_call(x)
    slopes, cuts, digits = (
        field(x, "coefficients"),
        field(x, "zeta"),
        default(digits, field(x, "digits")),
    )
    if (count := field(x, "pc")) is not None:
        table, is_slope = slopes, np.arange(row_count(slopes)) < count
        slopes = call("[", table, is_slope, MISSING, drop=False)
        cuts = call(
            "[", call("format", call("round", table, digits)), ~is_slope, MISSING, drop=False
        )
    write("\nCoefficients:\n" if length_of(slopes) else "\nNo coefficients\n")
    if length_of(slopes):
        call("print", slopes, digits=digits)
    write("\nIntercepts:\n")
    call("print", cuts, quote=False, digits=digits)
    deviance = field(x, "deviance")
    write(
        f"\nResidual Deviance: {call('format', deviance, nsmall=2)} \n"
        f"AIC: {call('format', deviance + 2 * field(x, 'edf'), nsmall=2)} \n"
    )
    print_missing(x)
    if count is None and field(x, "convergence"):
        write("Warning: did not converge as iteration limit reached\n")
    print_lower_triangle(field(x, "correlation"), digits)
    return x


@builtin("predict.polr")
def predict_polr(
    object: Value,
    newdata: Value = None,
    type: Literal["class", "probs"] = "class",
    dots: Dots = NO_DOTS,
) -> Value:
    """The most probable level of each row, or the probability of each level."""
    parts = fields(object)
    if newdata is None:
        chances = call("napredict", parts.get("na.action"), parts["fitted.values"])
    else:
        design = new_design(object, newdata)[0]
        eta = _columns(object, design) @ as_doubles(parts["coefficients"])
        chances = make_matrix(
            _chances(eta, as_doubles(parts["zeta"]), parts["method"]), design.rows, parts["lev"]
        )
    return (
        call("drop", chances)
        if type == "probs"
        else make_factor(as_integers(call("max.col", chances)), parts["lev"])
    )


@builtin("extractAIC.polr")
def extract_aic_polr(fit: Value, scale: Value = 0.0, k: float = 2.0, dots: Dots = NO_DOTS) -> Value:
    """The number of parameters and the AIC."""
    return Double([field(fit, "edf"), field(fit, "deviance") + k * field(fit, "edf")])


@builtin("logLik.polr")
def log_lik_polr(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The log-likelihood of an ordinal regression."""
    return likelihood(-field(object, "deviance") / 2, field(object, "edf"), field(object, "nobs"))


@builtin("nobs.polr")
def nobs_polr(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The sum of the weights."""
    return field(object, "nobs")
