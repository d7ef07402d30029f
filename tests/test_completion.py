"""What Tab offers, and the signature line."""

import random

import pytest

from minir.runtime.console import Console
from minir.runtime.gateway import Gateway
from minir.runtime.interpreter import Interpreter
from minir.runtime.toplevel import run_source
from minir.teaching.completion import complete, signature_at

SETUP = """
scores <- data.frame(age = 1, `full name` = "a", check.names = FALSE)
nested <- list(inner = scores)
grade <- function(points, out_of = 100) points / out_of
delayedAssign("lazy", { cat("ran"); scores })
makeActiveBinding("live", function() { cat("ran"); scores }, globalenv())
spy <- structure(list(real = 1), class = "spy")
names.spy <- `$.spy` <- function(x, ...) cat("ran")
"""


@pytest.fixture(autouse=True)
def workspace(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "week 1.csv").touch()
    output = []
    with Interpreter(Console(output.append, output.append), Gateway(str(tmp_path))).active():
        run_source(SETUP)
        yield
    assert output == []


def completed(typed):
    before, _, after = typed.partition("‸")
    start, candidates = complete(before + after, len(before))
    return [before[:start] + candidate.text for candidate in candidates]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("sco", "scores"),
        ("x <- t.te", "x <- t.test"),
        ("toothg", "ToothGrowth"),
        ("scores$", "scores$age"),
        ("scores$f", "scores$`full name`"),
        ("scores$`full n", "scores$`full name`"),
        ('nested[["inner"]]$a', 'nested[["inner"]]$age'),
        ("nested$inner$a", "nested$inner$age"),
        ('scores[, c("age", "f', 'scores[, c("age", "full name'),
        ("iris$Sp", "iris$Species"),
        ("MASS::cats$B", "MASS::cats$Bwt"),
        ("grade(1, ou", "grade(1, out_of = "),
        ("mean(x, na", "mean(x, na.rm = "),
        ("t.test(y ~ g, da", "t.test(y ~ g, data = "),
        ("lm(mp‸ ~ wt, data = mtcars)", "lm(mpg"),
        ("subset(scores, ag", "subset(scores, age"),
        ("library(MA", "library(MASS"),
        ("data(birthw", "data(birthwt"),
        ("?birthw", "?birthwt"),
        ("MASS::birthw", "MASS::birthwt"),
        ('read.csv("da', 'read.csv("data/'),
        ('read.csv("data/w', 'read.csv("data/week 1.csv'),
        ("spy$", "spy$real"),
    ],
)
def test_the_first_candidate(typed, first):
    assert completed(typed)[0] == first


@pytest.mark.parametrize(
    "typed", ["lazy$", "live$", "cat('ran')$", "# sco", "nothing$", "$", '"\0/']
)
def test_nothing_is_offered_and_no_code_runs(typed):
    assert completed(typed) == []


@pytest.mark.parametrize(
    ("typed", "active"),
    [
        ("grade(", "points"),
        ("grade(c(1, 2), ", "out_of = 100"),
        ("grade(out = 5", "out_of = 100"),
        ("grade(points = 1, ", "out_of = 100"),
        ("x |> grade(", "out_of = 100"),
        ("paste(1, ',', ", "..."),
    ],
)
def test_the_active_parameter(typed, active):
    signature = signature_at(typed)
    assert signature.parameters[signature.active] == active


def test_any_text_can_be_completed():
    parts = ["scores", "lazy", "live", "grade", "library", "data", "c", "MASS", "::", "function"]
    parts += [*"()[]{}$@,=?\"'`#\n 1\\%"]
    generator = random.Random(1)
    for _ in range(500):
        text = "".join(generator.choices(parts, k=generator.randint(0, 7)))
        assert 0 <= complete(text).start <= len(text)
        assert signature_at(text) is None or "(" in text
