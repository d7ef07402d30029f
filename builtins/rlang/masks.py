"""Data masks: evaluating an expression with the columns of a table as its variables."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from minir.runtime import Builtin, Context, Promise, builtin, evaluate
from minir.values import (
    Binding,
    Call,
    Environment,
    List,
    RError,
    Symbol,
    Value,
    current,
    fields,
    get_attr,
    is_data_frame,
    row_count,
    set_class,
)

from ..base.columns import has_columns, take_rows
from ..base.grouping import Groups
from .quosures import Quo, as_quo, map_quosures


def nearest(name: str, known: Iterable[str]) -> str:
    """A line that offers the most similar name, or nothing."""
    by_lower = {other.lower(): other for other in known}
    near = difflib.get_close_matches(name.lower(), by_lower, 1, 0.5)
    return f"\nℹ Did you mean `{by_lower[near[0]]}`?" if near else ""


def no_column(name: str, known: Iterable[str]) -> RError:
    return RError(f"Column `{name}` doesn't exist.{nearest(name, known)}", classes=("rlang_error",))


class _Column(Binding):
    __slots__ = ("mask",)

    def __init__(self, mask: Mask) -> None:
        self.mask = mask

    def read(self, env: Environment, name: str) -> Value:
        return self.mask.piece(name)


class Mask(Environment):
    """Columns, seen one group at a time. As an R value it is the pronoun `.data`."""

    def __init__(
        self,
        columns: dict[str, Value],
        size: int = 0,
        groups: Groups | None = None,
        keys: dict[str, Value] | None = None,
        rowwise: bool = False,
    ) -> None:
        super().__init__(None)
        self.attrs = {"class": "rlang_data_pronoun"}
        self.columns, self.size, self.groups, self.rowwise = dict(columns), size, groups, rowwise
        self.keys = keys or {}
        self.group = 0
        self.column: str | None = None
        self._pieces: dict[str, list[Value]] = {}
        self._summaries: dict[str, Groups] = {}
        self._binding = _Column(self)
        self.vars = dict.fromkeys(columns, self._binding)

    @property
    def count(self) -> int:
        return 1 if self.groups is None else self.groups.count

    @cached_property
    def sizes(self) -> list[int]:
        return [self.size] if self.groups is None else self.groups.sizes.tolist()

    def piece(self, name: str) -> Value:
        pieces = self._pieces.get(name)
        if pieces is None:
            column = self.columns[name]
            if self.groups is None or not self.count:
                return column
            groups = self._summaries.get(name, self.groups)
            if self.rowwise and isinstance(column, List) and not is_data_frame(column):
                pieces = column.data
            elif has_columns(column):
                pieces = [take_rows(column, rows) for rows in groups.positions()]
            else:
                pieces = groups.split(column)
            self._pieces[name] = pieces
        return pieces[self.group]

    def put(self, name: str, column: Value, groups: Groups | None = None) -> None:
        """Add, replace or (for NULL) remove a column; a summary has `groups` of its own."""
        self._pieces.pop(name, None)
        if column is None:
            self.columns.pop(name, None)
            self.vars.pop(name, None)
            return
        self.columns[name], self.vars[name] = column, self._binding
        if groups is not None:
            self._summaries[name] = groups

    def scope(self, env: Environment) -> Environment:
        outer = set_class(Environment(env), "rlang_env_pronoun")
        return Environment(Environment(env, self.vars), {".data": self, ".env": outer})

    def _nested(self, quosure: Call) -> Value:
        expr, scope = (
            map_quosures(quosure.args[0], self._nested),
            self.scope(get_attr(quosure, ".Environment")),
        )

        # The quosure stays as the argument, so that a selection or a nested verb can read it.
        def masked(quosure: Promise) -> Value:
            return evaluate(expr, scope)

        return Call(Builtin(masked, "masked"), [quosure])

    @contextmanager
    def active(self) -> Iterator[None]:
        stack = current().state(_Masks).stack
        stack.append(self)
        try:
            yield
        except RError as error:
            unknown = re.fullmatch(r"object '(.*)' not found", error.message)
            if unknown and not error.hint:
                error.hint = nearest(unknown[1], self.columns)[3:] or None
            raise
        finally:
            stack.pop()

    def each(self, quo: Quo) -> list[Value]:
        """An expression's value in every group; with no groups, its value on no rows."""
        expr, scope = map_quosures(quo.expr, self._nested), self.scope(quo.env)
        results: list[Value] = []
        with self.active():
            for group in range(max(self.count, 1)):
                self.group = group
                results.append(evaluate(expr, scope))
        self.group = 0
        return results

    def value(self, quo: Quo) -> Value:
        """An expression's value in the current group."""
        with self.active():
            return evaluate(map_quosures(quo.expr, self._nested), self.scope(quo.env))


def unmasked(expr: Value) -> Value:
    """The quosure that a mask has turned into a call; any other expression as it is."""
    is_nested = (
        type(expr) is Call and isinstance(expr.function, Builtin) and expr.function.name == "masked"
    )
    return expr.args[0] if is_nested else expr


def outside_mask(quo: Quo) -> Quo:
    """A selection inside a verb, in which `all_of(x)` means a variable and never a column."""
    masked = quo.env.parent if isinstance(quo.env.vars.get(".data"), Mask) else None
    return quo._replace(env=masked.parent) if masked is not None and masked.parent else quo


class _Masks:
    def __init__(self) -> None:
        self.stack: list[Mask] = []


def active_mask(user: str) -> Mask:
    stack = current().state(_Masks).stack
    if not stack:
        raise RError(
            f"`{user}()` must only be used inside data-masking verbs like `mutate()`, "
            "`filter()`, and `group_by()`."
        )
    return stack[-1]


@builtin("$.rlang_data_pronoun", "[[.rlang_data_pronoun")
def pronoun_column(x: Value, name: str) -> Value:
    """A column of the data that a verb is working on."""
    if name not in x.columns:
        raise no_column(name, x.columns)
    return x.piece(name)


@builtin("$.rlang_env_pronoun", "[[.rlang_env_pronoun")
def pronoun_variable(x: Environment, name: str) -> Value:
    """A variable from outside the data."""
    return evaluate(Symbol(name), x)


@builtin("eval_tidy")
def eval_tidy(
    ctx: Context, expr: Value, data: Value = None, env: Environment | None = None
) -> Value:
    """Evaluate an expression or quosure among the columns of some data."""
    return Mask(fields(data), row_count(data)).value(as_quo(expr, env or ctx.env))
