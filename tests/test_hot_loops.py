"""Loops give the same bits in Python and as native code."""

import math

import numpy as np
import pytest

from minir import Session
from minir.builtins.base.hot_loops import HotLoop, Input
from minir.values.errors import ACTIVE_INTERPRETER

SCRIPT = """
bits <- function(x) cat(sprintf("%a", as.numeric(unlist(x))), "\\n")
for (a in c("Hartigan-Wong", "Lloyd", "MacQueen")) {
  set.seed(1)
  bits(kmeans(scale(USArrests), 4, algorithm = a, iter.max = 30))
}
bits(arima(presidents[1:40], c(1, 1, 1))[c("coef", "loglik", "var.coef")])
bits(HoltWinters(UKgas, 0.2, 0.3, seasonal = "multiplicative")$coefficients)
bits(tsSmooth(StructTS(Nile[1:30], "level")))
bits(KalmanLike(1:3, list(Z = 1, a = 0, P = 0, T = 1, V = 0, h = 0, Pn = 0))$s2 > 0)
"""


def test_native_loops_match_python(monkeypatch):
    outputs = []
    for mode in ("off", "hot"):
        monkeypatch.setenv("MINIR_COMPILE", mode)
        with Session() as session:
            result = session.run(SCRIPT)
        assert result.error is None
        outputs.append(result.output)
    assert outputs[0] == outputs[1]


def _mixture(x: Input, stop: int) -> float:
    total = 0.0
    for at in reversed(range(stop)):
        if x[at] < 0 or at == 2:
            continue
        total += math.log(x[at]) + math.pow(abs(-x[at]), 0.3) / math.exp(at // 2) + int(x[at])
    return total


@pytest.fixture
def compiling():
    class Compiling:
        compiles = compiles_at_once = True

    token = ACTIVE_INTERPRETER.set(Compiling())
    yield
    ACTIVE_INTERPRETER.reset(token)


def test_library_functions_and_bounds(compiling):
    x, loop = np.random.default_rng(1).normal(2, 2, 20), HotLoop(_mixture)
    assert loop(0, x, 20) == _mixture(x.tolist(), 20)
    with pytest.raises(IndexError, match="_mixture"):
        loop(0, x, 21)
