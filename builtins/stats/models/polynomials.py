"""Orthogonal and raw polynomials, for use in formulas."""

from __future__ import annotations

import itertools

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    field,
    get_attr,
    is_call,
    is_character,
    is_factor,
    is_matrix,
    length_of,
    make_list,
    make_matrix,
    names_of,
    set_attrs,
)

from .contrasts import orthogonal_powers
from .formula import with_arguments

_CLASS = Character(["poly", "matrix"])


def _basis(x: Array, degree: int, coefs: Value, raw: bool) -> tuple[Array, Value]:
    """The columns for degrees 1 and up, and the recurrence that gives them for other data."""
    if degree < 1:
        raise RError("'degree' must be at least 1")
    if raw:
        return x[:, None] ** np.arange(1, degree + 1), None
    if coefs is not None:
        alpha, norms = as_doubles(field(coefs, "alpha")), as_doubles(field(coefs, "norm2"))
        if len(alpha) < degree:
            hint = "poly(x, z, degree = d) reads a single z as the degree: predict two rows."
            raise RError("replacement has length zero", hint=hint)
        columns = [np.zeros(len(x)), np.ones(len(x))]
        for at in range(degree):
            columns.append((x - alpha[at]) * columns[-1] - norms[at + 1] / norms[at] * columns[-2])
        return np.column_stack(columns[2:]) / np.sqrt(norms[2 : degree + 2]), coefs
    if np.isnan(x).any():
        raise RError("missing values are not allowed in 'poly'")
    centred = x - x.mean()
    powers, rank = orthogonal_powers(centred, degree) if degree < len(np.unique(x)) else (x, 0)
    if rank < degree:
        raise RError("'degree' must be less than number of unique points")
    norms = (powers**2).sum(axis=0)
    alpha = (centred @ powers**2 / norms + x.mean())[:degree]
    coefs = make_list({"alpha": alpha, "norm2": np.append(1.0, norms)})
    return (powers / np.sqrt(norms))[:, 1:], coefs


@builtin("polym")
def polym(dots: Dots = NO_DOTS, degree: int = 1, coefs: Value = None, raw: bool = False) -> Value:
    """The products of polynomials in several variables, up to a total degree."""
    variables = [as_doubles(value) for value in dots.values]
    if not variables:
        raise RError("must supply one or more vectors")
    if len(variables) == 1:
        return poly(dots.values[0], NO_DOTS, degree, coefs, raw)
    if len(set(map(len, variables))) > 1:
        raise RError("arguments must have the same length")
    given = [None] * len(variables) if coefs is None else coefs.data
    bases = [_basis(x, degree, known, raw) for x, known in zip(variables, given, strict=True)]
    grid = (powers[::-1] for powers in itertools.product(range(degree + 1), repeat=len(bases)))
    wanted = [powers for powers in grid if 0 < sum(powers) <= degree]
    columns = [
        np.prod([basis[:, p - 1] for (basis, _), p in zip(bases, powers, strict=True) if p], axis=0)
        for powers in wanted
    ]
    names = [".".join(map(str, powers)) for powers in wanted]
    attrs = {
        "degree": Double([sum(powers) for powers in wanted]),
        "coefs": None if raw else List([known for _, known in bases]),
        "class": _CLASS,
    }
    return set_attrs(make_matrix(np.column_stack(columns), None, names), attrs)


@builtin("poly")
def poly(
    x: Value,
    dots: Dots = NO_DOTS,
    degree: int = 1,
    coefs: Value = None,
    raw: bool = False,
    simple: bool = False,
) -> Value:
    """Polynomial terms of a variable, orthogonal to each other unless `raw`.

    x: a numeric vector.
    degree: the highest power.
    raw: whether to give the plain powers.

    Example:
        lm(dist ~ poly(speed, 2), data = cars)
    """
    if len(dots) == 1 and length_of(dots.values[0]) == 1:
        degree = as_int(dots.values[0])
    elif dots:
        return polym(Dots([x, *dots.values]), degree, coefs, raw)
    if is_matrix(x):
        return polym(Dots([Double(column) for column in as_array(x).T]), degree, coefs, raw)
    if is_factor(x) and not raw and coefs is None and degree >= len(np.unique(x.data)):
        raise RError("'degree' must be less than number of unique points")
    if is_character(x) or isinstance(x, List):
        raise RError("non-numeric argument to binary operator")
    columns, coefs = _basis(as_doubles(x), degree, coefs, raw)
    degrees = np.arange(1, degree + 1)
    matrix = make_matrix(columns, names_of(x), degrees.astype(str))
    attrs = {"coefs": coefs, "degree": Integer(degrees), "class": _CLASS}
    return matrix if simple else set_attrs(matrix, attrs)


@builtin("predict.poly")
def predict_poly(object: Value, newdata: Value = None, dots: Dots = NO_DOTS) -> Value:
    """A polynomial basis at new values."""
    if newdata is None:
        return object
    coefs, degree = get_attr(object, "coefs"), int(as_doubles(get_attr(object, "degree")).max())
    return poly(newdata, NO_DOTS, degree, coefs, raw=coefs is None, simple=True)


def calls_function(expr: Value, *names: str) -> bool:
    """Whether an expression calls one of these functions, with or without `package::`."""
    if type(expr) is Call and is_call(expr.function, "::"):
        return expr.function.args[1].name in names
    return is_call(expr, *names)


@builtin("makepredictcall.poly")
def poly_predict_call(var: Value, call_: Value) -> Value:
    """The call that evaluates the same polynomials at new values."""
    coefs = get_attr(var, "coefs")
    if coefs is None or not calls_function(call_, "poly", "polym"):
        return call_
    return with_arguments(call_, {"coefs": coefs})
