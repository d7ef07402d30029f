"""The host: environment variables, the locale, and other programs."""

from __future__ import annotations

import os
import sys

from minir.runtime import builtin, call, invisible, visible, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Logical,
    RError,
    Value,
    as_strings,
    current,
    make_list,
    make_named,
    names_of,
    set_attr,
    set_class,
    unsupported,
    warn,
)

from .connections import read_bytes, write_bytes
from .lines import split_lines

_LOCALE = "en_US.UTF-8"
_CATEGORIES = (
    *("CTYPE", "NUMERIC", "TIME", "COLLATE", "MONETARY", "MESSAGES", "PAPER", "NAME"),
    *("ADDRESS", "TELEPHONE", "MEASUREMENT", "IDENTIFICATION"),
)
_PLAIN_CATEGORIES = ("NUMERIC", "NAME", "ADDRESS", "TELEPHONE", "IDENTIFICATION")
_EMPTY = Character([""])


@builtin("Sys.getenv")
def sys_getenv(
    x: Character | None = None, unset: Character = _EMPTY, names: Value = MISSING
) -> Value:
    """The values of environment variables; all of them if none is named."""
    environ = current().gateway.environ
    keys = sorted(environ) if x is None else as_strings(x)
    values = Character([environ.get(key, unset.data[0]) for key in keys])
    if x is None:
        return set_class(make_named(values, keys), "Dlist")
    is_named = names is True or (len(keys) > 1 and names is not False)
    return make_named(values, keys) if is_named else values


