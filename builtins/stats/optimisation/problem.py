"""What the minimisers share: their settings, their result, and R functions as Python ones."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime.closures import call_closure
from minir.runtime.dispatch import apply
from minir.values import (
    DOTS,
    EPSILON,
    Array,
    Attributes,
    Call,
    Closure,
    Dots,
    Double,
    Function,
    Symbol,
    Value,
    current,
)

LARGEST = sys.float_info.max
Objective = Callable[[Array], float]
Gradient = Callable[[Array], Array]


class Control(NamedTuple):
    """The `control` list of `optim`."""

    trace: int = 0
    fnscale: float = 1.0
    parscale: Array | float = 1.0
    ndeps: Array | float = 1e-3
    maxit: int = 100
    abstol: float = -np.inf
    reltol: float = EPSILON**0.5
    alpha: float = 1.0
    beta: float = 0.5
    gamma: float = 2.0
    REPORT: int = 10
    type: int = 1
    lmm: int = 5
    factr: float = 1e7
    pgtol: float = 0.0
    tmax: int = 10
    temp: float = 10.0


class Minimum(NamedTuple):
    par: Array
    value: float
    evaluations: int
    gradients: int | None
    convergence: int
    message: str | None = None


def dot(a: Array, b: Array) -> float:
    """An inner product summed in order, since a search's path depends on the last bit."""
    return np.add.accumulate(a * b).item(-1)


def of_numbers(
    function: Function, dots: Dots, attrs: Attributes | None = None, name: str = "fn"
) -> Callable[[Array], Value]:
    """An R function of one numeric vector, with its further arguments bound."""
    names, rest, env = ("", *dots.names), dots.values, current().calling_env
    shown = Call(Symbol(name), (Symbol("par"), DOTS))

    run: Callable[..., Value] = call_closure if type(function) is Closure else apply

    def evaluate(x: Array) -> Value:
        first = x.item() if len(x) == 1 and not attrs else Double(x.copy(), attrs)
        return run(function, [first, *rest], names, shown, env)

    return evaluate
