"""Calls R's functions on awkward values in minir and in GNU R, and counts the differences by kind.

    python tools/awkward_grid.py [--show KIND] [FUNCTION...]

GNU R is the `Rscript` that the environment variable RSCRIPT names. Its answers are cached.
"""

import argparse
import json
import os
import re
import resource
import select
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from awkward_cases import GUESSES, ORDINARY, awkward_arguments, call_text, functions

DRIVER = Path(__file__).with_suffix(".R").resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "minir" / "awkward_grid"
GNU_R = [os.environ.get("RSCRIPT", "Rscript")]
MINIR = [sys.executable, "-m", "minir"]
SECONDS_A_CASE = 8
BYTES_A_CASE = 1 << 20
MEMORY = 4 << 30
STOPPED = "\x02fault crashed, or passed the cap on time or output"
KINDS = {
    "value": "a different value",
    "lenient": "an answer where R refuses",
    "fault": "a Python exception, crash or hang",
    "refusal": "a refusal where R answers",
    "warning": "the same value with other warnings",
    "wording": "an error in other words",
    "same": "the same",
}


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def _run_until_stopped(command: list[str], cases: list[str]) -> list[str]:
    """The records of the first cases, up to one that crashes or passes a cap."""
    environment = os.environ | {"LC_ALL": "en_US.UTF-8", "TZ": "UTC", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "cases").write_text("".join(f"{case}\n" for case in cases))
        with subprocess.Popen(
            [*command, str(DRIVER), "cases"],
            cwd=scratch,
            env=environment | {"TMPDIR": scratch, "MINIR_DEBUG": ""},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=_cap_memory,
        ) as process:
            assert process.stdout
            records = [b""]
            while (
                len(records[-1]) < BYTES_A_CASE
                and select.select([process.stdout], [], [], SECONDS_A_CASE)[0]
                and (chunk := os.read(process.stdout.fileno(), 1 << 16))
            ):
                records += (records.pop() + chunk).split(b"\n\x01")
            process.kill()
    if len(records) == 1:
        sys.exit(f"{' '.join(command)} cannot run {DRIVER}")
    texts = (record.decode(errors="replace").partition("\n")[2] for record in records[1:-1])
    finished = [re.sub(r"<(bytecode|environment): .*>\n", "", text) for text in texts]
    return [*finished, STOPPED][: len(cases)]


def run(command: list[str], cases: list[str]) -> dict[str, str]:
    """What each case prints, from one process, which starts again after a crash."""
    records: list[str] = []
    while len(records) < len(cases):
        records += _run_until_stopped(command, cases[len(records) :])
    return dict(zip(cases, records, strict=True))


def _updated(file: str, answers: dict[str, str]) -> dict[str, str]:
    path = CACHE / file
    known = (json.loads(path.read_text()) if path.exists() else {}) | answers
    if answers:
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(known))
    return known


def ask_r(cases: list[str]) -> dict[str, str]:
    known = _updated("r.json", {})
    return _updated("r.json", run(GNU_R, [case for case in cases if case not in known]))


def _refuses(record: str) -> bool:
    return "\x02error" in record or "\x02fault" in record


def grid(wanted: list[str]) -> dict[str, str]:
    """The function of each case, for those that GNU R exports. Generics reach the methods."""
    packages = {name: home for name, home in functions().items() if not wanted or name in wanted}
    probe = 'if (isS3method("{0}")) stop() else length(formals(args(match.fun("{0}"))))'
    arity = {name: probe.format(name) for name in packages}
    answers = ask_r(list(arity.values()))
    packages = {name: home for name, home in packages.items() if not _refuses(answers[arity[name]])}
    ordinary = dict(ORDINARY)
    for guess in GUESSES:
        tries = {call_text(n, home, guess): n for n, home in packages.items() if n not in ordinary}
        answers = ask_r(list(tries))
        ordinary |= {name: guess for case, name in tries.items() if not _refuses(answers[case])}
    cases: dict[str, str] = {}
    for name, home in packages.items():
        usual = ordinary.get(name, "x")
        takes_two = answers[arity[name]].split()[-1] not in ("0", "1")
        for args in (usual, *awkward_arguments(usual, takes_two)):
            cases[call_text(name, home, args)] = name
    return cases


def _value(record: str) -> str:
    return re.sub(r"\n\x02.*\n", "", record)


def kind_of(theirs: str, ours: str) -> str:
    if "\x02fault" in ours and theirs != STOPPED:
        return "fault"
    if theirs in (ours, STOPPED):
        return "same"
    if _refuses(theirs) and _refuses(ours):
        errors = [record.rpartition("\x02error")[2] for record in (theirs, ours)]
        return "same" if errors[0] == errors[1] else "wording"
    if _refuses(theirs) or _refuses(ours):
        return "lenient" if _refuses(theirs) else "refusal"
    return "warning" if _value(theirs) == _value(ours) else "value"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*")
    parser.add_argument("--show", action="append", default=[], choices=KINDS)
    options = parser.parse_args()
    cases = grid(options.functions)
    theirs = ask_r(list(cases))
    ours = _updated("minir.json", run(MINIR, list(cases)))
    kinds = {case: kind_of(theirs[case], ours[case]) for case in cases}
    for case, kind in kinds.items():
        if kind in options.show:
            print(f"> {case}\nR:{theirs[case]}\nminir:{ours[case]}".replace("\x02", ""))
    counts = Counter(kinds.values())
    print(f"{len(cases)} calls of {len(set(cases.values()))} functions")
    for kind, meaning in KINDS.items():
        print(f"{counts[kind]:7} {kind}: {meaning}")


if __name__ == "__main__":
    main()
