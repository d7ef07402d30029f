"""Reading a builtin's R signature, and the coercion of each argument, from its annotations."""

from __future__ import annotations

import inspect
import types
import typing
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from minir.values import (
    BOXES,
    CURRENT_CALL,
    MISSING,
    Atomic,
    Character,
    Dots,
    Double,
    Environment,
    Function,
    Integer,
    LazyDots,
    List,
    Logical,
    Missing,
    RError,
    Value,
    Vector,
    as_bool,
    as_float,
    as_int,
    as_str,
    as_strings,
    box,
    coerce,
    current,
    factor_labels,
    is_character,
    is_factor,
    make_call,
    type_of,
    wrap,
)
from minir.values.number_text import parse_number

from .control import truth
from .lookup import match_function
from .matching import match_choice
from .promises import Promise

REQUIRED: Any = inspect.Parameter.empty
"""The default of a parameter that has none, where Python's syntax asks for one."""

Converter = Callable[[Value, str], Any]


class Parameter(NamedTuple):
    name: str
    default: Any
    convert: Converter | None
    lazy: bool
    choices: tuple[str, ...] = ()

    def default_expression(self) -> Value:
        """The default as `formals` and `args` show it."""
        if self.name == "..." or self.default is REQUIRED:
            return MISSING
        if self.choices and self.default == self.choices[0]:
            return make_call("c", *self.choices)
        return wrap(self.default)


def r_name(python_name: str, snake_case: bool = False) -> str:
    """`na_rm` is `na.rm`, `lambda_` is `lambda`, `_data` is `.data` and `a__b` is `a_b`."""
    name = python_name.removesuffix("_")
    if "__" in name.rstrip("_"):
        return name.replace("__", "_")
    if name.startswith("_"):
        name = "." + name[1:]
    return name if snake_case else name.replace("_", ".")


def choose(value: Value, choices: tuple[str, ...]) -> str:
    """R's `match.arg`."""
    if value is None:
        return choices[0]
    if not is_character(value):
        raise RError("'arg' must be NULL or a character vector")
    texts = as_strings(value)
    if len(texts) != 1:
        if len(texts) > 1 and set(texts) == set(choices):
            return texts[0]
        raise RError("'arg' must be of length 1")
    choice = match_choice(texts[0] or "", choices)
    if choice is None:
        listing = ", ".join(f"“{choice}”" for choice in choices)
        raise RError(f"'arg' should be {'one of ' if len(choices) > 1 else ''}{listing}")
    return choice


_FIRST_ELEMENT_FLAGS = frozenset(
    {"lower.tail", "log.p", "log", "byrow", "fromLast", "beside", "outer"}
)
"""Flags of which R reads the first element; most others are the condition of an `if`."""


def _as_flag(value: Value, name: str) -> bool:
    if type(value) is bool:
        return value
    if name in _FIRST_ELEMENT_FLAGS:
        return as_bool(value, name)
    try:
        return truth(value, CURRENT_CALL)
    except RError as error:
        # The value is often a second sample, as in sd(x, y).
        error.hint = f"The argument '{name}' takes one TRUE or FALSE."
        raise


def _as_number(value: Value, name: str) -> float:
    if type(value) is float:
        return value
    if is_character(value) and parse_number(as_str(value, name)) is None:
        raise RError(f"invalid '{name}' argument")
    return as_float(value, name)


def _as_numbers(value: Value, name: str) -> Double:
    # Doubles cannot be the codes of a factor.
    return coerce(Integer(value.data) if is_factor(value) else value, Double)


def _as_vector(value: Value, name: str) -> Vector:
    if type(value) in BOXES:
        return box(value)
    if value is None:
        return Logical(())
    if not isinstance(value, Vector):
        raise RError(f"invalid 'type' ({type_of(value)}) of argument")
    return value


def _as_atomic(value: Value, name: str) -> Vector:
    vector = _as_vector(value, name)
    if not isinstance(vector, Atomic):
        raise RError(f"invalid 'type' ({type_of(value)}) of argument")
    return vector


def _as_character(value: Value, name: str) -> Character:
    return factor_labels(value) if is_factor(value) else coerce(value, Character)


def _as_environment(value: Value, name: str) -> Environment:
    if isinstance(value, Environment):
        return value
    if type(value) in (int, float):
        return current().call("as.environment", value)
    raise RError(f"invalid '{name}' argument")


_CONVERTERS: dict[Any, Converter | None] = {
    Any: None,
    Promise: None,
    float: _as_number,
    int: as_int,
    bool: _as_flag,
    str: as_str,
    Double: _as_numbers,
    Vector: _as_vector,
    Atomic: _as_atomic,
    Character: _as_character,
    List: lambda value, name: value if isinstance(value, List) else coerce(value, List),
    Environment: _as_environment,
    Function: lambda value, name: match_function(value, current().calling_env),
}


def _converter_to(kind: Any, choices: tuple[str, ...]) -> Converter | None:
    if choices:
        return lambda value, name: choose(value, choices)
    if kind in _CONVERTERS:
        return _CONVERTERS[kind]
    if isinstance(kind, type) and issubclass(kind, Vector):
        return lambda value, name: coerce(value, kind)
    raise TypeError(f"no conversion from R to {kind}")


def _converter(kind: Any, choices: tuple[str, ...], nullable: bool) -> Converter | None:
    convert = _converter_to(kind, choices)
    if convert is None or not nullable:
        return convert
    return lambda value, name: None if value is None else convert(value, name)


def _parameter(name: str, annotation: Any, default: Any) -> Parameter:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    members = typing.get_args(annotation) if is_union else (annotation,)
    kinds = [kind for kind in members if kind not in (type(None), Missing)]
    kind = kinds[0] if len(kinds) == 1 else Any
    if kind in (Dots, LazyDots):
        return Parameter("...", default, None, kind is LazyDots)
    choices = typing.get_args(kind) if typing.get_origin(kind) is Literal else ()
    convert = _converter(kind, choices, type(None) in members)
    return Parameter(name, default, convert, kind is Promise, choices)


def read_parameters(function: Callable[..., Any], snake_case: bool) -> tuple[bool, list[Parameter]]:
    """Whether a function takes a `ctx` first, and its R parameters."""
    code = function.__code__
    names = code.co_varnames[: code.co_argcount]
    given = function.__defaults__ or ()
    defaults = (REQUIRED,) * (len(names) - len(given)) + given
    annotations = inspect.get_annotations(function, eval_str=True)
    parameters = [
        _parameter(r_name(name, snake_case), annotations.get(name, Any), default)
        for name, default in zip(names, defaults, strict=True)
        if name != "ctx"
    ]
    return names[:1] == ("ctx",), parameters
