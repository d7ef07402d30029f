"""Flattening lists and turning them inside out."""

from __future__ import annotations

from minir.runtime import Context, builtin, call
from minir.values import (
    Dots,
    List,
    Value,
    coerce,
    is_atomic,
    is_object,
    length_of,
    names_of,
    set_names,
)

from ..base.columns import named_list
from ..tibble.vectors import stacked
from .mapping import pluck


@builtin("list_flatten", "flatten")
def flatten(ctx: Context, x: List) -> Value:
    """Remove one level of nesting; `list_flatten` joins the outer and inner names."""
    is_old, pairs = ctx.generic == "flatten", list[tuple[str, Value]]()
    for outer, item in zip(names_of(x) or [""] * len(x), x.data, strict=True):
        if not is_old and (not isinstance(item, List) or is_object(item)):
            pairs.append((outer, item))
            continue
        parts = coerce(item, List).data
        for at, (inner, part) in enumerate(
            zip(names_of(item) or [""] * len(parts), parts, strict=True), 1
        ):
            if is_old:
                pairs.append((inner or outer * (len(parts) == 1), part))
            else:
                inner = inner or (str(at) if outer and len(parts) > 1 else "")
                pairs.append(("_".join(filter(None, (outer, inner))), part))
    return named_list(pairs)


@builtin("transpose", "list_transpose")
def transpose(ctx: Context, x: List) -> Value:
    """A list of records as a record of lists; `list_transpose` makes vectors where it can."""
    first = x.data[0] if len(x) else None
    columns: list[Value] = []
    for key in names_of(first) or range(1, length_of(first) + 1):
        items = [pluck(item, Dots([key])) for item in x.data]
        is_flat = all(is_atomic(item) and length_of(item) == 1 for item in items)
        column = stacked(items) if is_flat and ctx.generic != "transpose" else List(items)
        columns.append(set_names(column, names_of(x)))
    return set_names(List(columns), names_of(first))


@builtin("has_element")
def has_element(_x: List, _y: Value) -> bool:
    """Whether a list holds a value."""
    return any(call("identical", item, _y) for item in _x.data)
