"""Coefficients in other terms: for every level of each factor, and for aliased columns."""

from __future__ import annotations

import itertools
from fractions import Fraction

import numpy as np

from minir.runtime import builtin, call, generic, write
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    Logical,
    Value,
    as_array,
    as_integers,
    as_strings,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    keep_attrs,
    make_factor,
    make_frame,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attrs,
    unsupported,
)

from ...base.householder import upper_triangle
from .accessors import qr_lm, qr_of
from .design import build_design, design_of
from .lm import labelled
from .terms import delete_response, structure_of


@generic("dummy.coef")
def dummy_coef(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's coefficients for every level of its factors."""


def _by_level(fit: Value, xlevels: Value, contrasts: Value, use_na: bool) -> Value:
    terms = delete_response(field(fit, "terms"))
    structure, levels = structure_of(terms), fields(xlevels)
    kinds = fields(get_attr(terms, "dataClasses"))
    if inherits(fit, "mlm") or any(kinds.get(n, "").startswith("nmatrix") for n in structure.names):
        raise unsupported("dummy.coef for a model with matrix variables")
    known = fields(field(fit, "coefficients"))
    owners = as_integers(field(fit, "assign")).tolist()
    result = {name: make_named([known[name]], [name]) for name in known.keys() & {"(Intercept)"}}
    for number, term in enumerate(structure.terms, 1):
        if number not in owners:
            continue
        factors = [name for at in term if (name := structure.names[at]) in levels]
        choices = [list(enumerate(as_strings(levels[name]), 1)) for name in factors]
        cells = [cell[::-1] for cell in itertools.product(*choices[::-1])]
        columns = {}
        for name in structure.names:
            codes = [cell[factors.index(name)][0] if name in factors else 1 for cell in cells]
            plain = Logical if kinds.get(name) == "logical" else Double
            columns[name] = (
                make_factor(np.array(codes), levels[name]) if name in levels else plain(codes)
            )
        design = build_design(terms, make_frame(columns), contrasts)
        own = design.columns_of(number)
        beta = np.array([known.get(design.names[at], 0.0) for at in own])
        values = design.x[:, own] @ (beta if use_na else np.nan_to_num(beta))
        label = structure.labels[number - 1]
        names = [":".join(level for _, level in cell) for cell in cells] if factors else [label]
        result[label] = labelled(values, names)
    return make_list(result, "dummy_coef")


@builtin("dummy.coef.lm")
def dummy_coef_lm(object: Value, use_na: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The coefficients of a linear model for every level."""
    if not fields(field(object, "xlevels")):
        return call("as.list", call("coef", object))
    if field(object, "assign") is None:
        object = call("[[<-", object, "assign", value=Integer(design_of(object).assign))
    return _by_level(object, field(object, "xlevels"), field(object, "contrasts"), use_na)


@builtin("dummy.coef.aovlist")
def dummy_coef_aovlist(object: Value, use_na: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The coefficients for every level, in each error stratum."""
    coding = get_attr(object, "xlevels"), get_attr(object, "contrasts")
    strata = {name: _by_level(fit, *coding, use_na) for name, fit in fields(object).items()}
    return make_list(strata, "dummy_coef_list")


@builtin("print.dummy_coef", visible=False)
def print_dummy_coef(x: Value, dots: Dots = NO_DOTS, title: str | None = None) -> Value:
    """Print each term's levels above their coefficients."""
    rows: list[tuple[str, list[str]]] = []
    for label, values in fields(x).items():
        texts = as_strings(call("format", values, dots))
        if len(texts) > 1:
            rows += [(f"{label}:   ", names_of(values) or []), ("", texts)]
        else:
            rows.append((f"{label}:   ", texts))
    write(f"{title or 'Full coefficients are'} \n")
    width = max((len(texts) for _, texts in rows), default=0)
    table = np.array([texts + [""] * (width - len(texts)) for _, texts in rows], "O")
    if rows:
        labels = [label for label, _ in rows]
        call("print", make_matrix(table, labels, [""] * width), quote=False, right=True)
    return x


@builtin("print.dummy_coef_list", visible=False)
def print_dummy_coef_list(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the coefficients of each error stratum."""
    for name, stratum in fields(x).items():
        print_dummy_coef(stratum, dots, f"\n     Error: {name}")
    return x


@generic("alias")
def alias(object: Value, dots: Dots = NO_DOTS) -> Value:
    """How a model's aliased columns depend on the others."""


@builtin("alias.formula")
def alias_formula(object: Value, data: Value = None, dots: Dots = NO_DOTS) -> Value:
    """The aliases in the linear model of a formula."""
    return call("alias", call("aov", object, data), dots)


@builtin("alias.lm")
def alias_lm(
    object: Value,
    complete: bool = True,
    partial: bool = False,
    partial_pattern: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Each aliased column as a combination of the others, and the estimates' correlations."""
    result = {"Model": call("formula", object).with_attrs(None)}
    qr, names = qr_of(object), dimnames_of(field(qr_lm(object), "qr"))[1] or []
    if complete and qr.rank < len(qr.pivot):
        weights = (qr.r_inverse() @ upper_triangle(qr.qr)[: qr.rank, qr.rank :]).T
        table = make_matrix(
            np.where(np.abs(weights) < 1e-6, 0, weights), names[qr.rank :], names[: qr.rank]
        )
        texts = [str(Fraction(value).limit_denominator(2000)) for value in table.data.tolist()]
        attrs = {"fracs": Character(texts), "class": Character(["fractions", "matrix", "array"])}
        result["Complete"] = set_attrs(table, attrs)
    if partial:
        inverse, kept = qr.r_inverse(), names[: qr.rank]
        inverse = inverse / np.linalg.norm(inverse, axis=1, keepdims=True)
        above = np.triu(inverse @ inverse.T, 1)
        above[np.abs(above) < 1e-6] = 0
        if above.any() and partial_pattern:
            texts = as_array(call("as.character", call("signif", above.ravel("F"), 2)), Character)
            texts = np.where(above, texts.reshape(above.shape, order="F"), " ")
            short = as_strings(call("abbreviate", Character(kept), 1))
            result["Partial"] = call("noquote", make_matrix(texts, kept, short))
        elif above.any():
            result["Partial"] = make_matrix(above, kept, kept)
    return make_list(result, "listof")


@builtin("print.fractions", visible=False)
def print_fractions(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print numbers as the ratios that their `fracs` attribute spells."""
    texts = Character(as_strings(get_attr(x, "fracs")), keep_attrs(x))
    call("print", call("format", texts, justify="right"), quote=False)
    return x
