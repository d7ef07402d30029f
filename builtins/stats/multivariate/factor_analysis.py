"""Factor analysis by maximum likelihood, and the rotation of loadings."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, match_function, write
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_strings,
    field,
    fields,
    is_matrix,
    is_numeric,
    is_scalar_na,
    make_list,
    make_matrix,
    make_named,
    set_class,
)

from ..models.missing_rows import restore_rows
from ..models.tables import formatted, rounded_text
from ..optimisation.optim import minimise
from ..optimisation.problem import Minimum
from .observations import formula_table, numbered, table_of


def _varimax(x: Array, normalize: bool, eps: float) -> Array:
    """The rotation that spreads the squared loadings most (Kaiser, 1958)."""
    x = x / np.linalg.norm(x, axis=1, keepdims=True) if normalize else x
    turn, criterion = np.eye(x.shape[1]), 0.0
    for _ in range(1000):
        z = x @ turn
        u, d, vt = np.linalg.svd(x.T @ (z**3 - z * (z**2).mean(axis=0)))
        turn, previous, criterion = u @ vt, criterion, d.sum()
        if criterion < previous * (1 + eps):
            break
    return turn


def _rotated(x: Value, turn: Array) -> Value:
    values, rows, columns = table_of(x)
    return {
        "loadings": set_class(make_matrix(values @ turn, rows, columns), "loadings"),
        "rotmat": turn,
    }


@builtin("varimax")
def varimax(x: Value, normalize: bool = True, eps: float = 1e-5) -> Value:
    """Rotate loadings so that each variable loads on few factors."""
    values = table_of(x).values
    return x if values.shape[1] < 2 else _rotated(x, _varimax(values, normalize, eps))


@builtin("promax")
def promax(x: Value, m: float = 4.0) -> Value:
    """Rotate loadings obliquely, towards a power of the varimax solution."""
    values = table_of(x).values
    if values.shape[1] < 2:
        return x
    turn = _varimax(values, True, 1e-5)
    z = values @ turn
    shear = np.linalg.lstsq(z, z * np.abs(z) ** (m - 1))[0]
    return _rotated(x, turn @ shear * np.sqrt(as_array(call("solve", shear.T @ shear)).diagonal()))


def _loadings(correlation: Array, uniquenesses: Array, count: int) -> tuple[Array, Array]:
    """The best loadings for given uniquenesses, and the eigenvalues that they leave out."""
    roots = np.sqrt(uniquenesses)
    values, vectors = np.linalg.eigh(correlation / np.outer(roots, roots))
    sizes = np.sqrt(np.maximum(values[::-1][:count] - 1, 0))
    return roots[:, None] * vectors[:, ::-1][:, :count] * sizes, values[:-count]


def _fit(correlation: Array, count: int, start: Array, lower: float, settings: Value) -> Minimum:
    def discrepancy(psi: Array) -> float:
        rest = _loadings(correlation, psi, count)[1]
        return float((rest - np.log(rest)).sum() - len(rest))

    def slopes(psi: Array) -> Array:
        shared = (_loadings(correlation, psi, count)[0] ** 2).sum(axis=1)
        return (shared + psi - correlation.diagonal()) / psi**2

    # Rounding noise moves the end of a long search, so allow more than R's 100 steps.
    options = {"parscale": 0.01, "maxit": 130} | {
        name: as_float(value) for name, value in fields(settings).items()
    }
    return minimise(discrepancy, start, slopes, "L-BFGS-B", lower, 1.0, **options)


def _arrangement(loadings: Array) -> Array:
    """The matrix that puts the strongest factor first and makes column sums positive."""
    order = np.argsort(-(loadings**2).sum(axis=0), kind="stable")
    return np.diag(np.where(loadings.sum(axis=0) < 0, -1.0, 1.0))[:, order]


@builtin("factanal")
def factanal(
    ctx: Context,
    x: Value = MISSING,
    factors: int = 0,
    data: Value = None,
    covmat: Value = None,
    n_obs: Value = NA,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    start: Value = None,
    scores: Literal["none", "regression", "Bartlett"] = "none",
    rotation: str = "varimax",
    control: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Explain the correlations of many variables by a few hidden factors."""
    left_out = None
    if covmat is None:
        if x is MISSING:
            raise RError("neither 'x' nor 'covmat' supplied")
        if isinstance(x, Call):
            x, left_out = formula_table(x, data, subset, na_action, "factor analysis")
        elif not is_numeric(x := call("as.matrix", x)):
            raise RError("factor analysis applies only to numerical variables")
        elif subset is not MISSING:
            x = call("[", x, subset, True, drop=False)
        covmat = call("cov.wt", x)
    elif scores != "none":
        raise RError("requested scores without an 'x' matrix")
    if not is_matrix(covmat):
        covmat, n_obs = field(covmat, "cov"), field(covmat, "n.obs")
    correlation = call("cov2cor", covmat)
    matrix, rows, names = table_of(correlation)
    p, settings = len(matrix), fields(control) | dots.named()
    if p < 3:
        raise RError("factor analysis requires at least three variables")
    if factors < 1:
        raise RError('argument "factors" is missing, with no default')
    if (dof := ((p - factors) ** 2 - p - factors) / 2) < 0:
        raise RError(f"{factors} factors are too many for {p} variables")
    inverse = as_array(call("solve", matrix))
    if start is None:
        others = as_doubles(call("runif", p * (as_int(settings.get("nstart", 1)) - 1)))
        start = np.append((1 - factors / 2 / p) / inverse.diagonal(), others)
    starts = (start if isinstance(start, np.ndarray) else as_doubles(start)).reshape(-1, p)
    lower = as_float(settings.get("lower", 0.005))
    fits = [_fit(matrix, factors, first, lower, settings.get("opt")) for first in starts]
    which = "these starting values" if len(starts) > 1 else "this starting value"
    if not (fits := [fit for fit in fits if not fit.convergence]):
        raise RError(f"unable to optimize from {which}")
    best, labels = min(fits, key=lambda fit: fit.value), numbered("Factor", factors)
    weights, turn = _loadings(matrix, best.par, factors)[0], None
    weights = weights @ _arrangement(weights)
    if rotation != "none" and factors > 1:
        options = fields(settings.get("rotate"))
        turned = call(
            match_function(rotation, ctx.env), make_matrix(weights, rows, labels), **options
        )
        weights = as_array(field(turned, "loadings", turned))
        if (turn := field(turned, "rotmat")) is not None:
            turn = as_array(turn) @ _arrangement(weights)
        weights = weights @ _arrangement(weights)
    criteria = np.array([best.value, best.evaluations, best.gradients])
    parts = {
        "converged": True,
        "loadings": set_class(make_matrix(weights, rows, labels), "loadings"),
        "uniquenesses": make_named(best.par, names),
        "correlation": correlation,
        "criteria": make_named(criteria, ["objective", "counts.function", "counts.gradient"]),
        "factors": float(factors),
        "dof": dof,
        "method": "mle",
    } | ({} if turn is None else {"rotmat": turn})
    if scores != "none":
        standard, scaled = table_of(call("scale", x)), weights / best.par[:, None]
        if scores == "regression":
            projection = inverse @ weights
        else:
            projection = scaled @ np.linalg.inv(weights.T @ scaled)
        estimates = make_matrix(standard.values @ projection, standard.rows, labels)
        parts["scores"] = restore_rows(left_out, estimates)
    if left_out is not None:
        parts["na.action"] = left_out
    if not is_scalar_na(n_obs) and dof > 0:
        statistic = (as_float(n_obs) - 1 - (2 * p + 5) / 6 - 2 * factors / 3) * best.value
        parts["STATISTIC"] = make_named([statistic], ["objective"])
        parts["PVAL"] = call("pchisq", parts["STATISTIC"], dof, lower_tail=False)
    return make_list(parts | {"n.obs": n_obs, "call": ctx.match_call()}, "factanal")