@builtin("print.Dlist", visible=False)
def print_variables(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print names beside their values."""
    for name, text in zip(names_of(x) or (), as_strings(x), strict=False):
        write(f"{name:<23} {text}\n")
    return x


@builtin("Sys.setenv", visible=False)
def sys_setenv(dots: Dots = NO_DOTS) -> Value:
    """Set environment variables."""
    if not len(dots) or not all(dots.names):
        raise RError("all arguments must be named")
    if any(len(as_strings(value)) != 1 for value in dots.values):
        raise RError("wrong length for argument")
    for name, value in dots.items():
        current().gateway.environ[name] = as_strings(call("paste", value))[0]
    return Logical([True] * len(dots))


@builtin("Sys.unsetenv", visible=False)
def sys_unsetenv(x: Character) -> Value:
    """Remove environment variables."""
    for name in as_strings(x):
        current().gateway.environ.pop(name, None)
    return Logical([True] * len(x))


@builtin("Sys.getpid")
def sys_getpid() -> int:
    """The number of this process."""
    return os.getpid()


@builtin("Sys.info")
def sys_info() -> Value:
    """The names of the operating system, the computer and the user."""
    import platform

    host, environ = platform.uname(), current().gateway.environ
    user = environ.get("USER") or environ.get("USERNAME") or "unknown"
    facts = [host.system, host.release, host.version, host.node, host.machine, user, user, user]
    names = ["sysname", "release", "version", "nodename", "machine", "login", "user"]
    return make_named(Character(facts), [*names, "effective_user"])


@builtin("Sys.getlocale")
def sys_getlocale(category: str = "LC_ALL") -> str:
    """The locale, which in minir is always US English with UTF-8."""
    settings = {f"LC_{name}": "C" if name in _PLAIN_CATEGORIES else _LOCALE for name in _CATEGORIES}
    if category == "LC_ALL":
        return ";".join(f"{name}={setting}" for name, setting in settings.items())
    if category not in settings:
        raise RError("invalid 'category' argument")
    return settings[category]


@builtin("Sys.setlocale")
def sys_setlocale(category: str = "LC_ALL", locale: str = "") -> str:
    """Ask for a locale. Any that would behave differently from minir's own is declined."""
    setting = sys_getlocale(category)
    if locale in ("C", "POSIX") and category not in ("LC_ALL", "LC_COLLATE", "LC_CTYPE"):
        return "C"
    if locale in ("", setting) or locale.lower().replace("-", "") in ("en_us.utf8", "en_us"):
        return setting
    warn(f'OS reports request to set locale to "{locale}" cannot be honored')
    return ""


@builtin("l10n_info")
def l10n_info() -> Value:
    """Facts about the encoding of text."""
    return make_list({"MBCS": True, "UTF-8": True, "Latin-1": False, "codeset": "UTF-8"})


@builtin("Sys.which")
def sys_which(names: Character) -> Value:
    """The full paths of programs; empty for those that are not found."""
    import shutil

    gateway = current().gateway
    gateway.allow_process("which")
    found = [
        shutil.which(name or "", path=gateway.environ.get("PATH")) for name in as_strings(names)
    ]
    return make_named(Character([path or "" for path in found]), names)


def run_command(
    command: str, given: bytes, timeout: float, merge: bool
) -> tuple[int, bytes, bytes]:
    """Run a line in the system's shell: its exit status, output and error output."""
    import subprocess

    gateway = current().gateway
    gateway.allow_process(command)
    try:
        result = subprocess.run(
            command,
            shell=True,
            cwd=gateway.cwd,
            env=gateway.environ,
            input=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge else subprocess.PIPE,
            timeout=timeout or None,
        )
    except subprocess.TimeoutExpired:
        warn(f"command '{command}' timed out after {timeout:g}s")
        return 124, b"", b""
    return result.returncode, result.stdout, result.stderr or b""


def _run(command: str, given: bytes, stdout: Value, stderr: Value, timeout: float) -> Value:
    """`stdout` and `stderr` are "" to show, TRUE to return, a file name, or else to discard."""
    status, output, errors = run_command(command, given, timeout, stderr is True)
    console = current().console
    is_returned = stdout is True or stderr is True
    for target, data, show in (
        (stdout, output, console.write),
        (stderr, errors, console.write_error),
    ):
        if target == "" and not (is_returned and data is output):
            show(data.decode(errors="replace"))
        elif type(target) is str and target:
            write_bytes(target, data)
    if status == 127:
        if is_returned:
            raise RError("error in running command")
        warn("error in running command")
    if not is_returned:
        return invisible(status)
    lines = Character(split_lines(output.decode(errors="replace")))
    if status:
        warn(f"running command '{command}' had status {status}")
    return visible(set_attr(lines, "status", status or None))


def _lines_as_bytes(lines: Value) -> bytes:
    return "".join(f"{line}\n" for line in as_strings(lines)).encode()


@builtin("system", visible=None)
def system(
    command: str,
    intern: bool = False,
    ignore_stdout: bool = False,
    ignore_stderr: bool = False,
    wait: bool = True,
    input: Value = None,
    timeout: float = 0,
) -> Value:
    """Run a command in the system's shell; `intern` returns its output."""
    if not wait:
        raise unsupported("wait = FALSE")
    stdout = intern or (None if ignore_stdout else "")
    return _run(command, _lines_as_bytes(input), stdout, None if ignore_stderr else "", timeout)


@builtin("system2", visible=None)
def system2(
    command: str,
    args: Value = None,
    stdout: Value = "",
    stderr: Value = "",
    stdin: str = "",
    input: Value = None,
    env: Value = None,
    wait: bool = True,
    timeout: float = 0,
) -> Value:
    """Run a program with arguments; `stdout = TRUE` returns its output."""
    if not wait:
        raise unsupported("wait = FALSE")
    program = as_strings(call("shQuote", command, "cmd" if sys.platform == "win32" else "sh"))
    line = " ".join(map(str, [*as_strings(env), *program, *as_strings(args)]))
    return _run(
        line, read_bytes(stdin) if stdin else _lines_as_bytes(input), stdout, stderr, timeout
    )


@builtin("Sys.setLanguage", visible=False)
def sys_set_language(lang: str, unset: str = "en") -> str:
    """Ask for a language for messages. minir has only English."""
    if not lang.startswith(("en", "C")):
        warn("minir's messages are in English only")
    return unset


@builtin("capabilities")
def capabilities(what: Character | None = None) -> Value:
    """Which of R's optional features minir has."""
    present = ("png", "http/ftp", "iconv", "long.double")
    absent = ("tcltk", "X11", "aqua", "sockets", "libxml", "fifo", "cledit", "NLS", "Rprof")
    known = (*present, *absent, "profmem", "cairo", "ICU", "libcurl")
    names = [name for name in (known if what is None else as_strings(what)) if name in known]
    return make_named(Logical([name in present for name in names]), names)
