"""Converting between the types of vector."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .attributes import dim_of, length_of, type_of
from .errors import RError, current, warn
from .frames import factor_labels, is_factor
from .language import MISSING, Call, Symbol
from .number_text import complex_text, number_text, parse_complex, parse_number, scientific_penalty
from .vectors import (
    BOXES,
    INT_MAX,
    NA_COMPLEX,
    NA_INTEGER,
    NA_REAL,
    Array,
    Atomic,
    Character,
    Complex,
    Double,
    Expression,
    Integer,
    List,
    Logical,
    Raw,
    Value,
    Vector,
    box,
    na_real_mask,
)

V = TypeVar("V", bound=Vector)

LOGICAL_WORDS = {
    "T": 1,
    "TRUE": 1,
    "true": 1,
    "True": 1,
    "F": 0,
    "FALSE": 0,
    "false": 0,
    "False": 0,
}


def _parsed(texts: Array, parse: Callable[[str], Any], na: Any) -> Array:
    numbers = [na if text is None else parse(text) for text in texts.tolist()]
    if None in numbers:
        warn("NAs introduced by coercion")
        numbers = [na if number is None else number for number in numbers]
    return np.array(numbers, type(na))


def _decimals(texts: list[Any]) -> Array | None:
    """Plain decimal numbers, which Python reads as R does; `None` if any string is not one."""
    try:
        if not "".join(texts).encode("ascii").translate(None, b"0123456789+-.eE "):
            return np.fromiter(map(float, texts), float, len(texts))
    except (TypeError, ValueError):
        pass
    return None


def _to_double(vector: Atomic) -> Array:
    data = vector.data
    if type(vector) is Character:
        numbers = _decimals(data.tolist())
        return _parsed(data, parse_number, NA_REAL) if numbers is None else numbers
    if type(vector) is Complex:
        if (np.imag(data)[~np.isnan(data)] != 0).any():
            warn("imaginary parts discarded in coercion")
        return np.real(data).copy()
    numbers = data.astype(np.float64)
    if type(vector) in (Integer, Logical):
        numbers[data == NA_INTEGER] = NA_REAL
    return numbers


def _to_integer(vector: Atomic) -> Array:
    if type(vector) in (Logical, Integer, Raw):
        return vector.data
    numbers = vector.data if type(vector) is Double else _to_double(vector)
    fits = np.abs(numbers) < INT_MAX + 1
    if np.count_nonzero(fits) == len(fits):
        return numbers.astype(np.int32)
    if not (fits | np.isnan(numbers)).all():
        warn("NAs introduced by coercion to integer range")
    return np.where(fits, numbers, NA_INTEGER).astype(np.int32)


def _to_logical(vector: Atomic) -> Array:
    if type(vector) is Character:
        return np.array([LOGICAL_WORDS.get(text, NA_INTEGER) for text in vector.data.tolist()])
    truth = (vector.data != 0).astype(np.int32)
    truth[vector.missing()] = NA_INTEGER
    return truth


def _to_complex(vector: Atomic) -> Array:
    if type(vector) is Character:
        return _parsed(vector.data, parse_complex, NA_COMPLEX)
    return _to_double(vector).astype(np.complex128)


def _to_raw(vector: Atomic) -> Array:
    numbers = _to_integer(vector)
    fits = (numbers >= 0) & (numbers <= 255)
    if not fits.all():
        warn("out-of-range values treated as 0 in coercion to raw")
    return np.where(fits, numbers, 0)


def _to_character(vector: Atomic) -> Any:
    elements = vector.data.tolist()
    if type(vector) is Integer:
        return [None if number == NA_INTEGER else str(number) for number in elements]
    if type(vector) is Logical:
        return [None if truth == NA_INTEGER else "TRUE" if truth else "FALSE" for truth in elements]
    if type(vector) is Raw:
        return [f"{byte:02x}" for byte in elements]
    penalty = scientific_penalty()
    if type(vector) is Complex:
        return [complex_text(number, penalty) for number in elements]
    if len(elements) < 100:
        return [number_text(number, penalty) for number in elements]
    # Long columns repeat their values, and formatting is what costs.
    distinct, positions = np.unique(vector.data, return_inverse=True)
    texts = np.array([number_text(number, penalty) for number in distinct.tolist()], object)[
        positions
    ]
    texts[np.isnan(vector.data)] = "NaN"
    texts[na_real_mask(vector.data)] = None
    return texts


_CONVERTERS: dict[type, Callable[[Atomic], Any]] = {
    Double: _to_double,
    Integer: _to_integer,
    Logical: _to_logical,
    Complex: _to_complex,
    Raw: _to_raw,
    Character: _to_character,
}


def _element_text(element: Value) -> str | None:
    element = box(element)
    if type(element) is Character and len(element) == 1:
        return element.data[0]
    if type(element) is Symbol:
        return element.name
    if element is MISSING:
        return ""
    if isinstance(element, Atomic) and len(element) == 1 and "names" not in (element.attrs or ()):
        return _to_character(element)[0] or "NA"
    return current().deparse_simply(element)


def _from_list(elements: list[Value], target: type[Vector]) -> Any:
    if target is Character:
        return [_element_text(element) for element in elements]
    if any(length_of(element) != 1 or not isinstance(box(element), Atomic) for element in elements):
        raise RError(f"'list' object cannot be coerced to type '{target.kind}'")
    return [coerce(element, target).data[0] for element in elements]


def call_as_list(call: Call) -> List:
    """A call's function and arguments."""
    names = {"names": Character(("", *call.names))} if any(call.names) else None
    return List([call.function, *call.args], names)


