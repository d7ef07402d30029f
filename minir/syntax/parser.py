"""Source text to R expressions, by running the grammar's LALR tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from minir.values import Call, RError, Value

from . import reductions
from .errors import Malformed, RSyntaxError
from .lexer import tokens
from .tables import END, tables

MAX_DEPTH = 10_000
"""How many unfinished parts an expression may have at once."""

_DESCRIPTIONS = {
    "NAME": "symbol",
    "NUMBER": "numeric constant",
    "STRING": "string constant",
    "SPECIAL": "SPECIAL",
    "LEFT_ASSIGN": "assignment",
    "RIGHT_ASSIGN": "'->'",
    "POWER": "'^'",
    "PLACEHOLDER": "input",
    "NEWLINE": "end of line",
    END: "end of input",
}

Builder = Callable[[list[Value]], Value]


class Statement(NamedTuple):
    """A top-level expression, the line where it starts, and its source."""

    expr: Value
    line: int
    text: str


@cache
def _rules() -> list[tuple[str, int, Builder | None]]:
    """Each rule's name, length and builder; a rule that only renames its one part has none."""
    return [
        (name, size, getattr(reductions, alias) if alias else itemgetter(0) if size > 1 else None)
        for name, size, alias in tables().rules
    ]


@cache
def _after_renaming(below: int, state: int, lookahead: str) -> int:
    """The state reached once an operand has climbed through the levels of precedence."""
    actions, rules = tables().actions, _rules()
    while (action := actions[state].get(lookahead, 0)) < 0 and rules[~action][2] is None:
        state = actions[below][rules[~action][0]]
    return state


def parse_each(
    text: str, keep_source: bool = False, filename: str | None = None
) -> Iterator[Statement]:
    """The top-level expressions, each parsed only when it is asked for."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if "\0" in text:
        raise RError("nul character not allowed in R code", None, hint="Save the file as UTF-8.")
    actions, rules, state = tables().actions, _rules(), tables().start
    accepting = actions[state]["start"]
    states = [state]
    values: list[Value] = []
    places: list[tuple[int, int]] = []
    last_end = braces = size = 0
    for kind, value, start, end, line in tokens(text, filename):
        lookahead = kind
        if kind == "NEWLINE" and kind not in actions[state]:
            continue
        if not braces and kind in ("NEWLINE", "SEMICOLON"):
            lookahead = END
        try:
            while (action := actions[state].get(lookahead)) is not None and action < 0:
                name, size, build = rules[~action]
                if build is None:
                    states[-1] = state = _after_renaming(states[-2], state, lookahead)
                    continue
                if size:
                    built = build(values[-size:])
                    del values[-size:], states[-size:], places[len(values) + 1 :]
                    if type(built) is Call:
                        built.line = places[-1][1]
                        if keep_source and build is reductions.function:
                            built.source = text[places[-1][0] : last_end]
                else:
                    built = build([])
                    places.append((start, line))
                values.append(built)
                state = actions[states[-1]][name]
                states.append(state)
        except Malformed as fault:
            at = places[fault.part - size][0]
            raise RSyntaxError(str(fault), text, at, end, filename) from None
        if action is not None:
            state = action
            states.append(state)
            values.append(value)
            places.append((start, line))
            last_end = end
            if kind == "LBRACE":
                braces += 1
            elif kind == "RBRACE":
                braces -= 1
            elif len(states) > MAX_DEPTH:
                raise RSyntaxError("expression is nested too deeply", text, start, end, filename)
        elif state == accepting:
            expr, (first, first_line) = values.pop(), places.pop()
            source = text[first:last_end]
            if "_" in source and reductions.holds_placeholder(expr):
                raise RSyntaxError("invalid use of pipe placeholder", text, first, end, filename)
            states.pop()
            state = states[0]
            yield Statement(expr, first_line, source)
        elif kind != END or values:
            problem = "unexpected " + _DESCRIPTIONS.get(kind, f"'{text[start:end]}'")
            since = places[0][0] if places else start
            raise RSyntaxError(problem, text, start, end, filename, kind == END, since)


def parse(text: str, keep_source: bool = False, filename: str | None = None) -> list[Value]:
    """The top-level expressions: constants, symbols and calls."""
    return [statement.expr for statement in parse_each(text, keep_source, filename)]
