"""Medians, quantiles and the summaries made from them."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from minir.runtime import builtin, call, option
from minir.values import (
    EPSILON,
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    box,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    is_object,
    keep_attrs,
    length_of,
    names_of,
    set_attrs,
    set_names,
)

_QUARTILES = Double([0, 0.25, 0.5, 0.75, 1])
_OFFSETS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def _sorted_copy(numbers: Array) -> Array:
    ordered = numbers.copy()
    ordered.sort()
    return ordered


def median_of(numbers: Array) -> float:
    """The median of some numbers; NA if there are none or one is missing."""
    half, odd = divmod(len(numbers), 2)
    ordered = _sorted_copy(numbers) if half < 5000 else np.partition(numbers, half)
    if not len(ordered) or math.isnan(ordered.item(-1) if half < 5000 else ordered[half:].max()):
        return NA_REAL
    if odd:
        return ordered.item(half)
    below = ordered.item(half - 1) if half < 5000 else float(ordered[:half].max())
    return below / 2 + ordered.item(half) / 2


@builtin("median", dispatch="generic")
def median(x: Value, na_rm: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The middle value, or the mean of the middle two.

    x: the values.
    na.rm: whether to leave out missing values.

    Example:
        median(c(3, 9, 4, 100))
    """
    if type(x) is Double and not (x.attrs and "class" in x.attrs):
        return median_of(x.data[~x.missing()] if na_rm else x.data)
    if is_factor(x) or is_data_frame(x):
        raise RError("need numeric data")
    x = box(set_names(x, None) if names_of(x) else x)
    if type(x) is Integer and not x.attrs and len(x) and not x.missing().any():
        middle = median_of(x.data)
        return int(middle) if len(x) % 2 else middle
    missing = call("is.na", x)
    if not length_of(x) or (not na_rm and call("any", missing)):
        return set_names(call("[", x, Integer([Integer.na])), None)
    ordered = call("sort", call("[", x, call("!", missing)))
    half, odd = divmod(call("length", ordered), 2)
    if odd or not half:
        return set_names(call("[", ordered, half + 1), None)
    return call("mean", call("[", ordered, Integer([half, half + 1])))


def _position(count: int, p: float, kind: int, fuzz: float) -> tuple[int, float]:
    """Hyndman and Fan's (1996) definitions: an order statistic, and the next one's weight."""
    if kind <= 3:
        point = count * p - (0.5 if kind == 3 else 0)
        at = math.floor(point * (1 + fuzz))
        if kind == 2:
            return at, 1.0 if point > at else 0.5
        return at, float(point > at if kind == 1 else point != at or at % 2 == 1)
    if kind == 7:
        point = 1 + (count - 1) * p
    else:
        a, b = _OFFSETS[kind]
        point = a + p * (count + 1 - a - b)
    at = math.floor(point * (1 + fuzz))
    return at, 0.0 if abs(point - at) < fuzz else point - at


def _of_sorted(ordered: Array, probs: list[float], kind: int, fuzz: float) -> list[float]:
    count, results = len(ordered), []
    for p in probs:
        if p != p or not count:
            results.append(p if count else NA_REAL)
            continue
        at, weight = _position(count, p, kind, fuzz)
        low = ordered.item(min(at, count) - 1 if at > 0 else 0)
        if weight > 0:
            high = ordered.item(min(at, count - 1) if at > 0 else 0)
            low = high if weight == 1 or high == low else (1 - weight) * low + weight * high
        results.append(low)
    return results


@lru_cache(maxsize=32)
def _percent_names(probs: tuple[float, ...], digits: int, point: str) -> Character:
    """`point` is the option `OutDec`, on which the cached result depends."""
    percents = Double(probs).data * 100
    if len(probs) < 100:
        texts = call("formatC", percents, format="fg", width=1, digits=digits)
    else:
        texts = call("format", percents, trim=True, digits=digits)
    pairs = zip(probs, box(texts).data.tolist(), strict=True)
    return Character([f"{text}%" if p == p else "" for p, text in pairs])


