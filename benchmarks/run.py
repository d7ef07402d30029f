"""Times minir beside GNU R, and checks that they print the same.

usage: python benchmarks/run.py [FAMILY...]      RSCRIPT names GNU R's Rscript. Needs Unix.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
RSCRIPT = os.environ.get("RSCRIPT", "Rscript")
RUNS = {
    "startup": 15,
    "labs": 5,
    "warm": 1,
    "scalar": 2,
    "numeric": 2,
    "simulation": 2,
    "large": 2,
    "small_calls": 2,
}
"""For each family, the number of runs of which the quickest counts."""
WARM_RUNS = 20

# Each prints the seconds of its quickest run, after one that loads what the lab needs.
WARM_R = f"""
run <- function() capture.output(source(commandArgs(TRUE), new.env(), print.eval = TRUE))
invisible(run())
cat(min(replicate({WARM_RUNS}, {{ start <- Sys.time(); run(); as.numeric(Sys.time() - start) }})))
"""
WARM_MINIR = f"""
import sys, timeit, minir
session, code = minir.Session(), open(sys.argv[1]).read()
assert session.run(code).error is None
print(min(timeit.repeat(lambda: session.run(code), number=1, repeat={WARM_RUNS})))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def run(command: list[str]) -> Run:
    environment = os.environ | {"LC_ALL": "en_US.UTF-8", "TZ": "UTC"}
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=scratch, env=environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"failed: {command}")
        output.seek(0)
        unit = 1 << (20 if sys.platform == "darwin" else 10)
        return Run(seconds, usage.ru_maxrss / unit, output.read())


def compare(family: str, script: Path) -> tuple[Run, Run]:
    """The quickest run of GNU R and of minir, taken in turns."""
    if family == "warm":
        warm_r = [RSCRIPT, "-e", " ; ".join(WARM_R.strip().splitlines()), str(script)]
        runs = run(warm_r), run([sys.executable, "-c", WARM_MINIR, str(script)])
        theirs, ours = (Run(float(timed.output), timed.megabytes, b"") for timed in runs)
        return theirs, ours
    pairs = [
        (run([RSCRIPT, str(script)]), run(["minir", str(script)])) for _ in range(RUNS[family])
    ]
    return min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)


def main() -> int:
    status = 0
    print("| Workload | GNU R, s | minir, s | Speed | GNU R, MB | minir, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for family in sys.argv[1:] or RUNS:
        ratios = []
        for script in sorted((HERE / ("labs" if family == "warm" else family)).glob("*.R")):
            theirs, ours = compare(family, script)
            ratios.append(theirs.seconds / ours.seconds)
            differs = theirs.output != ours.output
            status |= differs
            print(
                f"| {family}/{script.stem}{' (OUTPUT DIFFERS)' * differs} | {theirs.seconds:.3f} "
                f"| {ours.seconds:.3f} | {ratios[-1]:.2f}x "
                f"| {theirs.megabytes:.0f} | {ours.megabytes:.0f} |",
                flush=True,
            )
        print(f"| **{family}** | | | **{statistics.geometric_mean(ratios):.2f}x** | | |")
    return status


if __name__ == "__main__":
    sys.exit(main())
