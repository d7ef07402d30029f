"""Reading and setting attributes, without the checks that `attr<-` makes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .environments import Environment
from .errors import RError
from .functions import Dots, Function
from .language import MISSING, Call, Symbol
from .vectors import (
    BOXES,
    Array,
    Atomic,
    Attributes,
    Character,
    Double,
    Integer,
    List,
    Value,
    Vector,
    box,
)

_NO_ATTRIBUTES: Attributes = {}
_CALL_CLASSES = frozenset({"if", "while", "for", "=", "<-", "(", "{"})


def attrs_of(value: Value) -> Attributes:
    """A value's attributes; do not change the result."""
    return getattr(value, "attrs", None) or _NO_ATTRIBUTES


def get_attr(value: Value, name: str) -> Value:
    attrs = getattr(value, "attrs", None)
    return attrs.get(name) if attrs else None


def set_attrs(value: Value, changes: Attributes) -> Value:
    """A copy with some attributes added, replaced or (where `None`) removed."""
    merged = {name: new for name, new in (attrs_of(value) | changes).items() if new is not None}
    if value is None:
        if merged:
            raise RError("attempt to set an attribute on NULL")
        return None
    return box(value).with_attrs(merged)


def set_attr(value: Value, name: str, new: Value) -> Value:
    return set_attrs(value, {name: new})


def keep_attrs(
    value: Value, names: Iterable[str] = ("names", "dim", "dimnames")
) -> Attributes | None:
    """Those of a value's attributes that have the given names; by default, its shape."""
    attrs = getattr(value, "attrs", None)
    return (
        ({name: kept for name, kept in attrs.items() if name in names} or None) if attrs else None
    )


def type_of(value: Value) -> str:
    """R's `typeof`."""
    if value is None:
        return "NULL"
    if value is MISSING:
        return "symbol"
    if isinstance(value, Dots):
        return "..."
    return (BOXES.get(type(value)) or value).kind


def length_of(value: Value) -> int:
    """R's `length`, without dispatch."""
    if isinstance(value, (Vector, Dots)):
        return len(value)
    if type(value) is Call:
        return len(value.args) + 1
    if isinstance(value, Environment):
        return len(value.vars)
    return 0 if value is None else 1


def _texts(attribute: Value) -> list[Any]:
    return [attribute] if type(attribute) is str else attribute.data.tolist()


def names_of(value: Value) -> list[Any] | None:
    """A vector's names (`None` for an NA name); those of a one-way table are its dimnames."""
    attrs = getattr(value, "attrs", None)
    if not attrs:
        return None
    names = attrs.get("names")
    if names is None and "dimnames" in attrs and len(attrs["dimnames"]) == 1:
        names = attrs["dimnames"].data[0]
    return None if names is None else _texts(names)


def set_names(value: Value, names: Sequence[str | None] | Array | None) -> Value:
    return set_attr(value, "names", None if names is None else Character(names))


def dim_of(value: Value) -> tuple[int, ...] | None:
    """The `dim` attribute. A data frame has none."""
    dim = get_attr(value, "dim")
    if dim is None:
        return None
    return (dim,) if type(dim) is int else tuple(dim.data.tolist())


def is_matrix(value: Value) -> bool:
    return length_of(get_attr(value, "dim")) == 2


def dimnames_of(value: Value) -> list[list[Any] | None]:
    """The labels along each dimension, `None` where there are none; empty for a plain vector."""
    dimnames = get_attr(value, "dimnames")
    if dimnames is None:
        return [None] * length_of(get_attr(value, "dim"))
    return [None if labels is None else _texts(labels) for labels in dimnames.data]


def explicit_class(value: Value) -> list[str]:
    """The `class` attribute; empty when there is none."""
    attrs = getattr(value, "attrs", None)
    classes = attrs.get("class") if attrs else None
    return [] if classes is None else [classes] if type(classes) is str else classes.data.tolist()


def is_object(value: Value) -> bool:
    attrs = getattr(value, "attrs", None)
    return attrs is not None and "class" in attrs


def inherits(value: Value, *names: str) -> bool:
    """Whether the `class` attribute holds one of the names."""
    attrs = getattr(value, "attrs", None)
    if attrs and "class" in attrs:
        for name in _texts(attrs["class"]):
            if name in names:
                return True
    return False


def set_class(value: Value, *classes: str) -> Value:
    """A copy with this class; with no classes, `unclass`."""
    return set_attr(value, "class", Character(classes) if classes else None)


def _basic_class(value: Value) -> str:
    if isinstance(value, Function):
        return "function"
    if type(value) is Call:
        return value.name if value.name in _CALL_CLASSES else "call"
    return "name" if type(value) is Symbol or value is MISSING else type_of(value)


def _shape_classes(value: Value) -> list[str]:
    dim = get_attr(value, "dim")
    if dim is None:
        return []
    return ["matrix", "array"] if length_of(dim) == 2 else ["array"]


def class_of(value: Value) -> list[str]:
    """R's `class`."""
    classes = explicit_class(value) or _shape_classes(value)
    if classes:
        return classes
    basic = _basic_class(value)
    return ["numeric" if basic == "double" else basic]


def dispatch_classes(value: Value) -> list[str]:
    """The classes that S3 dispatch tries, in order."""
    classes = explicit_class(value)
    if classes:
        return classes
    basic = _basic_class(value)
    numeric = ["numeric"] if basic in ("double", "integer") else []
    return [*_shape_classes(value), basic, *numeric]


def is_atomic(value: Value) -> bool:
    return type(value) in BOXES or isinstance(value, Atomic)


def is_character(value: Value) -> bool:
    return type(value) is str or type(value) is Character


def is_numeric(value: Value) -> bool:
    """R's `is.numeric`: doubles and integers that are not factors, dates or times."""
    if type(value) is float or type(value) is int:
        return True
    return type(value) in (Double, Integer) and not inherits(
        value, "factor", "Date", "POSIXct", "difftime"
    )


def field(value: Value, name: str, default: Value = None) -> Value:
    """A list's element of exactly this name."""
    names = names_of(value)
    if not isinstance(value, List) or names is None or name not in names:
        return default
    return value.data[names.index(name)]


class _Fields(dict[str, Value]):
    def __missing__(self, name: str) -> Value:
        raise RError(f"the argument is not an object with a component '{name}'")


def fields(value: Value) -> dict[str, Value]:
    """A named list's elements by name. Asking for one that it lacks is an R error."""
    names = names_of(value)
    return _Fields(zip(names, value.items(), strict=False) if names else ())
