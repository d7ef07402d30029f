"""The names and dimensions of an object."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.values import (
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    List,
    Value,
    as_integers,
    as_strings,
    attrs_of,
    get_attr,
    is_data_frame,
    length_of,
    set_attrs,
)

from .attributes import assign_attribute, read_attribute


@builtin("names", dispatch="internal", primitive=True)
def names(x: Value) -> Value:
    """The names of an object's elements, or NULL.

    x: a vector, list, data frame or environment.

    Example:
        names(c(a = 1, b = 2))
    """
    return (
        call("ls", x, all_names=True, sorted=False)
        if isinstance(x, Environment)
        else read_attribute(x, "names")
    )


@builtin("names<-", dispatch="internal", primitive=True)
def set_names(x: Value, value: Value) -> Value:
    """Name the elements of an object.

    x: a vector, list or data frame.
    value: the names, or NULL for none.

    Example:
        x <- 1:2
        names(x) <- c("first", "second")
        x
    """
    return assign_attribute(x, "names", value)


@builtin("unname")
def unname(obj: Value, force: bool = False) -> Value:
    """An object without its names or dimnames.

    obj: any object.
    force: whether a data frame loses its row names too.

    Example:
        unname(c(a = 1, b = 2))
    """
    if type(obj) is Call:
        return assign_attribute(obj, "names", None)
    if force and is_data_frame(obj):
        return call("dimnames<-", obj, value=None)
    return set_attrs(obj, {"names": None, "dimnames": None}) if attrs_of(obj) else obj


@builtin("dim", dispatch="internal", primitive=True)
def dim(x: Value) -> Value:
    """The extent of each dimension; NULL for a plain vector.

    x: a matrix, array or data frame.

    Example:
        dim(matrix(1:6, nrow = 2))
    """
    return get_attr(x, "dim")


@builtin("dim<-", dispatch="internal", primitive=True)
def set_dim(x: Value, value: Value) -> Value:
    """Shape a vector as a matrix or array, or flatten one with NULL."""
    if value is None:
        return assign_attribute(x, "dim", None) if "dim" in attrs_of(x) else x
    return assign_attribute(set_attrs(x, {"names": None, "dimnames": None}), "dim", value)


@builtin("dimnames", dispatch="internal", primitive=True)
def dimnames(x: Value) -> Value:
    """The labels along each dimension, as a list.

    x: a matrix, array, table or data frame.

    Example:
        dimnames(table(answer = c("yes", "no")))
    """
    return get_attr(x, "dimnames")


@builtin("dimnames<-", dispatch="internal", primitive=True)
def set_dimnames(x: Value, value: Value) -> Value:
    """Label each dimension of a matrix or array."""
    return assign_attribute(x, "dimnames", value)


@builtin("labels", dispatch="generic")
def labels(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The names or dimnames of an object, with numbers where it has none."""

    def filled(given: Value, count: int) -> Character:
        return Character(as_strings(given) or [str(number + 1) for number in range(count)])

    extents = as_integers(call("dim", object)).tolist()
    if not extents:
        return filled(names(object), length_of(object))
    given = call("dimnames", object) or List([None] * len(extents))
    return List(list(map(filled, given.data, extents)), given.attrs)
