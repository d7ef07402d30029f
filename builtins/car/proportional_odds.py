"""Brant's (1990) test that an ordinal regression has the same slopes at every cut."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    dimnames_of,
    field,
    fields,
    inherits,
    levels_of,
    make_list,
    make_matrix,
    names_of,
)

from ..stats.models.tables import chisq_tail


def _joint_covariance(x: Array, weights: Array, chances: list[Array]) -> Array:
    """The covariance of the slopes of the logistic regressions at all the cuts."""

    def product(one: int, other: int) -> Array:
        low, high = sorted((one, other))
        return (x.T * (weights * chances[high] * (1 - chances[low]))) @ x

    cuts = range(len(chances))
    inverses = [np.linalg.inv(product(at, at))[1:] for at in cuts]
    # car repeats each block above the diagonal below it, without transposing it.
    blocks = [
        [inverses[min(i, j)] @ product(i, j) @ inverses[max(i, j)].T for j in cuts] for i in cuts
    ]
    return np.block(blocks)


@builtin("poTest")
def proportional_odds_test(model: Value, dots: Dots = NO_DOTS) -> Value:
    """Test the proportional odds of a `polr` fit, for all predictors and for each."""
    if not inherits(model, "polr") or field(model, "method") != "logistic":
        raise RError("test for proportional odds is only for the logistic model")
    frame, slopes = call("model.frame", model), call("coef", model)
    y, names = frame.data[0], names_of(slopes) or []
    design = call("model.matrix", field(model, "terms"), frame, field(model, "contrasts"))
    x = as_array(design)[:, [0, *map((dimnames_of(design)[1] or []).index, names)]]
    weights = as_doubles(field(frame, "(weights)") or call("rep", 1.0, len(x)))
    cuts, family = levels_of(y)[:-1], call("binomial")
    fits = [
        call("glm.fit", x, 1.0 * (y.data > at), weights, family=family)
        for at in range(1, len(cuts) + 1)
    ]
    separate = np.array([as_doubles(field(fit, "coefficients"))[1:] for fit in fits])
    vcov = _joint_covariance(x, weights, [as_doubles(field(fit, "fitted.values")) for fit in fits])
    against_first = np.column_stack((np.ones(len(cuts) - 1), -np.eye(len(cuts) - 1)))
    contrasts = np.kron(against_first, np.eye(len(names)))
    singles = [contrasts[at :: len(names)] for at in range(len(names))]

    def wald(rows: Array) -> float:
        gaps = rows @ separate.ravel()
        return float(gaps @ np.linalg.solve(rows @ vcov @ rows.T, gaps))

    titles = ["b[polr]", *(f"b[>{cut}]" for cut in cuts)]
    parts = {
        "call": field(model, "call"),
        "coef.names": np.array(names),
        "b": make_matrix(np.column_stack((as_doubles(slopes), separate.T)), names, titles),
        "vcov": vcov,
        "D": contrasts,
        "chisq": wald(contrasts),
        "df": float(len(contrasts)),
        "D.p": singles,
        "chisq.p": np.array([*map(wald, singles)]),
        "df.p": len(cuts) - 1.0,
    }
    return make_list(parts, "poTest")


@builtin("print.poTest", visible=False)
def print_proportional_odds(x: Value, digits: Value = 3, dots: Dots = NO_DOTS) -> Value:
    """Print the slopes at each cut, and the tests."""
    parts = fields(x)
    write("\nTests for Proportional Odds\n")
    call("print", parts["call"])
    write("\n")
    slopes, statistics = (
        as_array(parts["b"]),
        np.append(parts["chisq"], as_doubles(parts["chisq.p"])),
    )
    df = np.append(parts["df"], np.full(len(slopes), parts["df.p"]))
    slopes = np.vstack((np.full(slopes.shape[1], NA_REAL), slopes))
    table = make_matrix(
        np.column_stack((slopes, statistics, df, chisq_tail(statistics, df))),
        ["Overall", *as_strings(parts["coef.names"])],
        [*(dimnames_of(parts["b"])[1] or ()), "Chisquare", "df", "Pr(>Chisq)"],
    )
    places = {"cs_ind": np.arange(slopes.shape[1] + 1) + 1, "tst_ind": slopes.shape[1] + 1}
    call("printCoefmat", table, digits=digits, na_print="", has_Pvalue=True, **places)
    return x
