"""Grading one submission, on whichever computer an executor chooses."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from minir.embedding.isolation.guard import Limits
from minir.embedding.isolation.processes import Worker, WorkerLost
from minir.embedding.workspace import checked_folder

from .checks import Check

_SERVICE = "minir.teaching.grading.judge"
_MAX_TRIES = 6
_PATIENCE = 100
"""How many times the time limit one try may last."""


@dataclass
class Grade:
    """`notes` are the errors that the submission gave as it ran."""

    student: str
    file: str
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        return sum(check.score for check in self.checks)

    @property
    def max_score(self) -> float:
        return sum(check.points for check in self.checks)


class Job(NamedTuple):
    student: str
    file: str
    code: str
    checks: str
    limits: Limits
    folder: str | None
    hidden: tuple[str, ...]


def grade_submission(job: Job) -> Grade:
    lost: dict[str, str] = {}
    request = {"code": job.code, "checks": job.checks, "lost": lost}
    request["is_document"] = not job.file.lower().endswith(".r")
    folder, steps = job.folder and checked_folder(job.folder), [{"step": ""}]
    for _ in range(_MAX_TRIES):
        worker = Worker(_SERVICE, job.limits, folder, job.hidden)
        try:
            reply, _ = worker.ask(request, (), _PATIENCE * max(job.limits.seconds, 1), steps.append)
            checks = [Check(**check) for check in reply["checks"]]
            return Grade(job.student, job.file, checks, reply["notes"])
        except WorkerLost as loss:
            lost[steps[-1]["step"]] = loss.limit
        finally:
            worker.close()
    return Grade(job.student, job.file, [], [f"The code stopped its sandbox {_MAX_TRIES} times."])
