"""Samplers in native code give the sampler's own numbers, and leave the stream where it would."""

import pytest

from minir import Session
from minir.builtins.base import hot_loops
from minir.builtins.stats import hot_draws

SCRIPT = """
set.seed(2)
for (n in {sizes}) {{
  a <- c(rexp(7, 0.2), 0, NA)
  x <- suppressWarnings({call})
  cat(sprintf("%a", c(sum(x / seq_len(n), na.rm = TRUE), runif(1))), sum(is.na(x)), "\\n")
}}
"""


@pytest.mark.parametrize(
    "call",
    [
        "rgamma(n, a / 3, 2)",
        "rt(n, a)",
        "rf(n, 3, a)",
        "rbeta(n, rev(a) / 3, a / 3)",
        "rpois(n, 3 * a)",
        "rgeom(n, 0.05)",
        "rnbinom(n, a, 0.3)",
        "rnbinom(n, 2, mu = a)",
        "rchisq(n, 2, a)",
        "rbinom(n, 1:400, runif(7))",
        "rhyper(n, 1:400, 150, 140)",
    ],
)
def test_a_hot_sampler_is_unchanged(call, monkeypatch):
    outputs = []
    for draws in (float("inf"), 0):
        hot_draws._kernel.cache_clear()
        monkeypatch.setattr(hot_draws, "HOT_DRAWS", draws)
        result = Session().run(SCRIPT.format(call=call, sizes="c(9, 300, 30, 9000)"))
        assert result.error is None
        assert hot_draws._kernel.cache_info().currsize == (draws == 0)
        outputs.append(result.output)
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize(
    "call",
    [
        "rwilcox(n, 7, 12)",
        "rmultinom(n, 200, 1:4)",
        "unlist(r2dtable(n, c(30, 20, 9), c(25, 0, 34)))",
        "sample(300, n, TRUE, runif(300))",
        "sample(n, n / 2, prob = runif(n))",
    ],
)
def test_a_native_loop_of_counts_is_unchanged(call, monkeypatch):
    outputs = []
    for steps in (float("inf"), 0):
        monkeypatch.setattr(hot_loops, "HOT_STEPS", steps)
        result = Session().run(SCRIPT.format(call=call, sizes="c(10, 600)"))
        assert result.error is None
        outputs.append(result.output)
    assert outputs[0] == outputs[1]
