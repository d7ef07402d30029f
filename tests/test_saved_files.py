"""Loading runs no code and survives damage; a failed save loses nothing."""

import gzip
import random
import struct
from pathlib import Path

import pytest

from minir import Session


def ints(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def symbol(name):
    return ints(1, 0x40009, len(name)) + name.encode()


HEADER = b"X\n" + ints(2, 0x40503, 0x20300)
NULL, UNBOUND, GLOBAL = ints(254), ints(252), ints(253)
PRINTING = ints(6) + symbol("cat") + ints(2, 13, 1, 7) + NULL
PROMISE = ints(0x405) + GLOBAL + UNBOUND + PRINTING
BINDING = ints(0x402) + symbol("x") + PROMISE + NULL


@pytest.fixture
def session(tmp_path):
    with Session(folder=tmp_path) as session:
        yield session


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (HEADER + PROMISE, 'x <- readRDS("f"); x'),
        (b"RDX2\n" + HEADER + BINDING, 'load("f"); x'),
        (HEADER + ints(4, 0) + GLOBAL + BINDING + NULL + NULL, 'e <- readRDS("f"); e$x'),
    ],
    ids=["value", "variable", "environment"],
)
def test_stored_code_does_not_run(session, tmp_path, data, code):
    (tmp_path / "f").write_bytes(data)
    result = session.run(code)
    assert "does not run" in result.error.message
    assert result.output == ""


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (ints(14, 2**31 - 1), "claims more data"),
        (ints(16, -1, 1, 0), "claims more data"),
        (ints(19, 1) * 6000 + NULL, "nests deeper"),
        (
            ints(238, 2)
            + symbol("compact_realseq")
            + NULL
            + ints(14, 3)
            + struct.pack(">3d", 1e12, 1, 1)
            + NULL,
            "limit",
        ),
    ],
    ids=["numbers", "strings", "depth", "sequence"],
)
def test_files_that_claim_too_much_are_refused(session, tmp_path, body, complaint):
    (tmp_path / "f").write_bytes(gzip.compress(HEADER + body))
    assert complaint in session.run('readRDS("f")').error.message


def test_damage_never_gives_an_internal_error(session, tmp_path):
    source = (Path(__file__).parent / "data" / "objects.rds").as_posix()
    session.run(f'saveRDS(readRDS("{source}"), "f", compress = FALSE)')
    whole, rng = (tmp_path / "f").read_bytes(), random.Random(1)
    for _ in range(150):
        at = rng.randrange(len(whole))
        tail = whole[at + 1 :] if rng.random() < 0.8 else b""
        (tmp_path / "f").write_bytes(whole[:at] + bytes([rng.randrange(256)]) + tail)
        error = session.run('x <- readRDS("f")').error
        assert error is None or "internalError" not in error.classes


@pytest.mark.parametrize(
    "code",
    [
        'save(absent, file = "f")',
        'x <- 1; for (i in 1:6000) x <- list(x); saveRDS(x, "f")',
        'write.csv(data.frame(a = "€"), "f", fileEncoding = "latin1")',
        'writeLines("€", file("f", encoding = "latin1"))',
    ],
)
def test_a_failed_save_leaves_the_old_file(session, tmp_path, code):
    (tmp_path / "f").write_text("old")
    assert session.run(code).error is not None
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("f", "old")]


def test_a_family_from_gnu_r_gets_working_functions(session):
    result = session.run("""
        family <- poisson()
        family$linkinv <- function(eta) .Call(C_inverse, eta)
        environment(family$linkinv) <- asNamespace("stats")
        cat(unserialize(serialize(family, NULL))$linkinv(0))
    """)
    assert result.output == "1"
