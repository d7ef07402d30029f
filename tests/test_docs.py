"""The examples in the README, the docs and examples/ work."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from minir import Session

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    """The fenced blocks in a language. Code that needs the reader's files is marked `R`."""
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in pattern.findall(page.read_text(encoding="utf-8"))
    ]


def run(code, folder):
    with Session(folder=folder) as session:
        result = session.run(code)
    assert result.error is None
    return result


@pytest.mark.parametrize("code", blocks("r"))
def test_r_code_runs(code, tmp_path):
    run(code, tmp_path)


@pytest.mark.parametrize("transcript", blocks("rconsole"))
def test_prompt_transcripts_are_true(transcript, tmp_path):
    lines = transcript.splitlines()
    code = "\n".join(line[2:] for line in lines if line.startswith("> "))
    printed = [line.rstrip() for line in run(code, tmp_path).output.splitlines()]
    assert printed == [line for line in lines if not line.startswith("> ")]


@pytest.mark.parametrize("transcript", blocks("console"))
def test_shell_transcripts_are_true(transcript, tmp_path):
    command, _, expected = transcript.removeprefix("$ ").partition("\n")
    arguments = [sys.executable, "-m", *shlex.split(command)]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.stdout + done.stderr == expected


def test_the_example_analysis(tmp_path):
    result = run((ROOT / "examples" / "penguins.R").read_text(encoding="utf-8"), tmp_path)
    assert "Multiple R-squared:  0.787," in result.output
    assert len(result.plots) == 1


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_list_of_functions_is_current():
    tool = runpy.run_path(str(ROOT / "tools" / "list_functions.py"))
    assert tool["PAGE"].read_text(encoding="utf-8") == tool["page"]()
