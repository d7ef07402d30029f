"""Tests of several responses at once, and of repeated measures (O'Brien and Kaiser 1985)."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, choose, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_character,
    is_factor,
    make_list,
    make_matrix,
    make_named,
    recycle,
    unsupported,
)

from ..base.householder import decompose
from ..base.printing import shown_digits
from ..stats.models.accessors import weighted_residuals
from ..stats.models.design import build_design
from ..stats.models.frame import model_frame
from ..stats.models.lm import Fields
from ..stats.models.multivariate_tests import multivariate_test
from ..stats.models.tables import anova_table
from ..stats.models.terms import term_labels
from .hypotheses import hypothesis_rows

STATISTICS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")
_COLUMNS = ("Df", "test stat", "approx F", "num Df", "den Df", "Pr(>F)")


def _within_terms(given: Dots, responses: Value) -> Fields:
    """For each term of the design within subjects, the contrasts among the responses."""
    if (matrices := given.get("imatrix")) is None:
        if given.get("idesign") is None:
            raise RError('argument "idesign" is missing, with no default')
        frame = model_frame(given.get("idesign"), given.get("idata"))
        if not all(map(is_factor, frame.data)):
            raise RError("contrasts apply only to factors")
        usual = as_strings(given.get("icontrasts", Character(["contr.sum", "contr.poly"])))
        coding = {
            name: usual[inherits(column, "ordered")]
            for name, column in fields(frame).items()
            if get_attr(column, "contrasts") is None
        }
        design = build_design(get_attr(frame, "terms"), frame, make_list(coding))
        labels = ["(Intercept)", *term_labels(get_attr(frame, "terms"))]
        blocks = {
            labels[term]: (design.x[:, own], [design.names[at] for at in own])
            for term in design.assign
            if (own := design.columns_of(term))
        }
    else:
        blocks = {name: (as_array(m), dimnames_of(m)[1]) for name, m in fields(matrices).items()}
    columns = [block for block, _ in blocks.values()]
    if len(columns[0]) != as_array(responses).shape[1]:
        raise RError("the design within subjects must have one row for each response")
    if any(np.abs(a.T @ b).max() > 2**-26 for at, a in enumerate(columns) for b in columns[:at]):
        raise RError("Terms in the intra-subject model matrix are not orthogonal.")
    rows = dimnames_of(responses)[1]
    return {name: make_matrix(block, rows, names) for name, (block, names) in blocks.items()}


def _projected(products: Array, contrasts: Value) -> Value:
    names, matrix = dimnames_of(contrasts)[1], as_array(contrasts)
    return make_matrix(matrix.T @ products @ matrix, names, names)


def _is_singular(products: Value) -> bool:
    return decompose(as_array(products)).rank < len(as_array(products))


def multivariate_anova(
    model: Value, terms: dict[str, tuple[Array, float]], kind: str, test: Value, given: Dots
) -> Value:
    """The result of `Anova`, from each term's sums of products and degrees of freedom."""
    coefficients, errors = field(model, "coefficients"), weighted_residuals(model)
    error = as_array(given.get("SSPE")) if "SSPE" in given.names else errors.T @ errors
    repeated, extra = "idata" in given.names or "imatrix" in given.names, Fields()
    if repeated:
        products, residual, contrasts, df = Fields(), Fields(), Fields(), {}
        for within, matrix in _within_terms(given, coefficients).items():
            for between, (own, count) in terms.items():
                named = [label for label in (between, within) if label != "(Intercept)"]
                label = ":".join(named) or between
                products[label], df[label] = _projected(own, matrix), count
                residual[label], contrasts[label] = _projected(error, matrix), matrix
        parts: Fields = {"SSP": products, "SSPE": residual, "P": contrasts}
        extra = {name: given.get(name) for name in ("idata", "idesign", "icontrasts", "imatrix")}
        extra["singular"] = make_named(Logical([*map(_is_singular, residual.values())]), list(df))
    else:
        names, df = dimnames_of(coefficients)[1], {label: n for label, (_, n) in terms.items()}
        parts = {
            "SSP": {label: make_matrix(own, names, names) for label, (own, _) in terms.items()},
            "SSPE": make_matrix(error, names, names),
        }
    parts |= {
        "df": make_named(Double([*df.values()]), list(df)),
        "error.df": given.get("error.df", field(model, "df.residual")),
        "terms": Character(list(df)),
        "repeated": repeated,
        "type": kind,
        "test": choose(test, STATISTICS),
    }
    return make_list(parts | extra, "Anova.mlm")


def _test_row(
    name: str, hypothesis: Value, error: Value, df: Value, error_df: Value
) -> list[float]:
    roots = np.real(np.linalg.eigvals(as_array(call("solve", error, hypothesis))))
    return [as_float(df), *multivariate_test(name, roots, as_float(df), as_float(error_df))]


