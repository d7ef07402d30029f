"""`str` for data frames and dates, its options, and `ls.str`."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    Missing,
    Value,
    as_bool,
    as_float,
    as_int,
    as_strings,
    explicit_class,
    get_attr,
    row_count,
)


@builtin("str.data.frame", visible=False)
def str_data_frame(object: Value, dots: Dots = NO_DOTS) -> None:
    """Show a data frame's size, and the type and first values of each column."""
    others = [name for name in explicit_class(object) if name != "data.frame"]
    if others:
        write(f"Classes {', '.join(as_strings(call('sQuote', Character(others))))} and ")
    count = len(object)
    columns = f"{count} variable{'s' * (count != 1)}{':' * (count > 0)}"
    write(f"'data.frame':\t{row_count(object)} obs. of  {columns}\n")

    settings = {} if "give.length" in dots.names else {"give_length": False}
    call("str.default", object, dots, no_list=True, **settings)


@builtin("str.Date", "str.POSIXt", visible=False)
def str_date(object: Value, dots: Dots = NO_DOTS) -> None:
    """Show the first of some dates or times."""
    count, name = as_int(call("length", object)), explicit_class(object)[0]
    if not count:
        return call("str.default", object, dots)
    first = call("[", object, Integer(np.arange(min(count, 1000)) + 1))
    extent = f"[1:{count}]" if as_bool(dots.get("give.length", True)) else ""
    write(f" {name}{extent}, format: ")
    shown = (as_float(dots.get("vec.len")) - 1) // 2 + 1 if "vec.len" in dots.names else MISSING
    texts = Character(as_strings(call("format", first)))
    call("str.default", texts, dots.without("vec.len", "give.head"), give_head=False, vec_len=shown)


@builtin("strOptions")
def str_options(
    strict_width: str = "no",
    digits_d: Value = 3,
    vec_len: Value = 4,
    list_len: Value = 99,
    deparse_lines: Value = None,
    drop_deparse_attr: bool = True,
    formatNum: Value = None,
) -> Value:
    """A value for `options(str = )`."""
    return {
        "strict.width": strict_width,
        "digits.d": digits_d,
        "vec.len": vec_len,
        "list.len": list_len,
        "deparse.lines": deparse_lines,
        "drop.deparse.attr": drop_deparse_attr,
        "formatNum": formatNum,
    }


@builtin("ls.str", "lsf.str")
def ls_str(
    ctx: Context,
    pos: Value = -1,
    name: Value = MISSING,
    envir: Value = MISSING,
    all_names: bool = False,
    pattern: Value = MISSING,
    mode: str | Missing = MISSING,
) -> Value:
    """The names of variables, which print with the `str` of each; `lsf.str` lists functions."""
    if envir is MISSING:
        envir = ctx.env if pos == -1 else call("as.environment", pos)
    if mode is MISSING:
        mode = "function" if ctx.generic == "lsf.str" else "any"
    names = as_strings(call("ls", envir=envir, all_names=all_names, pattern=pattern))
    kept = [n for n in names if call("exists", n, envir=envir, mode=mode, inherits=False)]
    return Character(kept, {"envir": envir, "mode": mode, "class": "ls_str"})


@builtin("print.ls_str", visible=False)
def print_ls_str(
    x: Value, max_level: Value = 1, give_attr: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Show each variable's name and structure."""
    for name in as_strings(x):
        write(f"{name} : ")
        value = get_attr(x, "envir").get(name)
        if value is MISSING:
            write("<missing>\n")
        else:
            call("str", value, dots, max_level=max_level, give_attr=give_attr)
    return x
