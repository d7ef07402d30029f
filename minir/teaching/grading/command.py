"""The `minir grade` command."""

from __future__ import annotations

import argparse
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from minir.tuning import usable_cores

from . import grade


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("minir grade", description="Grade R scripts and documents.")
    add = parser.add_argument
    add("checks", type=Path, help="an R file of test_that() calls")
    add("submissions", type=Path, help="a folder of .R, .Rmd and .qmd files, or one file")
    add("-o", "--output", type=Path, default=Path("grades"), help="the folder to write (grades)")
    add("--data", type=Path, help="the folder that code can read (data, beside the checks)")
    add("-j", "--jobs", type=int, default=usable_cores(), help="how many to run at once")
    add("--seconds", type=float, default=10, help="the limit on each expression and check (10)")
    add("--memory-mb", type=float, default=1024, help="the limit on each submission (1024)")
    given = parser.parse_args(arguments)
    if given.jobs < 1:
        parser.error("--jobs must be at least 1")
    try:
        with ThreadPoolExecutor(given.jobs) as pool, tqdm(unit="file", disable=None) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            grades = grade(
                given.checks,
                given.submissions,
                given.output,
                data=given.data,
                executor=pool,
                seconds=given.seconds,
                memory_mb=given.memory_mb,
                on_progress=show,
            )
    except (OSError, ValueError) as fault:
        print(f"minir: {fault}", file=sys.stderr)
        return 2
    mean = statistics.fmean(each.score for each in grades)
    noun = "submission" if len(grades) == 1 else "submissions"
    print(f"Graded {len(grades)} {noun}; the mean is {mean:.3g} of {grades[0].max_score:g} points.")
    for checks in zip(*(each.checks for each in grades), strict=True):
        if len(grades) > 1 and all(check.failures for check in checks):
            print(f"Nobody passed '{checks[0].name}'; is the check at fault?")
    if any("cannot open" in note for each in grades for note in each.notes):
        print("Some files could not be opened; code can read only the folder that --data names.")
    print(f"Wrote {given.output / 'grades.csv'}, with feedback and Gradescope's results beside it.")
    return 0
