"""Scales at work: learning the data's range, then giving places, colours, breaks and labels."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from minir.runtime import call
from minir.values import (
    MISSING,
    NA_REAL,
    Array,
    Character,
    Double,
    Function,
    RError,
    Value,
    as_doubles,
    as_strings,
    box,
    get_attr,
    inherits,
    is_call,
    is_character,
    is_factor,
    is_numeric,
    is_object,
    keep_attrs,
    length_of,
    levels_of,
    names_of,
    recycle,
    set_attr,
    set_class,
    type_of,
    warn,
)

from ...base.ordering import sorted_strings
from ...grDevices.styles import labels_of
from ...rlang.quosures import as_function
from ...scales.bounds import finite_range
from ...scales.breaks import extended_breaks, logarithmic_breaks, spaced_breaks
from ...scales.transforms import find_transform
from ..scale_functions import make_scale
from .palettes import RANGES, Palette
from .tables import absent, is_categorical, objects, settings_of


class Ticks(NamedTuple):
    values: Array
    """Transformed numbers, or categories."""
    labels: list[Any]


class Scale:
    def __init__(self, aesthetic: str, description: Value) -> None:
        self.aesthetic = aesthetic
        self.given = settings_of(description)
        self.kind = self.given.text("kind")
        self.is_discrete = self.kind == "discrete"
        self.is_position = aesthetic in ("x", "y")
        self.transform = find_transform(self.given.get("transform"))
        self.palette = Palette(aesthetic, self.given, self.transform)
        self.zone = self.given.get("timezone")
        self.order: list[str] = []
        """Every category met, in the order in which they are shown."""
        self.levels: list[str | None] = []
        self.range = np.empty(0)

    def accept(self, value: Value) -> Array:
        """An aesthetic's values as a column on this scale."""
        if is_categorical(value) and (
            self.is_discrete
            or self.kind == "identity"
            or type_of(value) != "logical"
            or not box(value).missing().all()
        ):
            if not self.is_discrete and self.kind != "identity":
                raise RError(f"Discrete value supplied to a continuous scale: `{self.aesthetic}`.")
            texts = as_strings(value)
            met = (
                levels_of(value) if is_factor(value) else sorted_strings(list(set(texts) - {None}))
            )
            joined = list(dict.fromkeys(self.order + met))
            self.order = (
                joined
                if is_factor(value)
                else sorted_strings(joined)
                if self.order == sorted_strings(self.order)
                else joined
            )
            return objects(texts)
        if self.is_discrete and not self.is_position:
            raise RError(f"Continuous value supplied to a discrete scale: `{self.aesthetic}`.")
        if self.zone is None:
            self.zone = get_attr(value, "tzone")
        numbers = as_doubles(value)
        if self.kind == "datetime" and inherits(value, "Date"):
            numbers = numbers * 86400
        moved = self.transform.forward(numbers)
        if (np.isinf(moved) & np.isfinite(numbers)).any():
            warn(f"{self.transform.name} transformation introduced infinite values.", None)
        return moved

    def original(self, values: Array) -> Value:
        """Transformed numbers as the user knows them: untransformed, or as dates."""
        numbers = Double(self.transform.inverse(values))
        if self.kind == "datetime":
            return set_attr(set_class(numbers, "POSIXct", "POSIXt"), "tzone", self.zone)
        return set_class(numbers, "Date") if self.kind == "date" else numbers

    def train(self, column: Array) -> None:
        if column.dtype != object:
            self.range = finite_range(np.concatenate([self.range, finite_range(column)]))
            return
        met = {*self.levels, *column.tolist()}
        keeps_all = not self.given.flag("drop", True)
        self.levels = [level for level in self.order if keeps_all or level in met]
        if None in met and self.given.flag("na.translate", True):
            self.levels.append(None)

    def categories(self) -> list[Any]:
        limits = self.given.get("limits")
        if isinstance(limits, Function) or is_call(limits, "~"):
            limits = call(as_function(limits), Character(self.levels))
        if limits is not None:
            return as_strings(limits)
        named = names_of(self.given.get("values"))
        return (
            [level for level in self.levels if level in named or level is None]
            if named
            else self.levels
        )

    def limits(self) -> Array:
        trained = self.range if len(self.range) else np.array([0.0, 1.0])
        given = self.given.get("limits")
        if isinstance(given, Function) or is_call(given, "~"):
            given = call(as_function(given), self.original(trained))
        if given is None:
            return trained
        if length_of(given) != 2:
            raise RError("`limits` must be a vector of length 2.")
        fixed = self.transform.forward(as_doubles(given))
        return np.sort(np.where(np.isfinite(fixed), fixed, trained))

    def _bounded(self, column: Array) -> Array:
        if self.given.get("limits") is None:
            return column
        return as_doubles(call(self.given.get("oob") or "scales::censor", column, self.limits()))

    def _looked_up(self, column: Array, values: Array, missing: Any) -> Array:
        numbers = {level: at for at, level in enumerate(self.categories())}
        return np.append(values, [missing])[[numbers.get(item, -1) for item in column.tolist()]]

    def map(self, column: Array) -> Array:
        if self.kind == "identity":
            return column
        if self.is_position:
            if column.dtype == object:
                return self._looked_up(column, np.arange(1.0, len(self.categories()) + 1), NA_REAL)
            return column if self.is_discrete else self._bounded(column)
        if self.is_discrete:
            values = self.palette.discrete(
                [level for level in self.categories() if level is not None]
            )
        else:
            values = self.palette.continuous(self._bounded(column), self.limits())
        missing = self.palette.missing(values)
        if self.is_discrete:
            known = np.array([level is not None for level in self.categories()], bool)
            each = np.full(len(known), missing, values.dtype)
            each[known] = values
            return self._looked_up(column, each, missing)
        return np.where(absent(values), missing, values)

    def extent(
        self, zoom: Value = None, expand: bool = True, padding: tuple[float, float] = (0.05, 0.6)
    ) -> Array:
        """The stretch of an axis that a panel shows. `padding` is for numbers, then categories."""
        count = len(self.categories()) if self.is_discrete else 0
        limits = np.array([1.0, count]) if count else self.limits()
        if zoom is not None:
            chosen = self.transform.forward(as_doubles(zoom))
            limits = np.where(
                np.isnan(chosen),
                limits,
                np.sort(chosen) if self.transform.name == "reverse" else chosen,
            )
        room = self.given.numbers(
            "expand", *((0, padding[1]) if self.is_discrete else (padding[0], 0))
        )
        shares, extras = recycle(room * expand, 4).reshape(2, 2).T
        span = limits[1] - limits[0]
        shown = limits + np.array([-1, 1]) * (
            shares * (span or 1) + extras * (-1 if span < 0 else 1)
        )
        if count and zoom is None:
            shown = finite_range(np.concatenate([shown, self.range]))
        return shown if shown[0] != shown[1] else shown + [-0.5, 0.5]

    def _breaks(self, shown: Array) -> Value:
        """The breaks, untransformed, before those out of range are dropped."""
        lowest = (
            self.transform.forward(np.array([self.transform.lowest]))[0]
            if self.transform.lowest > -math.inf
            else -math.inf
        )
        limits, count = (
            self.original(np.maximum(shown, lowest)),
            int(self.given.number("n.breaks", 5)),
        )
        if "date_breaks" in self.given:
            return spaced_breaks(limits, self.given["date_breaks"])
        if "breaks" in self.given:
            given = self.given["breaks"]
            return (
                call(as_function(given), limits)
                if isinstance(given, Function) or is_call(given, "~")
                else given
            )
        if len(self.range) and self.range[0] == self.range[1] and "limits" not in self.given:
            return self.original(self.range[:1])
        if self.kind in ("date", "datetime"):
            return call("pretty", limits, count)
        if self.transform.base:
            return Double(logarithmic_breaks(as_doubles(limits), count, self.transform.base))
        return Double(extended_breaks(as_doubles(limits), count))

    def _labels(self, breaks: Value, inside: Array) -> list[Any]:
        given = self.given.get("labels", MISSING)
        if given is None:
            return [None] * len(inside)
        if isinstance(given, Function) or is_call(given, "~"):
            return labels_of(call(as_function(given), breaks))
        if given is not MISSING:
            labels, names = labels_of(given), names_of(given)
            if self.is_discrete and names:
                return [
                    dict(zip(names, labels, strict=True)).get(text, text)
                    for text in as_strings(breaks)
                ]
            if len(labels) != len(inside) and not self.is_discrete:
                raise RError("`breaks` and `labels` have different lengths.")
            return [*labels, *["NA"] * len(inside)]
        if "date_labels" in self.given:
            return as_strings(call("format", breaks, self.given["date_labels"]))
        if is_character(breaks):
            return names_of(breaks) or [
                "NA" if text is None else text for text in as_strings(breaks)
            ]
        ready = get_attr(breaks, "labels") or get_attr(breaks, "names")
        if ready is None and not is_object(breaks):
            ready = call("format", np.where(inside, as_doubles(breaks), NA_REAL), trim=True)
        return as_strings(ready or call("format", breaks))

    def ticks(self, shown: Array | None = None, every: bool = False) -> Ticks:
        """The breaks and their labels, within the stretch that is shown or else the limits.

        With `every`, numeric breaks outside it are kept.
        """
        if self.is_discrete or self.levels:
            levels = self.categories()
            breaks = self.given.get("breaks", Character(levels))
            if isinstance(breaks, Function):
                breaks = call(breaks, Character(levels))
            values = objects(as_strings(breaks))
            inside = np.array([value in levels for value in values], bool)
            if self.is_position and not self.levels and is_numeric(self.given.get("limits")):
                values = as_doubles(breaks)
            breaks = Character(as_strings(breaks), keep_attrs(breaks, ("names",)))
        elif not len(self.range) and "limits" not in self.given:
            return Ticks(np.empty(0), [])
        else:
            low, high = ends = np.sort(self.limits() if shown is None else shown)
            breaks = self._breaks(ends)
            values = self.transform.forward(as_doubles(breaks))
            slack = (high - low) * 1e-10 * (self.is_position or self.transform.name != "identity")
            inside = (values >= low - slack) & (values <= high + slack)
        labels = self._labels(breaks, inside) if inside.any() else []
        if every and values.dtype != object and labels:
            if shown is not None:
                pairs = zip(labels, inside, strict=False)
                return Ticks(values, [label if kept else None for label, kept in pairs])
            return Ticks(values, self._labels(breaks, np.ones_like(inside)))
        return Ticks(
            values[inside], [label for label, kept in zip(labels, inside, strict=False) if kept]
        )

    def minor_breaks(self, shown: Array) -> Array:
        if self.is_discrete or not len(self.range):
            return np.empty(0)
        if "date_minor_breaks" in self.given:
            return as_doubles(spaced_breaks(self.original(shown), self.given["date_minor_breaks"]))
        if "minor_breaks" in self.given:
            given = self.given["minor_breaks"]
            return self.transform.forward(
                as_doubles(
                    call(given, self.original(shown)) if isinstance(given, Function) else given
                )
            )
        major = np.sort(self.ticks(shown).values)
        if len(major) < 2:
            return np.empty(0)
        ends = np.concatenate([[2 * major[0] - major[1]], major, [2 * major[-1] - major[-2]]])
        return np.concatenate([(ends[1:] + ends[:-1]) / 2, ends[[0, -1]]])


def default_scale(aesthetic: str, value: Value) -> Scale:
    """The scale that suits a variable."""
    variant = (
        "date"
        if inherits(value, "Date")
        else "datetime"
        if inherits(value, "POSIXct")
        else "continuous"
    )
    if is_categorical(value):
        variant = "ordinal" if inherits(value, "ordered") else "discrete"
        if aesthetic in RANGES and variant == "discrete":
            warn(f"Using {aesthetic} for a discrete variable is not advised.", None)
    return Scale(aesthetic, make_scale(aesthetic, variant))
