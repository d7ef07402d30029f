"""A seeded sample of the awkward grid and of the fuzzing: no input is an internal error."""

import random

import pytest

pytest.importorskip("resource", reason="the caps on memory need Unix")

from awkward_cases import ORDINARY, awkward_arguments, call_text, functions  # noqa: E402
from awkward_grid import MINIR, run  # noqa: E402
from fuzz_readers import faults  # noqa: E402


def test_awkward_arguments_give_a_value_or_an_r_error():
    homes = functions()
    cases = [
        call_text(name, homes[name], args)
        for name, ordinary in ORDINARY.items()
        for args in awkward_arguments(ordinary, takes_two=True)
    ]
    records = run(MINIR, random.Random(1).sample(cases, 2500))
    assert {case: text for case, text in records.items() if "\x02fault" in text} == {}
    assert sum("\x02error" not in text for text in records.values()) > 1000


def test_damaged_files_are_read_or_refused():
    assert faults(500, seed=1) == []
