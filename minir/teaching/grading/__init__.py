"""Grading a class's scripts with an instructor's checks."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .submissions import Grade

StrPath = str | os.PathLike[str]


def grade(
    checks: StrPath,
    submissions: StrPath,
    output: StrPath | None = None,
    *,
    data: StrPath | None = None,
    executor: Executor | None = None,
    seconds: float = 10,
    memory_mb: float = 1024,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Grade]:
    """Run each .R, .Rmd or .qmd file in `submissions` in its own sandbox, and then the checks.

    output: a folder for the grade sheet, the feedback and Gradescope's results.
    data: the folder that the code can read; by default any `data` folder beside the checks.
    executor: where the work is done; by default on this computer's cores.
    seconds: the time allowed for each top-level expression and each check.
    """
    # R's testthat package imports a part of this one, and should not pay for the rest.
    from .course import grade_course

    return grade_course(
        checks, submissions, output, data, executor, seconds, memory_mb, on_progress
    )
