"""Reading and setting attributes, with the checks that keep a value well formed."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from minir.runtime import builtin, call
from minir.runtime.extraction import gather
from minir.runtime.subscripts import partial_position
from minir.values import (
    NA_INTEGER,
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    S4Object,
    Value,
    Vector,
    as_doubles,
    as_integers,
    as_strings,
    attrs_of,
    box,
    call_as_list,
    coerce,
    dim_of,
    get_attr,
    is_character,
    is_object,
    length_of,
    make_list,
    names_of,
    row_names_of,
    set_attr,
    set_attrs,
    type_of,
    warn,
)

_OLD_SPELLINGS = {
    ".Dim": "dim",
    ".Dimnames": "dimnames",
    ".Names": "names",
    ".Tsp": "tsp",
    ".Label": "levels",
}


def _as_labels(value: Value) -> Character:
    if type(value) is Character:
        return value
    if is_object(value):
        value = call("as.character", value)
    return Character(coerce(value, Character).data)


def _set_names(x: Value, value: Value) -> Value:
    if value is not None:
        if not isinstance(x, (Vector, Call, S4Object)):
            raise RError("names() applied to a non-vector")
        value, length = _as_labels(value).with_attrs(None), length_of(x)
        if len(value) > length:
            raise RError(
                f"'names' attribute [{len(value)}] must be the same length as the vector [{length}]"
            )
        if len(value) < length:
            value = gather(value, np.arange(length))
    if type(x) is Call:
        tags = None if value is None else [name or "" for name in value.data[1:]]
        return Call(x.function, x.args, tags, x.attrs)
    if length_of(get_attr(x, "dim")) == 1:
        titles = attrs_of(get_attr(x, "dimnames")) or None
        return set_attr(x, "dimnames", None if value is None else List([value], titles))
    return set_attr(x, "names", value)


def _set_dim(x: Value, value: Value) -> Value:
    if value is None:
        return set_attrs(x, {"dim": None, "dimnames": None})
    if not isinstance(x, Vector):
        raise RError("invalid first argument, must be vector (list or atomic)")
    if not isinstance(box(value), Atomic):
        raise RError("invalid second argument, must be numeric or NULL")
    dim = coerce(value, Integer)
    extents = dim.data.tolist()
    if not extents:
        raise RError("length-0 dimension vector is invalid")
    if NA_INTEGER in extents:
        raise RError("the dims contain missing values")
    if min(extents) < 0:
        raise RError("the dims contain negative values")
    if math.prod(extents) != len(x):
        raise RError(
            f"dims [product {math.prod(extents)}] do not match the length of object [{len(x)}]"
        )
    return set_attrs(x, {"dim": dim, "dimnames": None})


def _dimension_labels(labels: Value, axis: int, extent: int) -> Character | None:
    labels = box(labels)
    if labels is not None and not isinstance(labels, Vector):
        raise RError(f"invalid type ({type_of(labels)}) for 'dimnames' (must be a vector)")
    if not labels:
        return None
    if len(labels) != extent:
        raise RError(f"length of 'dimnames' [{axis + 1}] not equal to array extent")
    return labels if type(labels) is Character else Character(as_strings(labels))


def _set_dimnames(x: Value, value: Value) -> Value:
    if value is None:
        return set_attr(x, "dimnames", None)
    dim = dim_of(x)
    if dim is None:
        raise RError("'dimnames' applied to non-array")
    if not isinstance(value, List):
        raise RError("'dimnames' must be a list")
    if len(value) > len(dim):
        raise RError(f"length of 'dimnames' [{len(value)}] must match that of 'dims' [{len(dim)}]")
    padding = len(dim) - len(value)
    parts = value.data + [None] * padding
    labels = [_dimension_labels(parts[axis], axis, extent) for axis, extent in enumerate(dim)]
    titles = names_of(value)
    if titles is None:
        return set_attr(x, "dimnames", List(labels) if value.data else None)
    return set_attr(x, "dimnames", List(labels, {"names": Character(titles + [""] * padding)}))


def _set_class(x: Value, value: Value) -> Value:
    if not length_of(value):
        return set_attr(x, "class", None)
    if not is_character(value):
        raise RError("attempt to set invalid 'class' attribute")
    if "factor" in as_strings(value) and type(x) is not Integer:
        raise RError('adding class "factor" to an invalid object')
    return set_attr(x, "class", box(value))


def _set_row_names(x: Value, value: Value) -> Value:
    value = box(value)
    if type(value) is Double and len(value) == 2 and math.isnan(value.data[0]):
        value = coerce(value, Integer)
    if value is not None and type(value) not in (Integer, Character):
        raise RError(f"row names must be 'character' or 'integer', not '{type_of(value)}'")
    count = length_of(value)
    if type(value) is Integer and count > 2 and (value.data == np.arange(1, count + 1)).all():
        value = Integer([NA_INTEGER, count])
    return set_attr(x, "row.names", value)


def _set_tsp(x: Value, value: Value) -> Value:
    if value is None:
        return set_attr(x, "tsp", None)
    if length_of(value) != 3 or is_character(value):
        raise RError("'tsp' attribute must be numeric of length three")
    start, end, frequency = as_doubles(value).tolist()
    count = (dim_of(x) or (length_of(x),))[0]
    if not count:
        raise RError("cannot assign 'tsp' to zero-length vector")
    if not frequency > 0 or abs(end - start - (count - 1) / frequency) > 1e-5:
        raise RError("invalid time series parameters specified (1)")
    return set_attr(x, "tsp", Double([start, end, frequency]))


def _set_comment(x: Value, value: Value) -> Value:
    if value is not None and not is_character(value):
        raise RError("attempt to set invalid 'comment' attribute")
    return set_attr(x, "comment", value if length_of(value) else None)


_SETTERS: dict[str, Callable[[Value, Value], Value]] = {
    "names": _set_names,
    "dim": _set_dim,
    "dimnames": _set_dimnames,
    "class": _set_class,
    "row.names": _set_row_names,
    "tsp": _set_tsp,
    "comment": _set_comment,
}


def assign_attribute(x: Value, name: str, value: Value) -> Value:
    """A copy with one attribute set, after R's checks and conversions."""
    setter = _SETTERS.get(name)
    if setter is None or x is None:
        return set_attr(x, name, value)
    return setter(box(x), value)


