"""Least squares on a matrix of predictors, without a formula."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    NA_REAL,
    Array,
    RError,
    Value,
    as_array,
    as_doubles,
    dimnames_of,
    field,
    make_list,
    make_matrix,
    names_of,
    unsupported,
    warn,
)

from ...base.householder import QR
from .lm import checked_decomposition, labelled
from .tables import coefficient_table, f_tail, formatted


@builtin("lsfit")
def lsfit(
    x: Value,
    y: Value,
    wt: Value = None,
    intercept: bool = True,
    tolerance: float = 1e-7,
    yname: Value = None,
) -> Value:
    """The least-squares coefficients and residuals of a response on the columns of `x`."""
    if yname is not None:
        raise unsupported("'yname'")
    matrix, response = call("as.matrix", x), as_array(call("as.matrix", y))
    if response.shape[1] > 1:
        raise unsupported("lsfit with several responses")
    columns, response = as_array(matrix), response[:, 0]
    count = columns.shape[1]
    names = dimnames_of(matrix)[1] or (
        ["X"] if count == 1 else [f"X{at + 1}" for at in range(count)]
    )
    if intercept:
        columns, names = np.column_stack([np.ones(len(columns)), columns]), ["Intercept", *names]
    if len(columns) != len(response):
        raise RError(
            f"'X' matrix has {len(columns)} cases (rows), 'Y' has {len(response)} cases (rows)"
        )
    weights = np.ones(len(response)) if wt is None else as_doubles(wt)
    if (weights < 0).any():
        raise RError("negative weights not allowed")
    complete = ~np.isnan(columns.sum(axis=1) + response + weights)
    if left_out := int(np.count_nonzero(~complete)):
        warn(f"{left_out} missing value{'s' * (left_out > 1)} deleted")
    roots = np.sqrt(weights[complete])
    qr = checked_decomposition(columns[complete], response[complete], tolerance, roots)
    effects = qr.qty(response[complete] * roots)
    beta = qr.solve(effects, 0)
    if qr.rank < len(beta):
        warn("'X' matrix was collinear")
    pivoted = [names[at] for at in qr.pivot.tolist()]
    decomposition = {"qt": effects, "qr": make_matrix(qr.qr, None, pivoted), "qraux": qr.qraux}
    decomposition |= {"rank": qr.rank, "pivot": qr.pivot + 1, "tol": tolerance}
    parts = {
        "coefficients": labelled(beta[qr.pivot], pivoted),
        "residuals": np.where(complete, response - columns @ beta, NA_REAL),
    }
    parts |= {} if wt is None else {"wt": wt}
    return make_list(parts | {"intercept": intercept, "qr": make_list(decomposition, "qr")})


def _weighted_residuals(fit: Value) -> Array:
    residuals = as_doubles(field(fit, "residuals"))
    weights = 1 if field(fit, "wt") is None else as_doubles(field(fit, "wt"))
    return (residuals * np.sqrt(weights))[~np.isnan(residuals)]


@builtin("ls.diag")
def ls_diag(ls_out: Value) -> Value:
    """The standard errors and diagnostics of a result of `lsfit`."""
    qr, e = QR.of(field(ls_out, "qr")), _weighted_residuals(ls_out)
    names, df = (names_of(field(ls_out, "coefficients")) or [])[: qr.rank], len(e) - qr.rank
    hat, spread = (qr.q() ** 2).sum(axis=1), np.sqrt(e @ e / df)
    standard = e / (spread * np.sqrt(1 - hat))
    student = standard * np.sqrt((df - 1) / (df - standard**2))
    unscaled = qr.r_inverse() @ qr.r_inverse().T
    sizes = np.sqrt(unscaled.diagonal())
    return {
        "std.dev": spread,
        "hat": hat,
        "std.res": standard,
        "stud.res": student,
        "cooks": standard**2 * hat / (qr.rank * (1 - hat)),
        "dfits": student * np.sqrt(hat / (1 - hat)),
        "correlation": make_matrix(unscaled / np.outer(sizes, sizes), names, names),
        "std.err": make_matrix(sizes[:, None] * spread, names),
        "cov.scaled": make_matrix(unscaled * spread**2, names, names),
        "cov.unscaled": make_matrix(unscaled, names, names),
    }


@builtin("ls.print", visible=False)
def ls_print(ls_out: Value, digits: int = 4, print_it: bool = True) -> Value:
    """Print the tests and measures of fit of a result of `lsfit`."""
    qr, e = QR.of(field(ls_out, "qr")), _weighted_residuals(ls_out)
    effects = as_doubles(field(field(ls_out, "qr"), "qt"))[+field(ls_out, "intercept") : qr.rank]
    df1, df2, explained, rss = len(effects), len(e) - qr.rank, effects @ effects, e @ e
    ratio = explained / df1 / (rss / df2)
    measures = (
        np.sqrt(rss / df2),
        explained / (explained + rss),
        ratio,
        df1,
        df2,
        f_tail(ratio, df1, df2),
    )
    texts = [formatted(round(float(measure), digits)) for measure in measures]
    errors, beta = ls_diag(ls_out)["std.err"], as_doubles(field(ls_out, "coefficients"))[: qr.rank]
    values = as_array(coefficient_table(beta, errors.data, None, df2))
    table = make_matrix(
        values, dimnames_of(errors)[0], ["Estimate", "Std.Err", "t-value", "Pr(>|t|)"]
    )
    if print_it:
        write(f"Residual Standard Error={texts[0]}\nR-Square={texts[1]}\n")
        write(f"F-statistic (df={df1}, {df2})={texts[2]}\np-value={texts[5]}\n\n")
        call("print", call("round", table, digits))
        write("\n\n")
    titles = ["Mean Sum Sq", "R Squared", "F-value", "Df 1", "Df 2", "Pr(>F)"]
    return {"summary": make_matrix(np.array([texts]), None, titles), "coef.table": [table]}
