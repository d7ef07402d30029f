"""Terms objects: formulas that carry their expansion."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_int,
    as_integers,
    as_strings,
    attrs_of,
    box,
    field,
    get_attr,
    inherits,
    is_atomic,
    is_call,
    length_of,
    names_of,
    set_attr,
    set_class,
)

from .expansion import code_text, expand_formula, sum_of, symbols_in
from .formula import TILDE, formula_env, make_formula, to_formula


class Structure(NamedTuple):
    """What a terms object says, as Python data."""

    names: list[str]
    """Each variable's column name in the model frame."""
    quoted: list[str]
    """The same, as it stands in labels."""
    labels: list[str]
    terms: list[dict[int, int]]
    """For each term, its variables' positions, with 1 for contrasts or 2 for every level."""


@lru_cache(maxsize=256)
def _structure(variables: Call, factors: Value, labels: Value) -> Structure:
    names = [code_text(v, False, Character(["keepInteger", "keepNA"])) for v in variables.args]
    coding = as_array(factors, Integer).T.tolist() if length_of(factors) else []
    terms = [{at: code for at, code in enumerate(term) if code} for term in coding]
    return Structure(names, [code_text(v) for v in variables.args], as_strings(labels), terms)


def structure_of(terms: Value) -> Structure:
    attrs = terms.attrs
    return _structure(attrs["variables"], attrs["factors"], attrs["term.labels"])


def has_intercept(terms: Value) -> bool:
    return as_int(get_attr(terms, "intercept")) > 0


def has_response(terms: Value) -> bool:
    return as_int(get_attr(terms, "response")) > 0


def term_labels(terms: Value) -> list[str]:
    return as_strings(get_attr(terms, "term.labels"))


@generic("terms")
def terms(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The terms of a formula or a fitted model."""


@builtin("terms.formula")
def terms_formula(
    x: Value,
    specials: Value = None,
    abb: Value = None,
    data: Value = None,
    neg_out: bool = True,
    keep_order: bool = False,
    simplify: bool = False,
    dots: Dots = NO_DOTS,
    allowDotAsName: bool = False,
) -> Call:
    """Expand a formula into its variables and terms."""
    if not is_call(x, "~") or not 1 <= len(x.args) <= 2:
        raise RError("argument is not a valid model")
    columns = None
    if data is not None and not isinstance(data, Environment) and "." in symbols_in(x.args[-1]):
        frame = data if isinstance(data, List) else call("as.data.frame", data, optional=True)
        columns = tuple(names_of(frame) or ())
    wanted = () if specials is None else tuple(as_strings(specials))
    sides, attrs = expand_formula(x.args, columns, wanted, keep_order, simplify, allowDotAsName)
    env = get_attr(x, ".Environment")
    return Call(TILDE, sides, None, attrs if env is None else attrs | {".Environment": env})


def to_terms(model: Value, data: Value = None) -> Call:
    """The terms of a formula, a string or a fitted model."""
    if type(model) is Call and model.attrs and "variables" in model.attrs:
        return model
    if isinstance(model, List) and not inherits(model, "data.frame"):
        return field(model, "terms") or call("terms", model)
    return terms_formula(to_formula(model), data=data)


@builtin("terms.terms")
def terms_terms(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A terms object as it is."""
    return x


@builtin("terms.default", "terms.aovlist")
def terms_default(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The terms that an object holds."""
    if is_atomic(x):
        raise RError("$ operator is invalid for atomic vectors")
    found = field(x, "terms") or get_attr(x, "terms")
    if found is None:
        raise RError("no terms component nor attribute")
    return found


@builtin("print.terms", visible=False)
def print_terms(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a terms object with its attributes."""
    call("print.default", set_class(x), dots)
    return x


@builtin("labels.terms")
def labels_terms(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The labels of a model's terms."""
    return get_attr(object, "term.labels")


@lru_cache(maxsize=256)
def _without_first(listing: Call) -> Call:
    return Call(listing.function, listing.args[1:])


@lru_cache(maxsize=256)
def _without_first_row(factors: Value) -> Value:
    return call("[", factors, -1, MISSING, drop=False) if length_of(factors) else factors


@builtin("delete.response")
def delete_response(termobj: Value) -> Call:
    """A terms object without its left side."""
    if not get_attr(termobj, "response") or not has_response(termobj):
        return termobj
    attrs: dict[str, Value] = attrs_of(termobj) | {"response": 0.0}
    for name in ("variables", "predvars"):
        if name in attrs:
            attrs[name] = _without_first(attrs[name])
    attrs["factors"] = _without_first_row(attrs["factors"])
    if "offset" in attrs:
        attrs["offset"] = Integer(as_integers(attrs["offset"]) - 1)
    if "specials" in attrs:
        specials = attrs["specials"]
        moved = [None if at is None else Integer(as_integers(at) - 1) for at in specials.data]
        attrs["specials"] = type(specials)(moved, specials.attrs)
    return Call(TILDE, termobj.args[1:], None, attrs)


def keep_terms(old: Value, positions: list[int], keep_response: bool = True) -> Call:
    """A terms object with only some of its terms; offsets and the rules for new data stay."""
    structure = structure_of(old)
    variables = get_attr(old, "variables").args
    parts = [call("str2lang", structure.labels[at]) for at in positions]
    parts += [variables[at - 1] for at in as_integers(get_attr(old, "offset")).tolist()]
    right = sum_of(parts or [1.0])
    if not has_intercept(old):
        right = call("call", "-", right, 1.0)
    left = old.args[:1] if keep_response and has_response(old) else ()
    specials = names_of(get_attr(old, "specials"))
    new = terms_formula(
        make_formula((*left, right), formula_env(old)), specials and Character(specials)
    )
    kept = [structure.names.index(name) for name in structure_of(new).names]
    predvars, classes = get_attr(old, "predvars"), get_attr(old, "dataClasses")
    if predvars is not None:
        new = set_attr(new, "predvars", Call(predvars.function, [predvars.args[at] for at in kept]))
    if classes is not None:
        new = set_attr(new, "dataClasses", call("[", classes, Character(structure_of(new).names)))
    return new


@builtin("drop.terms")
def drop_terms(termobj: Value, dropx: Value = None, keep_response: bool = False) -> Value:
    """A terms object without the terms at some positions."""
    if not inherits(termobj, "terms"):
        raise RError("'termobj' must be a object of class “terms”")
    if not length_of(dropx):
        return termobj if keep_response else delete_response(termobj)
    dropped = as_integers(dropx).tolist()
    kept = [at for at in range(len(term_labels(termobj))) if at + 1 not in dropped]
    return keep_terms(termobj, kept, keep_response)


@builtin("[.terms")
def index_terms(termobj: Value, i: Value) -> Value:
    """A terms object with only the chosen terms."""
    chosen = box(call("[", np.arange(len(term_labels(termobj))), i))
    return keep_terms(termobj, chosen.data.tolist())


@builtin("is.empty.model")
def is_empty_model(x: Value) -> bool:
    """Whether a model has neither terms nor an intercept."""
    terms = to_terms(x)
    return not term_labels(terms) and not has_intercept(terms)
