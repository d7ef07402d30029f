"""The grade sheet, each student's feedback, and Gradescope's results."""

from __future__ import annotations

import csv
import io
import json
import re
import textwrap
from pathlib import Path
from typing import Any

from minir.runtime.gateway import Gateway

from .checks import Check
from .submissions import Grade

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return "'" + text if text.lstrip()[:1] in tuple("=+-@") else text


def grade_sheet(grades: list[Grade]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    names = [_cell(check.name) for check in grades[0].checks]
    writer.writerow(["student", "score", "max_score", *names, "errors"])
    for grade in grades:
        scores = [grade.score, grade.max_score, *(check.score for check in grade.checks)]
        writer.writerow([_cell(grade.student), *(f"{x:g}" for x in scores), len(grade.notes)])
    return sheet.getvalue()


def _reasons(check: Check) -> str:
    return "" if check.hidden else "\n".join(check.failures)


def feedback(grade: Grade) -> str:
    lines = [f"{grade.student}: {grade.score:g} of {grade.max_score:g} points", ""]
    for check in grade.checks:
        verdict = "FAIL" if check.failures else "pass"
        lines.append(f"{verdict}  {check.score:g}/{check.points:g}  {check.name}")
        lines += textwrap.indent(_reasons(check), " " * 6).splitlines()
    if grade.notes:
        lines += ["", f"Problems in running {grade.file}:"]
        lines += [textwrap.indent(note, "  ") for note in grade.notes]
    return _CONTROLS.sub("?", "\n".join(lines)) + "\n"


def gradescope_results(grade: Grade) -> dict[str, Any]:
    tests = [
        {
            "name": check.name,
            "score": check.score,
            "max_score": check.points,
            "status": "failed" if check.failures else "passed",
            "output": "\n".join(check.failures),
            "visibility": "hidden" if check.hidden else "visible",
        }
        for check in grade.checks
    ]
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {"score": grade.score, "output": "\n".join(grade.notes), **formats, "tests": tests}


def write_reports(grades: list[Grade], folder: Path) -> None:
    files = {"grades.csv": grade_sheet(grades)}
    for grade in grades:
        results = json.dumps(gradescope_results(grade), indent=2) + "\n"
        files[f"feedback/{grade.student}.txt"] = feedback(grade)
        files[f"gradescope/{grade.student}/results.json"] = results
        if len(grades) == 1:
            files["results.json"] = results
    gateway = Gateway(str(folder))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with gateway.replacing(name) as file:
            file.write(text.encode(errors="replace"))
