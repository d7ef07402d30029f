"""URLs and package installs, against a server on loopback."""

import functools
import gzip
import http.server
import io
import socket
import tarfile
import threading

import pytest

from minir import Session

COURSE = {
    "DESCRIPTION": "Package: course\nVersion: 1.2\nImports: stats,\n  helper\nLazyData: yes\n",
    "NAMESPACE": "export(score)\nimportFrom(helper, twice)\nS3method(print, score)\n",
    "R/score.R": 'bonus <- 1\nscore <- function(x) structure(twice(x) + bonus, class = "score")\n'
    'print.score <- function(x, ...) cat("score", x, "\\n")\n',
    "data/marks.txt": "name mark\nann 3\nbo 4\n",
    "inst/extdata/note.txt": "hello\n",
}
HELPER = {
    "DESCRIPTION": "Package: helper\nVersion: 1.0\n",
    "NAMESPACE": 'exportPattern("^t")\n',
    "R/twice.R": "twice <- function(x) 2 * x\n",
}
INDEX = """Package: course\nVersion: 1.2\nImports: stats, helper (>= 1.0)

Package: helper\nVersion: 1.0

Package: fast\nVersion: 1.0\nNeedsCompilation: yes

Package: wrapper\nVersion: 1.0\nDepends: R (>= 4.0), fast
"""


def pack(path, name, files, link=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(f"{name}/{member}")
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
        if link:
            entry = tarfile.TarInfo(f"{name}/link")
            entry.type, entry.linkname = tarfile.SYMTYPE, link
            archive.addfile(entry)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    pack(root / "src/contrib/course_1.2.tar.gz", "course", COURSE)
    pack(root / "src/contrib/helper_1.0.tar.gz", "helper", HELPER)
    pack(root / "ann/helper/archive/HEAD.tar.gz", "helper-main", HELPER)
    (root / "src/contrib/PACKAGES").write_text(INDEX)
    (root / "marks 1.csv.gz").write_bytes(gzip.compress(b"mark\n3\n4\n"))
    handler = functools.partial(QuietHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def session(site, tmp_path, monkeypatch):
    monkeypatch.setenv("R_LIBS_USER", str(tmp_path / "library"))
    monkeypatch.delenv("R_LIBS", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Session(folder=tmp_path) as session:
        session.run(f'site <- "{site}"; options(repos = site, minir.github = site)')
        yield session


def test_a_url_goes_wherever_a_path_does(session):
    result = session.run("""
        address <- paste0(site, "/marks 1.csv.gz")
        download.file(address, "copy.gz", quiet = TRUE)
        cat(read.csv(address)$mark, readLines(url(address))[1], scan("copy.gz", skip = 1))
    """)
    assert result.output == "3 4 mark 3 4"


def test_a_failed_download_says_why_and_keeps_the_old_file(session, tmp_path):
    (tmp_path / "f").write_text("old")
    assert "404" in session.run('download.file(paste0(site, "/none"), "f")').error.hint
    assert (tmp_path / "f").read_text() == "old"


def test_a_silent_server_times_out(session):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        code = f'options(timeout = 0.1); readLines("http://127.0.0.1:{silent.getsockname()[1]}/")'
        assert "Timeout" in session.run(code).error.hint


def test_a_package_installs_with_what_it_needs(session):
    assert "=====" in session.run('install.packages("course")').messages
    result = session.run("""
        library(course)
        score(marks$mark)
        cat(exists("bonus"), exists("twice"), course:::bonus, format(packageVersion("course")), "")
        cat(readLines(system.file("extdata", "note.txt", package = "course")), "")
        data(marks, package = "course"); cat(class(marks$name))
    """)
    assert result.output == "score 7 9 \nFALSE FALSE 1 1.2 hello factor"


@pytest.mark.parametrize(
    "code",
    [
        'install.packages("helper.tar.gz", repos = NULL)',
        'untar("helper.tar.gz"); install.packages("helper", repos = NULL)',
        'devtools::install_github("ann/helper")',
    ],
)
def test_other_sources(session, tmp_path, code):
    pack(tmp_path / "helper.tar.gz", "helper", HELPER)
    assert session.run(f"{code}; cat(helper::twice(2))").output == "4"
    session.run('remove.packages("helper")')
    assert not list((tmp_path / "library").iterdir())


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('install.packages("MASS")', "built into minir"),
        ('remotes::install_github("someone/MASS")', "built into minir"),
        ('install.packages("fast")', "needs compiled code"),
        ('install.packages("wrapper")', "depends on ‘fast’"),
        ('install.packages("absent")', "is not available"),
    ],
)
def test_nothing_to_install(session, tmp_path, code, said):
    result = session.run(code)
    assert result.error is None
    assert said in result.messages + "".join(result.warnings)
    assert not (tmp_path / "library").exists()


@pytest.mark.parametrize(
    ("files", "link"),
    [({"../../../escaped": "x"}, None), ({}, ".."), ({"src/code.c": ""}, None)],
    ids=["path", "link", "compiled"],
)
def test_a_bad_archive_changes_nothing(session, tmp_path, files, link):
    session.run('install.packages("helper")')
    pack(tmp_path / "bad.tar.gz", "helper", HELPER | files, link)
    before = sorted(tmp_path.rglob("*"))
    assert "was not installed" in session.run('install.packages("bad.tar.gz")').warnings[0]
    assert sorted(tmp_path.rglob("*")) == before
