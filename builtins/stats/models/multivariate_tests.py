"""Tests of terms that explain several responses at once."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    RError,
    Value,
    as_array,
    as_int,
    as_strings,
    dimnames_of,
    field,
    inherits,
    make_frame,
    make_list,
    make_matrix,
    unsupported,
)

from ...base.householder import decompose
from ...base.source_text import call_text
from .accessors import weighted_residuals
from .anova import comparable, effects_by_term, model_lines
from .tables import after_na, anova_table, f_tail
from .terms import term_labels

Statistic = Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy"]
_COLUMNS = ("approx F", "num Df", "den Df", "Pr(>F)")


def multivariate_test(name: str, roots: Array, q: float, df: float) -> list[float]:
    """A statistic of the roots, its approximate F, that F's degrees of freedom and its p-value."""
    p = len(roots)
    s, m, n = min(p, q), (abs(p - q) - 1) / 2, (df - p - 1) / 2
    if name == "Pillai":
        value = (roots / (1 + roots)).sum()
        df1, df2, ratio = s * (2 * m + s + 1), s * (2 * n + s + 1), value / (s - value)
    elif name == "Wilks":
        value = (1 / (1 + roots)).prod()
        t = np.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * p + q * q > 5 else 1
        df1, df2, ratio = p * q, (df - (p - q + 1) / 2) * t - (p * q - 2) / 2, value ** (-1 / t) - 1
    elif name == "Hotelling-Lawley":
        value = roots.sum()
        df1, df2, ratio = s * (2 * m + s + 1), 2 * (s * n + 1), value / s
    else:
        value = ratio = roots.max()
        df1, df2 = max(p, q), df - max(p, q) + q
    statistic = ratio * df2 / df1
    return [value, statistic, df1, df2, float(f_tail(statistic, df1, df2))]


def _roots(hypothesis: Array, error: Array, tol: float = 1e-7) -> Array:
    scales = np.outer(*[error.diagonal() ** -0.5] * 2)
    if (rank := decompose(error * scales, tol).rank) < len(error):
        raise RError(f"residuals have rank {rank} < {len(error)}")
    return np.sort(np.linalg.eigvals(np.linalg.solve(error * scales, hypothesis * scales)).real)[
        ::-1
    ]


def _term_effects(fit: Value) -> dict[str, Array]:
    labels = ["(Intercept)", *term_labels(field(fit, "terms"))]
    return {labels[term]: effects for term, effects in effects_by_term(fit).items()}


@builtin("summary.manova")
def summary_manova(
    object: Value,
    test: Statistic = "Pillai",
    intercept: bool = False,
    tol: float = 1e-7,
    dots: Dots = NO_DOTS,
) -> Value:
    """The multivariate test of each term."""
    effects, df = _term_effects(object), as_int(field(object, "df.residual"))
    if not intercept:
        effects.pop("(Intercept)", None)
    names, counts = dimnames_of(field(object, "residuals"))[1], [*map(len, effects.values())]
    parts = effects | ({"Residuals": weighted_residuals(object)} if df else {})
    products = {label: part.T @ part for label, part in parts.items()}
    result = {
        "row.names": Character(list(parts)),
        "SS": make_list({label: make_matrix(ss, names, names) for label, ss in products.items()}),
    }
    if not df:
        return make_list(result | {"Df": np.array(counts, float)}, "summary.manova")
    roots = np.array([_roots(products[label], products["Residuals"], tol) for label in effects])
    roots = roots.reshape(-1, len(products["Residuals"]))
    rows = [
        [q, *multivariate_test(test, each, q, df)] for each, q in zip(roots, counts, strict=True)
    ]
    table = np.array([*rows, [df, *[NA_REAL] * 5]])
    result["Eigenvalues"] = make_matrix(roots, list(effects))
    result["stats"] = make_matrix(table, list(parts), ["Df", test, *_COLUMNS])
    return make_list(result, "summary.manova")


