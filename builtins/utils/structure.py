"""`str`: a compact view of how a value is built."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from minir.formatting.elements import environment_text
from minir.formatting.numbers import format_number
from minir.formatting.strings import display_width, escape, pad_all, wrap_paragraph
from minir.runtime import builtin, call, find_method, int_option, option, write, write_lines
from minir.syntax.deparse import deparse
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Closure,
    Complex,
    Dots,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Missing,
    Pairlist,
    Raw,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_str,
    as_strings,
    attrs_of,
    box,
    current,
    default,
    dim_of,
    explicit_class,
    field,
    get_attr,
    inherits,
    is_data_frame,
    is_factor,
    is_object,
    levels_of,
    names_of,
    row_names_of,
    set_class,
    type_of,
)

from ..base.format import format_default
from ..base.paste import cut_to_width, spelt_out
from ..base.printing import code_lines, is_formal_instance

_TYPE_NAMES = {Logical: "logi", Integer: "int", Double: "num", Complex: "cplx", Character: "chr"}
_TRUNCATED = "| __truncated__"
_LEVELS_WIDTH = 13


class View(NamedTuple):
    """The arguments of `str`, under the names that its methods get them by."""

    max_level: float
    vec_len: float
    digits_d: int
    nchar_max: int
    give_attr: bool
    give_head: bool
    give_length: bool
    width: int
    nest_lev: int
    indent_str: str
    list_len: int
    formatNum: Value
    deparse_lines: int

    def inner(self, step: str = " ..", **changes: Any) -> View:
        indent = self.indent_str + step
        return self._replace(nest_lev=self.nest_lev + 1, indent_str=indent, **changes)


def _show_part(value: Value, view: View) -> None:
    if is_object(value) and find_method("str", explicit_class(value), current().calling_env):
        call("str", value, **view._asdict())
    else:
        _show(value, view)


def _shortened(text: str, view: View, closing: str = "") -> str:
    if display_width(text) <= view.nchar_max:
        return text
    return (
        cut_to_width(text, max(view.nchar_max - len(closing + _TRUNCATED), 0))
        + closing
        + _TRUNCATED
    )


def _quoted(text: str | None, view: View) -> str:
    return "NA" if text is None else _shortened(escape(text, '"'), view, '"')


def _are_round(numbers: Any, digits: int) -> bool:
    sizes = np.abs(numbers[~np.isnan(numbers) & (numbers != 0)])
    return all(1e-10 < x < 1e10 and abs(x - float(f"{x:.{digits}g}")) <= 9e-16 * x for x in sizes)


def _has_own_subsetting(x: Value) -> bool:
    """Whether a `[` method written in R can keep the class, so that its `format` is heard."""
    found = find_method("[", explicit_class(x), current().global_env) if is_object(x) else None
    return found is not None and type(found[0]) is Closure


def _elements(x: Atomic, view: View, room: int | None) -> str:
    """The first elements. Strings fill `room`, if that is given."""
    count = round(2.5 * view.vec_len)
    if type(x) is Character:
        count = round(view.vec_len)
        if room is not None:
            sizes = [1 + display_width(_quoted(text, view)) for text in x.data[:room]]
            count = max(1, int((np.cumsum(sizes) < room).sum()))
    elif type(x) is not Integer and not (
        type(x) is Double and _are_round(x.data[:count], view.digits_d)
    ):
        count = round({Logical: 1.5, Double: 1.25, Complex: 0.75, Raw: 1}[type(x)] * view.vec_len)
    first = type(x)(x.data[:count])
    if type(x) is Character:
        texts = [_quoted(text, view) for text in first.data]
    elif inherits(x, "roman", "hexmode", "octmode"):
        texts = as_strings(call("format", set_class(first, *explicit_class(x))))
    elif type(x) in (Double, Integer) and _has_own_subsetting(x):
        part = call("[", x, Integer(np.arange(1, len(first) + 1)))
        texts = as_strings(
            call("format", part, trim=True, drop0trailing=True, digits=view.digits_d)
        )
    elif view.formatNum is not None and type(x) in (Double, Integer):
        texts = as_strings(call(view.formatNum, first, digits=view.digits_d))
    else:
        texts = as_strings(format_default(first, True, view.digits_d, drop0trailing=True))
    return " ".join(spelt_out(texts)) + " ..." * (len(x) > count)


def _extent(x: Atomic, view: View) -> str:
    dim = dim_of(x)
    if dim is not None:
        ranges = ", ".join("0 " if n == 0 else "1" if n == 1 else f"1:{n}" for n in dim)
        return f"[{ranges}{'(1d)' * (len(dim) == 1)}]" if dim != (1,) else "[1(1d)]"
    return f"[1:{len(x)}]" if view.give_length else ""


def _factor_head(x: Value, view: View) -> str:
    levels, ordered = levels_of(x), inherits(x, "ordered")
    ends = np.cumsum([3 + display_width(str(level or "")) for level in levels[:_LEVELS_WIDTH]])
    count = min(int((ends <= _LEVELS_WIDTH).sum()) + 1, len(levels))
    shown = [_quoted(level, view) for level in as_strings(get_attr(x, "levels"))[:count]]
    listing = ("<" if ordered else ",").join(shown + [".."] * (count < len(levels)))
    extent = _extent(x, view) if dim_of(x) else ""
    lead = f"{'Ord.factor' if ordered else 'Factor'}{extent} w/ {len(levels)} level"
    return f"{lead}{'s' * (len(levels) != 1)}{' ' * bool(levels)}{listing}:"


def _show_atomic(x: Atomic, view: View, fill: bool) -> set[str]:
    hidden = {"dim", "class"}
    if is_factor(x):
        head = _factor_head(x, view)
        hidden.add("levels")
    elif inherits(x, "ts") and (times := get_attr(x, "tsp")) is not None:
        start, end = (format_number(time, view.digits_d) for time in as_doubles(times)[:2])
        head = f"Time-Series {_extent(x, view)} from {start} to {end}:"
        hidden.add("tsp")
    else:
        head = _TYPE_NAMES.get(type(x), "raw")
        if "names" in attrs_of(x) and dim_of(x) is None:
            head = "Named " + head
        if inherits(x, "difftime"):
            head = "num"
        if is_object(x):
            head = f"'{explicit_class(x)[0]}' {head}"
        if dim_of(x) is not None or len(x) > 1 or (not len(x) and not view.give_length):
            head += " " * bool(len(x)) + _extent(x, view)
        elif not len(x):
            head += "(0)"
    room = view.width - 5 - 3 * view.nest_lev - (len(head) if view.give_head else 3)
    write(f" {head} " * view.give_head + _elements(x, view, room if fill else None) + "\n")
    return hidden


def _show_components(x: List, view: View, mark: str, **changes: Any) -> None:
    if view.nest_lev >= view.max_level:
        return
    names = pad_all(spelt_out(names_of(x) or [""] * len(x)))
    for name, element in zip(names[: view.list_len], x.data, strict=False):
        write(f"{view.indent_str}{mark}{name}:")
        _show_part(element, view.inner(**changes))
    if len(x) > view.list_len:
        write(f"{view.indent_str} [list output truncated]\n")


def _class_lead(x: Value) -> str:
    classes = explicit_class(x)
    listing = ", ".join(f"'{name}'" for name in classes)
    return f"Class{'es' * (len(classes) > 1)} {listing} " if classes else ""


def _show_list(x: List, view: View, mark: str, no_list: bool) -> set[str]:
    if not len(x):
        if not is_data_frame(x):
            write(f" {'Named ' * ('names' in attrs_of(x))}list()\n")
        return {"names", "class", "row.names"} if is_data_frame(x) else {"names"}
    hidden = {"names", "class", "row.names"} if is_data_frame(x) else {"names"}
    if inherits(x, "numeric_version") or (
        not no_list and is_object(x) and as_int(call("length", x)) != len(x)
    ):
        write(f"{_class_lead(x)} hidden list of {len(x)}\n")
        hidden.add("class")
    elif not no_list:
        write(f"{'Dotted pair list' if type(x) is Pairlist else 'List'} of {len(x)}\n")
    _show_components(x, view, mark)
    return hidden


def _code_text(x: Value, view: View) -> str:
    if type(x) is Symbol or x is MISSING:
        return " symbol " + ("" if x is MISSING else x.name)
    if type(x) is Expression:
        count = round(0.75 * view.vec_len)
        names = names_of(x)
        first = Expression(x.data[:count], {"names": Character(names[:count])} if names else None)
        text = " ".join(code_lines(first, False))
        return "  " + text + " ..." * (len(x) > count)
    lines = as_strings(
        call("deparse", x.with_attrs(None), width_cutoff=min(500, max(20, view.width - 10)))
    )
    if x.name == "{":
        steps = "; ".join(line.strip() for line in lines[1:-1])
        return f" language {{  {steps} }}" if steps else " language { }"
    count = view.deparse_lines
    text = _shortened(" ".join(lines[:count]), view) + " ..." * (len(lines) > count)
    return (' language, mode "(": ' if x.name == "(" else " language ") + text


def _show_formal(x: Value, view: View) -> None:
    names = [*as_strings(call("slotNames", x)), *attrs_of(x)]
    slots = {name: get_attr(x, name) for name in names if name != "class" and name in attrs_of(x)}
    if isinstance(x, (Atomic, List, Function)):
        slots = {".Data": x.with_attrs(None), **slots}
    package = as_str(get_attr(get_attr(x, "class"), "package"))
    count = f"{len(slots)} slot{'s' * (len(slots) != 1)}"
    write(f"Formal class '{explicit_class(x)[0]}' [package \"{package}\"] with {count}\n")
    parts = [None if slot is Symbol("\x01NULL\x01") else slot for slot in slots.values()]
    inner = view._replace(indent_str=view.indent_str + " ..")
    _show_components(List(parts, {"names": Character(list(slots))}), inner, "@ ")


def _show(
    x: Value, view: View, mark: str = "$ ", no_list: bool = False, fill: bool = False
) -> None:
    x = box(x)
    hidden = {"class"}
    if x is None:
        write(" NULL\n")
    elif is_formal_instance(x):
        return _show_formal(x, view)
    elif isinstance(x, Function):
        shape = call("args", x)
        cutoff = max(20, min(500, view.width - 10))
        head = "\n".join(code_lines(x) if shape is None else deparse(shape, cutoff)[:-1])
        write(head + " \n")
        hidden = set()
    elif isinstance(x, Atomic):
        hidden = _show_atomic(x, view, fill)
    elif isinstance(x, (Call, Symbol, Expression)) or x is MISSING:
        write(_class_lead(x) + _code_text(x, view) + "\n")
        if is_object(x):
            view = view._replace(indent_str=view.indent_str + " ..")
        hidden = {"class", "names", "srcref", "srcfile", "wholeSrcref"}
    elif isinstance(x, List):
        hidden = _show_list(x, view, mark, no_list)
    elif isinstance(x, Environment):
        write(f"{_class_lead(x)}{environment_text(x)} \n")
    else:
        write(f"<{type_of(x)}> \n")
    if view.give_attr:
        for name, attribute in attrs_of(x).items():
            if name not in hidden:
                write(f'{view.indent_str}- attr(*, "{name}")=')
                attribute = row_names_of(x) if name == "row.names" else attribute
                _show_part(attribute, view.inner(give_head=True, give_length=True))


def _setting(given: Any, name: str, default: Value) -> Value:
    return field(option("str"), name, default) if given is MISSING else given


def _fitted(line: str, width: int, wrap: bool) -> list[str]:
    if wrap:
        return wrap_paragraph(line, width, 0, 3)
    if len(line) <= width:
        return [line]
    start = line[: width - 2]
    return [start[:-1] + '"..' if start.count('"') % 2 else start + ".."]


@builtin("str", dispatch="generic", visible=False)
def str_default(
    object: Value,
    max_level: Value = NA,
    vec_len: float | Missing = MISSING,
    digits_d: int | Missing = MISSING,
    nchar_max: int = 128,
    give_attr: bool = True,
    drop_deparse_attr: bool = True,
    give_head: bool = True,
    give_length: bool | Missing = MISSING,
    width: int | Missing = MISSING,
    nest_lev: int = 0,
    indent_str: str | Missing = MISSING,
    comp_str: str = "$ ",
    no_list: bool = False,
    envir: Value = None,
    strict_width: str | Missing = MISSING,
    formatNum: Value = None,
    list_len: int | Missing = MISSING,
    deparse_lines: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Show how a value is built: its type, its size and its first elements.

    object: any value.
    max.level: how deep to go into nested lists.
    vec.len: scales how many elements of each vector show.
    digits.d: the significant digits of numbers.
    give.attr: whether attributes show.
    list.len: the most elements of a list to show.

    Example:
        str(iris)
    """
    view = View(
        as_float(default(max_level, NA)),
        as_float(_setting(vec_len, "vec.len", 4)),
        as_int(_setting(digits_d, "digits.d", 3)),
        nchar_max,
        give_attr,
        give_head,
        give_head if give_length is MISSING else give_length,
        int_option("width") if width is MISSING else width,
        nest_lev,
        "..".join(" " * (nest_lev + 1)) if indent_str is MISSING else indent_str,
        as_int(_setting(list_len, "list.len", 99)),
        formatNum,
        as_int(deparse_lines or 1 + nchar_max // min(int_option("width"), nchar_max)),
    )
    fitting = as_str(_setting(strict_width, "strict.width", "no"))
    if "no".startswith(fitting):
        return _show(object, view, comp_str, no_list, vec_len is MISSING)
    with current().console.capture() as captured:
        _show(object, view, comp_str, no_list)
    for line in captured.getvalue().splitlines():
        write_lines(*_fitted(line, view.width, "wrap".startswith(fitting)))
