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


def run_cold_and_hot(call, sizes, monkeypatch):
    """The two outputs, and how many draws the sampler itself made each time."""
    outputs, counts, slowly = [], [], hot_draws._HotSampler._slowly

    def counted(sampler, random, count, columns):
        counts[-1] += count
        numbers = slowly(sampler, random, count, columns)
        sampler.seconds = 0 if sampler.kernel else sampler.seconds
        return numbers

    monkeypatch.setattr(hot_draws._HotSampler, "_slowly", counted)
    for seconds in (float("inf"), 1e-9):
        hot_draws._hot_sampler.cache_clear()
        monkeypatch.setattr(hot_draws, "HOT_SECONDS", seconds)
        counts.append(0)
        result = Session().run(SCRIPT.format(call=call, sizes=sizes))
        assert result.error is None
        outputs.append(result.output)
    return outputs, counts


@pytest.mark.parametrize("call", ["rgamma(n, a, 2)", "rt(n, 4)", "rbeta(n, 2, a)", "rpois(n, 25)"])
def test_a_hot_sampler_is_unchanged(call, monkeypatch):
    (cold, hot), (before, after) = run_cold_and_hot(call, "c(9, 300, 30, 20000)", monkeypatch)
    assert hot == cold
    assert after < before / 4


@pytest.mark.parametrize(
    "call",
    [
        "rbinom(n, 1:400, runif(7))",
        "rhyper(n, 1:200, 150, 90)",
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
