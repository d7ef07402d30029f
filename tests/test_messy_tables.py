"""Tables as people save them read as the clean file does, or the cause is named."""

import random

import pytest

from minir import Session

CLEAN = "id,name,mass\n1,ann,60.5\n2,bo b,\n3,cy,72.25\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    with Session(folder=tmp_path) as session:

        def run(text, code='dput(read.csv("t.csv"))'):
            (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
            return session.run(code)

        yield run


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (SEMICOLONS, "read.csv2"),
        (CLEAN.replace(",", ";"), 'sep = ";"'),
        (CLEAN.replace(",", "\t"), "read.delim"),
        ("sep=;\n" + SEMICOLONS, "read.csv2 with skip = 1"),
        ("Class survey\n\n" + CLEAN, "skip = 2"),
        ("Class survey,,\n,,\n" + CLEAN, "skip = 2"),
        ("Survey, spring, 2021\nmasses in kg\n" + CLEAN, "skip = 2"),
        ("\ufeffÉtude;;\r\n" + SEMICOLONS.replace("\n", "\r\n"), "read.csv2 with skip = 1"),
        (CLEAN + ",,\n  \n", "2 empty rows"),
    ],
)
def test_a_messy_file_reads_as_the_clean_one(read, text, advice):
    result = read(text)
    assert result.output == read(CLEAN).output
    assert advice in result.messages
    assert result.messages.count("\n") == 1


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (CLEAN.replace("\n", "\r"), "id name mass", 3),
        ("tags\na;b\nc;d\n", "tags", 2),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", "id tags", 2),
        ("mass\nann,1\nbo,2\ncy,3\n", "mass", 3),
        ('"","x"\n"a",1\n"b",2\n', "X x", 2),
        ("a,b\nx,y,z\nu,v,w\n", "a b", 2),
        ("name,,\nann,1,2\nbo,3,4\n", "name X X.1", 2),
        ("first, last\nann, lee\n", "first last", 1),
        ("country,2019,2020\nChad,1,2\nPeru,3,4\n", "country X2019 X2020", 2),
    ],
)
def test_a_clean_file_is_left_alone(read, text, names, rows):
    result = read(text, 'd <- read.csv("t.csv"); cat(names(d), nrow(d))')
    assert (result.output, result.messages) == (f"{names} {rows}", "")


def test_given_arguments_are_obeyed(read):
    assert read("a;b\n1;2\n", 'cat(names(read.csv("t.csv", sep = ",")))').output == "a.b"
    assert read("x,,\n" + CLEAN, 'cat(nrow(read.csv("t.csv", skip = 0)))').output == "4"
    kept = read(CLEAN + ",,\n", 'cat(nrow(read.csv("t.csv", blank.lines.skip = TRUE)))')
    assert kept.output == "4"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("72.25", "n/a"), "row 3 holds 'n/a'"),
        (CLEAN.replace("72.25", '"1,234"'), "row 3 holds '1,234'"),
        (CLEAN.replace("mass\n", "mass\n,,kg\n"), "units"),
        (SEMICOLONS.replace("72,25", "1.072,25"), "thousands"),
        (CLEAN.replace("\n", ",\n"), "last column, 'X', is empty"),
        (CLEAN + "4,d,1\n5,e,1\n6,f,1,5\n", "row 6 has 4 fields"),
        (CLEAN + '4,5" tall,1\n5,e,1\n', "quote opens in row 4"),
    ],
)
def test_an_ambiguous_file_names_the_cause(read, text, cause):
    result = read(text)
    assert result.error is None
    assert cause in result.messages


def test_other_encodings_name_the_line_and_the_argument(read):
    message = read(CLEAN.replace("cy", "çy").encode("latin1")).error.message
    assert "line 4" in message
    assert "fileEncoding" in message


def test_a_missing_file_shows_the_place_and_a_near_name(read, tmp_path):
    hint = read(CLEAN, 'read.csv("T.cvs")').error.hint
    assert str(tmp_path) in hint
    assert "'t.csv'" in hint


@pytest.mark.parametrize("seed", range(4))
def test_large_files_read_as_small_ones_do(read, seed):
    rng = random.Random(seed)
    makers = [
        lambda: str(rng.randint(-(10**9), 10**9)),
        lambda: f"{rng.gauss(0, 1) * 10 ** rng.randint(-6, 6):.15g}",
        lambda: rng.choice(["1", "", "NA", "-0", "007", '"3"', " 4"]),
        lambda: rng.choice(["a", "", "NA", '"b,c"', '"d""e"', '"f\ng"', "é" * 9, "x" * 70 * seed]),
        lambda: rng.choice(["1.5", "."]) if rng.random() < 0.001 else "2",
        lambda: rng.choice(["T", "FALSE", ""]),
        lambda: str(rng.randint(0, 2**31 + 10**7)),
    ]
    rng.shuffle(makers)
    rows = [",".join(make() for make in makers) for _ in range(2000)]
    # allowEscapes takes the general path.
    code = 'cat(identical(read.csv("t.csv"), read.csv("t.csv", allowEscapes = TRUE)))'
    assert read("a,b,c,d,e,f,g\n" + "\n".join(rows) + "\n" * seed, code).output == "TRUE"


@pytest.mark.parametrize("text", ["a", '"b  c"'])
def test_large_spaced_files_read_as_small_ones_do(read, text):
    rng = random.Random(1)
    gaps = [" ", "   "] + ["\t"] * (text == "a")
    rows = [
        rng.choice(["", "\n", "  "])
        + rng.choice(gaps).join([str(at), text, "0.25", "NA"])
        + " " * (at % 3)
        for at in range(5000)
    ]
    code = 'cat(identical(read.table("t.csv"), read.table("t.csv", allowEscapes = TRUE)))'
    assert read("\n".join(rows), code).output == "TRUE"
