"""Which terms can leave or enter a model without breaking marginality."""

from __future__ import annotations

from itertools import compress

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    Character,
    RError,
    Value,
    as_array,
    dimnames_of,
    field,
    is_matrix,
    length_of,
)

from .formula import update_formula
from .terms import structure_of, to_terms

TermSets = dict[frozenset[str], str]
"""Each term's label, by the set of its variables."""


def term_sets(model: Value) -> TermSets:
    structure = structure_of(to_terms(model))
    members = (frozenset(structure.names[at] for at in term) for term in structure.terms)
    return dict(zip(members, structure.labels, strict=True))


def relative_terms(model: Value, change: Value) -> TermSets:
    """The terms of a formula in which `.` stands for a model's own."""
    return term_sets(update_formula(call("formula", model), change))


def _check_within(inner: TermSets, outer: TermSets, complaint: str) -> None:
    strays = [f"‘{label}’" for term, label in inner.items() if term not in outer]
    if strays:
        raise RError(complaint.format(f"term{'s' * (len(strays) > 1)} {', '.join(strays)}"))


def droppable(present: TermSets, lower: TermSets) -> list[str]:
    _check_within(lower, present, "lower scope has {} not included in model")
    return [
        label
        for term, label in present.items()
        if term not in lower and not any(term < other for other in present)
    ]


def addable(present: TermSets, upper: TermSets) -> list[str]:
    _check_within(present, upper, "upper scope has {} not included in model")
    absent = {term: label for term, label in upper.items() if term not in present}
    return [label for term, label in absent.items() if not any(other < term for other in absent)]


@builtin("drop.scope")
def drop_scope(terms1: Value, terms2: Value = MISSING) -> Character:
    """The terms that can be dropped from a model, keeping those of a smaller one."""
    return Character(droppable(term_sets(terms1), {} if terms2 is MISSING else term_sets(terms2)))


@builtin("add.scope")
def add_scope(terms1: Value, terms2: Value) -> Character:
    """The terms of a larger model that can be added to a model."""
    return Character(addable(term_sets(terms1), term_sets(terms2)))


def _sets_of_matrix(factors: Value) -> TermSets:
    if not length_of(factors):
        return {}
    if not is_matrix(factors) or None in dimnames_of(factors):
        raise RError("the factors must be a matrix with dimnames, as terms() makes it")
    names, labels = (part or [] for part in dimnames_of(factors))
    members = (frozenset(compress(names, column)) for column in as_array(factors).T)
    return dict(zip(members, labels, strict=True))


@builtin("factor.scope")
def factor_scope(factor: Value, scope: Value) -> Value:
    """The terms that can be dropped and added, from the `factors` of terms objects."""
    present, lower, upper = _sets_of_matrix(factor), field(scope, "drop"), field(scope, "add")
    return {
        "drop": Character([] if lower is None else droppable(present, _sets_of_matrix(lower))),
        "add": Character([] if upper is None else addable(present, _sets_of_matrix(upper))),
    }
