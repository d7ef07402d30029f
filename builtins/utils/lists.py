"""Changing and rebuilding nested lists."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, call_with
from minir.runtime.extraction import gather
from minir.values import List, RError, Value, Vector, attrs_of, field, length_of, names_of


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
def relist(flesh: Vector, skeleton: Value) -> Value:
    """Put the elements of a flat vector back into the shape of a nested list."""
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
