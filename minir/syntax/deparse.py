"""R values to source text."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from minir.formatting.strings import escape
from minir.values import (
    MISSING,
    Atomic,
    Attributes,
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
    S4Object,
    Symbol,
    Value,
    as_str,
    attrs_of,
    box,
    get_attr,
    is_call,
    names_of,
    type_of,
)
from minir.values.number_text import scientific_penalty

from .constants import Control, double_text, element_texts, range_text
from .writer import CodeWriter, Enough

DEFAULT_CONTROL = frozenset({"keepNA", "keepInteger", "niceNames", "showAttributes"})


def _are_nice(names: Sequence[str | None], is_atomic: bool) -> bool:
    """Whether names survive being written as argument names."""
    if is_atomic and ("recursive" in names or "use.names" in names):
        return False
    return any(names) and None not in names


class _ValueWriter(CodeWriter):
    def value(self, value: Value, following: int = 0) -> None:
        kind = type(value)
        if kind is Symbol and "quoteExpressions" not in self.control:
            self.put(self.symbol(value.name))
        elif kind is Call or kind is Symbol:
            self._language(value, following)
        elif kind is float and value == value:
            self.put(double_text(value, self.control))
        elif kind is str:
            self.put(escape(value, '"'))
        elif value is None:
            self.put("NULL")
        elif value is MISSING:
            self.put("")
        elif isinstance(value, (Environment, Dots)):
            self.put(f"<{type_of(value)}>")
        elif kind is S4Object or get_attr(get_attr(value, "class"), "package") is not None:
            self._formal_instance(value)
        else:
            self._with_attributes(box(value))

    def _language(self, expr: Value, following: int) -> None:
        control = self.control
        if "quoteExpressions" not in control:
            return self.call(expr, following)
        self.control = frozenset(control) - {"quoteExpressions"}
        quoted = not is_call(expr, "~") or not expr.attrs
        self.put("quote(" * quoted)
        self.value(expr)
        self.put(")" * quoted)
        self.control = control

    def _with_attributes(self, value: Value) -> None:
        attrs = {name: attr for name, attr in attrs_of(value).items() if name != "srcref"}
        names = None
        if names_of(value) and ("niceNames" in self.control or type(value) is Pairlist):
            names = names_of(value) or []
            is_atomic = isinstance(value, Atomic)
            if _are_nice(names, is_atomic) and not (is_atomic and range_text(value)):
                attrs.pop("names", None)
            else:
                names = None
        if "showAttributes" not in self.control:
            attrs = {}
        if attrs:
            self.put("structure(")
        if isinstance(value, Atomic):
            self._atomic(value, names)
        elif isinstance(value, List):
            self._list(value, names)
        else:
            self._function(value)
        if attrs:
            self._attributes(attrs)

    def _attributes(self, attrs: Attributes) -> None:
        for name, attr in attrs.items():
            self.put(f", {self.tag(name)} = ")
            self.value(attr)
        self.put(")")

    def _atomic(self, vector: Atomic, names: Sequence[str] | None) -> None:
        count = len(vector)
        if not count:
            return self.put(f"{'numeric' if vector.kind == 'double' else vector.kind}(0)")
        if text := range_text(vector):
            return self.put(text)
        limit = self.max_lines * (self.cutoff + 1) if self.max_lines > 0 else None
        texts = element_texts(vector, self.control, limit)
        if names:
            texts = [
                f"{self.tag(name)} = {text}" if name else text
                for name, text in zip(names, texts, strict=False)
            ]
        openers = "as.raw(" * (type(vector) is Raw) + "c(" * bool(count > 1 or names)
        self.put(openers)
        for at, text in enumerate(texts, 1):
            self.put(text if at == count else text + ", ")
            if count > 1 and self.is_full():
                self.end_line()
        self.put(")" * openers.count("("))

    def _list(self, vector: List, names: Sequence[str] | None) -> None:
        control = self.control
        opener = f"{vector.kind}("
        if type(vector) is Pairlist and any(element is MISSING for element in vector.data):
            opener = "as.pairlist(alist("
        if opener not in ("list(", "pairlist("):
            self.control = frozenset(control) - {"quoteExpressions"}

        self.put(opener)
        indented = False
        for at, element in enumerate(vector.data):
            if at:
                self.put(", ")
            if type(vector) is not Pairlist:
                indented = self.break_if_full(indented)
            if names and names[at]:
                self.put(f"{self.tag(names[at])} = ")
            self.value(element)
        self.indent -= indented
        self.put(")" * opener.count("("))
        self.control = control

    def _function(self, function: Function) -> None:
        name = getattr(function, "name", "")
        if function.kind != "closure":
            return self.put(f'.Primitive("{name}")')
        formals = function.formals()
        if getattr(function, "dispatch", None) == "generic":
            formals = {key: MISSING for at, key in enumerate(formals) if not at or key == "..."}
            body = Call(Symbol("UseMethod"), [name])
        elif type(function) is Closure:
            if function.definition.source and "useSource" in self.control:
                return self.source(function.definition.source)
            body = function.definition.body
        else:
            body = Call(Symbol(".Builtin"), [name] if name else [])
        control = self.control
        self.control = frozenset(control) - {"quoteExpressions"}
        self.put("function (")
        self.arguments(formals, formals.values(), formal=True)
        self.put(") ")
        self.end_line()
        self.value(body)
        self.control = control

    def _formal_instance(self, instance: Value) -> None:
        slots = dict(attrs_of(instance))
        name = as_str(slots.pop("class", "S4"))
        if type(instance) is not S4Object:
            slots = {".Data": instance.with_attrs(None)} | slots
        self.put("new(")
        self.value(Character([name]))
        indented = False
        for slot, value in slots.items():
            self.put(", ")
            indented = self.break_if_full(indented)
            self.put(f"{self.tag(slot)} = ")
            self.value(None if value is Symbol("\x01NULL\x01") else value)
        self.indent -= indented
        self.put(")")


def deparse(
    value: Value,
    cutoff: int = 60,
    control: Control = DEFAULT_CONTROL,
    max_lines: int = -1,
    backtick: bool | None = None,
) -> list[str]:
    """The lines of code for a value. A line breaks at the first chance after `cutoff` columns.

    `backtick` quotes odd names; by default, only in calls, expressions and functions.
    """
    if backtick is None:
        backtick = isinstance(value, (Call, Expression, Function))
    settings = cutoff, control, max_lines, backtick, scientific_penalty()
    if type(value) is Call and value.deparsed and value.deparsed[0] == settings:
        return value.deparsed[1].copy()
    writer = _ValueWriter(cutoff, control, max_lines, backtick)
    with contextlib.suppress(Enough):
        writer.value(value)
        writer.end_line()
    if type(value) is Call:
        value.deparsed = settings, writer.lines.copy()
    return writer.lines


def deparse_line(
    value: Value, control: Control = DEFAULT_CONTROL, backtick: bool | None = None
) -> str:
    """R's `deparse1`."""
    return " ".join(deparse(value, 500, control, -1, backtick))
