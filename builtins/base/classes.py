"""A value's class, type and mode."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.runtime.dispatch import classes_to_try
from minir.values import (
    VECTOR_TYPES,
    Character,
    Environment,
    Function,
    Integer,
    RError,
    Value,
    as_strings,
    attrs_of,
    box,
    class_of,
    coerce,
    get_attr,
    is_call,
    is_character,
    is_factor,
    is_object,
    length_of,
    set_attr,
    set_attrs,
    type_of,
)

from .attributes import assign_attribute

_MODES = {"integer": "numeric", "double": "numeric", "symbol": "name", "language": "call"}


@builtin("class", primitive=True)
def class_(x: Value) -> Value:
    """The class of an object, which decides how generic functions treat it.

    x: any object.

    Example:
        class(1:3)
    """
    return get_attr(x, "class") or Character(class_of(x))


@builtin("class<-", primitive=True)
def set_class(x: Value, value: Value) -> Value:
    """Give an object a class; the name of a basic type converts it to that type."""
    classes = as_strings(value)
    name = classes[0] if len(classes) == 1 and not attrs_of(value) else None
    if name == "numeric" or name in VECTOR_TYPES:
        plain = set_attr(x, "class", None)
        if name == "numeric" and type(box(plain)) is Integer:
            return plain
        return coerce(plain, VECTOR_TYPES.get(name, VECTOR_TYPES["double"]))
    rank = length_of(get_attr(x, "dim"))
    if name == "matrix" and rank != 2:
        raise RError(
            "invalid to set the class to matrix unless the dimension attribute is of length 2"
            f" (was {rank})"
        )
    if name == "array" and not rank:
        raise RError('cannot set class to "array" unless the dimension attribute has length > 0')
    is_implicit = name in ("matrix", "array") or (name == "function" and isinstance(x, Function))
    if is_implicit or not classes:
        return set_attr(x, "class", None)
    return assign_attribute(x, "class", value if is_character(value) else Character(classes))


@builtin("oldClass", primitive=True)
def old_class(x: Value) -> Value:
    """The class attribute itself, which is NULL for a plain value."""
    return get_attr(x, "class")


@builtin("oldClass<-", primitive=True)
def set_old_class(x: Value, value: Value) -> Value:
    """Set the class attribute, with no conversion."""
    return assign_attribute(x, "class", value)


@builtin(".class2", primitive=True)
def dispatch_order(x: Value) -> Character:
    """The classes that S3 dispatch tries for an object."""
    return Character(classes_to_try(x))


@builtin("unclass", primitive=True)
def unclass(x: Value) -> Value:
    """An object without its class, which shows how it is stored.

    x: any object.

    Example:
        unclass(factor(c("b", "a")))
    """
    if not is_object(x):
        return x
    if isinstance(x, Environment):
        raise RError("cannot unclass an environment")
    return set_attr(x, "class", None)


@builtin("inherits")
def inherits(x: Value, what: Value, which: bool = False) -> Value:
    """Whether an object has one of some classes.

    x: any object.
    what: the names of the classes.
    which: whether to give each one's position in `class(x)` instead.

    Example:
        inherits(factor("a"), "factor")
    """
    if not is_character(what):
        raise RError("'what' must be a character vector or an object with a nameOfClass() method")
    classes = classes_to_try(x) if is_object(x) else class_of(x)
    if which:
        return Integer([classes.index(n) + 1 if n in classes else 0 for n in as_strings(what)])
    return any(name in classes for name in as_strings(what))


@builtin("typeof")
def typeof(x: Value) -> str:
    """How a value is stored: "double", "integer", "character", "list" and so on.

    x: any object.

    Example:
        typeof(1L)
    """
    return type_of(x)


@builtin("storage.mode")
def storage_mode(x: Value) -> str:
    """The type of a value, with all functions alike."""
    return "function" if isinstance(x, Function) else type_of(x)


@builtin("mode")
def mode(x: Value) -> str:
    """The broad type of a value, such as "numeric". This is not the most frequent value.

    x: any object.

    Example:
        mode(1:3)
    """
    return "(" if is_call(x, "(") else _MODES.get(type_of(x), storage_mode(x))


@builtin("data.class")
def data_class(x: Value) -> str:
    """The first class of an object, or else its shape or mode."""
    return class_of(x)[0] if is_object(x) or "dim" in attrs_of(x) else mode(x)


@builtin("storage.mode<-", primitive=True)
def set_storage_mode(x: Value, value: str) -> Value:
    """Convert a vector to another type, keeping its attributes."""
    target = VECTOR_TYPES.get("double" if value == "numeric" else value)
    if target is None:
        raise RError("invalid value")
    if is_factor(x) and target is not Integer:
        raise RError("invalid to change the storage mode of a factor")
    return coerce(x, target)


@builtin("mode<-")
def set_mode(x: Value, value: str) -> Value:
    """Convert a value to another mode, keeping its attributes."""
    if storage_mode(x) == value:
        return x
    if is_factor(x):
        raise RError("invalid to change the storage mode of a factor")
    return set_attrs(call(f"as.{value}", x), attrs_of(x))


@builtin("isa")
def isa(x: Value, what: Character) -> bool:
    """Whether every class of an object is among those given."""
    if type_of(x) == "S4":
        return what.data[0] in classes_to_try(x)
    return set(class_of(x)) <= set(what.data.tolist())
