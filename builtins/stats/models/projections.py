"""A response split into the parts that each term of an analysis of variance explains."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.runtime import Promise, builtin, evaluate, generic
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    box,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_attrs,
)

from ...base.householder import QR
from .accessors import qr_lm, qr_of, weighted_residuals
from .anova import column_terms
from .aov import error_model
from .formula import formula_terms
from .frame import data_scope
from .lm import labelled
from .terms import structure_of, term_labels


class Stratum(NamedTuple):
    """One error stratum of a fit; a model without `Error` has just one."""

    name: str
    fit: Value
    rotation: QR | None
    rows: Array

    def owners(self) -> Array:
        """The term of each estimable effect."""
        if not field(self.fit, "rank"):
            return np.empty(0, int)
        return column_terms(self.fit)

    def to_data(self, values: Array) -> Array:
        """Values in the stratum's coordinates, as values for the observations."""
        if self.rotation is None:
            return values
        padded = np.zeros(len(self.rotation.qr))
        padded[self.rows] = values
        return self.rotation.qy(padded)

    def projection(self, chosen: Array) -> Array:
        """The part of the response that some of the estimable effects explain."""
        effects = as_doubles(field(self.fit, "effects"))
        units = np.zeros((len(effects), len(chosen)))
        units[chosen, np.arange(len(chosen))] = effects[chosen]
        return self.to_data(qr_of(self.fit).qy(units).dot(np.ones(len(chosen))))

    def information(self, term: int) -> float:
        """The squared length, within this stratum, of a term's first column."""
        at = np.flatnonzero(self.owners() == term)
        return float(qr_of(self.fit).qr[at[0], at[0]] ** 2) if len(at) else 0.0

    def error_variance(self) -> float:
        residuals = as_doubles(field(self.fit, "residuals"))
        return residuals.dot(residuals) / as_int(field(self.fit, "df.residual"))


def strata_of(model: Value) -> list[Stratum]:
    if inherits(model, "mlm"):
        raise RError("'proj' is not implemented for multiple responses")
    if not inherits(model, "aovlist"):
        return [Stratum("Within", model, None, np.arange(len(fields(model)["residuals"])))]
    rotation = QR.of(get_attr(model, "error.qr"))
    return [
        Stratum(name, fit, rotation, np.array(names_of(field(fit, "residuals")), int) - 1)
        for name, fit in fields(model).items()
    ]


def _shared_information(strata: list[Stratum], term: int) -> Array:
    """How much each stratum knows of a term; amounts compare only for orthogonal columns."""
    amounts = np.array([stratum.information(term) for stratum in strata])
    for stratum in strata if np.count_nonzero(amounts) > 1 else ():
        if len(own := np.flatnonzero(stratum.owners() == term)):
            squares = qr_of(stratum.fit).r()[np.ix_(own, own)] ** 2
            if squares.sum() > 1.01 * squares.trace():
                raise RError("eff.aovlist: non-orthogonal contrasts would give an incorrect answer")
    return amounts


def home_stratum(strata: list[Stratum], term: int) -> tuple[Stratum, float]:
    """The stratum that estimates a term best, and its share of the information."""
    amounts = _shared_information(strata, term)
    best = len(amounts) - 1 - int(np.round(amounts[::-1] / amounts.sum(), 8).argmax())
    return strata[best], amounts[best] / amounts.sum()


@builtin("eff.aovlist")
def efficiencies(aovlist: Value) -> Value:
    """The share of each term's information that lies in each error stratum."""
    strata = [s for s in strata_of(aovlist) if s.owners().any()]
    labels = term_labels(field(strata[0].fit, "terms"))
    amounts = np.array([_shared_information(strata, term + 1) for term in range(len(labels))]).T
    return make_matrix(amounts / amounts.sum(axis=0), [s.name for s in strata], labels)


def _stratum_table(
    stratum: Stratum, onedf: bool, rows: Value, unweighted: bool
) -> tuple[Value, Value]:
    """A column for each term or each effect, and their degrees of freedom."""
    fit, owners = stratum.fit, stratum.owners()
    labels = ["(Intercept)", *term_labels(field(fit, "terms"))]
    groups = {labels[term]: np.flatnonzero(owners == term) for term in owners.tolist()}
    if onedf and len(owners):
        names = dimnames_of(field(qr_lm(fit), "qr"))[1] or []
        groups = {names[at]: np.array([at]) for at in range(len(owners))}
    columns = {label: stratum.projection(chosen) for label, chosen in groups.items()}
    df = [float(len(chosen)) for chosen in groups.values()]
    if left := as_int(field(fit, "df.residual")):
        columns["Residuals"] = stratum.to_data(weighted_residuals(fit))
        df.append(left)
    if unweighted and (weights := field(fit, "weights")) is not None:
        columns = {name: part / np.sqrt(as_doubles(weights)) for name, part in columns.items()}
    table = make_matrix(np.column_stack([*columns.values()]), rows, list(columns))
    return table, make_named(df, list(columns))