def read_attribute(x: Value, name: str) -> Value:
    """An attribute as R code sees it."""
    if name == "names":
        attrs = attrs_of(call_as_list(x) if type(x) is Call else x)
        is_one_way = "names" not in attrs and length_of(attrs.get("dimnames")) == 1
        return attrs["dimnames"].data[0] if is_one_way else attrs.get("names")
    value = get_attr(x, name)
    return row_names_of(x) if name == "row.names" and value is not None else value


def _attribute_names(x: Value) -> list[str]:
    stored = attrs_of(call_as_list(x)) | attrs_of(x) if type(x) is Call else attrs_of(x)
    return list(stored)


@builtin("attr", primitive=True)
def attr(x: Value, which: Value, exact: bool = False) -> Value:
    """One attribute of an object, or NULL.

    x: any object.
    which: the attribute's name.
    exact: whether to refuse a name of which only the start is given.

    Example:
        attr(matrix(1:6, 2), "dim")
    """
    if not is_character(which):
        raise RError("'which' must be of mode character")
    if length_of(which) != 1:
        raise RError("exactly one attribute 'which' must be given")
    name = as_strings(which)[0] or "NA"
    if not exact and name not in attrs_of(x):
        present = _attribute_names(x)
        at = partial_position(name, present)
        name = name if at < 0 else present[at]
    return read_attribute(x, name)


@builtin("attr<-", primitive=True)
def set_one_attribute(x: Value, which: Value, value: Value) -> Value:
    """Set one attribute, or remove it with NULL."""
    if not is_character(which) or not length_of(which) or not as_strings(which)[0]:
        raise RError("'name' must be non-null character string")
    return assign_attribute(x, as_strings(which)[0], value)


@builtin("attributes", primitive=True)
def attributes(x: Value) -> Value:
    """All the attributes of an object, as a named list.

    x: any object.

    Example:
        attributes(factor(c("a", "b")))
    """
    present = [name for name in _attribute_names(x) if type(x) is not Call or name != "names"]
    return make_list((name, read_attribute(x, name)) for name in present) if present else None


def _with_attributes(x: Value, pairs: list[tuple[str, Value]]) -> Value:
    for name, value in sorted(pairs, key=lambda pair: pair[0] != "dim"):
        x = assign_attribute(x, name, value)
    return x


def _attribute_pairs(value: Value) -> list[tuple[str, Value]]:
    if value is not None and not isinstance(value, List):
        raise RError("attributes must be a list or NULL")
    if not value:
        return []
    labels = names_of(value)
    if labels is None:
        raise RError("attributes must be named")
    if "" in labels:
        raise RError(f"all attributes must have names [{labels.index('') + 1} does not]")
    return list(zip(labels, value.data, strict=True))


@builtin("attributes<-", primitive=True)
def set_attributes(x: Value, value: Value) -> Value:
    """Replace all the attributes of an object."""
    pairs = _attribute_pairs(value)
    if x is None and not pairs:
        return None
    return _with_attributes(List([]) if x is None else box(x).with_attrs(None), pairs)


@builtin("mostattributes<-")
def set_most_attributes(x: Value, value: Value) -> Value:
    """Set attributes, leaving out names and dimensions that do not fit."""
    given = dict(_attribute_pairs(value))
    if not given:
        return x
    if "dim" in given and math.prod(as_integers(given["dim"]).tolist()) == length_of(x):
        given.pop("names", None)
        labels = coerce(given.get("dimnames"), List).data
        sizes = zip(map(length_of, labels), as_integers(given["dim"]).tolist(), strict=False)
        if any(count not in (0, size) for count, size in sizes):
            del given["dimnames"]
    else:
        given.pop("dim", None)
        given.pop("dimnames", None)
    if length_of(given.get("names")) != length_of(x):
        given.pop("names", None)
    return set_attributes(x, make_list(given))


@builtin("structure")
def structure(_Data: Value, dots: Dots = NO_DOTS) -> Value:
    """An object with further attributes.

    .Data: any object.
    ...: the attributes, by name.

    Example:
        structure(list(side = 2), class = "square")
    """
    if not dots:
        return _Data
    if "" in dots.names:
        raise RError("attributes must be named")
    if _Data is None:
        warn(
            "Calling 'structure(NULL, *)' is deprecated, as NULL cannot have attributes.\n"
            "  Consider 'structure(list(), *)' instead."
        )
        _Data = List([])
    given = {_OLD_SPELLINGS.get(name, name): value for name, value in dots.items()}
    if type(box(_Data)) is Double and "factor" in as_strings(given.get("class")):
        _Data = coerce(_Data, Integer)
    if given.get("dim") is not None:
        return set_attributes(_Data, make_list(attrs_of(_Data) | given))
    return _with_attributes(_Data, list(given.items()))


@builtin("comment")
def comment(x: Value) -> Value:
    """The note attached to an object, which printing does not show."""
    return get_attr(x, "comment")


@builtin("comment<-")
def set_comment(x: Value, value: Value) -> Value:
    """Attach a note to an object."""
    return _set_comment(x, value)
