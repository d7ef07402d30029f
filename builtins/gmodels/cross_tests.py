"""The tests printed under a cross table."""

from __future__ import annotations

from minir.runtime import Promise, call, write, write_lines
from minir.values import Dots, Symbol, Value, as_doubles, current, dim_of, field

_RULE = "-" * 60
_ALTERNATIVES = {
    "fisher.ts": ("two.sided", "not equal to"),
    "fisher.tl": ("less", "less than"),
    "fisher.gt": ("greater", "greater than"),
}


def _say(*parts: Value) -> None:
    call("cat", *parts, "\n")


def _show(test: Value) -> None:
    _say(field(test, "method"))
    write_lines(_RULE)
    statistic, freedom, p = (field(test, name) for name in ("statistic", "parameter", "p.value"))
    _say("Chi^2 = ", statistic, "    d.f. = ", freedom, "    p = ", p)
    write("\n")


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
    write("\n")
    return tests


def report_tests(
    counts: Value, chisq: bool, mcnemar: bool, fisher: bool, spss: bool, dots: Dots
) -> dict[str, Value]:
    """Print the tests that were asked for, and give them by name."""
    table = Promise(Symbol("t"), current().calling_env, counts)
    square = dim_of(counts) == (2, 2)
    tests: dict[str, Value] = {}
    for name, wanted, extra in (("chisq", chisq, dots), ("mcnemar", mcnemar, Dots())):
        if not wanted:
            continue
        write("\n \nStatistics for All Table Factors\n\n\n" if name == "chisq" else " \n")
        for key, correct in ((name, False), (f"{name}.corr", True))[: 1 + square]:
            tests[key] = call(f"{name}.test", table, extra, correct=correct)
            _show(tests[key])
    if fisher:
        write(" \n" if square or not tests else "\n \n")
        tests |= _fisher(table, square)
    write("\n \n")
    if spss and chisq:
        expected = as_doubles(field(tests["chisq"], "expected"))
        _say("       Minimum expected frequency:", float(expected.min()))
        if small := int((expected < 5).sum()):
            share = call("format", 100 * small / len(expected))
            write_lines(f"Cells with Expected Frequency < 5: {small} of {len(expected)} ({share}%)")
        write("\n")
    order = ["chisq", "chisq.corr", *_ALTERNATIVES, "mcnemar", "mcnemar.corr"]
    return {name: tests[name] for name in order if name in tests}
