"""`print` for every basic type."""

from __future__ import annotations

from minir.formatting.elements import Style, element_texts, environment_text
from minir.formatting.layout import atomic_lines, omission
from minir.formatting.strings import backtick, escape
from minir.runtime import (
    Builtin,
    Context,
    Promise,
    builtin,
    call,
    call_with,
    int_option,
    write,
    write_lines,
)
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Closure,
    Dots,
    Environment,
    Expression,
    Function,
    List,
    Pairlist,
    Raw,
    RError,
    S4Object,
    Symbol,
    Value,
    as_int,
    as_integers,
    as_str,
    as_strings,
    attrs_of,
    box,
    current,
    dim_of,
    explicit_class,
    get_attr,
    is_character,
    is_data_frame,
    is_factor,
    is_object,
    keep_attrs,
    length_of,
    names_of,
    row_names_of,
    type_of,
)
from minir.values.environments import SYNTAX_NAMES

_LONGEST_CELL = 99
_LONGEST_TAG = 256
_OPERATORS = ("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">", "<=", ">=", "&", "|", "!")


def checked_digits(digits: Value, error: str = "invalid printing digits {}") -> int:
    """The `digits` argument of `print` and `format`; NULL is the option."""
    if digits is None:
        return int_option("digits")
    count = digits if type(digits) is int else int([*as_integers(digits), NA_INTEGER][0])
    if not 1 <= count <= 22:
        raise RError(error.format(count))
    return count


def shown_digits(digits: Value, fewer: int = 3) -> int:
    """The digits that a summary or model prints with: fewer than the option, unless given."""
    if digits is MISSING or digits is None:
        return max(3, int_option("digits") - fewer)
    return as_int(digits)


def default_style() -> Style:
    """The style that the options ask for."""
    return Style(int_option("digits"), width=int_option("width"), max=int_option("max.print"))


def is_formal_instance(value: Value) -> bool:
    return type(value) is S4Object or (
        get_attr(get_attr(value, "class"), "package") is not None
        and current().formal_classes is not None
    )


def code_lines(value: Value, use_source: bool = True) -> list[str]:
    """Code or a function as `print` shows it."""
    if type(value) is Closure and use_source and value.definition.source is not None:
        return value.definition.source.split("\n")
    if value is MISSING:
        return [""]
    if type(value) is Symbol:
        return [backtick(value.name)]
    from minir.syntax.deparse import DEFAULT_CONTROL, deparse

    bare = value.with_attrs(keep_attrs(value, ["names"])) if value.attrs else value
    control = DEFAULT_CONTROL - {"showAttributes"} if type(value) is Call else DEFAULT_CONTROL
    return deparse(bare, 60, control | {"useSource"} if use_source else control)


def _function_lines(function: Function, use_source: bool) -> list[str]:
    if isinstance(function, Builtin) and function.primitive:
        is_keyword = function.name in SYNTAX_NAMES and function.name not in _OPERATORS
        shape = None if is_keyword else call("args", function)
        head = "" if shape is None else "\n".join(code_lines(shape)[:-1]) + " "
        return [f'{head}.Primitive("{function.name}")']
    env = getattr(function, "env", None)
    home = [] if env is None or env is current().global_env else [environment_text(env)]
    return [*code_lines(function, use_source), *home]


def _cell_text(element: Value, style: Style) -> str:
    """What a matrix of lists shows for one element."""
    element = box(element)
    count = length_of(element)
    if is_object(element):
        formatted = as_strings(call("format", element))
        if len(formatted) == 1:
            return formatted[0] or "NA"
        return f"{explicit_class(element)[0]},{count}"
    if isinstance(element, Atomic) and count == 1 and type(element) is not Raw:
        if type(element) is Character and element.data[0] is None:
            element = Character(["NA"])
        if type(element) is Character and len(text := element.data[0]) > _LONGEST_CELL:
            return escape(text[:_LONGEST_CELL], '"' if style.quote else "") + " [truncated]"
        return element_texts(type(element), element.data, style)[0][0]
    if isinstance(element, (Atomic, List)) and type(element) is not Expression:
        return f"{'numeric' if element.kind == 'double' else element.kind},{count}"
    return "NULL" if element is None else "expression" if type(element) is Call else "?"


class Printer:
    """Prints a value and all that it holds. `passed` goes on to the methods of its parts."""

    def __init__(self, style: Style, passed: Dots = NO_DOTS, use_source: bool = True) -> None:
        self.style = style
        self.passed = passed
        self.use_source = use_source

    def part(self, value: Value, tag: str) -> None:
        if is_formal_instance(value):
            call("show", value)
        elif is_object(value) or isinstance(value, Function):
            held = Promise(Symbol("x"), current().calling_env, value)
            call_with("print", [held, *self.passed.values], ("", *self.passed.names))
        else:
            self.whole(value, tag)

    def whole(self, value: Value, tag: str = "") -> None:
        value = box(value)
        if isinstance(value, Atomic):
            write_lines(*atomic_lines(value, self.style))
        elif value is None:
            write("NULL\n")
        elif isinstance(value, (Expression, Call, Symbol)) or value is MISSING:
            write_lines(*code_lines(value))
        elif isinstance(value, List):
            self._list(value, tag)
        elif isinstance(value, Function):
            write_lines(*_function_lines(value, self.use_source))
        elif isinstance(value, Environment):
            write_lines(environment_text(value))
        else:
            write("<S4 Type Object>\n" if type(value) is S4Object else f"<{type_of(value)}>\n")
        self._attributes(value, tag)

    def _list(self, value: List, tag: str) -> None:
        if len(dim_of(value) or ()) > 1:
            cells = Character([_cell_text(cell, self.style) for cell in value.data], value.attrs)
            write_lines(*atomic_lines(cells, self.style, verbatim=True))
            return
        names, total = names_of(value), len(value)
        if not total:
            write("NULL\n" if type(value) is Pairlist else f"{'named ' * (names == [])}list()\n")
        count = total if total <= self.style.max + 1 else self.style.max
        for at, element in enumerate(value.data[:count]):
            name = names[at] if names else ""
            step = "$<NA>" if name is None else f"${backtick(name)}" if name else f"[[{at + 1}]]"
            inner = tag + step
            if len(inner) > _LONGEST_TAG:
                inner = tag + "$..." if len(tag) <= _LONGEST_TAG else tag
            write(inner + "\n")
            self.part(element, inner)
            write("\n")
        if count < total:
            write_lines(omission(f"{total - count} entries"))

    def _attributes(self, value: Value, tag: str) -> None:
        attrs = attrs_of(value)
        if not attrs:
            return
        hidden = {"comment", "srcref", "srcfile", "wholeSrcref"}
        if "dim" in attrs:
            hidden |= {"dim", "dimnames"}
        if isinstance(value, (Atomic, List)) and length_of(attrs.get("dim")) < 2:
            hidden.add("names")
        if is_factor(value):
            hidden.add("levels")
        elif is_data_frame(value):
            hidden.add("row.names")
        for name, attribute in attrs.items():
            if name not in hidden:
                inner = f'{tag if tag.endswith(")") else ""}attr(,"{escape(name)}")'
                write(inner + "\n")
                self.part(row_names_of(value) if name == "row.names" else attribute, inner)


@builtin("print", dispatch="generic", visible=False)
def print_default(
    ctx: Context,
    x: Value,
    digits: Value = None,
    quote: bool = True,
    na_print: Value = None,
    print_gap: int | None = None,
    right: bool = False,
    max: int | None = None,
    width: int | None = None,
    useSource: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Show a value, and return it invisibly.

    x: any value.
    digits: the significant digits that each number gets at least.
    quote: whether strings have quotes around them.
    na.print: the text for a missing value.
    print.gap: the spaces between columns.
    right: whether strings are aligned on the right.
    max: the most entries to show.
    width: the characters that a line may hold.
    useSource: whether a function shows as it was typed.

    Example:
        print(pi, digits = 3)
        print(c("a", "b"), quote = FALSE)
    """
    style = default_style()
    if len(ctx.args) == 1:
        if is_formal_instance(x):
            call("show", x)
        else:
            Printer(style).whole(x)
        return x
    if na_print is not None and not (is_character(na_print) and length_of(na_print) == 1):
        raise RError("invalid 'na.print' specification")
    if print_gap is not None and print_gap < 0:
        raise RError("'gap' must be non-negative integer")
    if max is not None and max < 0:
        raise RError("invalid 'max' argument")
    if width is not None and not 10 <= width <= 10000:
        raise RError("invalid printing width")
    style = Style(
        checked_digits(digits),
        quote,
        None if na_print is None else as_str(na_print),
        right,
        1 if print_gap is None else print_gap,
        width or style.width,
        style.max if max is None else max,
    )
    passed = dots
    if not isinstance(x, Atomic) or x.attrs:
        settings = {"digits": digits, "quote": quote, "na.print": na_print, "right": right}
        settings |= {"print.gap": print_gap, "max": max, "width": width, "useSource": useSource}
        given = {name: value for name, value in settings.items() if ctx.supplied(name)}
        passed = Dots([*given.values(), *dots.values], [*given, *dots.names])
    Printer(style, passed, useSource).whole(x)
    return x


@builtin("print.function", visible=False)
def print_function(x: Value, useSource: bool = True, dots: Dots = NO_DOTS) -> Value:
    """Show a function's code."""
    Printer(default_style(), dots, useSource).whole(x)
    return x
