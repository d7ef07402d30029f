"""The tables of an analysis of variance."""

from __future__ import annotations

import itertools

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    List,
    RError,
    Value,
    as_int,
    as_integers,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    make_list,
    names_of,
    set_attr,
)

from ...base.printing import shown_digits
from .accessors import sum_of_squares, weighted_residuals
from .anova import check_response, effects_by_term, variance_columns
from .lm import record
from .lm_summary import single_responses
from .missing_rows import describe_left_out
from .tables import anova_table, shows_stars
from .terms import structure_of

Splits = dict[str, dict[str, Array]]
"""For a term, its named groups of contrasts, each as positions among the term's columns."""


def _splits(fit: Value, split: Value, expand: bool) -> Splits:
    if split is MISSING:
        return {}
    if not isinstance(split, List):
        raise RError("the 'split' argument must be a list")
    structure = structure_of(field(fit, "terms"))
    if unknown := [f"‘{label}’" for label in fields(split) if label not in structure.labels]:
        names = f"name{'s' * (len(unknown) > 1)} {', '.join(unknown)}"
        raise RError(f"unknown {names} in the 'split' list")
    splits: Splits = {}
    for label, groups in fields(split).items():
        members = call("as.list", groups)
        names = names_of(members) or [f"C{at + 1}" for at in range(len(members))]
        splits[label] = {n: as_integers(m) - 1 for n, m in zip(names, members.data, strict=True)}
    owners = as_integers(field(fit, "assign")).tolist()
    widths = {label: owners.count(at) for at, label in enumerate(structure.labels, 1)}
    for label, term in zip(structure.labels, structure.terms, strict=True):
        variables = [structure.quoted[at] for at in term]
        if not expand or label in splits or not splits.keys() & set(variables):
            continue
        # A factor that another stratum estimates has no columns of its own here.
        shape = [widths.get(variable) or -1 for variable in variables]
        if not widths[label] or shape.count(-1) > 1 or widths[label] % np.prod(shape):
            continue
        cells = np.arange(widths[label]).reshape(shape, order="F")
        choices = [
            [(name, at if widths.get(v) else at[:0]) for name, at in splits[v].items()]
            if v in splits
            else [("", np.arange(size))]
            for v, size in zip(variables, cells.shape, strict=True)
        ]
        splits[label] = {
            ".".join(name for name, _ in choice[::-1] if name): cells[
                np.ix_(*(positions for _, positions in choice[::-1]))
            ].ravel()
            for choice in itertools.product(*choices[::-1])
        }
    return splits


def _variance_table(fit: Value, intercept: bool, splits: Splits, keep_empty: bool) -> Value:
    labels = ["(Intercept)", *structure_of(field(fit, "terms")).labels]
    rows: list[tuple[str, int, float]] = []
    for term, effects in effects_by_term(fit).items():
        label = labels[term]
        rows.append((label, len(effects), sum_of_squares(effects)))
        for name, positions in splits.get(label, {}).items():
            part = effects[positions[positions < len(effects)]]
            if len(part) or keep_empty:
                rows.append((f"  {label}: {name}", len(part), sum_of_squares(part)))
    df = as_int(field(fit, "df.residual"))
    if df:
        rows.append(("Residuals", df, sum_of_squares(weighted_residuals(fit))))
    width = max(len(row[0]) for row in rows)
    rows = [row for row in rows if intercept or row[0] != "(Intercept)"]
    counts, squares = np.array([row[1:] for row in rows], float).reshape(-1, 2).T
    columns = variance_columns(counts, squares, df > 0)
    for name in list(columns)[2:]:
        columns[name] = np.where(counts, columns[name], NA_REAL)
    return anova_table(columns, [row[0].ljust(width) for row in rows], [])


@builtin("summary.aov")
def summary_aov(
    object: Value,
    intercept: bool = False,
    split: Value = MISSING,
    expand_split: bool = True,
    keep_zero_df: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """The analysis-of-variance table of each response."""
    check_response(object)
    splits = _splits(object, split, expand_split)
    attrs = {"class": Character(["summary.aov", "listof"])}
    fits = [object]
    if inherits(object, "mlm"):
        fits = [record(single) for single in single_responses(object)]
        names = dimnames_of(field(object, "residuals"))[1] or [""] * len(fits)
        labels = [f" Response {name or at}" for at, name in enumerate(names, 1)]
        attrs = {"names": Character(labels)} | attrs
    tables = [_variance_table(fit, intercept, splits, keep_zero_df) for fit in fits]
    return set_attr(List(tables, attrs), "na.action", field(object, "na.action"))


@builtin("print.summary.aov", visible=False)
def print_summary_aov(
    x: Value,
    digits: Value = MISSING,
    symbolic_cor: bool = False,
    signif_stars: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print analysis-of-variance tables."""
    if len(x) == 1:
        call(
            "print", x.data[0], digits=shown_digits(digits), signif_stars=shows_stars(signif_stars)
        )
    else:
        call("print.listof", x, digits=digits, signif_stars=signif_stars)
    if left_out := describe_left_out(get_attr(x, "na.action")):
        write(left_out + "\n")
    return x


@builtin("summary.aovlist")
def summary_aovlist(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The analysis-of-variance table of each error stratum."""
    strata = fields(object)
    strata.pop("(Intercept)", None)
    tables = {f"Error: {name}": call("summary", fit, dots) for name, fit in strata.items()}
    return make_list(tables, "summary.aovlist")


@builtin("print.summary.aovlist", visible=False)
def print_summary_aovlist(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the table of each error stratum."""
    for name, table in fields(x).items():
        write(f"\n{name}\n")
        call("print", table, dots)
    return x
