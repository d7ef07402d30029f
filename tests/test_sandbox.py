"""A sandbox contains what it runs. Every file and server here is the test's own."""

import http.server
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from minir import LimitError, RError, Sandbox
from minir.embedding.isolation import lockdown, processes

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="a guarantee of Linux alone")


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    (folder / "more").mkdir(parents=True)
    (folder / "a.csv").write_text("x\n1\n2\n")
    (folder / "more" / "b.txt").write_text("b\n")
    (tmp_path / "course-private").mkdir()
    for name in ("secret.txt", "course-private/secret.txt"):
        (tmp_path / name).write_text("hidden words\n")
    (folder / "link.txt").symlink_to(tmp_path / "secret.txt")
    (folder / "more" / "up").symlink_to(tmp_path)
    return folder


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("repeat {}", "time"),
        ("n <- 0; while (TRUE) n <- n + 1", "time"),
        ("repeat try(Sys.sleep(9), silent = TRUE)", "time"),
        ("tryCatch(repeat {}, condition = identity, finally = repeat {})", "time"),
        ("repeat try(cat(strrep('x', 1000)))", "output"),
        ("repeat tryCatch(message(strrep('x', 1000)), error = identity)", "output"),
        ("f <- function() { on.exit(return(1)); cat(strrep('x', 2e5)) }; f(); 'on'", "output"),
        pytest.param("try(runif(2e8)); 'on'", "memory", marks=linux_only),
        ("try(numeric(1e10)); 'on'", "memory"),
        ("for (i in 1:99) try(writeLines(strrep('x', 1e5), tempfile()))", "disk"),
        ("f <- file('big', 'w'); repeat try(writeLines(strrep('x', 1e4), f))", "disk"),
        ("for (i in 1:1e4) try(file.create(paste(i)))", "disk"),
    ],
)
def test_limits_cannot_be_caught_and_keep_the_workspace(code, limit):
    seconds = 0.3 if limit == "time" else 20
    with Sandbox(seconds, memory_mb=200, output_mb=0.1, disk_mb=1) as box:
        box["kept"] = 5
        result = box.run(f"cat('before'); {code}")
        assert isinstance(result.error, LimitError) and result.error.limit == limit
        assert result.output.startswith("before") and len(result.output) < 110_000
        assert box.run("kept").output == "[1] 5\n"


def test_endless_recursion():
    with Sandbox() as box:
        assert "nested too deeply" in box.run("f <- function() f(); f()").error.message
        assert box.eval("g <- function(n) if (n) g(n - 1) + 1 else 0; g(4000)") == 4000


@linux_only
def test_memory_that_grows_slowly():
    with Sandbox(memory_mb=100) as box:
        assert box.run("x <- list(); repeat x <- c(x, list(1:1e6 + 0.5))").error.limit == "memory"
        assert box.run("x <- NULL; 1").output == "[1] 1\n"


def test_code_that_will_not_stop_loses_its_workspace():
    with Sandbox(seconds=0.2) as box:
        result = box.run(
            "x <- 1; cat('a'); f <- function() { on.exit(return()); repeat {} }; repeat f()"
        )
        assert (result.output, result.error.limit, result.error.workspace_lost) == (
            "a",
            "time",
            True,
        )
        assert "workspace was lost" in result.error.message
        after = box.run("exists('x')")
        assert after.value is False and "restarted" in after.messages


def test_values_and_plots_that_are_too_large_stay_inside():
    with Sandbox(memory_mb=100) as box:
        assert box.run("x <- 1; for (i in 1:60) x <- list(x, x); invisible(x)").error is None
        with pytest.raises(RError, match="too large"):
            box.eval("x")
    with Sandbox(memory_mb=100) as box:
        assert "MB of plots" in box.run("for (i in 1:9) plot(1:1e5)").error.message


