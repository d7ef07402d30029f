"""What is known about a failed call, for hints to judge by."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from minir.syntax.deparse import deparse_line
from minir.values import UNBOUND, Call, Environment, RError, Symbol, Value, current

from .peeking import peek, subcalls

_OWN_SCOPE = ("with", "within", "local", "eval", "evalq", "subset", "transform", "function", "~")
_LONGEST_CODE = 40


class Evidence(NamedTuple):
    call: Value
    """The call that R blames."""
    code: Value
    """The user's code around it: the top-level expression, or the body of the running function."""
    env: Environment | None
    """Where the call's arguments were evaluated, if that is certain."""
    scope: Environment
    """Where names were looked for."""

    @staticmethod
    def of(error: RError) -> Evidence:
        top = current().global_env
        frames = error.frames
        code = frames[-1].function.definition.body if frames else error.statement
        env = frames[-1] if frames else top
        scope = getattr(error, "env", None) or env or top
        return Evidence(error.call, code, env if _runs_plainly(error.call, code) else None, scope)

    @property
    def name(self) -> str:
        return (self.call.name or "") if type(self.call) is Call else ""

    @property
    def args(self) -> tuple[Value, ...]:
        return self.call.args if type(self.call) is Call else ()

    def value(self, expr: Value) -> Value:
        """The value of a simple expression, or `UNBOUND`."""
        if self.env is None:
            return UNBOUND if type(expr) in (Call, Symbol) else expr
        return peek(expr, self.env)

    def known_args(self) -> Iterator[tuple[str, Value]]:
        """The code and value of each argument whose value is certain."""
        for expr in self.args:
            if (value := self.value(expr)) is not UNBOUND:
                yield code_of(expr), value


def _runs_plainly(call: Value, code: Value) -> bool:
    """Whether a call, or the generic that led to it, is in the code and not under `with`."""

    def is_within(expr: Value) -> bool:
        return type(call) is Call and any(part.args == call.args for part in subcalls(expr))

    scoping = (part for part in subcalls(code) if part.name in _OWN_SCOPE)
    return is_within(code) and not any(is_within(arg) for part in scoping for arg in part.args)


def code_of(expr: Value) -> str:
    """An expression short enough to quote in a hint."""
    text = deparse_line(expr, backtick=True) if type(expr) in (Call, Symbol, str) else "x"
    return text if len(text) <= _LONGEST_CODE else "x"


def _distance(one: str, other: str) -> int:
    """The edits from one word to another, where swapping two neighbours is one edit."""
    older, old = [], list(range(len(other) + 1))
    for i, a in enumerate(one):
        row = [i + 1]
        for j, b in enumerate(other):
            best = min(old[j + 1] + 1, row[j] + 1, old[j] + (a != b))
            is_swap = i and j and a == other[j - 1] and b == one[i - 1]
            row.append(min(best, older[j - 1] + 1) if is_swap else best)
        older, old = old, row
    return old[-1]


def _skeleton(name: str) -> str:
    return name.lower().replace(".", "").replace("_", "").replace(" ", "")


def near_names(name: str, known: Iterable[str], typos: bool = True) -> list[str]:
    """The one or two known names that were likely meant; none if the choice is wide."""
    wanted = _skeleton(name)
    allowed = 0 if not typos or len(name) < 4 else 1 if len(name) < 11 else 2
    scored: dict[float, list[str]] = {}
    for other in dict.fromkeys(known):
        bare = _skeleton(other)
        if other == name or abs(len(bare) - len(wanted)) > allowed or len(bare) > _LONGEST_CODE:
            continue
        if bare != wanted and bare.rstrip("0123456789") == wanted.rstrip("0123456789"):
            continue  # model2 is another object than model1, not a slip for it.
        if len(set(bare) ^ set(wanted)) > 2 * allowed:
            continue
        score: float = _distance(wanted, bare)
        if sorted(bare) == sorted(wanted) and score == 1 and (typos and len(name) > 2):
            score = 0.5
        if score <= allowed or score == 0.5:
            scored.setdefault(score, []).append(other)
    best = scored[min(scored)] if scored else []
    return best if len(best) <= 2 else []


def did_you_mean(names: list[str]) -> str | None:
    return f"Did you mean {' or '.join(f'`{name}`' for name in names)}?" if names else None
