"""Contrasts: how the levels of a factor become columns of a model matrix."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, Promise, builtin, call, match_function, option
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Function,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_str,
    as_strings,
    box,
    current,
    dimnames_of,
    get_attr,
    inherits,
    is_character,
    is_factor,
    is_numeric,
    length_of,
    levels_of,
    make_factor,
    make_matrix,
    make_named,
    set_attr,
    unsupported,
)

from ...base.householder import decompose

_MAX_POLYNOMIAL_LEVELS = 95


def default_contrasts(ordered: bool) -> str:
    chosen = option("contrasts")
    return ("contr.treatment", "contr.poly")[ordered] if chosen is None else chosen.data[+ordered]


def logical_as_factor(x: Value) -> Value:
    return make_factor(np.where(x.data < 0, x.data, x.data + 1), ["FALSE", "TRUE"])


def _level_names(n: Value, sparse: bool) -> list[str]:
    if sparse:
        raise unsupported("sparse = TRUE")
    if length_of(n) > 1:
        return as_strings(n)
    if not is_numeric(n) or as_int(n) < 2:
        raise RError("not enough degrees of freedom to define contrasts")
    return [str(level) for level in range(1, as_int(n) + 1)]


def _identity(levels: list[str]) -> Value:
    return make_matrix(np.eye(len(levels)), levels, levels)


@builtin("contr.treatment")
def contr_treatment(n: Value, base: int = 1, contrasts: bool = True, sparse: bool = False) -> Value:
    """Contrasts that compare each level with a baseline level."""
    if is_character(n) and length_of(n) == 1:
        raise RError("contrasts not defined for 0 degrees of freedom")
    levels = _level_names(n, sparse)
    if not contrasts:
        return _identity(levels)
    if not 1 <= base <= len(levels):
        raise RError("baseline group number out of range")
    others = levels[: base - 1] + levels[base:]
    return make_matrix(np.delete(np.eye(len(levels)), base - 1, axis=1), levels, others)


@builtin("contr.SAS")
def contr_sas(n: Value, contrasts: bool = True, sparse: bool = False) -> Value:
    """Contrasts that compare each level with the last."""
    return contr_treatment(n, len(_level_names(n, sparse)), contrasts)


@builtin("contr.sum")
def contr_sum(n: Value, contrasts: bool = True, sparse: bool = False) -> Value:
    """Contrasts whose effects sum to zero over the levels."""
    levels = _level_names(n, sparse)
    matrix = np.eye(len(levels))[:, :-1]
    matrix[-1] = -1
    return make_matrix(matrix, levels) if contrasts else _identity(levels)


@builtin("contr.helmert")
def contr_helmert(n: Value, contrasts: bool = True, sparse: bool = False) -> Value:
    """Contrasts that compare each level with the mean of those before it."""
    levels = _level_names(n, sparse)
    count = len(levels)
    matrix = np.diag(np.arange(count, dtype=float)) - np.triu(np.ones((count, count)), 1)
    return make_matrix(matrix[:, 1:], levels) if contrasts else _identity(levels)


def orthogonal_powers(x: Array, degree: int) -> tuple[Array, int]:
    """The powers 0 to `degree`, each with the lower ones projected out, and their rank."""
    qr = decompose(x[:, None] ** np.arange(degree + 1))
    diagonal = np.zeros(qr.qr.shape)
    np.fill_diagonal(diagonal, qr.qr.diagonal())
    return qr.qy(diagonal), qr.rank


@builtin("contr.poly")
def contr_poly(
    n: Value, scores: Value = MISSING, contrasts: bool = True, sparse: bool = False
) -> Value:
    """Contrasts for the linear, quadratic and higher trends over ordered levels."""
    count = as_int(n) if is_numeric(n) and length_of(n) == 1 else length_of(n)
    if count < 2:
        raise RError(f"contrasts not defined for {count - 1} degrees of freedom")
    if count > _MAX_POLYNOMIAL_LEVELS:
        raise RError(
            "orthogonal polynomials cannot be represented accurately enough for "
            f"{count - 1} degrees of freedom"
        )
    _level_names(n, sparse)
    points = np.arange(1.0, count + 1) if scores is MISSING else as_doubles(scores)
    if len(points) != count:
        raise RError("'scores' argument is of the wrong length")
    if len(set(points.tolist())) < count:
        raise RError("'scores' must all be different numbers")
    powers, _ = orthogonal_powers(points - points.mean(), count - 1)
    matrix = powers / np.linalg.norm(powers, axis=0)
    names = ["^0", ".L", ".Q", ".C", *(f"^{power}" for power in range(4, count))][:count]
    if contrasts:
        return make_matrix(matrix[:, 1:], None, names[1:])
    matrix[:, 0] = 1
    return make_matrix(matrix, None, [f"^{power}" for power in range(count)])


@builtin("contrasts")
def contrasts_of(x: Value, contrasts: bool = True, sparse: bool = False) -> Value:
    """The matrix that codes a factor's levels in models.

    x: a factor.
    contrasts: FALSE gives one column for every level.

    Example:
        contrasts(iris$Species)
    """
    if sparse:
        raise unsupported("sparse = TRUE")
    x = box(x)
    if type(x) is Logical and not get_attr(x, "levels"):
        x = logical_as_factor(x)
    if not is_factor(x):
        raise RError("contrasts apply only to factors")
    if not contrasts:
        return _identity(levels_of(x))
    chosen = get_attr(x, "contrasts")
    if chosen is None:
        chosen = default_contrasts(inherits(x, "ordered"))
    if not is_character(chosen):
        return chosen
    function = match_function(as_strings(chosen)[0], current().calling_env)
    return call(function, get_attr(x, "levels"), contrasts=True)


def _completed(matrix: Array, names: list[str] | None, wanted: int) -> tuple[Array, Value]:
    """Contrasts cut to a number of columns, or filled up with orthogonal ones."""
    count, given = matrix.shape
    if given >= wanted:
        return matrix[:, :wanted], names and names[:wanted]
    qr = decompose(np.column_stack([np.ones(count), matrix]))
    if qr.rank != given + 1:
        raise RError("singular contrast matrix")
    others = qr.qy(np.eye(count))[:, given + 1 : wanted + 1]
    return np.column_stack([matrix, others]), names and names + [""] * (wanted - given)


@builtin("contrasts<-")
def set_contrasts(x: Value, how_many: Value = None, value: Value = MISSING) -> Value:
    """Choose the contrasts of a factor."""
    if value is MISSING:
        how_many, value = None, how_many
    if type(box(x)) is Logical:
        x = logical_as_factor(box(x))
    if not is_factor(x):
        raise RError("contrasts apply only to factors")
    levels = levels_of(x)
    if len(levels) < 2:
        raise RError("contrasts can be applied only to factors with 2 or more levels")
    if isinstance(value, Function):
        value = call(value, len(levels))
    if is_numeric(value):
        matrix = as_array(value)
        if len(matrix) != len(levels):
            raise RError("wrong number of contrast matrix rows")
        names = dimnames_of(value)[1] if matrix.ndim == 2 else None
        wanted = len(levels) - 1 if how_many is None else as_int(how_many)
        matrix, names = _completed(matrix.reshape(len(levels), -1), names, wanted)
        value = make_matrix(matrix, levels, names)
    elif value is not None and not is_character(value):
        raise RError("numeric contrasts or contrast name expected")
    return set_attr(x, "contrasts", value)


@builtin("C")
def with_contrasts(
    ctx: Context,
    object: Value,
    contr: Promise | Missing = MISSING,
    how_many: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A factor with chosen contrasts, for use in a formula."""
    if not is_factor(object):
        object = call("as.factor", object)
    short = ("poly", "helmert", "sum", "treatment", "SAS")
    if contr is MISSING:
        kind = "ordered" if inherits(object, "ordered") else "unordered"
        chosen = make_named([default_contrasts(kind == "ordered")], [kind])
    elif type(contr.expr) is Symbol and contr.expr.name in short:
        chosen = f"contr.{contr.expr.name}"
    else:
        chosen = contr.force()
    if how_many is not None or dots:
        if is_character(chosen):
            chosen = match_function(as_str(chosen), ctx.env)
        if isinstance(chosen, Function):
            chosen = call(chosen, get_attr(object, "levels"), dots)
    return set_contrasts(object, how_many, Character([chosen]) if type(chosen) is str else chosen)