@builtin("print.summary.manova", visible=False)
def print_summary_manova(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the multivariate tests."""
    table = field(x, "stats")
    if table is None:
        write("No error degrees of freedom\n\n")
        call("print", make_frame({"Df": field(x, "Df")}, as_strings(field(x, "row.names"))))
    else:
        rows, names = dimnames_of(table)
        columns = dict(zip(names or (), as_array(table).T, strict=True))
        call("print", anova_table(columns, rows or [], []))
    return x


def _transformation(p: int, dots: Dots) -> tuple[Array, list[str]]:
    """The contrasts among the responses that `M` and `X`, or `T`, ask for, and their heading."""
    if dots.get("T") is not None:
        return as_array(dots.get("T")), []
    index = dots.get("idata") or make_frame({"index": np.arange(1, p + 1)})

    def projector(space: Value) -> Array:
        matrix = call("model.matrix", space, index) if inherits(space, "formula") else space
        basis = decompose(as_array(matrix).reshape(p, -1)).q()
        return basis @ basis.T

    inner, outer, notes = dots.get("X"), dots.get("M"), []
    if inner is None and outer is None:
        return np.eye(p), notes
    span = (np.eye(p) if outer is None else projector(outer)) - (
        0 if inner is None else projector(inner)
    )
    for title, space in (("Contrasts orthogonal to", inner), ("Contrasts spanned by", outer)):
        if space is not None:
            notes.append(f"\n{title}\n{call_text(space)}\n")
    span[np.abs(span) < 1e-7] = 0
    return span[decompose(span.T).kept], notes


def _whitening(contrasts: Array) -> Array:
    """The matrix that makes contrasts orthonormal."""
    return decompose(contrasts.T).r_inverse().T


def _spherical_columns(
    products: list[Array], counts: Array, error: Array, df: float
) -> tuple[dict[str, Array], str]:
    p = len(error)
    greenhouse = error.trace() ** 2 / (p * (error**2).sum())
    huynh = ((df + 1) * p * greenhouse - 2) / (p * (df - p * greenhouse))
    ratios = np.array([ss.trace() for ss in products]) / counts / (error.trace() / df)
    columns = {"F": ratios, "num Df": counts * p, "den Df": np.full(len(counts), df * p)}
    for name, epsilon in (("Pr(>F)", 1), ("G-G Pr", greenhouse), ("H-F Pr", min(huynh, 1))):
        columns[name] = f_tail(ratios, counts * p * epsilon, df * p * epsilon)
    shown = as_strings(call("format", np.array([greenhouse, huynh]), digits=4))
    return columns, "Greenhouse-Geisser epsilon: {}\nHuynh-Feldt epsilon:        {}\n".format(
        *shown
    )


@builtin("anova.mlm")
def anova_mlm(
    object: Value,
    dots: Dots = NO_DOTS,
    test: Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy", "Spherical"] = "Pillai",
) -> Value:
    """Multivariate tests of a model's terms, or between models."""
    if dots.get("Sigma") is not None:
        raise unsupported("the 'Sigma' argument")
    models = comparable([object, *(model for name, model in dots.items() if not name)])
    contrasts, notes = _transformation(weighted_residuals(object).shape[1], dots)
    errors = [(r := weighted_residuals(model) @ contrasts.T).T @ r for model in models]
    df = np.array([float(field(model, "df.residual")) for model in models])
    error, error_df = errors[df.argmin()], df.min()
    if len(models) == 1:
        effects = {label: part @ contrasts.T for label, part in _term_effects(object).items()}
        products = [part.T @ part for part in effects.values()]
        counts = np.array([*map(len, effects.values())], float)
        rows, columns = [*effects, "Residuals"], {"Df": np.append(counts, error_df)}
    else:
        products, counts = (
            list(np.diff(errors, axis=0) * np.sign(np.diff(df))[:, None, None]),
            np.abs(np.diff(df)),
        )
        spreads = np.linalg.det(np.array(errors) / df[:, None, None]) ** (1 / len(error))
        rows, notes = [str(at + 1) for at in range(len(models))], [model_lines(models), *notes]
        columns = {"Res.Df": df, "Df": after_na(np.diff(df)), "Gen.var.": spreads}
    if test == "Spherical":
        basis = _whitening(contrasts)
        products, error = [basis @ ss @ basis.T for ss in products], basis @ error @ basis.T
        tests, note = _spherical_columns(products, counts, error, error_df)
        notes.append(note)
    else:
        results = [
            multivariate_test(test, _roots(ss, error), q, error_df)
            for ss, q in zip(products, counts, strict=True)
        ]
        tests = dict(zip((test, *_COLUMNS), np.array(results).T, strict=True))
    for name, values in tests.items():
        columns[name] = np.append(values, NA_REAL) if len(models) == 1 else after_na(values)
    return anova_table(columns, rows, ["Analysis of Variance Table\n", *notes])
