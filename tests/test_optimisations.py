"""Random R programs give the same results with the optimisations off, on and forced hot."""

import random

import pytest

from minir import Session

SCALARS = ("a", "b", "k", "flag")
CONSTANTS = ("0", "1", "2", "3", "0.5", "-1.5", "2L", "3L", "1L", "TRUE", "FALSE", "7", "1e9L")
RARE = ("NA", "NA_real_", "NaN", "Inf", "NA_integer_", "2147483647L", "'text'", "NULL", "-2")
OPERATORS = ("+", "-", "*", "/", "%%", "%/%", "^", "<", "==", ">=", "&", "|")
FUNCTIONS = ("abs", "sqrt", "floor", "exp", "is.na", "round", "sign", "-", "!", "as.integer")
PRELUDE = """
set.seed(1); a <- 1; b <- 2L; k <- 3; flag <- TRUE; calls <- 0; i <- j <- 1L
v <- c(1.5, 2, 3, 4); w <- c(4L, 3L, 2L, 1L); marks <- logical(4); m <- matrix(1:6 + 0, 2)
words <- c("x", "y", "x", NA); rec <- list(n = 1, u = c(1, 2, 3, 4)); memo <- numeric(4)
twice <- function(x, by = 2) x * by
count <- function(x) { calls <<- calls + 1; x }
note <- function(n) { memo[2] <<- memo[2] + 1; if (n > 3) n else memo[[1]] }
down <- function(n) if (n < 1 || n > 9) 0L else 1 + down(n - 1)
total <- function(x) { s <- 0; for (e in x) s <- s + e; s }
late <- function(x) { k <<- k + 1; x }
either <- function(test, yes, no) if (test) yes else no
shown <- function(x) nchar(deparse(substitute(x))[1])
spread <- function(x) { d <- x - mean(x); d[1] <- 0; max(abs(d)) }
walk <- function(by) { path <- numeric(2); for (t in 2:4) path[t] <- path[t - 1] + by; sum(path) }
ordered <- function(x) {
  if (length(x) < 2) return(x)
  rest <- x[-1]; c(ordered(rest[rest < x[1]]), x[1], ordered(rest[rest >= x[1]]))
}
merged <- function(x) if (length(x) < 2) x else c(merged(x[2:length(x)]), x[1] + 1L)
swapped <- function(x, at) { first <- x[1]; x[1] <- x[at]; x[at] <- first; x }
pair <- function(x) if (x > 2) c(x, runif(1)) else x
bump <- function() assign("a", 5, envir = parent.frame())
"""
REPORT = "str(list(a, b, k, flag, calls, v, w, marks, m, rec, memo, kept), digits.d = 12); runif(1)"


class Programs:
    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def one_of(self, templates, depth):
        """A template, with S a scalar, V a vector, I an index and B a block of statements."""
        makers = {"S": self.scalar, "V": self.vector, "I": self.index, "B": self.block}
        parts = self.pick(templates).split("@")
        return parts[0] + "".join(makers[part[0]](depth - 1) + part[1:] for part in parts[1:])

    def index(self, depth):
        return self.pick(
            ("i", "j", "1", "2L", "i %% 4 + 1") * 4 + ("b %% 9", "flag > 0", "i + 1", "-1", "0")
        )

    def scalar(self, depth):
        if depth <= 0:
            return self.pick((*SCALARS, "i", *CONSTANTS) * 8 + RARE)
        arithmetic = [f"(@S {self.pick(OPERATORS)} @S)"] * 8 + [f"{self.pick(FUNCTIONS)}(@S)"] * 2
        others = (
            "v[@I]; w[@I]; marks[[@I]]; m[1, @I]; rec$n; rec$u[@I]; length(v); twice(@S); "
            "count(@S); note(@S); down(@S); total(v); late(k + @S); either(@S > 1, @S, @S); "
            "shown(a + 1); runif(1); rnorm(1, @S); rexp(1); sample(w, 1); dnorm(@S); sum(@V); "
            "mean(@V); max(@V); any(@V > 2); max(@S, @S); (if (@S > 1) @S else @S); "
            "(@S > 0 && @S < 3); (words[@I] == 'x'); ifelse(@S > 1, @S, @S); sd(@V); "
            "total(@V); spread(@V); walk(@S); rpois(1, 2); sum(v[-1])"
        )
        return self.one_of([*arithmetic * 2, *others.split("; ")], depth)

    def vector(self, depth):
        plain = ["v", "w", "1:4", "m[1, ]", "v[2:3]", "rec$u", "runif(4)", "sample(v)", "v[v > 2]"]
        plain += ["sample(4, 4, TRUE)", "dnorm(v)", "w[i:j]", "v[-j]", "w[sample(4, 2)]"]
        built = ["ordered(@V)", "merged(@V)", "c(@V, @S)", "swapped(@V, @I)", "pair(@S)"]
        built += ["(@V * @S)", "(@V - @V)", "c(@S, @S, @S, 1)", "abs(@V)", "rep(@S, 4)"]
        return self.one_of(plain + built * (depth > 0), depth)

    def block(self, depth):
        others = (
            "v[@I] <- @S; w[@I] <- @S; marks[@I] <- @S > 1; m[@I, 2] <- @S; rec$n <- @S; "
            "rec$u[@I] <- @S; v <- @V; v[length(v) + 1] <- @S; m[2, ] <- @S; kept <- list(v, rec); "
            "count(@S); cat(@S, ''); if (@S > 2) next; if (@S > 5) break; bump(); a <- k <- @S"
        )
        simple = [f"{self.pick(SCALARS)} <- @S"] * 5 + others.split("; ")
        nested = [
            "if (@S > 1) @B else @B",
            "for (j in 1:3) @B",
            "for (j in w %% 5L) @B",
            f"{{ t{depth} <- 0; while (t{depth} < 3 && flag) {{ t{depth} <- t{depth} + 1; @B }} }}",
            "{ n <- 0; repeat { n <- n + 1; if (n > 2) break; a <- @S } }",
            "if (i == 3) twice <- function(x) x + 100",
        ]
        statements = simple + nested * (depth > 1)
        return "{ " + "; ".join(self.one_of(statements, max(depth, 2)) for _ in range(3)) + " }"

    def program(self):
        loop = f"for (i in 1:4) {self.block(3)}"
        code = self.pick((
            loop,
            loop,
            f"run <- function(a, k) {{ {loop}; c(a, k, v, w) }}; print(run(a + 1, 2))",
            f"run <- function(a) {{ {loop}; {self.scalar(2)} }}; print(run(1)); print(run(2L))",
            f"str(lapply(1:60, function(i) {self.scalar(2)})[48:60])",
            f"run <- function(`*`) {{ {loop}; a }}; print(run(`-`))",
        ))  # fmt: skip
        return f"""{PRELUDE}
            kept <- NULL
            withCallingHandlers(
              tryCatch({{ {code} }}, error = function(e) cat("Error:", conditionMessage(e), "\\n")),
              warning = function(w) {{ print(w$message); invokeRestart("muffleWarning") }})
            {REPORT}"""


def output_with(mode, code, monkeypatch):
    monkeypatch.setenv("MINIR_COMPILE", mode)
    with Session() as session:
        result = session.run(code)
    assert result.error is None
    assert "internal error" not in result.output
    return result.output


@pytest.mark.parametrize("seed", [*range(120), 153, 1439])
def test_results_do_not_depend_on_optimisation(seed, monkeypatch):
    code = Programs(seed).program()
    expected = output_with("off", code, monkeypatch)
    assert output_with("on", code, monkeypatch) == expected, code
    assert output_with("hot", code, monkeypatch) == expected, code
