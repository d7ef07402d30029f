"""R values as Python values. No R code runs, so the values may come from a sandbox."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.values import (
    BOXES,
    Array,
    Atomic,
    Complex,
    Double,
    Integer,
    List,
    Logical,
    Raw,
    Value,
    as_doubles,
    as_strings,
    box,
    dim_of,
    dimnames_of,
    get_attr,
    has_automatic_rows,
    inherits,
    is_data_frame,
    is_factor,
    is_na_real,
    levels_of,
    names_of,
    row_count,
    row_names_of,
)

NAIVE_ZONE = "GMT"
"""R has no times without a zone; this one stands for Python's."""
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_TIMES = ("Date", "POSIXct", "difftime")


class RObject:
    """An R value with no Python counterpart, such as a function. `kind` is its `typeof`."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<R {self.kind}>"

    def __call__(self, *args: Any, **named: Any) -> Any:
        raise TypeError(f"{self!r} cannot be called from Python")


def _ticks(numbers: Array, dtype: str) -> Array:
    known = np.isfinite(numbers)
    ticks = np.where(known, numbers, 0).round().astype(np.int64)
    ticks[~known] = np.iinfo(np.int64).min
    return ticks.view(dtype)


def _times(vector: Atomic) -> Any:
    numbers = as_doubles(vector)
    if inherits(vector, "Date"):
        return _ticks(np.floor(numbers), "datetime64[D]")
    if inherits(vector, "difftime"):
        unit = _SECONDS[as_strings(get_attr(vector, "units"))[0]]
        return _ticks(numbers * unit * 1e6, "timedelta64[us]")
    import pandas as pd

    times = pd.array(_ticks(numbers * 1e6, "datetime64[us]"))
    zone = (as_strings(get_attr(vector, "tzone")) or [""])[0]
    if zone == NAIVE_ZONE:
        return times
    universal = pd.DatetimeIndex(times).tz_localize("UTC")
    try:
        return universal.tz_convert(zone or "UTC").array
    except (KeyError, ValueError, OSError):
        return universal.array


def _elements(vector: Atomic) -> Any:
    """A numpy array, or a pandas one where numpy has no way to hold the values."""
    if is_factor(vector):
        import pandas as pd

        levels = pd.Categorical(levels_of(vector), [x for x in levels_of(vector) if x is not None])
        codes = np.append([-1], levels.codes)[np.maximum(vector.data, 0)]
        return pd.Categorical.from_codes(codes, levels.categories, inherits(vector, "ordered"))
    if inherits(vector, *_TIMES):
        return _times(vector)
    if type(vector) not in (Logical, Integer):
        return vector.data.copy()
    data, missing = vector.data.astype(bool if type(vector) is Logical else int), vector.missing()
    if not missing.any():
        return data
    import pandas as pd

    masked = pd.arrays.BooleanArray if type(vector) is Logical else pd.arrays.IntegerArray
    return masked(data, missing)


def _scalar(vector: Atomic) -> Any:
    if inherits(vector, *_TIMES):
        if not np.isfinite(as_doubles(vector)[0]):
            return None
        moment = _times(vector)[0]
        return moment.item() if isinstance(moment, np.generic) else moment.to_pydatetime()
    element = vector.data.item(0)
    if type(vector) in (Double, Complex):
        return None if is_na_real(element.real) else element
    return None if vector.missing()[0] else vector.item(0)


def _array(vector: Atomic, dim: tuple[int, ...]) -> Any:
    elements, labels = _elements(vector), dimnames_of(vector)
    if len(dim) == 2 and any(labels):
        import pandas as pd

        rows, count = dim
        frame = pd.DataFrame({at: elements[at * rows : (at + 1) * rows] for at in range(count)})
        frame = frame.set_axis(labels[0] or range(rows)).set_axis(labels[1] or range(count), axis=1)
        frame.attrs["r_matrix"] = True
        return frame
    if not isinstance(elements, np.ndarray):
        if inherits(vector, "factor", *_TIMES):
            elements = np.asarray(elements, object)
        else:
            elements = np.ma.masked_array(
                elements.to_numpy(elements.dtype.numpy_dtype, na_value=0), vector.missing()
            )
    return elements.reshape(dim, order="F")


def _objects(items: list[Any]) -> Array:
    return np.fromiter(items, object, len(items))


class _Conversion:
    def __init__(self, other: Callable[[Value], Any]) -> None:
        self.other = other

    def columns(self, frame: List, prefix: str = "") -> list[tuple[str, Any]]:
        columns: list[tuple[str, Any]] = []
        for name, column in zip(names_of(frame) or (), map(box, frame.data), strict=True):
            name, dim = f"{prefix}{name}", dim_of(column)
            if is_data_frame(column):
                columns += self.columns(column, f"{name}.")
            elif not isinstance(column, Atomic):
                columns.append((name, _objects([self.value(item) for item in column.items()])))
            elif dim is not None and len(dim) == 2 and dim[1] != 1:
                elements, (rows, count) = _elements(column), dim
                labels = dimnames_of(column)[1] or range(1, count + 1)
                columns += [
                    (f"{name}.{label}", elements[at * rows : (at + 1) * rows])
                    for at, label in enumerate(labels)
                ]
            elif inherits(column, "Date"):
                columns.append((name, _times(column).astype("datetime64[us]")))
            else:
                columns.append((name, _elements(column)))
        return columns

    def frame(self, frame: List) -> Any:
        import pandas as pd

        columns = self.columns(frame)
        if any(len(column) != row_count(frame) for _, column in columns):
            raise ValueError("the columns differ in length")
        automatic = has_automatic_rows(frame) or not columns
        index = range(row_count(frame)) if automatic else row_names_of(frame).data.tolist()
        table = pd.DataFrame(dict(enumerate(column for _, column in columns)), index, copy=False)
        return table.set_axis([name for name, _ in columns], axis=1)

    def classed(self, vector: Atomic | List) -> Any:
        names, dim = names_of(vector), dim_of(vector)
        if isinstance(vector, List):
            if is_data_frame(vector):
                return self.frame(vector)
            items = [self.value(item) for item in vector.data]
            if names is None:
                return items
            if all(names) and len(set(names)) == len(names):
                return dict(zip(names, items, strict=True))
            elements = _objects(items)
        elif type(vector) is Raw:
            return vector.data.tobytes()
        elif dim is not None and len(dim) > 1:
            return _array(vector, dim)
        elif names is None:
            is_single = len(vector) == 1 and not is_factor(vector)
            return _scalar(vector) if is_single else _elements(vector)
        else:
            elements = _elements(vector)
        import pandas as pd

        return pd.Series(elements, names)

    def value(self, value: Value) -> Any:
        if value is None or type(value) in BOXES:
            return None if type(value) is float and is_na_real(value) else value
        if not isinstance(value, (Atomic, List)):
            return self.other(value)
        try:
            return self.classed(value)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            if not value.attrs:
                raise
            # R lets any attribute be put on any value; where they make no sense, give the data.
            return self.classed(value.with_attrs(None))


def to_python(value: Value, other: Callable[[Value], Any]) -> Any:
    """`other` converts what is not data: functions, environments and code."""
    return _Conversion(other).value(value)
