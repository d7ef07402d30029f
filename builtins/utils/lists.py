"""Changing and rebuilding nested lists."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, call_with
from minir.runtime.extraction import gather
from minir.values import (
    MISSING,
    List,
    RError,
    Value,
    Vector,
    attrs_of,
    class_of,
    field,
    get_attr,
    inherits,
    length_of,
    names_of,
    set_attr,
    set_class,
)


@builtin("modifyList")
def modify_list(x: Value, val: Value, keep_null: bool = False) -> Value:
    """Change the elements of a list by name, nested lists too; NULL removes one."""
    for name, argument in (("x", x), ("val", val)):
        if not isinstance(argument, List):
            raise RError(f"is.list({name}) is not TRUE")
    for name, new in zip(names_of(val) or (), val.data, strict=False):
        if not name:
            continue
        old = field(x, name)
        if isinstance(old, List) and isinstance(new, List):
            new = modify_list(old, new, keep_null)
        setter, new = ("[<-", List([new])) if keep_null else ("[[<-", new)
        x = call_with(setter, [x, name, new], ("", "", "value"))
    return x


@builtin("hasName")
def has_name(x: Value, name: Value) -> Value:
    """Whether an object has elements of exactly these names."""
    return call("%in%", name, call("names", x))


@builtin("relist", dispatch="generic")
def relist(flesh: Vector, skeleton: Value = MISSING) -> Value:
    """Put the elements of a flat vector back into the shape of a nested list."""
    if skeleton is MISSING and (skeleton := get_attr(flesh, "skeleton")) is None:
        raise RError("The 'flesh' argument does not contain a skeleton attribute.")
    if not isinstance(skeleton, List):
        return (
            call("attributes<-", flesh, call("attributes", skeleton))
            if attrs_of(skeleton)
            else flesh
        )
    parts: list[Value] = []
    used = 0
    for part in skeleton.data:
        size = length_of(call("unlist", part))
        parts.append(relist(gather(flesh, np.arange(used, used + size)), part))
        used += size
    return List(parts, skeleton.attrs)


@builtin("as.relistable")
def as_relistable(x: Value) -> Value:
    """Mark a list, so that `unlist` keeps its shape for `relist`."""
    return x if inherits(x, "relistable") else set_class(x, "relistable", *class_of(x))


@builtin("is.relistable")
def is_relistable(x: Value) -> bool:
    """Whether `as.relistable` has marked an object."""
    return inherits(x, "relistable")


@builtin("unlist.relistable")
def unlist_relistable(x: Value, recursive: bool = True, use_names: bool = True) -> Value:
    """Flatten a list, and keep it in the attribute "skeleton"."""
    return set_attr(call("unlist", set_class(x), recursive, use_names), "skeleton", x)
