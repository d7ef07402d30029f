"""The Python API: results, conversions, and sessions that share nothing."""

import datetime
import os
import runpy
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from minir import RError, RObject, Sandbox, Session


@pytest.fixture(params=[Session, Sandbox])
def r(request):
    with request.param() as workspace:
        yield workspace


def test_a_result_keeps_what_came_before_an_error(r):
    result = r.run("print(1); message('note'); warning('careful'); log(-1:1 + 'a'); print(2)")
    assert (result.output, result.messages, result.warnings) == ("[1] 1\n", "note\n", ["careful"])
    assert str(result.error) == "non-numeric argument to binary operator"
    assert result.error.call == '-1:1 + "a"'
    assert result.value is None
    assert r.run("x <- 6; x * 7").value == 42
    assert "unexpected" in r.run("1 +* 2").error.message


def test_eval_raises_and_variables_work_like_a_dict(r):
    with pytest.raises(RError, match="boom") as raised:
        r.eval("stop(errorCondition('boom', class = 'mine'))")
    assert raised.value.classes[0] == "mine"
    r["x"] = [1, 2, None]
    r.run("get <- exists <- function(...) stop('mine')")
    assert "x" in r and r["x"].tolist() == [1, 2, pd.NA]
    assert r.call("sum", r["x"], **{"na.rm": True}) == 3
    del r["x"]
    with pytest.raises(KeyError):
        r["x"]
    assert isinstance(r["sum"], RObject)


def test_output_is_streamed(r):
    pieces = []
    result = r.run("cat('a'); Sys.sleep(0.15); cat('b')", on_output=pieces.append)
    assert pieces == ["a", "b"] and result.output == "ab"


def test_plots_come_back_once_and_do_not_change(r):
    first, second = r.run("plot(1:3, main = 'One & <two>'); hist(cars$dist)").plots
    assert "One &amp; &lt;two&gt;" in first.svg() and first.png().startswith(b"\x89PNG")
    before = second.svg()
    assert r.run("1").plots == []
    (annotated,) = r.run("abline(v = 40)").plots
    assert second.svg() == before != annotated.svg()


def test_a_frame_survives_the_trip(r):
    frame = pd.DataFrame(
        {
            "number": [1.5, np.nan, 3],
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "text": ["é", None, "NA"],
            "level": pd.Categorical(["hi", None, "lo"], ["lo", "hi"], ordered=True),
            "day": pd.to_datetime(["2024-02-29", None, "1900-01-01"]),
            "clock": pd.to_datetime(["2024-02-29 10:30", None, "2024-03-01 00:00"]),
            "zoned": pd.to_datetime(["2024-07-01 12:00"] * 3).tz_localize("Europe/Paris"),
            "span": pd.to_timedelta([90, None, 0], unit="s"),
        },
        index=["a", "b", "c"],
    )
    r["d"] = frame
    classes = r.eval("sapply(d, function(column) class(column)[1])").tolist()
    assert classes[:6] == ["numeric", "integer", "logical", "character", "ordered", "Date"]
    assert r.eval("sum(is.na(d['b', ]))") == 8
    assert r.eval("format(d$zoned[1])") == "2024-07-01 12:00:00"
    pd.testing.assert_frame_equal(r["d"], frame, check_dtype=False)


@pytest.mark.parametrize(
    "code",
    [
        "c(1.5, NA, NaN, Inf)",
        "c(a = 1L, b = NA)",
        "c('x', NA)",
        "c(TRUE, NA)",
        "factor(c('b', NA, 'a'), c('b', 'a', 'z'))",
        "as.Date(c('2020-01-01', NA))",
        "as.POSIXct('2020-06-01 10:00', tz = 'America/New_York')",
        "matrix(c(1:5, NA), 2)",
        "matrix(1:4 / 2, 2, dimnames = list(c('a', 'b'), c('x', 'y')))",
        "array(1:8 / 2, c(2, 2, 2))",
        "list(a = 1, b = list(c = 'x', d = NULL))",
        "as.raw(1:3)",
        "iris",
        "mtcars",
        "airquality[c(5, 9), ]",
    ],
)
def test_r_values_survive_the_trip(code):
    r = Session()
    r["back"] = r.eval(code)
    assert r.eval(f"identical(back, {code})")


