"""Python values as R values. Arrays are copied, since R's values never change."""

from __future__ import annotations

import datetime
import numbers
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from minir.values import (
    INT_MAX,
    NA,
    NA_INTEGER,
    NA_REAL,
    Array,
    Atomic,
    Character,
    Complex,
    Double,
    Integer,
    List,
    Logical,
    Raw,
    Value,
    Vector,
    make_dimnames,
    make_factor,
    make_frame,
    set_attrs,
    set_names,
    unbox,
)

from .to_python import NAIVE_ZONE

_SCALARS = (numbers.Number, np.bool_, str, datetime.date, datetime.timedelta, np.datetime64)


def _is_missing(item: Any) -> bool:
    pd = sys.modules.get("pandas")
    return item is None or (pd is not None and (item is pd.NA or item is pd.NaT))


def _numbers(data: Array, missing: Array | None = None) -> Atomic:
    kind = data.dtype.kind
    known = data if missing is None else data[~missing]
    if kind in "iu" and len(known) and not -INT_MAX <= known.min() <= known.max() <= INT_MAX:
        kind = "f"
    vector_type = {"b": Logical, "i": Integer, "u": Integer, "f": Double, "c": Complex}[kind]
    vector = vector_type(data.astype(vector_type.dtype))
    if missing is not None:
        vector.data[missing] = vector_type.na
    return vector


def _times(data: Array, zone: str | None = None) -> Double:
    """numpy's times. Those with no zone that all fall on midnight are dates."""
    missing = np.isnat(data)
    if data.dtype.kind == "m":
        amounts, attrs = data / np.timedelta64(1, "s"), {"class": "difftime", "units": "secs"}
    elif zone is None and (missing | (data == data.astype("datetime64[D]"))).all():
        amounts, attrs = data.astype("datetime64[D]").view(np.int64), {"class": "Date"}
    else:
        amounts = data.astype("datetime64[us]").view(np.int64) / 1e6
        attrs = {"class": Character(["POSIXct", "POSIXt"]), "tzone": zone or NAIVE_ZONE}
    return Double(np.where(missing, NA_REAL, amounts), attrs)


def _zone_name(zone: Any) -> str:
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or "UTC"


def _moments(items: Sequence[Any], example: Any) -> Double:
    if isinstance(example, (datetime.timedelta, np.timedelta64)):
        return _times(np.array(items, "timedelta64[us]"))
    zone = getattr(example, "tzinfo", None)
    if zone is not None:
        items = [x and x.astimezone(datetime.UTC).replace(tzinfo=None) for x in items]
        return _times(np.array(items, "datetime64[us]"), _zone_name(zone))
    has_clock = isinstance(example, datetime.datetime)
    return _times(np.array(items, "datetime64[us]"), NAIVE_ZONE if has_clock else None)


def _uniform(items: Sequence[Any]) -> Atomic | None:
    """Python scalars of one sort as a vector; `None` if they are not."""
    missing = np.array([_is_missing(item) for item in items], bool)
    known = [item for item, absent in zip(items, missing.tolist(), strict=True) if not absent]
    kinds = set(map(type, known))
    filled = [None if absent else x for x, absent in zip(items, missing.tolist(), strict=True)]

    def all_are(*sorts: type) -> bool:
        return all(issubclass(kind, sorts) for kind in kinds)

    if all_are(bool, np.bool_):
        return _numbers(np.array([bool(item) for item in filled], bool), missing)
    if all_are(str):
        return Character([item if item is None else str(item) for item in filled])
    if all_are(datetime.timedelta, np.timedelta64) or all_are(datetime.date, np.datetime64):
        return _moments(filled, known[0])
    if all_are(numbers.Number, Decimal) and bool not in kinds:
        data = np.array([0 if item is None else item for item in filled])
        return _numbers(data.astype(float) if data.dtype == object else data, missing)
    return None


def _unique(labels: list[str]) -> list[str]:
    """Repeated labels numbered as `make.unique` numbers them."""
    taken, counts, unique = set(labels), {}, []
    for label in labels:
        name = label
        if label in counts:
            while name in taken:
                counts[label] += 1
                name = f"{label}.{counts[label]}"
            taken.add(name)
        counts.setdefault(label, 0)
        unique.append(name)
    return unique