@builtin("print.factanal", visible=False)
def print_factanal(x: Value, digits: int = 3, dots: Dots = NO_DOTS) -> Value:
    """Print a factor analysis, with the test that its factors suffice."""
    made_by = "".join(as_strings(call("deparse", field(x, "call"))))
    write(f"\nCall:\n{made_by}\n\nUniquenesses:\n")
    call("print", call("round", field(x, "uniquenesses"), digits), dots.without("cutoff", "sort"))
    call("print", field(x, "loadings"), dots, digits=digits)
    count, dof = as_int(field(x, "factors")), as_int(field(x, "dof"))
    if (turn := field(x, "rotmat")) is not None:
        inverse, labels = np.linalg.inv(as_array(turn)), numbered("Factor", count)
        if not np.allclose(between := inverse @ inverse.T, np.eye(count)):
            write("\nFactor Correlations:\n")
            call("print", make_matrix(between, labels, labels), digits=digits)
    if (statistic := field(x, "STATISTIC")) is None:
        fit = formatted(call("round", as_float(field(x, "criteria")), 4))
        write(f"\nThe degrees of freedom for the model is {dof} and the fit was {fit} \n")
        return x
    write(
        f"\nTest of the hypothesis that {count} {'factor is' if count == 1 else 'factors are'} "
        f"sufficient.\n"
        f"The chi square statistic is {formatted(call('round', statistic, 2))} on {dof} "
        f"degree{'s' * (dof != 1)} of freedom.\n"
        f"The p-value is {rounded_text(field(x, 'PVAL'), 3)} \n"
    )
    return x
