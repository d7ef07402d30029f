"""Beginners' mistakes get the right hint, and unclear ones get none."""

import pytest

from minir.runtime.console import Console
from minir.runtime.gateway import Gateway
from minir.runtime.interpreter import Interpreter
from minir.runtime.toplevel import report_error, run_source
from minir.values import RError

SETUP = """
scores <- data.frame(age = c(20, 30, 40), name = c("Al", "Bo", "Cy"), group = factor(c(1, 2, 3)))
heights <- c(a = 170, b = 180); model1 <- 1; m <- cbind(u = 1:2, v = 3:4)
"""

MISTAKES = [
    ("maen(1:3)", "Did you mean `mean`?"),
    ("Mean(1:3)", "Did you mean `mean`?"),
    ("view(scores)", "Did you mean `View`?"),
    ("ttest(1:3)", "Did you mean `t.test`?"),
    ("summery(scores)", "Did you mean `summary`?"),
    ("average(1:3)", "Did you mean `mean`?"),
    ("sapply(scores, maen)", "Did you mean `mean`?"),
    ("mean(hieghts)", "Did you mean `heights`?"),
    ("Heights", "Did you mean `heights`?"),
    ("head(Iris)", "Did you mean `iris`?"),
    ("x <- true", "Did you mean `TRUE`?"),
    ("f <- function(total) totl + 1; f(1)", "Did you mean `total`?"),
    ("mean(age)", "`age` is a column of `scores`: write scores$age."),
    ("mtcars[order(wt), ]", "write mtcars$wt."),
    ("lm(age ~ group)", "add data = scores."),
    ("lm(Age ~ group, data = scores)", "Did you mean `age`?"),
    ("bptest(1)", "run library(lmtest) first"),
    ("ranger(1)", "the ranger package, which is not built into minir"),
    ("head(birthwt)", "run library(MASS) first"),
    ("install.packages(tidyverse)", 'install.packages("tidyverse")'),
    ("read.csv(grades.csv)", 'write "grades.csv"'),
    ("plot(1:3, col = red)", 'write "red"'),
    ("scores[scores$name == Al, ]", 'write "Al"'),
    ("total < - 5", "write <- and not < -"),
    ("mean(heights, na.rm == TRUE)", "one equals sign"),
    ("heights(1)", "`heights` is not a function"),
    ("if (model1 = 1) 2", "write == and not ="),
    ("scores[scores$age = 20, ]", "write == and not ="),
    ("subset(scores, age = 20)", "write age == and not age ="),
    ("mtcars[mtcars$mpg > 20]", "add a comma: mtcars[mtcars$mpg > 20, ]."),
    ("scores[1:5]", "For rows, write scores[1:5, ]."),
    ('scores[, "Age"]', "Did you mean `age`?"),
    ('scores[c("age", "weight")]', 'no column "weight"'),
    ('"1" + 2', "because of its quotes"),
    ('"a" + "b"', "paste()"),
    ("scores$name * 2", "`scores$name` is text"),
    ("sum(scores$name)", "`scores$name` is text"),
    ("f <- function(n) n * 2; f('a')", "`n` is text"),
    ("scores$group + 1", "as.numeric(as.character(scores$group))"),
    ("sum(scores$group)", "as.numeric(as.character(scores$group))"),
    ("mean(scores$name)", "str(scores$name)"),
    ("hist(scores)", "pick a column, as in scores$age"),
    ("cor(iris)", "Column `Species` is not numeric"),
    ("data$age", "`data` is a function"),
    ("df$age <- 1", "`df` is a function"),
    ("mean + 1", "`mean` is a function"),
    ("lm(mpg ~ wt, data = df)", "`df` is a function"),
    ("heights$a", 'write heights["a"]'),
    ("m$u", 'write m[, "u"]'),
    ("heights[1, 2]", "plain vector"),
    ("m[3, 1]", "2 rows and 2 columns"),
    ("plot(scores$age, heights)", "`scores$age` has 3 values and `heights` has 2 values"),
    ("cor(scores$age, heights)", "has 2 values"),
    ("rnorm(3, maen = 1)", "Did you mean `mean`?"),
    ("2(3 + 4)", "write * before the bracket"),
    ("2x", "write 2 * x"),
    ("c(1, 2, )", "a comma too many"),
    ("if (heights > 1) 2", "ifelse()"),
    ("if (NA) 2", "is.na()"),
    ("heights[-1:2]", "x[-(1:3)]"),
    ("quantile(c(1, NA))", "na.rm = TRUE"),
    ("lines(1:3)", "draw one first"),
    ("f <- function() f(); f()", "keeps calling itself"),
    ("x <- 1\nmean(c(1, 2)\n", "The ( at line 2, column 5 is never closed."),
    ("y <- mean(c(1, 2)\nx <- 1", "The ( at line 1, column 10 is never closed."),
    ('x <- "abc\ny <- 2', 'The quote " at line 1, column 6 is never closed.'),
    ('x <- "abc\ny <- "def"', 'The quote " at line 1, column 6 is never closed.'),
    ("heights[c(1, 2]", "The ( at line 1, column 10 needs its ) first."),
    ("mean(1))", "closes nothing"),
    ("c(1 2)", "comma or an operator"),
    ("c(1,\n  2\n  3)", "comma missing at the end of the line before"),
    ("x <- “a”", "Curly quotes"),
    ("x <– 5", "minus sign"),
    ("x <-\xa05", "no-break space"),
    ("3 × 4", "Type * in place of ×."),
    ('read.csv("C:\\Users\\me\\a.csv")', "forward slashes"),
    ('read.csv("data\\grades.csv")', "forward slashes"),
    ('grep("\\d", "a1")', "must be doubled"),
    ('"a"\n+ "b"', "starts with +"),
    ("+ x <- 5", "R's prompt"),
    ("> x <- 5", "R's prompts"),
    ("iris{,5}", "square brackets: iris[...]"),
    ("if (TRUE) 1\nelse 2", "same line"),
    ("scores\n|> head()", "end of the line before"),
    ("x <- [1, 2]", "c(1, 2, 3)"),
    ("x <- (1, 2)", "c(1, 2, 3)"),
    ("x <- 1,000", "no commas"),
    ("my data <- 1", "my_data"),
    ("model1 =< 2", "Write <= in place of =<."),
    ("model1 += 1", "R has no +="),
    ("TRUE and FALSE", "Write & for and."),
    ("1 < model1 < 5", "one pair at a time"),
    ('setwd("C:/Users/someone/Desktop")', "another computer"),
    ('setwd("/Users/someone/Desktop")', "another computer"),
]