def _labels(index: Any) -> list[str] | None:
    """A pandas index as text, unless it just counts from zero."""
    if index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))):
        return None
    return [str(label) for label in (index.astype(str) if index.dtype.kind == "M" else index)]


class _Conversion:
    def __init__(self, other: Callable[[Any], Value]) -> None:
        self.other = other

    def sequence(self, items: Sequence[Any]) -> Vector:
        vector = _uniform(items) if len(items) else None
        return List([self.value(item) for item in items]) if vector is None else vector

    def array(self, data: Array) -> Vector:
        flat = np.ravel(data, order="F")
        if flat.dtype.kind in "biufc":
            missing = np.ma.getmaskarray(flat) if np.ma.isMaskedArray(flat) else None
            vector = _numbers(np.asarray(flat), missing)
        elif flat.dtype.kind in "mM":
            vector = _times(flat)
        else:
            vector = self.sequence(flat.tolist()) if len(flat) else Character(())
        return set_attrs(vector, {"dim": Integer(data.shape)}) if data.ndim > 1 else vector

    def column(self, series: Any) -> Vector:
        import pandas as pd

        dtype = series.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            codes = series.cat.codes.to_numpy(np.int32) + 1
            levels = [str(level) for level in dtype.categories]
            return make_factor(np.where(codes, codes, NA_INTEGER), levels, bool(dtype.ordered))
        if isinstance(dtype, pd.DatetimeTZDtype):
            return _times(series.dt.tz_convert(None).to_numpy(), _zone_name(dtype.tz))
        if dtype.kind in "biufc":
            plain = getattr(dtype, "numpy_dtype", dtype)
            missing = series.isna().to_numpy()
            data = series.to_numpy(plain, na_value=0) if missing.any() else series.to_numpy(plain)
            return _numbers(data, missing)
        if dtype.kind in "mM" and isinstance(dtype, np.dtype):
            return _times(series.to_numpy())
        items = series.to_numpy(object, copy=True)
        items[series.isna().to_numpy()] = None
        if isinstance(dtype, pd.StringDtype):
            return Character(items)
        return self.array(items)

    def frame(self, table: Any) -> Vector:
        import pandas as pd

        if table.index.nlevels > 1:
            table = table.reset_index()
        columns = [self.column(column) for _, column in table.items()]
        if table.attrs.get("r_matrix") and len(set(map(type, columns))) == 1:
            stacked = self.column(pd.concat([column for _, column in table.items()]))
            labels = make_dimnames([_labels(table.index), _labels(table.columns)])
            return set_attrs(stacked, {"dim": Integer(table.shape), "dimnames": labels})
        names = [".".join(map(str, n)) if type(n) is tuple else str(n) for n in table.columns]
        labels = _labels(table.index)
        rows: Any = labels and _unique(labels)
        if labels and table.index.dtype.kind in "iu" and table.index.is_unique:
            numbered = _numbers(table.index.to_numpy())
            rows = numbered if type(numbered) is Integer else rows
        if not rows and not columns:
            rows = Integer(np.arange(1, len(table) + 1))
        return make_frame(zip(names, columns, strict=True), rows or None)

    def value(self, data: Any) -> Value:
        if data is None:
            return None
        if _is_missing(data):
            return NA
        if isinstance(data, _SCALARS):
            return unbox(_uniform([data]))
        if isinstance(data, np.ndarray):
            return unbox(self.array(data))
        if isinstance(data, (bytes, bytearray)):
            return Raw(np.frombuffer(bytes(data), np.uint8))
        if isinstance(data, os.PathLike):
            return os.fsdecode(data)
        if isinstance(data, Mapping):
            return set_names(List([self.value(x) for x in data.values()]), list(map(str, data)))
        if isinstance(data, (list, tuple, range)):
            return unbox(self.sequence(data))
        if (pd := sys.modules.get("pandas")) is not None:
            if isinstance(data, pd.DataFrame):
                return self.frame(data)
            if isinstance(data, pd.Series):
                return unbox(set_names(self.column(data), _labels(data.index)))
            if isinstance(data, (pd.Index, pd.api.extensions.ExtensionArray)):
                return unbox(self.column(pd.Series(data)))
        return self.other(data)


def to_r(data: Any, other: Callable[[Any], Value]) -> Value:
    """`other` converts what is not data, or raises `TypeError`."""
    return _Conversion(other).value(data)
