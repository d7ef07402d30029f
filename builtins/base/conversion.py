"""Making empty vectors, and converting between the basic types."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.runtime import builtin, call
from minir.runtime.extraction import pick
from minir.values import (
    INT_MAX,
    NO_DOTS,
    VECTOR_TYPES,
    Atomic,
    Character,
    Complex,
    Dots,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Pairlist,
    Raw,
    RError,
    Symbol,
    Value,
    Vector,
    as_doubles,
    as_float,
    as_str,
    attrs_of,
    box,
    coerce,
    factor_labels,
    is_data_frame,
    is_factor,
    is_object,
    keep_attrs,
    length_of,
    make_list,
    names_of,
    set_names,
    type_of,
    warn,
)
from minir.values.storage import checked_length

_MODES = VECTOR_TYPES | {"numeric": Double, "pairlist": Pairlist}


def _length_argument(length: Value) -> float:
    if length_of(length) != 1:
        raise RError("invalid 'length' argument")
    if type(box(length)) not in (Integer, Double, Character):
        raise RError("invalid 'length' argument")
    size = as_float(length)
    if size != size:
        raise RError("vector size cannot be NA" + ("" if type(length) is Integer else "/NaN"))
    if abs(size) == np.inf:
        raise RError("vector size cannot be infinite")
    if size <= -1:
        raise RError("invalid 'length' argument")
    return size


def blank_vector(vector_type: type[Vector], length: Value) -> Vector:
    """Zeros, empty strings or NULLs."""
    size = length if type(length) in (int, float) and 0 <= length < INT_MAX else None
    size = _length_argument(length) if size is None else size
    if not issubclass(vector_type, Atomic):
        return vector_type([None] * checked_length(size))
    count = checked_length(size, vector_type.dtype.itemsize)
    if vector_type is Character:
        return Character(np.full(count, "", object))
    return vector_type(np.zeros(count, vector_type.dtype))


@builtin("vector")
def vector(mode: Value = "logical", length: Value = 0) -> Vector:
    """A blank vector or list, to be filled in later.

    mode: its type, such as "numeric" or "list".
    length: how many elements it has.

    Example:
        vector("list", 2)
    """
    if type(mode) is not str:
        if length_of(mode) != 1:
            raise RError("invalid 'mode' argument")
        mode = as_str(mode, "mode")
    if mode not in _MODES:
        raise RError(f"vector: cannot make a vector of mode '{mode}'.")
    return blank_vector(_MODES[mode], length)


def _maker(vector_type: type[Vector], contents: str, name: str) -> Callable[..., Vector]:
    def make(length: Value = 0) -> Vector:
        return blank_vector(vector_type, length)

    make.__doc__ = f"A vector of {contents}.\n\nlength: how many.\n\nExample:\n    {name}(3)"
    return make


builtin("numeric", "double")(_maker(Double, "zeros", "numeric"))
builtin("integer")(_maker(Integer, "integer zeros", "integer"))
builtin("logical")(_maker(Logical, "FALSE values", "logical"))
builtin("character")(_maker(Character, "empty strings", "character"))
builtin("raw")(_maker(Raw, "zero bytes", "raw"))


def _plain(x: Value, target: type[Vector]) -> Vector:
    result = coerce(x, target)
    return target(result.data) if result.attrs else result


@builtin("as.double", dispatch="internal", primitive=True)
def as_double(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Convert to real numbers."""
    return x if type(x) is float else _plain(x, Double)