def _factors(terms: Value) -> dict[str, list[str]]:
    structure = structure_of(terms)
    members = ([structure.quoted[at] for at in term] for term in structure.terms)
    return {"(Intercept)": ["(Intercept)"]} | dict(zip(structure.labels, members, strict=True))


@generic("proj")
def proj(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The projections of the response on each term of a linear model."""


@builtin("proj.lm", "proj.aov")
def proj_lm(
    object: Value, onedf: bool = False, unweighted_scale: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The projections of a model with one error stratum."""
    terms = field(object, "terms")
    rows = names_of(field(object, "residuals"))
    table, df = _stratum_table(strata_of(object)[0], onedf, rows, unweighted_scale)
    attrs = {"df": df, "formula": formula_terms(terms).with_attrs(None), "onedf": onedf}
    if inherits(object, "aov"):
        known = _factors(terms) | {"Residuals": [*structure_of(terms).quoted[1:], "Within"]}
        factors = {name: Character(known.get(name, ())) for name in names_of(df) or ()}
        attrs |= {"factors": make_list(factors), "call": field(object, "call")}
        attrs |= {"t.factor": get_attr(terms, "factors"), "class": "aovproj"}
    return set_attrs(table, attrs)


@builtin("proj.aovlist")
def proj_aovlist(
    object: Value, onedf: bool = False, unweighted_scale: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The projections within each error stratum."""
    terms = get_attr(object, "terms")
    treatments, errors = error_model(terms)
    rows = dimnames_of(field(get_attr(object, "error.qr"), "qr"))[0]
    units = _factors(errors) | {"Within": [*structure_of(errors).quoted[1:], "Within"]}
    tables = {}
    for stratum in strata_of(object):
        table, df = _stratum_table(stratum, onedf, rows, unweighted_scale)
        known = _factors(treatments) | {"Residuals": units[stratum.name]}
        factors = make_list({name: Character(known.get(name, ())) for name in names_of(df) or ()})
        attrs = {"df": make_list({"df": df}), "onedf": make_list({"onedf": onedf})}
        attrs["factors"] = factors
        tables[stratum.name] = set_attrs(table, attrs)
    attrs = {
        "call": get_attr(object, "call"),
        "e.factor": get_attr(errors, "factors"),
        "t.factor": get_attr(terms, "factors"),
        "class": Character(["aovprojlist", "listof"]),
    }
    return set_attrs(make_list(tables), attrs)


@generic("se.contrast")
def se_contrast(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The standard errors of contrasts in an analysis of variance."""


def _contrast_columns(given: Value, coef: Value) -> Array:
    if not isinstance(given, List):
        columns = as_array(given).reshape(len(as_array(given)), -1)
        if (np.abs(columns.sum(axis=0)) > 1e-8).any():
            raise RError("columns of 'contrast.obj' must define a contrast (sum to zero)")
        return columns
    if any(box(cell).kind != "logical" for cell in given.data):
        raise RError("each element of 'contrast.obj' must be logical")
    weights = np.array([-1.0, 1] + [0] * (len(given) - 2)) if coef is MISSING else as_doubles(coef)
    if abs(weights.sum()) > 1e-8:
        raise RError("'coef' must define a contrast, i.e., sum to 0")
    if len(weights) != len(given):
        raise RError("'coef' must have same length as 'contrast.obj'")
    cells = np.column_stack([as_doubles(cell) for cell in given.data])
    return (cells / cells.sum(axis=0) @ weights)[:, None]


@builtin("se.contrast.aov", "se.contrast.aovlist")
def se_contrast_aov(
    object: Value,
    contrast_obj: Promise,
    coef: Value = MISSING,
    data: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Standard errors from the error of the stratum that estimates each term best."""
    given = evaluate(contrast_obj.expr, data_scope(data, contrast_obj.env))
    columns, strata = _contrast_columns(given, coef), strata_of(object)
    variances = np.zeros(columns.shape[1])
    for term in {term for stratum in strata for term in stratum.owners().tolist() if term}:
        home, efficiency = home_stratum(strata, term)
        rotated = columns if home.rotation is None else home.rotation.qty(columns)[home.rows]
        effects = qr_of(home.fit).qty(rotated)[np.flatnonzero(home.owners() == term)]
        variances += (effects**2).sum(axis=0) * home.error_variance() / efficiency**2
    if isinstance(given, List):
        return Double(np.sqrt(variances))
    names = dimnames_of(given)[1] or [f"Contrast {at + 1}" for at in range(len(variances))]
    return labelled(np.sqrt(variances), names)
