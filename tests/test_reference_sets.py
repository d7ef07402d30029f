"""The tutorials, labs and pitfalls in ../shared, where that folder exists."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
SCRIPTS = [
    recording.with_suffix(".R")
    for name in ("tutorials", "coursework", "pitfalls")
    for recording in sorted((SHARED / name).glob("*.out"))
]


@pytest.mark.parametrize("script", SCRIPTS, ids=[script.stem for script in SCRIPTS])
def test_prints_what_gnu_r_printed(script, tmp_path):
    for folder in filter(Path.is_dir, script.parent.iterdir()):
        shutil.copytree(folder, tmp_path / folder.name)
    environment = os.environ | {"R_LIBS": str(tmp_path / "library"), "TZ": "UTC"}
    command = [sys.executable, "-m", "minir", str(script)]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout == script.with_suffix(".out").read_text(encoding="utf-8")
