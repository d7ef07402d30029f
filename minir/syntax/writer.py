"""Writing calls and function definitions as lines of code, broken where R breaks them."""

from __future__ import annotations

from collections.abc import Iterable

from minir.formatting.strings import backtick, escape, is_syntactic
from minir.values import MISSING, Call, Closure, Pairlist, Symbol, Value, is_call, names_of

from .constants import Control
from .precedence import BINARY, POSTFIX, UNARY, Operator, binary_operator, needs_parentheses

_PRIMITIVES = """
    c list switch return rep max min sum prod range any all abs sqrt exp log round signif floor
    ceiling length names dim dimnames class attr attributes invisible quote substitute expression
    call on.exit missing seq_len seq_along seq.int as.numeric as.double as.integer as.character
    as.logical as.call is.null is.na cumsum unclass nzchar sin cos tan crossprod UseMethod
"""
_INLINING = frozenset(_PRIMITIVES.split())
"""In the arguments of these, R keeps an `if` on one line."""


class Enough(Exception):
    """As many lines have been written as were asked for."""


class CodeWriter:
    """Writes language; a subclass says how to write the other values."""

    def __init__(self, cutoff: int, control: Control, max_lines: int, backticks: bool) -> None:
        self.backticks = backticks
        self.cutoff = cutoff
        self.control = control
        self.max_lines = max_lines
        self.lines: list[str] = []
        self.line = ""
        self.indent = 0
        self.in_braces = 0
        self.inlined = 0

    def value(self, value: Value, following: int = 0) -> None:
        raise NotImplementedError

    def symbol(self, name: str) -> str:
        return backtick(name) if self.backticks else name

    def tag(self, name: str) -> str:
        """The name of an argument or element."""
        return name if is_syntactic(name) else escape(name, "`" if self.backticks else '"')

    def put(self, text: str) -> None:
        if not self.line and self.indent:
            self.line = " " * (4 * min(self.indent, 4) + 2 * max(self.indent - 4, 0))
        self.line += text

    def end_line(self) -> None:
        self.lines.append(self.line)
        self.line = ""
        if len(self.lines) == self.max_lines:
            raise Enough

    def is_full(self) -> bool:
        line = self.line
        return (len(line) if line.isascii() else len(line.encode(errors="replace"))) > self.cutoff

    def break_if_full(self, indented: bool = False) -> bool:
        """Returns whether this construct has now indented its continuation lines."""
        if not self.is_full():
            return indented
        self.indent += not indented
        self.end_line()
        return True

    def arguments(self, names: Iterable[str], args: Iterable[Value], formal: bool = False) -> None:
        indented = False
        for at, (name, arg) in enumerate(zip(names, args, strict=True)):
            if at:
                self.put(", ")
                indented = self.break_if_full(indented)
            if name:
                self.put(self.tag(name) + ("" if formal and arg is MISSING else " = "))
            self.value(arg)
        self.indent -= indented

    def source(self, text: str) -> None:
        first, *rest = text.split("\n")
        self.put(first)
        for line in rest:
            self.end_line()
            self.put(line)

    def parenthesized(self, value: Value) -> None:
        self.put("(")
        self.value(value)
        self.put(")")

    def operand(self, outer: Operator, operand: Value, is_left: bool, following: int = 0) -> None:
        if needs_parentheses(outer, operand, is_left, following):
            self.parenthesized(operand)
        else:
            self.value(operand, outer.precedence if is_left else following)

    def call(self, call: Call, following: int) -> None:
        name, args = call.name, call.args
        if operator := binary_operator(call):
            self._binary(call, operator, following)
        elif len(args) == 1 and name in UNARY:
            self.put(name)
            self.operand(UNARY[name], args[0], False, following)
        elif name in ("[", "[[") and args:
            self.operand(POSTFIX, args[0], True)
            self.put(name)
            self.arguments(call.names[1:], args[1:])
            self.put("]" * len(name))
        elif name == "(" and len(args) == 1:
            self.parenthesized(args[0])
        elif name == "{":
            self._block(args)
        elif name == "if" and len(args) in (2, 3):
            self._conditional(args)
        elif name == "for" and len(args) == 3 and type(args[0]) is Symbol:
            self._pieces(("for (", " in ", ") "), args)
        elif name == "while" and len(args) == 2:
            self._pieces(("while (", ") "), args)
        elif name == "repeat" and len(args) == 1:
            self._pieces(("repeat ",), args)
        elif name in ("break", "next") and not args:
            self.put(name)
        elif name == "function" and len(args) > 1 and isinstance(args[0], Pairlist | None):
            self._definition(call)
        else:
            self._prefix_call(call)

    def _binary(self, call: Call, operator: Operator, following: int) -> None:
        # A loop, since a long formula nests to the left deeper than Python recurses.
        chain = [(call, operator)]
        while (inner := binary_operator(left := chain[-1][0].args[0])) and not left.attrs:
            if needs_parentheses(chain[-1][1], left, True):
                break
            chain.append((left, inner))
        self.operand(chain[-1][1], left, True)
        while chain:
            link, operator = chain.pop()
            self.put(f"{operator.spacing}{link.name}{operator.spacing}")
            indented = operator.breaks and self.break_if_full()
            right = link.args[1]
            if link.name == "$" and type(right) is str and is_syntactic(right):
                self.put(right)
            else:
                self.operand(
                    operator, right, False, chain[-1][1].precedence if chain else following
                )
            self.indent -= indented

    def _pieces(self, leads: tuple[str, ...], args: tuple[Value, ...]) -> None:
        for lead, arg in zip(leads, args, strict=False):
            self.put(lead)
            self.value(arg)

    def _block(self, statements: tuple[Value, ...]) -> None:
        self.put("{")
        self.in_braces += 1
        self.indent += 1
        self.end_line()
        for statement in statements:
            self.value(statement)
            self.end_line()
        self.indent -= 1
        self.in_braces -= 1
        self.put("}")

    def _conditional(self, args: tuple[Value, ...]) -> None:
        self._pieces(("if (",), args)
        self.put(") ")
        spread = self.in_braces and not self.inlined
        hanging = bool(spread) and not is_call(args[1], "{")
        if hanging:
            self.end_line()
        self.indent += hanging
        self.value(args[1])
        self.indent -= hanging
        if len(args) == 3:
            if spread:
                self.end_line()
            self.put("else " if spread else " else ")
            self.value(args[2])

    def _definition(self, call: Call) -> None:
        if call.source and "useSource" in self.control:
            return self.source(call.source)
        formals, body = call.args[:2]
        self.put("function(")
        if formals is not None:
            self.arguments(names_of(formals) or (), formals.data, formal=True)
        self.put(") ")
        self.value(body)

    def _prefix_call(self, call: Call) -> None:
        head = call.function
        if type(head) is Symbol:
            self.put(self.symbol(head.name))
        elif type(head) is str:
            self.put(escape(head, '"'))
        elif type(head) is Closure:
            self.parenthesized(head)
        else:
            self.operand(POSTFIX, head, True)
        inlines = call.name in _INLINING
        self.put("(")
        self.inlined += inlines
        # Unbracketed, an assignment by `=` would read as a named argument.
        args = [
            Call(Symbol("("), [arg]) if binary_operator(arg) is BINARY["="] else arg
            for arg in call.args
        ]
        self.arguments(call.names, args)
        self.inlined -= inlines
        self.put(")")
