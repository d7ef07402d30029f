"""Running a test, and recording what its expectations find."""

from __future__ import annotations

import math

from minir.runtime import Promise, builtin, catching_errors, evaluate, write_lines
from minir.teaching.grading.checks import Check, Checks
from minir.values import Environment, RError, Value, as_strings, current


def record(passed: bool, failure: str, info: Value = None) -> None:
    """Count an expectation. Outside a test, one that fails is an error."""
    check = current().state(Checks).running
    failure = "\n".join([failure, *map(str, as_strings(info))])
    if check is None and not passed:
        raise RError(failure, None, ("expectation_failure", "expectation"))
    if check is not None:
        check.failures += [] if passed else [failure]


def _report(check: Check) -> None:
    if check.failures:
        for failure in check.failures:
            write_lines(f"-- Failure: {check.name} ".ljust(80, "-"), failure, "")
        raise RError("Test failed", None)
    write_lines("Test passed")


@builtin("test_that", visible=False)
def test_that(desc: str, code: Promise, points: float = 1, hidden: bool = False) -> bool:
    """Run one test, which passes if its code gives no error and meets all its expectations.

    desc: the test's name.
    points: what it is worth to `minir grade`.
    hidden: whether feedback leaves out why it failed.

    Example:
        library(testthat)
        test_that("two and two", expect_equal(2 + 2, 4))
    """
    if not 0 <= points < math.inf:
        raise RError("'points' must be a number, and not negative")
    checks, check = current().state(Checks), Check(desc, points, hidden)

    def run() -> None:
        try:
            with catching_errors():
                evaluate(code.expr, Environment(code.env))
        except RError as error:
            check.failures.append(f"Error: {error.message}")

    outer, checks.running = checks.running, check
    try:
        if outer is not None:
            run()
            outer.failures += check.failures
        elif checks.grader is not None:
            checks.grader(check, run)
        else:
            run()
            _report(check)
    finally:
        checks.running = outer
    return not check.failures


@builtin("expect", visible=False)
def expect(ok: Value, failure_message: Value, info: Value = None) -> None:
    """An expectation of your own: it fails with the message unless `ok` is TRUE."""
    record(ok is True, "\n".join(map(str, as_strings(failure_message))), info)


@builtin("fail", visible=False)
def fail(message: str = "Failure has been forced", info: Value = None) -> None:
    """Make the test fail."""
    record(False, message, info)


@builtin("succeed", visible=False)
def succeed(message: Value = None, info: Value = None) -> None:
    """An expectation that is always met."""
    record(True, "")


@builtin("context", visible=False)
def context(desc: str) -> None:
    """Name a group of tests, for whoever reads the file."""
