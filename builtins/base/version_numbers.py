"""Version numbers, such as 1.2-3, which compare part by part."""

from __future__ import annotations

import operator
import re

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_integers,
    as_str,
    as_strings,
    explicit_class,
    inherits,
    keep_attrs,
    set_class,
)

from .package_sources import R_VERSION

_CLASSES = ("R_system_version", "package_version", "numeric_version")
_COUNTS = {"R_system_version": "{2}", "package_version": "+", "numeric_version": "*"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", ">": "gt", "<=": "le", ">=": "ge"}


def make_versions(x: Value, kind: str = "numeric_version", strict: bool = True) -> Value:
    parts: list[Value] = []
    for text in as_strings(call("as.character", x)):
        is_valid = re.fullmatch(r"\d{1,9}([.-]\d{1,9})" + _COUNTS[kind], text or "")
        if strict and not is_valid:
            raise RError(f"invalid version specification ‘{text or 'NA'}’", None)
        parts.append(Integer([int(part) for part in re.split("[.-]", text)] if is_valid else []))
    return set_class(List(parts, keep_attrs(x, ["names"])), *_CLASSES[_CLASSES.index(kind) :])


@builtin("numeric_version", "package_version", "R_system_version")
def numeric_version(ctx: Context, x: Value, strict: bool = True) -> Value:
    """Version numbers from their text."""
    return make_versions(x, ctx.generic, strict)


@builtin("as.numeric_version", "as.package_version")
def as_numeric_version(ctx: Context, x: Value) -> Value:
    """Version numbers from their text; version numbers stay as they are."""
    return x if inherits(x, ctx.generic[3:]) else make_versions(x, ctx.generic[3:])


@builtin("is.numeric_version", "is.package_version")
def is_numeric_version(ctx: Context, x: Value) -> bool:
    """Whether a value holds version numbers."""
    return inherits(x, ctx.generic[3:])


@builtin("getRversion")
def get_r_version() -> Value:
    """The version of R whose results minir gives."""
    return make_versions(R_VERSION, "R_system_version")


def _keys(x: Value) -> list[tuple[int, ...] | None]:
    """What is compared: 1.2 and 1.2.0 are the same version."""
    keys: list[tuple[int, ...] | None] = []
    for version in (x if inherits(x, "numeric_version") else make_versions(x)).data:
        parts = as_integers(version).tolist()
        while len(parts) > 1 and not parts[-1]:
            parts.pop()
        keys.append(tuple(parts) or None)
    return keys


@builtin("as.character.numeric_version", "format.numeric_version")
def version_texts(x: Value, dots: Dots = NO_DOTS) -> Character:
    """Version numbers as text."""
    return Character([".".join(as_strings(version)) or None for version in x.data])


@builtin("toString.numeric_version")
def versions_to_string(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Version numbers as one string."""
    return call("toString", version_texts(x), dots)


@builtin("print.numeric_version", visible=False)
def print_versions(x: Value, quote: bool = False, dots: Dots = NO_DOTS) -> Value:
    """Print version numbers."""
    if len(x.data):
        texts = [text and f"‘{text}’" for text in version_texts(x).data]
        call("print", Character(texts), dots, quote=quote)
    else:
        write("<0 elements>\n")
    return x


@builtin("Ops.numeric_version")
def compare_versions(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Compare version numbers."""
    if ctx.generic not in _COMPARISONS:
        raise RError(f'{ctx.generic} not defined for "numeric_version" objects')
    compare, left, right = getattr(operator, _COMPARISONS[ctx.generic]), _keys(e1), _keys(e2)
    count = max(len(left), len(right)) if left and right else 0
    pairs = [(left[at % len(left)], right[at % len(right)]) for at in range(count)]
    return Logical([compare(one, other) if one and other else NA_INTEGER for one, other in pairs])


@builtin("xtfrm.numeric_version")
def rank_versions(x: Value) -> Integer:
    """Numbers that sort as the versions do."""
    keys = _keys(x)
    ranks = {key: rank for rank, key in enumerate(sorted(filter(None, set(keys))), 1)}
    return Integer([ranks[key] if key else NA_INTEGER for key in keys])


@builtin("c.numeric_version")
def combine_versions(dots: Dots = NO_DOTS, recursive: bool = False) -> Value:
    """Join version numbers."""
    parts = [x if inherits(x, "numeric_version") else make_versions(x) for x in dots.values]
    return set_class(List([each for x in parts for each in x.data]), *explicit_class(parts[0]))


@builtin("Summary.numeric_version")
def extreme_versions(ctx: Context, dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The oldest or newest version."""
    ends = {"min": ["which.min"], "max": ["which.max"], "range": ["which.min", "which.max"]}
    if ctx.generic not in ends:
        raise RError(f'{ctx.generic} not defined for "numeric_version" objects')
    versions = combine_versions(dots)
    return index_versions(
        versions, Integer([call(end, rank_versions(versions)) for end in ends[ctx.generic]])
    )


@builtin("[.numeric_version")
def index_versions(x: Value, i: Value = True, j: Value = MISSING) -> Value:
    """Some of the versions, or (`j`) some of their parts."""
    chosen = call("[", set_class(x), i)
    parts = [Integer([]) if part is None else part for part in chosen.data]
    parts = parts if j is MISSING else [call("[", part, j) for part in parts]
    return set_class(List(parts, chosen.attrs), *explicit_class(x))


@builtin("[[.numeric_version")
def one_version(x: Value, dots: Dots = NO_DOTS, exact: Value = None) -> Value:
    """One version, or with two indices a part of it."""
    version = call("[[", set_class(x), dots.values[0])
    if len(dots) > 1:
        return call("[", version, dots.values[1])
    return set_class(List([version]), *explicit_class(x))


@builtin("$.package_version")
def version_part(x: Value, name: Value) -> Value:
    """The `major`, `minor` or `patchlevel` of versions."""
    parts = [part for part in ("major", "minor", "patchlevel") if part.startswith(as_str(name))]
    if len(parts) != 1:
        return None
    at = ("major", "minor", "patchlevel").index(parts[0])
    return Integer([[*as_integers(version), *[NA_INTEGER] * 3][at] for version in x.data])


@builtin("is.na.numeric_version")
def is_na_version(x: Value) -> Value:
    """Which versions are missing."""
    return Logical([key is None for key in _keys(x)])