@pytest.mark.parametrize(
    "path",
    ["../secret.txt", "{0}/secret.txt", "link.txt", "{0}/course/link.txt", "more/up/secret.txt",
     "more/../../secret.txt", "{0}/course-private/secret.txt", "~/../secret.txt",
     "file://{0}/secret.txt"],
)  # fmt: skip
def test_files_outside_the_folder(course, path):
    with Sandbox(folder=course) as box:
        box["p"] = path.format(course.parent)
        for code in ("readLines(p)", "read.csv(p)", "scan(p, '')", "readBin(p, 'raw', 99)",
                     "file.copy(p, 'c'); readLines('c')", "readRDS(p)"):  # fmt: skip
            result = box.run(code)
            assert result.error is not None and "hidden" not in result.output
        box.run("try(writeLines('x', p)); try(cat('x', file = p, append = TRUE)); try(unlink(p))")
        assert "secret" not in box.run("list.files(recursive = TRUE)").output
    assert [p.read_text() for p in (course.parent / "secret.txt", course / "link.txt")] == [
        "hidden words\n"
    ] * 2


def test_writes_go_to_a_private_copy(course):
    with Sandbox(folder=course) as box, Sandbox(folder=course) as other:
        box.eval("cat('3\\n', file = 'a.csv', append = TRUE); saveRDS(7, 'more/new.rds')")
        assert box.eval("sum(read.csv('a.csv')$x) + readRDS('more/new.rds')") == 13
        assert box.eval("unlink('more/b.txt'); list.files('more')") == "new.rds"
        assert box.eval("setwd('more'); writeLines('z', 'z'); readLines('../more/z')") == "z"
        assert other.eval("nrow(read.csv('a.csv'))") == 2
        scratch = Path(box.eval("tempdir()")).parent
    assert not scratch.exists() and (course / "a.csv").read_text() == "x\n1\n2\n"
    assert sorted(os.listdir(course / "more")) == ["b.txt", "up"]


@pytest.fixture
def server():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield listening.server_port, requests
        listening.shutdown()


def test_no_network_programs_variables_or_python(server, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "x")
    with Sandbox() as box:
        box["u"] = f"http://127.0.0.1:{server[0]}/a.csv"
        for code in ("read.csv(u)", "readLines(url(u))", "download.file(u, 'a')", "system('echo')",
                     "system2('echo')", "readLines(pipe('echo'))"):  # fmt: skip
            assert "the sandbox does not allow" in box.run(code).error.message
        assert set(box.eval("names(Sys.getenv())")) == {"HOME", "LANG", "TZ"}
        with pytest.raises(TypeError, match="only data"):
            box["f"] = print
    assert server[1] == []


WALL = """
import socket, subprocess, sys
from minir.embedding.isolation import lockdown
wall, scratch, secret, port = sys.argv[1:]
getattr(lockdown, wall)(lockdown.program_folders(), scratch, *[[]] * (wall == "audit"))
for attempt in (lambda: open(scratch + "/own", "w"), lambda: open(secret),
                lambda: open(secret, "a"), lambda: subprocess.run([sys.executable, "-V"]),
                lambda: socket.socket().connect(("127.0.0.1", int(port)))):
    try: attempt(); print("allowed")
    except PermissionError: print("refused")
"""


@pytest.mark.parametrize("wall", ["audit", "landlock"])
def test_each_wall_behind_the_gateway_holds_alone(wall, course, server):
    if wall == "landlock" and lockdown.landlock_version() < 4:
        pytest.skip("needs Linux 6.7")
    arguments = [wall, course.resolve(), course.parent / "secret.txt", str(server[0])]
    done = subprocess.run([sys.executable, "-c", WALL, *arguments], capture_output=True, text=True)
    assert done.stdout.split() == ["allowed"] + ["refused"] * 4, done.stderr


def test_a_worker_that_is_not_forked(monkeypatch, course):
    monkeypatch.setattr(processes, "FORKS", False)
    with Sandbox(folder=course) as box:
        assert box.eval("t.test(read.csv('a.csv')$x)$parameter[[1]]") == 1
        assert box.eval("png('p.png'); plot(1); dev.off(); file.size('p.png')") > 0


HOST = """
import minir
box = minir.Sandbox(seconds=60)
print(box.eval("Sys.getpid()"), box.eval("tempdir()"), flush=True)
box.run("repeat {}")
"""


@linux_only
def test_no_worker_outlives_its_host():
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE, text=True) as host:
        worker, scratch = host.stdout.readline().split()
        host.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 10
    while any(map(os.path.exists, (f"/proc/{worker}", scratch))) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not os.path.exists(f"/proc/{worker}") and not os.path.exists(scratch)