@builtin("as.numeric", primitive=True)
def as_numeric(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Convert to numbers. Text that is no number gives NA, and a factor gives its codes.

    x: a vector.

    Example:
        as.numeric(c("1.5", "2"))
    """
    return call("as.double", x, dots) if is_object(x) else as_double(x)


@builtin("as.integer", dispatch="internal", primitive=True)
def as_integer(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Convert to integers, cutting off any fraction.

    x: a vector.

    Example:
        as.integer(c(2.7, -2.7))
    """
    if type(x) is int or (type(x) is float and abs(x) <= INT_MAX):
        return int(x)
    return _plain(x, Integer)


@builtin("as.logical", dispatch="internal", primitive=True)
def as_logical(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Convert to TRUE and FALSE; zero is FALSE and any other number TRUE.

    x: a vector.

    Example:
        as.logical(c(0, 1, 2))
    """
    return _plain(factor_labels(x) if is_factor(x) else x, Logical)


@builtin("as.character", dispatch="internal", primitive=True)
def as_character(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Convert to text; a factor gives its labels.

    x: a vector.

    Example:
        as.character(c(1.5, 2))
    """
    return factor_labels(x) if is_factor(x) else _plain(x, Character)


@builtin("as.character.default")
def as_character_default(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Convert to text, whatever the class."""
    return _plain(x, Character)


@builtin("as.complex", dispatch="internal", primitive=True)
def as_complex(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Convert to complex numbers."""
    return _plain(x, Complex)


@builtin("as.raw", dispatch="internal", primitive=True)
def as_raw(x: Value) -> Value:
    """Convert numbers from 0 to 255 to bytes."""
    return _plain(x, Raw)


@builtin("as.null", dispatch="generic")
def as_null(x: Value, dots: Dots = NO_DOTS) -> None:
    """NULL, whatever it is given."""


@builtin("as.symbol", "as.name")
def as_symbol(x: Value) -> Value:
    """Turn a string into a name that can be evaluated."""
    if type(x) is Symbol:
        return x
    if not isinstance(box(x), Atomic) or not length_of(x):
        raise RError(f"invalid data of mode '{type_of(x)}' (too short)")
    text = coerce(x, Character).data[0]
    if text == "":
        raise RError("attempt to use zero-length variable name")
    return Symbol(text or "NA")


@builtin("as.vector", dispatch="internal")
def as_vector(x: Value, mode: str = "any") -> Value:
    """A vector without names, dimensions or class.

    x: a vector, matrix or table.
    mode: the type to convert it to.

    Example:
        as.vector(matrix(1:4, 2))
    """
    if is_factor(x) and mode in ("any", "character"):
        return factor_labels(x)
    if is_data_frame(x) and mode in ("any", "list", "expression", "pairlist"):
        return as_vector(x.with_attrs(keep_attrs(x, ("names",))), mode)
    if mode == "any":
        return x.with_attrs(None) if isinstance(x, Atomic) else x
    if mode == "symbol":
        return as_symbol(x)
    if mode not in _MODES:
        raise RError("invalid 'mode' argument")
    target = _MODES[mode]
    if issubclass(target, Atomic):
        return _plain(x, target)
    if target is Expression and not isinstance(box(x), Vector):
        return Expression([x])
    converted = coerce(x, target)
    if isinstance(x, Atomic):
        converted = set_names(target(converted.data), names_of(x))
    return None if target is Pairlist and not converted else converted


@builtin("as.expression", dispatch="generic")
def as_expression(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Convert to a vector of unevaluated expressions."""
    return as_vector(x, "expression")


@builtin("as.pairlist")
def as_pairlist(x: Value) -> Value:
    """Convert to the kind of list that holds a function's parameters."""
    return as_vector(x, "pairlist")


@builtin("as.list.function")
@builtin("as.list", dispatch="generic")
def as_list(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Convert to a list with one element for each of a vector's, or each column of a frame.

    x: a vector, data frame, call, function or environment.

    Example:
        as.list(c(a = 1, b = 2))
    """
    if isinstance(x, Environment):
        return call("as.list.environment", x, dots)
    if isinstance(x, Function):
        if type_of(x) != "closure":
            return List([None])
        return make_list([*x.formals().items(), ("", call("body", x))])
    if type(x) is List:
        return as_vector(x) if is_data_frame(x) else x
    if is_factor(x):
        attrs = {name: kept for name, kept in attrs_of(x).items() if name in ("levels", "class")}
        return set_names(List([Integer([code], attrs) for code in x.data]), names_of(x))
    elements = coerce(x, List)
    return set_names(List(elements.data), names_of(elements))


@builtin("length", dispatch="internal", primitive=True)
def length(x: Value) -> int:
    """The number of elements; for a data frame, the number of columns.

    x: any object.

    Example:
        length(c(4, 8, 15))
    """
    return length_of(x)


def dispatched_length(x: Value) -> int:
    """R's `length`, heeding a class's own method."""
    return int(as_float(call("length", x))) if is_object(x) else length_of(x)


@builtin("length<-", dispatch="internal", primitive=True)
def set_length(x: Value, value: Value) -> Value:
    """Cut a vector short, or lengthen it with NA."""
    if length_of(value) != 1:
        raise RError("wrong length for argument 'value'")
    if not as_doubles(value)[0] >= 0:
        raise RError("invalid value")
    count = checked_length(as_float(value))
    if x is None:
        if count:
            warn("length of NULL cannot be changed")
        return None
    vector = box(x)
    if isinstance(vector, Vector) and len(vector) == count:
        return vector
    if not isinstance(vector, Vector):
        raise RError("cannot set length of non-(vector or list)")
    result, names = pick(vector, np.arange(count)), names_of(vector)
    return result if names is None else set_names(result, (names + [""] * count)[:count])


@builtin("lengths", dispatch="internal")
def lengths(x: Value, use_names: bool = True) -> Integer:
    """The length of each element of a list.

    x: a list.
    use.names: whether to keep its names.

    Example:
        lengths(list(a = 1:3, b = "z"))
    """
    vector = List([]) if x is None else box(x)
    if not isinstance(vector, Vector):
        raise RError("'x' must be a list or atomic vector")
    attrs = keep_attrs(vector) if use_names else keep_attrs(vector, ("dim",))
    if isinstance(vector, List):
        return Integer([dispatched_length(element) for element in vector.data], attrs)
    return Integer(np.ones(len(vector)), attrs)
