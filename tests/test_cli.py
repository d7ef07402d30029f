"""The command line behaves as Rscript does."""

import signal
import subprocess
import sys
import time

import pytest

MINIR = [sys.executable, "-m", "minir"]


@pytest.fixture
def minir(tmp_path):
    def run(*arguments, script=None, stdin=""):
        if script is not None:
            (tmp_path / "lab.R").write_bytes(script if type(script) is bytes else script.encode())
        return subprocess.run(
            [*MINIR, *arguments], cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8"
        )

    return run


def test_results_and_conditions_use_their_own_streams(minir):
    done = minir("-e", "1 + 1", "-e", "message('note'); x <- sqrt(-1)")
    assert (done.returncode, done.stdout) == (0, "[1] 2\n")
    assert done.stderr == "note\nWarning message:\nIn sqrt(-1) : NaNs produced\n"


def test_an_error_stops_the_script_and_names_its_line(minir):
    done = minir("lab.R", script="cat('before\\n')\n\nlog('a')\ncat('after\\n')\n")
    assert (done.returncode, done.stdout) == (1, "before\n")
    assert done.stderr.startswith('Error in log("a") : non-numeric argument to mathematical')
    assert "lab.R:3" in done.stderr


def test_a_syntax_error_points_at_its_column(minir):
    done = minir("lab.R", script="1\nmean(x y)\n")
    assert (done.returncode, done.stdout) == (1, "[1] 1\n")
    assert done.stderr.startswith('Error: unexpected symbol in "mean(x y"')
    assert "lab.R:2:8" in done.stderr


def test_arguments_and_exit_status(minir):
    done = minir("lab.R", "a b", "--n=2", script="commandArgs(TRUE); quit(status = 3); 1")
    assert (done.returncode, done.stdout) == (3, '[1] "a b"   "--n=2"\n')


def test_code_on_standard_input(minir):
    assert minir(stdin="x <- 2\nx * 3\n").stdout == "[1] 6\n"


def test_echo(minir):
    assert minir("--echo", "lab.R", script="sum(1,\n  2)\n").stdout == "> sum(1,\n+   2)\n[1] 3\n"


def test_a_script_saved_on_windows(minir):
    assert minir("lab.R", script="\ufeffx <- 'é'\r\nx\r\n").stdout == '[1] "é"\n'


def test_a_script_in_another_encoding_is_refused_by_line(minir):
    done = minir("lab.R", script="1\n'é'\n".encode("latin-1"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 2" in done.stderr


def test_a_missing_script(minir):
    done = minir("absent.R")
    assert done.returncode == 2
    assert "cannot open file 'absent.R'" in done.stderr


def test_a_closed_pipe_ends_quietly():
    command = [*MINIR, "-e", "repeat print(1)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupt_stops_a_native_loop():
    command = [*MINIR, "-e", "message('started'); x <- 0; repeat x <- x + 1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130


def test_a_short_script_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "minir", "-e", "mean(1:3)"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    for library in ("scipy", "pandas", "matplotlib", "llvmlite", "prompt_toolkit", "PIL"):
        assert library not in imports
