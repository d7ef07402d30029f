"""Feeds damaged R code, tables, .rds files and Minitab worksheets to minir's readers.

    python tools/fuzz_readers.py [FILES_OF_EACH_KIND [SEED]]

A reader may answer or refuse. A Python exception, a crash, passing the caps of awkward_grid.py and
a broken round trip are faults.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from awkward_grid import MINIR, run

CODE = r"""f <- function(x, `a b` = 1e-3, ...) if (x[[1]] > 0x1FL) -x^2 else { y ~ . | z; NULL }
for (i in 1:3) while (TRUE) repeat break  # a comment
s <- c(a = 'one\n', "\u{e9}", "\x41", r"-(raw)-", NA_character_); 2. -> s$b@c[, 1]
x |> lapply(\(v) v %in% base::letters) |> g(data = _) ; !a && b <<- ?c
"""
TABLE = '''id,name,score,when
1,"Ann, ""A""",2.5,2020-01-02
2,Bé,NA,2020-02-03
# a comment
3,"two
lines",1e3,
'''
WORKSHEET = """Minitab Portable Worksheet Release 10
%      3      1      3      0 height  .
 1.500000E+00 2.000000E+00-3.250000E+01
%      4      1      4      2 grid    .
 1.000000E+00 *            3.000000E+00 4.000000E+00
%      3      2      1     -4 text    .
abcd
%    100      1      1      0         .
 0
"""
OBJECTS = """list(data.frame(n = c(1.5, NA), g = factor(c("a", "b")), day = as.Date("2020-01-02")),
  matrix(1:4, 2, dimnames = list(c("r", "s"), NULL)), c(a = TRUE), table(c(1, 1, 2)), 1i, raw(1),
  quote(f(x, b = 2)), y ~ x, function(a, b = 2) a + b, list2env(list(v = "é")), sum, 1:100)"""

PIECES = [bytes([byte]) for byte in b"\"'`\\\n\r\t ,;#%(){}[]-.0189eLx_|\0\x01\x7f\x80\xfe\xff"]
PIECES += [b"\\u", b"\\U{", b"1e999", b"9" * 25, b"\xef\xbb\xbf", b"\xff\xfe", "€".encode()]

_FAULT = 'stop(errorCondition("the round trip differs", class = "internalError"))'
READINGS = {
    "code": [
        "parse(FILE, keep.source = TRUE)",
        "{ once <- unlist(lapply(parse(FILE), deparse)); "
        "again <- try(unlist(lapply(parse(text = c(once, '')), deparse))); "
        f"if (!identical(once, again)) {_FAULT} }}",
    ],
    "table": [
        "read.csv(FILE)",
        "read.table(FILE, fill = TRUE)",
        "read.csv2(FILE, row.names = 1)",
        "read.csv(FILE, colClasses = c('integer', 'factor', 'numeric', 'Date'))",
        "scan(FILE, '', sep = ',')",
        "read.fwf(FILE, c(2, 3))",
    ],
    "rds": [
        "readRDS(FILE)",
        "str(readRDS(FILE))",
        "{ once <- serialize(readRDS(FILE), NULL); "
        f"if (!identical(once, serialize(unserialize(once), NULL))) {_FAULT} }}",
    ],
    "worksheet": ["foreign::read.mtp(FILE)"],
}


def damaged(data: bytes, rng: random.Random, keep_length: bool) -> bytes:
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        if keep_length and rng.random() < 0.9:
            data = data[:at] + bytes([rng.choice([*range(26), 128, 254, 255])]) + data[at + 1 :]
        else:
            piece = rng.choice([b"", data[other : other + 12], *rng.sample(PIECES, 4)])
            data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 1, 4, 30, len(data)]) :]
    return data


def faults(count: int, seed: int) -> list[str]:
    """A description of each fault, with the bytes that cause it."""
    rng, inputs = random.Random(seed), {}
    with tempfile.TemporaryDirectory() as scratch:
        saving = f"saveRDS({OBJECTS}, 'whole', compress = FALSE)"
        subprocess.run([*MINIR, "-e", saving], cwd=scratch, check=True)
        wholes = {"code": CODE.encode(), "table": TABLE.encode(), "worksheet": WORKSHEET.encode()}
        for kind, whole in (wholes | {"rds": Path(scratch, "whole").read_bytes()}).items():
            for number in range(count):
                path, data = Path(scratch, f"{kind}{number}"), damaged(whole, rng, kind == "rds")
                path.write_bytes(data)
                inputs[rng.choice(READINGS[kind]).replace("FILE", f"'{path}'")] = data
        records = run(MINIR, list(inputs))
    return [
        f"{record.rpartition(chr(2))[2].strip()}\n  {case}\n  {inputs[case]!r}"
        for case, record in records.items()
        if "\x02fault" in record
    ]


if __name__ == "__main__":
    found = faults(
        int(sys.argv[1]) if sys.argv[1:] else 2000, int(sys.argv[2]) if sys.argv[2:] else 1
    )
    print(*found, f"{len(found)} faults", sep="\n")
