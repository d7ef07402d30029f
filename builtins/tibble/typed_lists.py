"""Lists whose elements all have one type, as `nest_by` and `group_split` make them."""

from __future__ import annotations

from minir.formatting.strings import pad, widest
from minir.runtime import builtin, call, write_lines
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    List,
    Value,
    as_str,
    attrs_of,
    class_of,
    get_attr,
    inherits,
    is_data_frame,
    is_factor,
    keep_attrs,
    set_attrs,
)

from ..base.columns import column_names, named_columns

_TYPE_NAMES = {"numeric": "double", "Date": "date"}


def list_of(items: list[Value], prototype: Value) -> List:
    classes = Character(["vctrs_list_of", "vctrs_vctr", "list"])
    return List(items, {"ptype": prototype, "class": classes})


def is_list_of(value: Value) -> bool:
    return inherits(value, "vctrs_list_of")


@builtin("[.vctrs_list_of")
def subset_list(x: List, dots: Dots = NO_DOTS) -> Value:
    """Some elements of a typed list."""
    picked = call("[", List(x.data, keep_attrs(x)), dots)
    return set_attrs(picked, {name: attrs_of(x)[name] for name in ("ptype", "class")})


def _type_name(value: Value) -> str:
    name = class_of(value)[0]
    if name == "POSIXct":
        return f"datetime<{as_str(get_attr(value, 'tzone') or '') or 'local'}>"
    return _TYPE_NAMES.get(name, name) + "<>" * is_factor(value)


@builtin("print.vctrs_list_of", visible=False)
def print_list(x: List, dots: Dots = NO_DOTS) -> Value:
    """Print the elements' type, then the elements."""
    prototype = get_attr(x, "ptype")
    kind = _type_name(prototype)
    if is_data_frame(prototype):
        width = widest(column_names(prototype))
        parts = [
            f"{pad(name, width)}: {_type_name(column)}" for name, column in named_columns(prototype)
        ]
        listing = "".join(f"    {part}\n" for part in parts)
        kind = (
            f"{kind}<{parts[0].replace(': ', ':')}>"
            if len(parts) == 1
            else f"\n  {kind}<\n{listing}  >\n"
        )
    write_lines(f"<list_of<{kind}>[{len(x)}]>")
    if len(x):
        call("print", List(x.data, keep_attrs(x)))
    return x
