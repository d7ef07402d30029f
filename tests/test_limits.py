"""Large programs work, and what is past a limit is refused with an R error."""

import subprocess
import sys

import pytest


def run(code):
    return subprocess.run(
        [sys.executable, "-m", "minir"], input=code, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "step",
    [
        "1 + depth(n - 1)",
        "nchar(paste(depth(n - 1))) * 0 + n",
        "tryCatch(1 + depth(n - 1), warning = identity)",
        "1 + sum(sapply(n - 1, depth))",
        "1 + do.call(depth, list(n - 1))",
    ],
)
def test_deep_recursion_works_and_endless_recursion_is_an_error(step):
    done = run(f"""
        depth <- function(n) if (n == 0) 0 else {step}
        depth(4900)
        tryCatch(depth(-1), error = function(e) inherits(e, "stackOverflowError"))""")
    assert done.stdout == "[1] 4900\n[1] TRUE\n"


def test_a_long_script():
    assert run("x <- 0\n" + "x <- x + 1\n" * 10_000 + "x").stdout == "[1] 10000\n"


def test_a_long_formula():
    formula = " + ".join(f"V{number}" for number in range(1, 501))
    code = (
        f"d <- as.data.frame(matrix(runif(3e5), 600)); length(coef(lm(runif(600) ~ {formula}, d)))"
    )
    assert run(code).stdout == "[1] 501\n"


def test_deeply_nested_loops_and_conditions():
    loops = "".join(f"for (i{level} in 1) " for level in range(40))
    branches = "".join(f"if (k == {case}) {case} else " for case in range(200))
    assert run(f"k <- 199; {loops} x <- {branches} 0; x").stdout == "[1] 199\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("numeric(1e12)", "cannot allocate"),
        ("matrix(0, 1e6, 1e6)", "Error"),
        ("-" * 100_000 + "1", "nested too deeply"),
        ("x <- list(); for (i in 1:1e6) x <- list(x); identical(deparse(x), 1)", "too deeply"),
    ],
    ids=["vector", "matrix", "source", "object"],
)
def test_refusals(code, words):
    done = run(code)
    assert done.returncode == 1
    assert words in done.stderr
    assert "internal error" not in done.stderr
