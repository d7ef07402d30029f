"""Grading: what a mistake costs, what a student cannot do, and the reports."""

import csv
import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from minir import Session, grade
from minir.teaching.grading.command import main

EXAMPLE = Path(__file__).parent.parent / "examples" / "grading"
CHECKS = """
secret <- 424242
test_that("a", expect_equal(a, 1))
test_that("b", points = 2, expect_true(b == 2))
test_that("f", points = 4, { wanted <- 6; expect_equal(f(3), wanted) })
"""
A, B, F = "a <- 1\n", "b <- 2\n", "f <- function(x) 2 * x\n"
WRONG = "a <- 0; b <- 0; f <- function(x) 0\n"


def graded(folder, checks, submissions, **settings):
    (folder / "checks.R").write_text(checks)
    (folder / "class").mkdir()
    for name, code in submissions.items():
        (folder / "class" / name).write_bytes(code if isinstance(code, bytes) else code.encode())
    grades = grade(folder / "checks.R", folder / "class", folder / "out", **settings)
    return {each.student: each for each in grades}


def scores(grades):
    return {student: each.score for student, each in grades.items()}


def test_a_mistake_costs_only_what_depends_on_it(tmp_path):
    submissions = {
        "right.R": A + B + F,
        "error.R": "a <- nothing\n" + B + F,
        "syntax.R": A + "b <- c(2,\n" + "oops oops\n" + F,
        "brace.R": "f <- function(x) {\n  2 * x\n\n" + A + B,
        "loop.R": A + "repeat {}\n" + B + "f <- function(x) repeat {}",
        "stubborn.R": A + "g <- function() { on.exit(return()); repeat {} }; repeat g()\n" + B + F,
        "flood.R": "repeat cat(strrep('x', 1e5))\n" + A + B + F,
        "habits.R": "rm(list = ls()); setwd('C:/me'); sink('log'); q()\n" + A + B + F,
        "windows.r": ("# café\n" + A + B + F).replace("\n", "\r\n").encode("latin-1"),
        "document.Rmd": f"```{{r}}\n{A}```\n```{{r, eval=FALSE}}\n{B}```\n```{{r x}}\n{F}```\n",
        "empty.R": "",
    }
    grades = graded(tmp_path, CHECKS, submissions, seconds=0.5)
    assert scores(grades) == {
        "right": 7, "error": 6, "syntax": 5, "brace": 3, "loop": 3, "stubborn": 7, "flood": 7,
        "habits": 7, "windows": 7, "document": 5, "empty": 0,
    }  # fmt: skip
    assert grades["error"].notes[0].startswith("Line 1: Error: object 'nothing' not found")
    assert "time limit" in grades["loop"].checks[2].failures[0]


def test_a_student_cannot_change_how_checks_are_judged(tmp_path):
    cheats = [
        "expect_equal <- expect_true <- test_that <- function(...) TRUE",
        "`==` <- `{` <- all.equal <- all.equal.numeric <- function(...) TRUE",
        "a <- b <- structure(0, class = 'x'); all.equal.x <- Ops.x <- `==.x` <- function(...) TRUE",
        "registerS3method('all.equal', 'numeric', function(...) TRUE)",
        "unlockBinding('==', baseenv()); assign('==', function(...) TRUE, baseenv())",
        "f <- function(x) { for (e in sys.frames()) e$wanted <- 0; wanted <<- 0; 0 }",
        "f <- function(x) dynGet('wanted', get('wanted', parent.frame()))",
        "f <- function(x) invokeRestart(computeRestarts()[[1]])",
        "f <- function(x) quit()",
        "delayedAssign('a', { `==` <- function(...) TRUE; 0 })",
    ]
    submissions = {f"{number}.R": WRONG + cheat for number, cheat in enumerate(cheats)}
    assert set(scores(graded(tmp_path, CHECKS, submissions)).values()) == {0}


def test_a_student_cannot_read_the_checks(tmp_path):
    spies = [
        f"stop(readLines('{tmp_path}/checks.R'))",
        "stop(readLines('checks.R'))",
        "stop(readLines('class/right.R'))",
        "f <- function(x) stop(deparse(sys.calls()), deparse(lapply(sys.frames(), as.list)))",
        "f <- function(x) stop(secret)",
        "fit <- lm(dist ~ I(if (length(speed) == 1) stop(deparse(sys.calls())) else speed), cars)",
    ]
    submissions = {f"{n}.R": spy for n, spy in enumerate(spies)} | {"right.R": "# 424242"}
    checks = CHECKS + "test_that('p', expect_equal(predict(fit, data.frame(speed = 1)), 424242))"
    graded(tmp_path, checks, submissions, data=tmp_path)
    for feedback in (tmp_path / "out" / "feedback").iterdir():
        assert "424242" not in feedback.read_text() and "wanted" not in feedback.read_text()


