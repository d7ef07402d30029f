"""Expanding a model formula into its terms, by the rules of Wilkinson and Rogers (1973)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from minir.runtime import call
from minir.values import (
    Attributes,
    Call,
    Character,
    Integer,
    Pairlist,
    RError,
    Symbol,
    Value,
    as_strings,
    is_call,
    make_call,
    make_matrix,
)

DOT = Symbol(".")
_PRECEDENCE = {"+": 0, "-": 0, "*": 1, "/": 1, "%in%": 2, ":": 2, "^": 3}


def code_text(expr: Value, backtick: bool = True, control: Value = None) -> str:
    """An expression on one line, as the label of a variable or term."""
    if type(expr) is Symbol and not backtick:
        return expr.name
    lines = call("deparse", expr, width_cutoff=500, backtick=True, control=control)
    return " ".join(as_strings(lines))


def sum_of(parts: Iterable[Value]) -> Value:
    """The expression `a + b + ...`."""
    return reduce(lambda left, right: make_call("+", left, right), parts)


def replace_dot(expr: Value, value: Value) -> Value:
    """Put an expression in the place of `.`, in parentheses where an operator needs them."""
    if expr is DOT:
        return value
    if type(expr) is not Call:
        return expr
    inner = _PRECEDENCE.get(value.name or "") if type(value) is Call else None
    outer = _PRECEDENCE.get(expr.name or "")
    binds_tighter = inner is not None and outer is not None and inner < max(outer, 1)
    filler = make_call("(", value) if binds_tighter and expr.name != "+" else value
    args = [filler if arg is DOT else replace_dot(arg, value) for arg in expr.args]
    return Call(expr.function, args, expr.names)


def symbols_in(expr: Value) -> list[str]:
    """The names of the variables that an expression mentions."""
    if type(expr) is Symbol:
        return [expr.name]
    return [name for arg in expr.args for name in symbols_in(arg)] if type(expr) is Call else []


class _Expander:
    """Each term is a set of variables, held as the bits of an integer."""

    def __init__(self, columns: Sequence[str] | None, dot_is_name: bool) -> None:
        self.columns = columns
        self.dot_is_name = dot_is_name
        self.variables: dict[str, Value] = {}
        self.intercept = True
        self.saw_dot = False

    def bit(self, expr: Value) -> int:
        label = code_text(expr)
        self.variables.setdefault(label, expr)
        return 1 << list(self.variables).index(label)

    def expand(self, expr: Value, adding: bool = True) -> list[int]:
        if expr is None:
            return []
        if expr is DOT and (self.columns is not None or not self.dot_is_name):
            if self.columns is None:
                raise RError("'.' in formula and no 'data' argument")
            if len(set(self.columns)) < len(self.columns):
                twice = next(name for name in self.columns if self.columns.count(name) > 1)
                raise RError(f"duplicated name '{twice}' in data frame using '.'")
            self.saw_dot = True
            return [self.bit(Symbol(name)) for name in self.columns]
        if type(expr) not in (Call, Symbol):
            if type(expr) not in (float, int, bool) or expr not in (0, 1):
                raise RError("invalid model formula in ExtractVars")
            self.intercept = adding == (expr == 1)
            return []
        if is_call(expr, "(", "+", "-") and len(expr.args) == 1:
            terms = self.expand(expr.args[0], adding != (expr.name == "-"))
            return [] if expr.name == "-" else terms
        if is_call(expr, "~"):
            raise RError("invalid model formula")
        if is_call(expr, *_PRECEDENCE):
            return list(dict.fromkeys(self.combine(expr.name, *expr.args, adding=adding)))
        return [self.bit(expr)]

    def combine(self, operator: str, first: Value, second: Value, adding: bool) -> list[int]:
        left = self.expand(first, adding)
        if operator == "^":
            if type(second) not in (float, int) or not second >= 2:
                raise RError("invalid power in formula")
            terms = left
            for _ in range(int(min(second, len(left))) - 1):
                terms = list(dict.fromkeys(a | b for a in left for b in terms))
            return terms
        right = self.expand(second, adding != (operator == "-"))
        if operator == "+":
            return left + right
        if operator == "-":
            return [term for term in left if term not in right]
        if operator == "%in%":
            return [term | reduce(or_, right, 0) for term in left]
        if not left:
            return []  # As in y ~ 1 / x, which has only the intercept.
        if operator == "/":
            return left + [term | reduce(or_, left, 0) for term in right]
        products = [a | b for a in left for b in right]
        return products if operator == ":" else left + right + products


def _coding(terms: list[int], count: int) -> list[list[int]]:
    """1 where contrasts code a variable, as the term without it is covered already; else 2."""
    return [
        [
            0 if not term & bit else 1 if _is_covered(term & ~bit, terms[:at]) else 2
            for at, term in enumerate(terms)
        ]
        for bit in (1 << position for position in range(count))
    ]


def _is_covered(margin: int, earlier: list[int]) -> bool:
    return not margin or any(not margin & ~term for term in earlier)


def _simplified(terms: list[list[Value]], offsets: list[Value], intercept: bool) -> Value:
    def operand(expr: Value) -> Value:
        return make_call("(", expr) if is_call(expr, "|", "||") else expr

    products = [reduce(lambda a, b: make_call(":", a, b), map(operand, term)) for term in terms]
    total = sum_of(products + offsets or [1.0])
    return total if intercept else make_call("-", total, 1.0)


@lru_cache(maxsize=256)
def expand_formula(
    sides: tuple[Value, ...],
    columns: tuple[str, ...] | None = None,
    specials: tuple[str, ...] = (),
    keep_order: bool = False,
    simplify: bool = False,
    dot_is_name: bool = False,
) -> tuple[tuple[Value, ...], Attributes]:
    """A formula's sides with `.` spelt out from `columns`, and the attributes of its terms."""
    has_response = len(sides) == 2 and sides[0] is not None
    if columns is not None and has_response:
        used = symbols_in(sides[0])
        columns = tuple(name for name in columns if name not in used)
    expander = _Expander(columns, dot_is_name)
    if has_response:
        expander.bit(sides[0])
    terms = expander.expand(sides[-1])
    labels, variables = list(expander.variables), list(expander.variables.values())
    offsets = [at for at, v in enumerate(variables) if is_call(v, "offset") and at >= has_response]
    terms = [term for term in terms if not any(term >> at & 1 for at in offsets)]
    if not keep_order:
        terms.sort(key=int.bit_count)
    members = [[at for at in range(len(labels)) if term >> at & 1] for term in terms]
    term_labels = Character([":".join(labels[at] for at in term) for term in members])

    attrs: Attributes = {"variables": Call(Symbol("list"), variables)}
    if offsets:
        attrs["offset"] = Integer([at + 1 for at in offsets])
    coding = np.array(_coding(terms, len(labels)))
    attrs["factors"] = make_matrix(coding, labels, term_labels) if terms else Integer(())
    attrs["term.labels"] = term_labels
    if specials:
        found = [[at + 1 for at, v in enumerate(variables) if is_call(v, s)] for s in specials]
        places = [Integer(positions) if positions else None for positions in found]
        attrs["specials"] = Pairlist(places, {"names": Character(specials)})
    attrs["order"] = Integer([len(term) for term in members])
    attrs["intercept"] = int(expander.intercept)
    attrs["response"] = int(has_response)
    attrs["class"] = Character(("terms", "formula"))

    if simplify:
        products = [[variables[at] for at in term] for term in members]
        right = _simplified(products, [variables[at] for at in offsets], expander.intercept)
        sides = (sides[0], right) if has_response else (right,)
    elif expander.saw_dot and columns:
        sides = (*sides[:-1], replace_dot(sides[-1], sum_of(map(Symbol, columns))))
    return sides, attrs