UNCLEAR = [
    "zzqx",
    "zzqx(1)",
    "y",
    "model2",
    "mean(weight)",
    "x y",
    "stop(\"object 'heigths' not found\")",
    'stop("argument is of length zero")',
    "with(scores, { heights <- 'a'; heights + 1 })",
    "log(-1)",
    "lm(y ~ x1 + x2 + x3, dataset)",
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(code, filename=None):
        output, errors = [], []
        interpreter = Interpreter(Console(output.append, errors.append), Gateway(str(tmp_path)))
        with interpreter.active():
            run_source(SETUP)
            try:
                run_source(code, filename)
            except RError as error:
                report_error(error)
        return "".join(output), errors

    return run


def test_each_mistake_has_its_hint(run):
    last_lines = {code: run(code)[1][-1] for code, _ in MISTAKES}
    assert {code: last_lines[code] for code, hint in MISTAKES if hint not in last_lines[code]} == {}
    assert all(line.count("\n") == 1 for line in last_lines.values())


def test_an_unclear_mistake_has_no_hint(run):
    last_lines = {code: run(code)[1][-1] for code in UNCLEAR}
    rs_own = ("Error", "Warning", "  ")
    assert {code: line for code, line in last_lines.items() if not line.startswith(rs_own)} == {}


def test_a_hint_changes_neither_the_message_nor_the_output(run):
    output, errors = run("cat(tryCatch(maen(1), error = conditionMessage)); maen(1)")
    assert output == 'could not find function "maen"'
    assert errors == [
        'Error in maen(1) : could not find function "maen"\n',
        "Did you mean `mean`?\n",
    ]


def test_a_hint_runs_no_code(run):
    code = "delayedAssign('lazy', cat('ran'))\n"
    code += "makeActiveBinding('live', function() cat('ran'), globalenv())"
    assert run(code + "; mean(unknown, lazy, live)")[0] == ""


@pytest.mark.parametrize("failure", ["stop('no')", "log('a')", "nothing + 1", "nothing()"])
def test_an_error_in_a_function_names_its_line(run, failure):
    _, errors = run(f"f <- function() {{\n  x <- 1\n  {failure}\n}}\n\nf()", "lab.R")
    assert "  at lab.R:6, in f() at line 3\n" in errors
