"""The samples of a test, from its arguments or from a formula."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from minir.runtime import Context, Promise, call, call_with
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Symbol,
    Value,
    as_doubles,
    box,
    current,
    dim_of,
    explicit_class,
    field,
    fields,
    inherits,
    is_call,
    is_factor,
    is_numeric,
    length_of,
    levels_of,
    make_call,
    make_list,
    names_of,
    shared_names,
    wrap,
)

from .htest import data_name

_DATA = Symbol("DATA")
_ON_GROUPS = Call(
    Symbol("test"), (make_call("[[", _DATA, 1), make_call("[[", _DATA, 2), DOTS), ("x", "y", "")
)
"""The call that R's conditions name; dispatch puts the method's name in."""


def known(x: Value) -> Array:
    numbers = as_doubles(x)
    missing = np.isnan(numbers)
    return numbers[~missing] if missing.any() else numbers


def finite(x: Value) -> Array:
    numbers = as_doubles(x)
    return numbers[np.isfinite(numbers)]


def formula_frame(formula: Value, data: Value, subset: Value, na_action: Value) -> List:
    from .models.frame import model_frame

    if type(formula) is not Call:
        raise RError("'formula' missing or incorrect")
    if dim_of(data):
        data = call("as.data.frame", data)
    return model_frame(formula, data, subset, na_action)


def with_parts(result: Value, **parts: Any) -> Value:
    """A test's result with some fields replaced."""
    names, values = names_of(result) or [], [*result.data]
    for key, part in parts.items():
        if (name := key.replace("_", ".")) in names:
            values[names.index(name)] = wrap(part)
    return List(values, result.attrs)


def _run(
    test: str, samples: Sequence[Value], dots: Dots = NO_DOTS, shown: Call | None = None
) -> Value:
    """Run a test on values. They go by a name, since a test deparses what it is given."""
    env = current().calling_env
    promises = [Promise(_DATA, env, sample) for sample in samples]
    names = ("",) * len(promises) + tuple(dots.names)
    return call_with(test, [*promises, *dots.values], names, env, shown)


def _two_groups(response: Value, groups: Value) -> tuple[Sequence[Value], list[str]]:
    """The response in each of two groups, and their levels."""
    if type(response) in (Double, Integer) and not response.attrs and is_factor(groups):
        levels, data = levels_of(groups), response.data
        first, second = data[groups.data == 1], data[groups.data == 2]
        if len(levels) == 2 and len(first) and len(second) and None not in levels:
            return (type(response)(first), type(response)(second)), levels
    groups = call("factor", groups)
    if len(levels := levels_of(groups)) != 2:
        raise RError("grouping factor must have exactly 2 levels")
    return call("split", response, groups).data, levels


def frame_name(frame: List, joint: str = " by ") -> str:
    return joint.join(names_of(frame) or ())


def two_sample_test(
    test: str, formula: Value, data: Value, subset: Value, na_action: Value, dots: Dots
) -> Value:
    """Run a test on `response ~ group`; some tests also take `response ~ 1`."""
    if type(formula) is not Call or len(formula.args) != 2:
        raise RError("'formula' missing or incorrect")
    flexible = test in ("t.test", "wilcox.test")
    if flexible and any(name and "paired".startswith(name) for name in dots.names):
        raise RError("cannot use 'paired' in formula method")
    na_action = "na.pass" if flexible and na_action is MISSING else na_action
    frame = formula_frame(formula, data, subset, na_action)
    response = frame.data[0]
    if len(frame) == 1 and (flexible or test == "ks.test") and formula.args[1] == 1:
        if inherits(response, "Pair"):
            first, second = np.split(as_doubles(response), 2)
            result = call(f"{test}.default", first, second, dots, paired=True)
        else:
            result = _run(f"{test}.default", [response], dots)
        return with_parts(result, data_name=frame_name(frame))
    if len(frame) != 2:
        raise RError("'formula' missing or incorrect")
    samples, (one, other) = _two_groups(response, frame.data[1])
    result = _run(test, samples, dots, _ON_GROUPS)
    if test == "ks.test":
        extra = {"response": next(iter(fields(frame))), "groups": Character((one, other))}
        result = make_list(fields(result) | extra, *explicit_class(result))
    if test != "t.test":
        return with_parts(result, data_name=frame_name(frame))
    means = shared_names((f"mean in group {one}", f"mean in group {other}"))
    label = shared_names((f"difference in means between group {one} and group {other}",))
    return with_parts(
        result,
        data_name=frame_name(frame),
        estimate=Double(as_doubles(field(result, "estimate")), means),
        null_value=Double(as_doubles(field(result, "null.value")), label),
    )


def several_sample_test(
    test: str, formula: Value, data: Value, subset: Value, na_action: Value
) -> Value:
    """Run a test on `response ~ group`."""
    if type(formula) is not Call or len(formula.args) != 2:
        raise RError("'formula' missing or incorrect")
    frame = formula_frame(formula, data, subset, na_action)
    if len(frame) != 2:
        raise RError("'formula' should be of the form response ~ group")
    return with_parts(_run(test, frame.data), data_name=frame_name(frame))


def blocked_test(test: str, formula: Value, data: Value, subset: Value, na_action: Value) -> Value:
    """Run a test on `response ~ group | block`."""
    if type(formula) is not Call or len(formula.args) != 2 or not is_call(formula.args[1], "|"):
        raise RError("incorrect specification for 'formula'")
    terms = Call(call("as.name", "+"), formula.args[1].args)
    flat = Call(formula.function, (formula.args[0], terms), None, formula.attrs)
    frame = formula_frame(flat, data, subset, na_action)
    if len(frame) != 3:
        raise RError("incorrect specification for 'formula'")
    return with_parts(_run(test, frame.data), data_name=frame_name(frame, " and "))


class Grouped(NamedTuple):
    values: Array
    groups: Array
    """Codes from 0."""
    name: str

    def samples(self) -> list[Array]:
        from ..base.grouping import Groups  # Most tests need none of what it imports.

        rows = Groups(self.groups, int(self.groups.max()) + 1).positions()
        return [self.values[own] for own in rows]


def grouped(ctx: Context, x: Value, g: Value) -> Grouped:
    """Complete observations in at least two groups, from a list or from values and groups."""
    if isinstance(x, List):
        if len(x) < 2:
            raise RError("'x' must be a list with at least 2 elements")
        samples = [known(sample) for sample in x.data]
        sizes = [len(sample) for sample in samples]
        if not min(sizes):
            raise RError("all groups must contain data")
        codes = np.repeat(np.arange(len(sizes)), sizes)
        return Grouped(np.concatenate(samples), codes, data_name(ctx, "x"))
    if g is MISSING:
        raise RError('argument "g" is missing, with no default')
    if length_of(x) != length_of(g):
        raise RError("'x' and 'g' must have the same length")
    numbers = as_doubles(x if is_numeric(x) else call("xtfrm", x))
    complete = ~(np.isnan(numbers) | box(g).missing())
    groups = call("factor", call("[", g, complete))
    if len(levels_of(groups)) < 2:
        raise RError("all observations are in the same group")
    return Grouped(numbers[complete], groups.data - 1, data_name(ctx, "x", "g"))


def complete_pairs(x: Value, y: Value) -> tuple[Array, Array]:
    first, second = as_doubles(x), as_doubles(y)
    complete = ~(np.isnan(first) | np.isnan(second))
    return first[complete], second[complete]


def single_number(value: Value, complaint: str) -> float:
    if type(value) is not float:
        value = Double(as_doubles(value)).item(0) if length_of(value) == 1 else np.nan
    if value != value:
        raise RError(complaint)
    return value
