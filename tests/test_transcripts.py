"""Each script under transcripts/ prints what GNU R printed for it."""

from pathlib import Path

import pytest

from minir import Session

TESTS = Path(__file__).parent
TRANSCRIPTS = TESTS / "transcripts"
SCRIPTS = sorted(TRANSCRIPTS.rglob("*.R"))


@pytest.mark.parametrize(
    "script", SCRIPTS, ids=[path.relative_to(TRANSCRIPTS).as_posix() for path in SCRIPTS]
)
def test_transcript(script, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("TEST_DATA", str(TESTS / "data"))
    with Session(folder=tmp_path) as session:
        result = session.run(script.read_text(encoding="utf-8"))
    assert result.error is None
    assert result.output == script.with_suffix(".out").read_bytes().decode()


@pytest.mark.parametrize("mode", ["off", "hot"])
@pytest.mark.parametrize("topic", ["arguments", "conditions", "control", "copies", "dispatch"])
def test_transcript_under_other_optimisation(topic, mode, tmp_path, monkeypatch):
    monkeypatch.setenv("MINIR_COMPILE", mode)
    test_transcript(TRANSCRIPTS / "language" / f"{topic}.R", tmp_path, monkeypatch)