def test_python_scalars_and_collections():
    r = Session()
    for value in (None, True, 7, 2.5, "a", 1j, datetime.date(2020, 1, 2), {"a": [1, "b"]}):
        r["x"] = value
        assert r["x"] == value
    r["x"] = 2**40
    assert r.eval("typeof(x)") == "double"
    assert [r.eval(code) for code in ("NA", "NA_real_", "NA_character_")] == [None] * 3
    assert r.eval("structure(5:6, class = 'factor', levels = 'a')").tolist() == [5, 6]
    r["d"] = pd.DataFrame({"x": [1, 2]}, index=["a", "a"])
    assert r.eval("rownames(d)").tolist() == ["a", "a.1"]
    with pytest.raises(TypeError, match="cannot convert object"):
        r["x"] = object()


def test_arrays_are_not_shared():
    r, numbers = Session(), np.zeros(3)
    r["x"] = numbers
    numbers[0] = 1
    r["x"][1] = 1
    assert r.eval("sum(x)") == 0


def test_functions_cross_both_ways_on_the_callers_thread():
    r, threads = Session(), []
    r["scale"] = lambda x, by=1: threads.append(threading.current_thread()) or x * by
    r["nested"] = lambda: r.eval("scale(2, by = 4)")
    r["broken"] = lambda: 1 / 0
    assert r.eval("nested() + sum(scale(1:3, by = 2))") == 20
    assert set(threads) == {threading.current_thread()}
    assert "ZeroDivisionError" in r.eval("tryCatch(broken(), error = conditionMessage)")
    square = r.eval("function(x) x^2")
    assert square(3) == 9
    with pytest.raises(TypeError, match="cannot leave"):
        Session()["f"] = square


def test_sessions_share_nothing_across_threads(tmp_path):
    host = sys.getrecursionlimit(), os.getcwd(), dict(os.environ), np.geterr()

    def work(number):
        (tmp_path / str(number)).mkdir()
        with Session(tmp_path) as r:
            r["n"] = number
            r.eval("setwd(as.character(n)); options(digits = n); Sys.setenv(N = n); set.seed(1)")
            r.eval("mtcars$mpg[1] <- n; for (i in 1:200) x <- runif(1); plot(n)")
            return r.eval(
                "paste(basename(getwd()), getOption('digits'), Sys.getenv('N'), mtcars$mpg[1], x)"
            ).split()

    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(work, range(3, 7)))
    assert [row[:4] for row in seen] == [[str(n)] * 4 for n in range(3, 7)]
    assert len({row[4] for row in seen}) == 1
    assert Session().eval("mtcars$mpg[1]") == 21
    assert host == (sys.getrecursionlimit(), os.getcwd(), dict(os.environ), np.geterr())


DEEP = """
import threading, minir
def work():
    r = minir.Session()
    print(r.eval("f <- function(n) if (n == 0) 0 else 1 + f(n - 1); f(4900)"))
    for code in ("g <- function() sapply(1, function(i) g()); g()", "e <- quote(eval(e)); eval(e)",
                 "x <- list(); for (i in 1:150000) x <- list(x); unlist(x); stop()"):
        print(r.run(code).error is not None)
threading.stack_size(256 * 1024)
thread = threading.Thread(target=work); thread.start(); thread.join()
print(threading.stack_size())
"""


def test_deep_recursion_on_a_small_stack():
    done = subprocess.run([sys.executable, "-c", DEEP], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["4900.0", "True", "True", "True", "262144"]


@pytest.mark.skipif(os.name == "nt", reason="needs a signal")
@pytest.mark.parametrize("loop", ["repeat x <- x + 1", "repeat try(Sys.sleep(1))"])
def test_ctrl_c_stops_r_and_keeps_the_workspace(loop):
    r = Session()
    r["soon"] = lambda: threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        r.run(f"x <- 1; soon(); {loop}")
    assert r.eval("x >= 1 && sys.nframe() == 0")


@pytest.mark.parametrize(
    ("name", "last_line"), [("embedding", "The slope is 1.94"), ("sandbox", "mean(x)         5.0")]
)
def test_the_examples(name, last_line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(Path(__file__).parent.parent / "examples" / f"{name}.py"))
    assert capsys.readouterr().out.splitlines()[-1] == last_line