def _test_table(rows: list[list[float]], labels: list[str], heading: str) -> Value:
    return anova_table(dict(zip(_COLUMNS, np.array(rows).T, strict=True)), labels, [heading])


@builtin("print.Anova.mlm", visible=False)
def print_multivariate(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a multivariate test of each term."""
    parts, labels = fields(x), as_strings(field(x, "terms"))
    if as_doubles(parts.get("singular")).any():
        raise RError(
            "singular error SSP matrix; multivariate tests unavailable\n"
            "try summary(object, multivariate=FALSE)"
        )
    errors = parts["SSPE"].data if parts["repeated"] else [parts["SSPE"]] * len(labels)
    rows = [
        _test_row(parts["test"], own, error, df, parts["error.df"])
        for own, error, df in zip(parts["SSP"].data, errors, parts["df"].items(), strict=True)
    ]
    design = " Repeated Measures" * parts["repeated"]
    heading = f"\nType {parts['type']}{design} MANOVA Tests: {parts['test']} test statistic"
    call("print", _test_table(rows, labels, heading), dots)
    return x


@builtin("linearHypothesis.mlm", "lht.mlm")
def multivariate_hypothesis(
    model: Value,
    hypothesis_matrix: Value,
    rhs: Value = None,
    SSPE: Value = None,
    V: Value = None,
    test: Value = None,
    dots: Dots = NO_DOTS,
    iterms: Character | None = None,
    P: Value = None,
    title: str = "",
    verbose: bool = False,
) -> Value:
    """Test linear restrictions on the coefficients of several responses."""
    if verbose:
        raise unsupported("'verbose' with several responses")
    coefficients, errors = field(model, "coefficients"), weighted_residuals(model)
    beta, (names, responses) = as_array(coefficients), dimnames_of(coefficients)
    if np.isnan(beta).any():
        raise RError("there are aliased coefficients in the model")
    if "idata" in dots.names:
        within = _within_terms(dots, coefficients)
        if iterms is None or not set(as_strings(iterms)) <= within.keys():
            raise RError(f"'iterms' must be among {', '.join(within)}")
        P = call("cbind", *(within[label] for label in as_strings(iterms)))
    contrasts = make_matrix(np.eye(beta.shape[1]), None, responses) if P is None else P
    matrix, right, _ = hypothesis_rows(hypothesis_matrix, None, names or [])
    values = matrix @ beta @ as_array(contrasts)
    if rhs is not None and not is_character(hypothesis_matrix):
        values -= recycle(as_doubles(rhs), values.size).reshape(values.shape, order="F")
    values -= right[:, None]
    unscaled = as_array(default(V, call("chol2inv", call("qr.R", field(model, "qr")))))
    products = values.T @ as_array(call("solve", matrix @ unscaled @ matrix.T, values))
    error = _projected(errors.T @ errors if SSPE is None else as_array(SSPE), contrasts)
    if _is_singular(error):
        raise RError("The error SSP matrix is apparently of deficient rank")
    parts = {
        "SSPH": make_matrix(products, *dimnames_of(error)),
        "SSPE": error,
        "df": len(matrix),
        "r": len(products),
        "df.residual": field(model, "df.residual"),
        "P": P,
        "title": title,
        "test": chosen_statistics(test),
        "singular": False,
    }
    return make_list(parts, "linearHypothesis.mlm")


def chosen_statistics(test: Value) -> Character:
    return Character([choose(name, STATISTICS) for name in as_strings(test)] or STATISTICS)


@builtin("print.linearHypothesis.mlm", visible=False)
def print_multivariate_hypothesis(
    x: Value,
    SSP: bool = True,
    SSPE: bool | Missing = MISSING,
    digits: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print the sums of products and the multivariate tests of a hypothesis."""
    parts, digits = fields(x), shown_digits(digits, 0)
    for title, name, is_wanted in (
        (" Response transformation matrix", "P", SSP and parts.get("P") is not None),
        ("Sum of squares and products for the hypothesis", "SSPH", SSP),
        ("Sum of squares and products for error", "SSPE", default(SSPE, SSP)),
    ):
        if is_wanted:
            write(f"\n{title}:\n")
            call("print", parts[name], digits=digits)
    names = as_strings(parts["test"])
    rows = [
        _test_row(name, parts["SSPH"], parts["SSPE"], parts["df"], parts["df.residual"])
        for name in names
    ]
    heading = f"\nMultivariate Test{'s' * (len(names) > 1)}: {parts['title']}"
    labels = names if len(names) > 1 else [parts["title"] or names[0]]
    call("print", _test_table(rows, labels, heading), digits=digits)
    return x
