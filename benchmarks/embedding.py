"""Times sessions, sandboxes and grading. Grading is set against the Rscript that RSCRIPT names."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from minir import Sandbox, Session
from minir.tuning import usable_cores

EXAMPLE = Path(__file__).parent.parent / "examples" / "grading"
MODEL = "summary(lm(mpg ~ wt + hp, mtcars))"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(name: str, work: Callable[[], object]) -> None:
    first = seconds(work)
    usual = statistics.median(seconds(work) for _ in range(100))
    print(f"{name:<34}{usual * 1000:6.2f} ms (the first {first * 1000:.0f} ms)")


def use(kind: Callable[[], Session | Sandbox], code: str) -> None:
    with kind() as workspace:
        assert workspace.run(code).error is None


def time_grading(count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "class")
        folder.mkdir()
        code = (EXAMPLE / "submissions" / "complete.R").read_text()
        for number in range(count):
            (folder / f"{number}.R").write_text(f"student_number <- {number}\n{code}")
        Path(name, "plants.csv").write_bytes((EXAMPLE / "data" / "plants.csv").read_bytes())

        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=name, check=True, capture_output=True)

        ours = seconds(
            lambda: run(sys.executable, "-m", "minir", "grade", EXAMPLE / "checks.R", folder)
        )
        print(f"minir grade, {count} submissions: {ours:.1f} s")
        # R only runs the scripts: it is spared loading testthat, and the checks.
        rscript = os.environ.get("RSCRIPT", "Rscript")
        with ThreadPoolExecutor(usable_cores()) as pool:
            theirs = seconds(lambda: list(pool.map(lambda f: run(rscript, f), folder.iterdir())))
        print(f"One Rscript each: {theirs:.1f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    for kind in (Session, Sandbox):
        report(f"New {kind.__name__}", lambda kind=kind: use(kind, "1"))
        report(f"New {kind.__name__} that fits a model", lambda kind=kind: use(kind, MODEL))
        with kind() as open_one:
            report(f"{kind.__name__}.eval", lambda open_one=open_one: open_one.eval("1"))
    time_grading(200)