def coerce(value: Value, target: type[V]) -> V:
    """A value as a vector of the target type, with its attributes. A factor gives its codes."""
    if type(value) is target:
        return value
    if BOXES.get(type(value)) is target:
        return target([value])
    if value is None:
        return target([])
    value = box(value)
    if type(value) is Symbol or value is MISSING or (type(value) is Call and target is Expression):
        if target is Character or issubclass(target, List):
            value = List([value])
    elif type(value) is Call:
        value = call_as_list(value)
    if not isinstance(value, Vector):
        raise RError(f"cannot coerce type '{type_of(value)}' to vector of type '{target.kind}'")
    if issubclass(target, List):
        return target(value.items(), value.attrs)
    if isinstance(value, Atomic):
        return target(_CONVERTERS[target](value), value.attrs)
    return target(_from_list(value.data, target), value.attrs)


def as_doubles(value: Value) -> Array:
    """The elements as a flat float64 array."""
    return (value if type(value) is Double else coerce(value, Double)).data


def as_integers(value: Value) -> Array:
    """The elements as a flat int32 array, with `NA_INTEGER` for NA."""
    return coerce(value, Integer).data


def as_logicals(value: Value) -> Array:
    """The elements as a flat int32 array of 0, 1 and `NA_INTEGER`."""
    return coerce(value, Logical).data


def as_strings(value: Value) -> list[Any]:
    """The elements as strings, with `None` for NA. A factor gives its labels."""
    if type(value) is str:
        return [value]
    return (factor_labels(value) if is_factor(value) else coerce(value, Character)).data.tolist()


def as_array(value: Value, vector_type: type[Atomic] = Double) -> Array:
    """The elements as a numpy array shaped by `dim`."""
    data = coerce(value, vector_type).data
    dim = dim_of(value)
    return data if dim is None else data.reshape(dim, order="F")


def _first(value: Value, vector_type: type[Atomic], name: str) -> Any:
    vector = box(value)
    if not isinstance(vector, Vector) or not len(vector):
        raise RError(f"invalid '{name}' argument")
    if isinstance(vector, List) and len(vector) > 1:
        raise RError(f"invalid '{name}' argument")
    first = type(vector)(vector.data[:1])
    element = coerce(first, vector_type).item(0)
    if isinstance(element, Vector):
        raise RError(f"invalid '{name}' argument")
    return element


def as_float(value: Value, name: str = "x") -> float:
    """The first element as a double, which may be NA. `name` is for the error."""
    if type(value) is float:
        return value
    return float(value) if type(value) is int else _first(value, Double, name)


def as_int(value: Value, name: str = "x") -> int:
    """The first element as a whole number; NA is an error."""
    if type(value) is int:
        return value
    if type(value) is float and abs(value) < 2**53:
        return int(value)
    return _first(value, Integer, name)


def as_bool(value: Value, name: str = "x") -> bool:
    """The first element as a truth value; NA is an error."""
    return value if type(value) is bool else _first(value, Logical, name)


def as_str(value: Value, name: str = "x") -> str:
    """The first element as a string; NA is an error."""
    if type(value) is str:
        return value
    if type(value) is Symbol:
        return value.name
    return _first(factor_labels(value) if is_factor(value) else value, Character, name)


def recycle_together(*arrays: Array) -> list[Array]:
    """Arrays repeated to the length of the longest; all are empty if one is."""
    lengths = [len(array) for array in arrays]
    return [recycle(array, max(lengths) if min(lengths) else 0) for array in arrays]


def recycle(data: Array, length: int) -> Array:
    """An array repeated or cut to a length."""
    if len(data) >= length:
        return data[:length]
    if len(data) == 1:
        return data.repeat(length)
    if not len(data):
        raise RError("argument of length 0")
    return np.tile(data, -(-length // len(data)))[:length]
