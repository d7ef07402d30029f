"""Finding a class's submissions, and sharing them out."""

from __future__ import annotations

import contextlib
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from pathlib import Path

from minir.embedding.isolation.guard import Limits
from minir.embedding.workspace import checked_folder
from minir.syntax.parser import parse
from minir.tuning import usable_cores
from minir.values import RError

from . import StrPath
from .checks import Check
from .reports import write_reports
from .submissions import Grade, Job, grade_submission

MAX_SUBMISSION_MB = 2
_SUFFIXES = (".r", ".rmd", ".qmd")


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def _find(submissions: Path, checks: Path) -> dict[str, Path]:
    """Each file under its student's name: its path, with the suffix only where it is needed."""
    if submissions.is_file():
        return {submissions.stem: submissions}
    files = [
        path
        for path in sorted(Path(checked_folder(submissions)).rglob("*"))
        if _is_code(path) and not path.is_dir() and not path.name.startswith(".")
        if path.is_symlink() or path.resolve() != checks
    ]
    names = [path.relative_to(os.path.abspath(submissions)) for path in files]
    stems = [name.with_suffix("").as_posix() for name in names]
    taken = Counter(text.lower() for text in (*stems, *(name.as_posix() for name in names)))
    return {
        stem if taken[stem.lower()] == 1 else name.as_posix(): path
        for stem, name, path in zip(stems, names, files, strict=True)
    }


def _read(path: Path) -> tuple[str, list[str]]:
    """A submission's code, and any note on reading it."""
    try:
        # A link in an unpacked archive could stand for the checks, or another student's work.
        if path.is_symlink() or not path.is_file():
            return "", ["The submission is a link or a device, not a file, and was not run."]
        if path.stat().st_size > MAX_SUBMISSION_MB * 2**20:
            return "", [f"The file is over {MAX_SUBMISSION_MB} MB, and was not run."]
        code = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as fault:
        return "", [f"The file cannot be read: {fault.strerror}."]
    advice = "The file is not UTF-8 text, so some characters were lost; save it as UTF-8."
    return code, [advice] * ("\ufffd" in code)


def _read_checks(path: Path) -> str:
    try:
        code = path.read_text(encoding="utf-8-sig")
        parse(code, filename=str(path))
    except UnicodeDecodeError:
        raise ValueError(f"'{path}' is not UTF-8 text; save the file as UTF-8") from None
    except RError as error:
        raise ValueError(f"the checks have a syntax error: {error.message}") from None
    return code


def _complete(grades: list[Grade]) -> None:
    """Give every student the same checks in the same order, under names that differ."""
    known: dict[str, Check] = {}
    for grade in sorted(grades, key=lambda grade: -len(grade.checks)):
        seen = Counter[str]()
        for check in grade.checks:
            seen[check.name] += 1
            check.name += f" ({seen[check.name]})" * (seen[check.name] > 1)
            known.setdefault(check.name, check)
    for grade in grades:
        own = {check.name: check for check in grade.checks}
        grade.checks = [
            own.get(name) or Check(name, model.points, model.hidden, ["The check was not reached."])
            for name, model in known.items()
        ]


def grade_course(
    checks: StrPath,
    submissions: StrPath,
    output: StrPath | None,
    data: StrPath | None,
    executor: Executor | None,
    seconds: float,
    memory_mb: float,
    on_progress: Callable[[int, int], object],
) -> list[Grade]:
    checks, limits = Path(checks).resolve(), Limits(seconds, memory_mb, output_mb=5).checked()
    check_code = _read_checks(checks)
    if data is None and (checks.parent / "data").is_dir():
        data = checks.parent / "data"
    folder = None if data is None else Path(checked_folder(data)).resolve()
    handed_in = Path(submissions).resolve()
    files = _find(Path(submissions), checks)
    private = [checks, *([Path(output).resolve()] if output else [])]
    if folder is not None and handed_in in folder.parents:
        files = {name: path for name, path in files.items() if folder not in path.resolve().parents}
    else:
        private.append(handed_in)
    if not files:
        raise ValueError(f"there are no .R, .Rmd or .qmd files in '{submissions}'")
    if folder is not None and any(path == folder or path in folder.parents for path in private):
        raise ValueError("the data needs a folder apart from the submissions and the output")
    hidden = tuple(map(str, private))
    if output is not None:
        Path(output).mkdir(parents=True, exist_ok=True)

    with contextlib.ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(usable_cores()))
        notes = {}
        for student, path in files.items():
            code, reading_notes = _read(path)
            job = Job(student, path.name, code, check_code, limits, folder and str(folder), hidden)
            future = pool.submit(grade_submission, job)
            stack.callback(future.cancel)
            notes[future] = reading_notes
        on_progress(0, len(notes))
        for done, future in enumerate(as_completed(notes), 1):
            future.result().notes[:0] = notes[future]
            on_progress(done, len(notes))
        grades = [future.result() for future in notes]
    _complete(grades)
    if not grades[0].checks:
        reason = next((f" ({note})" for note in grades[0].notes if "of the checks" in note), "")
        raise ValueError(f"'{checks.name}' ran no test_that(){reason}")
    if output is not None:
        write_reports(grades, Path(output))
    return grades
