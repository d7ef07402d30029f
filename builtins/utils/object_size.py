"""`object.size`: the memory that GNU R would use for a value."""

from __future__ import annotations

import math
from math import log

from minir.runtime import Context, builtin, call, match_choice, write_lines
from minir.values import (
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Closure,
    Dots,
    Double,
    List,
    Pairlist,
    RError,
    Value,
    as_doubles,
    as_str,
    attrs_of,
    box,
    names_of,
    warn,
)

_NODE, _HEADER, _POINTER = 56, 48, 8
_SMALL_SIZES = (0, 8, 16, 32, 48, 64, 128)
_UNITS = {
    "legacy": ("b", "Kb", "Mb", "Gb", "Tb", "Pb"),
    "IEC": ("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB", "YiB"),
    "SI": ("B", "kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB"),
}


def _vector_size(data: int) -> int:
    return _HEADER + next((size for size in _SMALL_SIZES if data <= size), -(-data // 8) * 8)


def _chain_size(names: list[str], values: list[Value]) -> int:
    return _NODE * (len(values) + sum(map(bool, names))) + sum(map(_size, values))


def _size(x: Value) -> int:
    x = box(x)
    attrs = attrs_of(x)
    if x is None:
        return 0
    if type(x) is Pairlist:
        return _chain_size(names_of(x) or [], x.data)
    if type(x) is Character:
        texts = {"NA" if text is None else text for text in x.data.tolist()}
        sizes = (_vector_size(len(text.encode(errors="replace")) + 1) for text in texts)
        own = _vector_size(len(x) * _POINTER) + sum(sizes) - _NODE * (None in x.data.tolist())
    elif isinstance(x, Atomic):
        own = _vector_size(x.data.nbytes)
    elif isinstance(x, List):
        own = _vector_size(len(x) * _POINTER) + sum(map(_size, x.data))
    elif type(x) is Call:
        own = _chain_size(list(x.names), [x.function, *x.args])
    elif type(x) is Closure:
        formals = x.formals()
        own = _NODE + _chain_size(list(formals), list(formals.values())) + _size(x.definition.body)
    else:
        own = _NODE
    return own + _chain_size(list(attrs), list(attrs.values()))


@builtin("object.size")
def object_size(x: Value) -> Value:
    """The bytes that a value takes in GNU R; minir's own use differs."""
    return Double([_size(x)], {"class": "object_size"})


@builtin("format.object_size")
def format_size(
    x: Value, units: str = "b", standard: str = "auto", digits: int = 1, dots: Dots = NO_DOTS
) -> Value:
    """A size in bytes or, with `units = "auto"`, in a unit that suits it."""
    standard = match_choice(standard, ("auto", *_UNITS)) or ""
    if standard == "auto":
        standard = "IEC" if units.endswith("iB") else "SI" if units == "kB" else "legacy"
    names, base = _UNITS.get(standard, ()), 1000 if standard == "SI" else 1024
    spellings = [name.upper() for name in names]
    if units != "auto" and units.upper() not in spellings:
        raise RError(f"Unit {units} is not part of standard {standard}")
    texts = []
    for size in as_doubles(x).tolist():
        fitting = min(int(log(max(size, 1), base)), len(names) - 1)
        power = fitting if units == "auto" else spellings.index(units.upper())
        unit = "bytes" if not power and standard == "legacy" else names[power]
        texts.append(as_str(call("paste", call("round", size / base**power, digits), unit)))
    return Character(texts)


@builtin("print.object_size", visible=False)
def print_size(x: Value, quote: bool = False, dots: Dots = NO_DOTS) -> Value:
    """Show a size with its unit."""
    write_lines(*box(call("format.object_size", x, dots)).data)
    return x


@builtin("memory.limit", "memory.size")
def memory_limit(ctx: Context, size: Value = None) -> float:
    """A limit that only old versions of R on Windows had."""
    warn(f"'{ctx.function.name}()' is Windows-specific", None)
    return math.inf
