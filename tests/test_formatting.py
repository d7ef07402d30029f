"""Properties of number formats and dates, and the note on misread years."""

import datetime
import zoneinfo

import numpy as np
import pytest

from minir import Session
from minir.formatting.numbers import choose_notation, format_numbers


@pytest.mark.parametrize("digits", [1, 3, 7, 12, 15])
def test_long_vectors_get_the_notation_of_their_distinct_values(digits):
    random = np.random.default_rng(digits)
    for _ in range(200):
        sizes = 10.0 ** random.integers(-6, 9, 4)
        numbers = np.round(random.normal(size=4), random.integers(0, 6)) * sizes
        assert choose_notation(np.tile(numbers, 100), digits) == choose_notation(numbers, digits)


def test_formatted_numbers_keep_their_digits_and_share_a_width():
    random = np.random.default_rng(1)
    for _ in range(200):
        numbers = random.normal(size=5) * 10.0 ** random.integers(-8, 8, 5)
        texts = format_numbers(numbers, 7)
        assert len(set(map(len, texts))) == 1
        np.testing.assert_allclose([float(text) for text in texts], numbers, rtol=1e-6)


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Australia/Lord_Howe"])
def test_times_are_written_as_python_writes_them_and_read_back(zone):
    seconds = np.random.default_rng(2).integers(0, 2_000_000_000, 200).tolist()
    layout = "%Y-%m-%d %H:%M:%S %z"
    with Session() as session:
        result = session.run(f"""
            times <- .POSIXct(c({", ".join(map(str, seconds))}), "{zone}")
            texts <- format(times, "{layout}")
            stopifnot(as.POSIXct(texts, "{zone}", "{layout}") == times)
            writeLines(texts)
        """)
    moments = [datetime.datetime.fromtimestamp(at, zoneinfo.ZoneInfo(zone)) for at in seconds]
    assert result.output.splitlines() == [moment.strftime(layout) for moment in moments]


@pytest.mark.parametrize(
    ("code", "is_noted"),
    [
        ('as.Date("03/04/2021")', True),
        ('as.Date("3-4-21")', True),
        ('as.POSIXct("03/04/2021")', True),
        ('as.Date("2021-04-03")', False),
        ('as.Date("03/04/2021", "%d/%m/%Y")', False),
    ],
)
def test_a_day_read_as_the_year_is_named(code, is_noted):
    with Session() as session:
        result = session.run(code)
    assert result.error is None
    assert ("in the year 3" in result.messages) == is_noted