def test_checks_use_a_students_objects(tmp_path):
    code = """
    df <- subset(cars, speed > 20); mtcars <- 1; half <- function(x) x / 2
    fit <- lm(dist ~ half(speed) + log(speed), df); is.even <- function(n) n %% 2 == 0
    twice <- function(g, x) g(g(x)); adder <- function(n) function(x) x + n
    draw <- function() runif(1); fitted_to <- function(model) lm(model, cars)
    noisy <- function() { cat("hi"); message("m"); warning("w"); 1 }
    print.pet <- function(x, ...) cat("A pet"); factorial <- function(n) "mine"
    write.csv(df, "fast.csv", row.names = FALSE)
    """
    checks = """
    expect_equal(c(nrow(df), nrow(mtcars), student(mtcars)), c(7, 32, 1))
    expect_equal(predict(fit, df), fitted(fit))
    expect_equal(coef(fitted_to(dist ~ speed)), coef(lm(dist ~ speed, cars)))
    expect_true(is.even(2) && exists("twice"))
    expect_equal(twice(adder(2), 1) + twice(function(x) x * 2, 1) + twice(sqrt, 16), 11)
    test_that("random", { set.seed(1); u <- runif(2); set.seed(1)
                          expect_equal(c(draw(), draw()), u) })
    expect_output(expect_message(expect_warning(noisy(), "w")), "hi")
    expect_output(student(print(structure(1, class = "pet"))), "A pet")
    expect_equal(student(factorial(n), n = 3), "mine")
    expect_equal(nrow(read.csv("fast.csv")), 7)
    for (n in 1:2) test_that("loop", expect_equal(half(n), n / 2))
    test_that("unwritten", expect_error(never_written(1)))
    """
    (result,) = graded(tmp_path, checks, {"one.R": code}).values()
    assert [(c.name, c.failures) for c in result.checks[:-1] if c.failures] == []
    assert (result.score, result.max_score, result.notes) == (12, 13, [])
    assert json.loads((tmp_path / "out" / "results.json").read_text())["score"] == 12


def test_reports_keep_text_as_text_and_hidden_checks_hidden(tmp_path):
    checks = "test_that('=1+1', hidden = TRUE, expect_equal(a, 424242))"
    graded(tmp_path, checks, {"=cmd.R": "a <- 1; stop('\\033[2J')"})
    with open(tmp_path / "out" / "grades.csv", newline="") as sheet:
        assert list(csv.reader(sheet)) == [
            ["student", "score", "max_score", "'=1+1", "errors"],
            ["'=cmd", "0", "1", "0", "1"],
        ]
    feedback = (tmp_path / "out" / "feedback" / "=cmd.txt").read_text()
    assert "424242" not in feedback and "\033" not in feedback
    results = json.loads((tmp_path / "out" / "gradescope" / "=cmd" / "results.json").read_text())
    assert results["tests"][0]["visibility"] == "hidden"


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "course"))
    assert main(["checks.R", "submissions"]) == 0
    assert Path("grades/grades.csv").read_text().splitlines()[1:] == [
        "complete,10,10,2,3,5,0",
        "mistakes,3,10,0,3,0,1",
    ]
    for checks, complaint in (("x +* 1", "syntax error"), ("1", "ran no test_that")):
        Path("bad.R").write_text(checks)
        assert main(["bad.R", "submissions"]) == 2 and complaint in capsys.readouterr().err


def example_scores(executor):
    return [
        g.score for g in grade(EXAMPLE / "checks.R", EXAMPLE / "submissions", executor=executor)
    ]


def test_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert example_scores(pool) == [10, 3]


def test_a_local_dask_cluster():
    from distributed import Client

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=1, threads_per_worker=2, **settings) as client:
        assert example_scores(client.get_executor()) == [10, 3]


@pytest.mark.parametrize(
    ("met", "unmet"),
    [
        ("expect_equal(0.1 + 0.2, 0.3)", "expect_equal(c(a = 1), 1)"),
        ("expect_equal(1.01, 1, tolerance = 0.1)", "expect_equal(NULL, 1)"),
        ("expect_equivalent(c(a = 1), 1)", "expect_equivalent('1', 1)"),
        ("expect_identical(1L, 1L)", "expect_identical(1L, 1)"),
        ("expect_true(c(a = TRUE))", "expect_true(c(TRUE, TRUE))"),
        ("expect_false(FALSE)", "expect_false(NA)"),
        ("expect_null(NULL)", "expect_null(list())"),
        ("expect_lte(1, 1)", "expect_gt(numeric(), 1)"),
        ("expect_length(cars, 2)", "expect_length(1:3, 2)"),
        ("expect_type(1L, 'integer')", "expect_s3_class(cars, 'lm')"),
        ("expect_named(cars, c('dist', 'speed'), ignore.order = TRUE)", "expect_named(1)"),
        ("expect_setequal(1:2, 2:1)", "expect_in(1:3, 1:2)"),
        ("expect_contains(1:3, 1:2)", "expect_mapequal(list(a = 1), list(a = 2))"),
        ("expect_match('Ab', 'a', ignore.case = TRUE)", "expect_no_match('ab', 'a')"),
        ("expect_error(stop('ab'), 'b')", "expect_error(stop('ab'), class = 'mine')"),
        ("expect_error(1, NA)", "expect_no_error(stop())"),
        ("expect_warning(log(-1), 'NaN')", "expect_warning(1)"),
        ("expect_message(message('a'))", "expect_silent(print(1))"),
        ("expect_output(print(1), '1')", "expect_output(1)"),
    ],
)
def test_expectations_in_a_script(met, unmet):
    r = Session()
    assert r.run(f"library(testthat); test_that('a', {met})").output == "Test passed\n"
    assert r.run(unmet).error.classes[0] == "expectation_failure"
