"""Densities in native code agree with numpy's to the last bit."""

import pytest

from minir import Session
from minir.builtins.stats import distribution, hot_formulas

SCRIPT = """
set.seed(1)
show <- function(...) {{
  said <- NULL
  hear <- function(w) {{ said <<- c(said, conditionMessage(w)); invokeRestart("muffleWarning") }}
  for (log in c(FALSE, TRUE)) {{
    d <- withCallingHandlers({density}(..., log = log), warning = hear)
    cat(sprintf("%a", d), names(d), said, "\\n")
  }}
}}
odd <- c(0, 1, 2, 0.5, -1, 40, Inf, NA)
draw <- function(n) switch(sample(5, 1), runif(n), rpois(n, 8), rpois(n, 1), rexp(n, 0.1),
                           c(a = sample(odd, n, TRUE)))
for (turn in 1:{turns}) for (sizes in list(c(1, 1), c(9, 1), c(9, 9))) {{
  x <- draw(sizes[1]); a <- draw(1); b <- draw(sizes[2]); n <- round(a) + 12; p <- b / (1 + b)
  show(x, {parameters})
}}
"""


@pytest.mark.parametrize(
    ("density", "parameters"),
    [
        ("dbinom", "n, p"),
        ("dpois", "b"),
        ("pnorm", "a, b"),
        ("dnorm", "a, b"),
        ("dbeta", "a, b"),
        ("dweibull", "a, b"),
    ],
)
def test_a_hot_density_is_unchanged(density, parameters, monkeypatch):
    script = SCRIPT.format(density=density, parameters=parameters, turns=60)
    distribution._hot_density.cache_clear()
    distribution._hot_tail.cache_clear()
    monkeypatch.setattr(hot_formulas, "HOT_SECONDS", float("inf"))
    cold = Session().run(script)

    results, natively = [], hot_formulas.HotFormula._natively
    monkeypatch.setattr(hot_formulas, "HOT_SECONDS", 0)
    monkeypatch.setattr(
        hot_formulas.HotFormula,
        "_natively",
        lambda *args: results.append(natively(*args)) or results[-1],
    )
    hot = Session().run(script)

    assert cold.error is None
    assert hot.output == cold.output
    assert sum(result is not None for result in results) > len(results) / 4
