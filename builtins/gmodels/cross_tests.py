"""The tests printed under a cross table."""

from __future__ import annotations

import numpy as np

from minir.runtime import Promise, call, write, write_lines
from minir.values import Dots, Symbol, Value, as_array, current, dim_of, field

_END = "\n \n"
_RULE = "-" * 60
_ALTERNATIVES = {
    "fisher.ts": ("two.sided", "not equal to"),
    "fisher.tl": ("less", "less than"),
    "fisher.gt": ("greater", "greater than"),
}


def _say(*parts: Value) -> None:
    call("cat", *parts, "\n")


def _show(test: Value) -> Value:
    _say(field(test, "method"))
    write_lines(_RULE)
    statistic, freedom, p = (field(test, name) for name in ("statistic", "parameter", "p.value"))
    _say("Chi^2 = ", statistic, "    d.f. = ", freedom, "    p = ", p)
    return test


def _fisher(table: Value, square: bool) -> dict[str, Value]:
    write_lines("Fisher's Exact Test for Count Data", _RULE)
    if not square:
        test = call("fisher.test", table)
        write_lines("Alternative hypothesis: two.sided")
        _say("p = ", field(test, "p.value"))
        return {"fisher.ts": test}
    tests = {
        name: call("fisher.test", table, alternative=side)
        for name, (side, _) in _ALTERNATIVES.items()
    }
    _say("Sample estimate odds ratio: ", field(tests["fisher.ts"], "estimate"))
    write("\n")
    for name, test in tests.items():
        write_lines(f"Alternative hypothesis: true odds ratio is {_ALTERNATIVES[name][1]} 1")
        _say("p = ", field(test, "p.value"))
        _say("95% confidence interval: ", field(test, "conf.int"))
        write("\n")
    return tests


def report_tests(
    counts: Value, chisq: bool, mcnemar: bool, fisher: bool, spss: bool, dots: Dots
) -> dict[str, Value]:
    """Print the tests that were asked for, and give them by name."""
    table = Promise(Symbol("t"), current().calling_env, counts)
    square = dim_of(counts) == (2, 2)
    tests: dict[str, Value] = {}
    write(_END)
    for name, wanted, extra in (("chisq", chisq, dots), ("mcnemar", mcnemar, Dots())):
        if not wanted:
            continue
        if name == "chisq":
            write("Statistics for All Table Factors\n\n\n")
        tests[name] = _show(call(f"{name}.test", table, extra, correct=False))
        write("\n")
        if square:
            tests[f"{name}.corr"] = _show(call(f"{name}.test", table, extra, correct=True))
        write(_END)
    if fisher:
        tests |= _fisher(table, square)
        write(_END)
    if spss and tests:
        cells = as_array(counts)
        expected = np.outer(cells.sum(1), cells.sum(0)).ravel() / cells.sum()
        _say("       Minimum expected frequency:", float(expected.min()))
        if small := int((expected < 5).sum()):
            share = call("format", 100 * small / len(expected))
            write_lines(f"Cells with Expected Frequency < 5: {small} of {len(expected)} ({share}%)")
        write("\n")
    order = ["chisq", "chisq.corr", *_ALTERNATIVES, "mcnemar", "mcnemar.corr"]
    return {name: tests[name] for name in order if name in tests}
