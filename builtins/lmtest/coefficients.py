"""Tests and intervals for coefficients, with any estimate of their covariance."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call, find_method, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Double,
    Function,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    dimnames_of,
    dispatch_classes,
    get_attr,
    inherits,
    is_matrix,
    length_of,
    make_matrix,
    make_named,
    names_of,
    row_count,
    set_attrs,
)

from ..stats.models.intervals import wald_intervals
from ..stats.models.tables import coefficient_table


def covariance_of(model: Value, vcov: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance that a `vcov` argument asks for: the usual one, a function's, or a matrix."""
    if isinstance(vcov, Function):
        return call(vcov, model, dots)
    return call("vcov", model) if vcov is None else vcov


def _estimates(model: Value, covariance: Value) -> Value:
    if inherits(model, "mlm"):
        return make_named(as_doubles(call("coef", model)), dimnames_of(call("vcov", model))[0])
    estimates, known = call("coef", model), dimnames_of(covariance)[0]
    names = names_of(estimates)
    if names is None or known is None:
        if length_of(estimates) not in (0, row_count(covariance)):
            raise RError("the covariance matrix must have a row for each coefficient")
        return estimates
    return call("[", estimates, np.array([name in known for name in names]))


def _degrees_of_freedom(model: Value, df: Value) -> Value:
    if df is None and not inherits(model, "glm"):
        df = call("df.residual", model)
    return df if df is not None and as_float(df) > 0 else math.inf


@builtin("coeftest", dispatch="generic")
def coeftest(
    ctx: Context,
    x: Value,
    vcov__: Value = None,
    df: Value = None,
    dots: Dots = NO_DOTS,
    save: bool = False,
) -> Value:
    """The t or z test of each coefficient of a model.

    x: a fitted model.
    vcov.: a covariance matrix, or a function that makes one, such as `sandwich::vcovHC`.
    df: the degrees of freedom; `Inf` gives z tests.

    Example:
        lmtest::coeftest(lm(dist ~ speed, data = cars), vcov = sandwich::vcovHC)
    """
    covariance = covariance_of(x, vcov__, dots)
    estimates, df = _estimates(x, covariance), _degrees_of_freedom(x, df)
    if is_matrix(estimates):
        raise RError("'x' must be a fitted model, not its summary")
    names, known = names_of(estimates), dimnames_of(covariance)[0]
    errors = np.sqrt(as_array(covariance).diagonal())
    if names and known:
        errors = errors[[known.index(name) for name in names]]
    table = coefficient_table(as_doubles(estimates), errors, names, as_float(df))
    as_array(table)[np.isnan(as_doubles(estimates))] = Double.na
    method = f"{'z' if as_float(df) == math.inf else 't'} test of coefficients"
    attrs = {"class": "coeftest", "method": method, "df": df}
    for name in ("nobs", "logLik"):
        if find_method(name, dispatch_classes(x), ctx.env) and not inherits(x, "mlm"):
            attrs[name] = call(name, x)
    return set_attrs(table, attrs | {"object": x if save else None})


@builtin("coefci", dispatch="generic")
def coefci(
    x: Value,
    parm: Value = None,
    level: float = 0.95,
    vcov__: Value = None,
    df: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Wald intervals for a model's coefficients, with any estimate of their covariance."""
    covariance = covariance_of(x, vcov__, dots)
    df = _degrees_of_freedom(x, df)
    parm = MISSING if parm is None else parm
    return wald_intervals(_estimates(x, covariance), covariance, parm, level, df)


@builtin("print.coeftest", visible=False)
def print_coeftest(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a table of coefficient tests."""
    write(f"\n{as_str(get_attr(x, 'method') or 'Test of coefficients')}:\n\n")
    call("printCoefmat", x, dots)
    write("\n")
    return x


@builtin("coef.coeftest")
def coef_coeftest(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The estimates in a table of coefficient tests."""
    return make_named(as_array(object)[:, 0], dimnames_of(object)[0])


@builtin("confint.coeftest")
def confint_coeftest(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """The intervals that match a table of coefficient tests."""
    covariance = make_matrix(np.diag(as_array(object)[:, 1] ** 2))
    return wald_intervals(coef_coeftest(object), covariance, parm, level, get_attr(object, "df"))


@builtin("nobs.coeftest", "logLik.coeftest", "df.residual.coeftest")
def coeftest_attribute(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """What a table of coefficient tests remembers of its model."""
    name = ctx.function.name.partition(".")[0]
    value = get_attr(object, name)
    return None if name == "df" and as_float(value) == math.inf else value
