"""`princomp`, loadings, and canonical correlation."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, Promise, builtin, call, generic, write
from minir.runtime.dispatch import as_call_of
from minir.values import (
    EPSILON,
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_float,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    given_or,
    is_matrix,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attr,
    set_class,
    warn,
)

from ...base.language.frames import warn_of_extras
from ..models.missing_rows import restore_rows
from ..models.tables import print_call
from .distances import symmetric_eigen
from .observations import formula_table, matching_columns, numbered, table_of


@generic("princomp")
def princomp(x: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Principal components, from the eigenvectors of the covariance or correlation matrix."""


@builtin("princomp.default", snake_case=True)
def princomp_default(
    ctx: Context,
    x: Value = MISSING,
    cor: bool = False,
    scores: bool = True,
    covmat: Value = None,
    subset: Value = True,
    fix_sign: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Principal components of a matrix or data frame, or of a given covariance matrix."""
    warn_of_extras(dots, Call(Symbol("princomp.default"), ctx.call.args, ctx.call.names))
    data = None if x is MISSING else call("[", call("as.matrix", x), subset, True, drop=False)
    if covmat is None:
        n, p = as_array(data).shape if data is not None else (0, 1)
        if n < p:
            raise RError("'princomp' can only be used with more units than variables")
        covmat = fields(call("cov.wt", data))
        covmat["cov"] = call("*", covmat["cov"], 1 - 1 / n)
    else:
        if data is not None and is_matrix(covmat):
            warn("both 'x' and 'covmat' were supplied: 'x' will be ignored")
            data = None
        covmat = {"cov": covmat} if is_matrix(covmat) else fields(covmat)
    matrix, _, names = table_of(covmat["cov"])
    spread = np.sqrt(matrix.diagonal()) if cor else np.ones(len(matrix))
    if not spread.all():
        raise RError("cannot use 'cor = TRUE' with a constant variable")
    values, vectors = symmetric_eigen(matrix / np.outer(spread, spread))
    if values[-1] < -9 * EPSILON * values[0]:
        raise RError("covariance matrix is not non-negative definite")
    vectors = vectors * np.where(vectors[0] < 0, -1, 1) if fix_sign else vectors
    labels, centre, projected = numbered("Comp.", len(values)), covmat.get("center"), None
    if scores and data is not None and centre is not None:
        standard = (as_array(data) - as_doubles(centre)) / spread
        projected = make_matrix(standard @ vectors, dimnames_of(data)[0], labels)
    parts = {
        "sdev": make_named(np.sqrt(np.maximum(values, 0)), labels),
        "loadings": set_class(make_matrix(vectors, names, labels), "loadings"),
        "center": default(centre, call("rep", call("as.double", NA), len(values))),
        "scale": make_named(spread, names),
        "n.obs": covmat.get("n.obs", NA),
        "scores": projected,
        "call": as_call_of("princomp", ctx.match_call()),
    }
    return make_list(parts, "princomp")


@builtin("princomp.formula")
def princomp_formula(
    ctx: Context,
    formula: Value,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Principal components of the variables in a one-sided formula."""
    x, left_out = formula_table(formula, data, subset, na_action, "PCA")
    parts = fields(call("princomp.default", x, dots)) | {
        "call": as_call_of("princomp", ctx.match_call())
    }
    if left_out is not None:
        parts |= {"na.action": left_out, "scores": restore_rows(left_out, parts["scores"])}
    return make_list(parts, "princomp")


@builtin("print.princomp", visible=False)
def print_princomp(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the components' standard deviations."""
    print_call(x)
    write("\nStandard deviations:\n")
    call("print", field(x, "sdev"), dots)
    count = len(as_doubles(field(x, "scale")))
    call("cat", "\n", count, " variables and ", field(x, "n.obs"), "observations.\n")
    return x


@builtin("summary.princomp")
def summary_princomp(
    object: Value, loadings: bool = False, cutoff: float = 0.1, dots: Dots = NO_DOTS
) -> Value:
    """The share of the variance that each component carries."""
    parts = fields(object) | {"cutoff": cutoff, "print.loadings": loadings}
    return make_list(parts, "summary.princomp")


def _print_large(loadings: Array, like: Value, digits: int, cutoff: float, dots: Dots) -> None:
    """Print loadings, with blanks for the small ones."""
    texts = as_array(call("format", call("round", loadings, digits)), Character).copy()
    texts[np.abs(loadings) < cutoff] = " " * len(texts[0, 0])
    write("\nLoadings:\n")
    call(
        "print",
        set_attr(make_matrix(texts), "dimnames", get_attr(like, "dimnames")),
        dots,
        quote=False,
    )


@builtin("print.summary.princomp", visible=False)
def print_summary_princomp(
    x: Value,
    digits: int = 3,
    loadings: Value = MISSING,
    cutoff: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print the importance of the components."""
    spread = as_doubles(field(x, "sdev"))
    shares = spread**2 / (spread**2).sum()
    rows = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
    write("Importance of components:\n")
    table = np.array([spread, shares, shares.cumsum()])
    call("print", make_matrix(table, rows, names_of(field(x, "sdev"))), dots)
    if given_or(loadings, field(x, "print.loadings")):
        least, matrix = as_float(given_or(cutoff, field(x, "cutoff"))), field(x, "loadings")
        _print_large(as_array(matrix), matrix, digits, least, dots)
    return x


@builtin("predict.princomp")
def predict_princomp(object: Value, newdata: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The components' scores for new observations."""
    if newdata is MISSING:
        return field(object, "scores")
    weights, _, labels = table_of(field(object, "loadings"))
    values, rows, _ = table_of(matching_columns(newdata, field(object, "loadings")))
    standard = (values - as_doubles(field(object, "center"))) / as_doubles(field(object, "scale"))
    return make_matrix(standard @ weights, rows, labels)


@builtin("loadings")
def loadings(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The loadings of principal components or of factors."""
    return call("[[", x, "loadings", exact=False)


@builtin("print.loadings", visible=False)
def print_loadings(
    x: Value, digits: int = 3, cutoff: float = 0.1, sort: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Print the larger loadings, and the variance that each column explains."""
    shown, values = set_class(x), as_array(x)
    if sort:
        strongest = np.where(np.abs(values).max(1) < 0.5, values.shape[1], np.abs(values).argmax(1))
        shown = call("[", shown, strongest.argsort(kind="stable") + 1, True, drop=False)
    _print_large(as_array(shown), shown, digits, cutoff, dots)
    squares = (values**2).sum(axis=0)
    table = {"SS loadings": squares, "Proportion Var": squares / len(values)}
    if len(squares) > 1:
        table["Cumulative Var"] = (squares / len(values)).cumsum()
    write("\n")
    matrix = make_matrix(np.array(list(table.values())), list(table), dimnames_of(x)[1])
    call("print", call("round", matrix, digits))
    return x


@builtin("cancor")
def cancor(x: Value, y: Value, xcenter: Value = True, ycenter: Value = True) -> Value:
    """The canonical correlations between two sets of variables."""
    tables, factors, centres = [table_of(x), table_of(y)], [], []
    if len(tables[0].values) != len(tables[1].values):
        raise RError("unequal number of rows in 'cancor'")
    for table, centre, name in zip(tables, (xcenter, ycenter), "xy", strict=True):
        count = table.values.shape[1]
        means = (
            call("colMeans", make_matrix(*table))
            if centre is True
            else call("rep_len", as_doubles(centre), count)
        )
        qr = call("qr", table.values - as_doubles(means))
        if not (rank := field(qr, "rank")):
            raise RError(f"'{name}' has rank 0")
        kept = as_doubles(field(qr, "pivot")).astype(int)[:rank] - 1
        labels = table.columns and [table.columns[at] for at in kept]
        q, r = as_array(call("qr.Q", qr))[:, :rank], as_array(call("qr.R", qr))[:rank, :rank]
        factors.append((q, r, labels))
        centres.append(means)
    u, correlations, v = np.linalg.svd(factors[0][0].T @ factors[1][0])
    xcoef, ycoef = (
        make_matrix(np.linalg.solve(r, vectors), labels)
        for (_, r, labels), vectors in zip(factors, (u, v.T), strict=True)
    )
    return {
        "cor": correlations,
        "xcoef": xcoef,
        "ycoef": ycoef,
        "xcenter": centres[0],
        "ycenter": centres[1],
    }
