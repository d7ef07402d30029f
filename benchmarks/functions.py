"""Times much-used functions beside GNU R on a small and a large input, slowest first.

usage: python benchmarks/functions.py [FILE]      FILE has one R expression a line.
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIZES = (30, 200_000)


def seconds(program: str, calls: Path, size: int) -> list[float]:
    command = [program, str(HERE / "functions.R"), str(calls), str(size)]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [float(word.replace("NA", "nan")) for word in printed.split()]


calls = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "functions.txt"
for size in SIZES:
    times = (
        seconds(program, calls, size) for program in (os.environ.get("RSCRIPT", "Rscript"), "minir")
    )
    rows = list(zip(*times, calls.read_text().splitlines(), strict=True))
    print(
        "".join(f"failed: {call}\n" for theirs, ours, call in rows if not theirs * ours > 0), end=""
    )
    timed = sorted(
        (theirs / ours, theirs, ours, call) for theirs, ours, call in rows if theirs * ours > 0
    )
    mean = statistics.geometric_mean(row[0] for row in timed)
    print(f"n = {size}: {mean:.2f}x over {len(timed)} calls; microseconds in GNU R and minir")
    for ratio, theirs, ours, call in timed:
        print(f"{ratio:7.2f}x {theirs * 1e6:10.1f} {ours * 1e6:10.1f}  {call}")