@builtin("quantile", dispatch="generic")
def quantile(
    x: Value,
    probs: Value = _QUARTILES,
    na_rm: bool = False,
    names: bool = True,
    type_: int = 7,
    digits: int = 7,
    fuzz: float | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The values below which given shares of the data lie.

    x: the values.
    probs: the shares, from 0 to 1.
    na.rm: whether to leave out missing values.
    names: whether to label the results with percentages.
    type: which of nine definitions to use; many textbooks use 6 or 2.

    Example:
        quantile(rivers, c(0.1, 0.9))
    """
    if type(x) is not Double or x.attrs:
        if is_factor(x) and not inherits(x, "ordered"):
            raise RError("(unordered) factors are not allowed")
        if is_factor(x) and type_ not in (1, 3):
            raise RError("'type' must be 1 or 3 for ordered factors")
        if is_data_frame(x):
            if not na_rm:
                raise RError("cannot xtfrm data frames")
            x = call("as.matrix", x)
        if is_character(x):
            raise RError("non-numeric argument to binary operator")
        if type(x) is List and not is_object(x):
            raise RError("'x' must be atomic")
    ordered = _sorted_copy(as_doubles(x))
    if len(ordered) and math.isnan(ordered.item(-1)):
        if not na_rm:
            raise RError("missing values and NaN's not allowed if 'na.rm' is FALSE")
        ordered = ordered[~np.isnan(ordered)]
    if type(probs) is not Double and (is_character(probs) or isinstance(probs, List)):
        raise RError("non-numeric argument to binary operator")
    shares = as_doubles(probs).tolist()
    for at, p in enumerate(shares):
        if p < 0 or p > 1:
            if abs(p - 0.5) > 0.5 + 100 * EPSILON:
                raise RError("'probs' outside [0,1]")
            shares[at] = float(p > 1)
    if not 1 <= type_ <= 9:
        raise RError("'type' must be an integer in 1..9")
    if fuzz is MISSING:
        fuzz = 0.0 if type_ == 7 else 4 * EPSILON
    labels = (
        {"names": _percent_names(tuple(shares), digits, option("OutDec"))}
        if names and shares
        else None
    )
    result = Double(_of_sorted(ordered, shares, type_, fuzz), labels)
    if is_factor(x):
        result = Integer(np.nan_to_num(result.data, nan=Integer.na), labels)
    if is_object(x) and inherits(x, "factor", "Date", "POSIXct", "difftime"):
        kept = ("levels", "class", "tzone", "units")
        return set_attrs(result, {name: get_attr(x, name) for name in kept})
    return result


@builtin("IQR")
def interquartile_range(x: Value, na_rm: bool = False, type_: int = 7) -> float:
    """The distance between the first and third quartiles.

    x: the values.
    na.rm: whether to leave out missing values.
    type: the definition of a quartile; see `quantile`.

    Example:
        IQR(rivers)
    """
    low, high = quantile(Double(as_doubles(x)), Double([0.25, 0.75]), na_rm, False, type_).items()
    return high - low


@builtin("fivenum")
def fivenum(x: Atomic, na_rm: bool = True) -> Value:
    """Tukey's five numbers: the minimum, lower hinge, median, upper hinge and maximum."""
    if is_character(x):
        raise RError("non-numeric argument to binary operator")
    missing = x.missing()
    if missing.all() or (missing.any() and not na_rm):
        return Logical([Logical.na] * 5)
    is_plain = type(x) is Double and not x.attrs
    ordered = Double(_sorted_copy(x.data[~missing])) if is_plain else call("sort", x)
    count = length_of(ordered)
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count])
    ends = np.floor(depths).astype(int), np.ceil(depths).astype(int)
    if is_plain:
        return 0.5 * ordered.data[ends[0] - 1] + 0.5 * ordered.data[ends[1] - 1]
    return call("+", *(call("*", 0.5, call("[", ordered, at)) for at in ends))


@builtin("mad")
def mad(
    x: Value,
    center: Value = MISSING,
    constant: float = 1.4826,
    na_rm: bool = False,
    low: bool = False,
    high: bool = False,
) -> Value:
    """The median distance from the median, scaled to estimate a normal standard deviation."""
    if na_rm:
        x = call("[", x, call("!", call("is.na", x)))
    gaps = call("-", x, call("median", x) if center is MISSING else center)
    distances = abs(as_doubles(gaps))
    middle = median_of(distances)
    if (low or high) and len(distances) % 2 == 0 and middle == middle:
        if low and high:
            raise RError("'low' and 'high' cannot be both TRUE")
        middle = float(np.sort(distances)[len(distances) // 2 - low])
    is_time = inherits(gaps, "difftime")
    return Double([constant * middle], keep_attrs(gaps, ("class", "units")) if is_time else None)


@builtin("ppoints")
def ppoints(n: Value, a: Value = MISSING) -> Value:
    """Evenly spread probabilities, at which quantile plots place n points."""
    count = length_of(n) if length_of(n) != 1 else as_float(n)
    if not math.isfinite(count):
        raise RError("invalid 'n' argument")
    if a is MISSING:
        a = 3 / 8 if count <= 10 else 0.5
    places = np.arange(1, int(count) + 1)
    if type(a) is float:
        return (places - a) / (count + 1 - 2 * a)
    return call("/", call("-", places, a), call("-", count + 1, call("*", 2.0, a)))
