"""What needs a person at the prompt: viewing and editing objects, menus and the history."""

from __future__ import annotations

import math
import re

import numpy as np

from minir.formatting.strings import escape, pad_all, widest
from minir.runtime import Context, Promise, builtin, call, evaluate, int_option, write, write_lines
from minir.syntax.deparse import DEFAULT_CONTROL, deparse
from minir.syntax.parser import parse
from minir.teaching.frontend import FrontEnd, Table
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    UNBOUND,
    Character,
    Closure,
    Dots,
    Function,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_str,
    as_strings,
    current,
    dimnames_of,
    is_data_frame,
    is_matrix,
    length_of,
    make_call,
    row_count,
    set_class,
    unsupported,
)

from ..base.connections import read_text, write_text

_ROWS_IN_SCRIPT = 6


def _table(frame: Value, title: str) -> Table:
    def formatted(start: int, stop: int) -> Value:
        rows = Integer(np.arange(start + 1, min(stop, row_count(frame)) + 1))
        return call("as.matrix", call("format", call("[", frame, rows, MISSING, drop=False)))

    def cells(start: int, stop: int) -> list[list[str]]:
        matrix = formatted(start, stop)
        rows = as_array(matrix, Character).tolist()
        labels = dimnames_of(matrix)[0] or map(str, range(start + 1, start + len(rows) + 1))
        return [
            [escape("NA" if cell is None else cell.strip()) for cell in (label, *row)]
            for label, row in zip(labels, rows, strict=True)
        ]

    names = dimnames_of(formatted(0, 1))[1] or []
    return Table(escape(title), ["", *map(escape, map(str, names))], row_count(frame), cells)


def _as_frame(x: Value) -> Value:
    if is_data_frame(x):
        return set_class(x, "data.frame")
    if isinstance(x, (List, Function)) or x is None:
        return None
    return call("as.data.frame", x)


@builtin("View", visible=False)
def view(ctx: Context, x: Value, title: str | Missing = MISSING) -> None:
    """Look through a table with the arrow keys. A script shows the first rows, and goes on.

    x: a data frame, matrix or vector; for anything else, its structure is shown.
    title: the heading.

    Example:
        View(iris)
    """
    interpreter, frame = current(), _as_frame(x)
    name = ctx.label("x")[:60] if title is MISSING else title
    show = interpreter.state(FrontEnd).view
    if show and frame is not None and row_count(frame) and length_of(frame):
        show(_table(frame, name))
        return
    with interpreter.console.capture() as captured:
        if frame is None:
            call("print", x) if isinstance(x, Function) else call("str", x, max_level=1)
        else:
            write(f"View: {name} has {row_count(frame)} rows and {length_of(frame)} columns\n")
            call("print", call("head", frame, _ROWS_IN_SCRIPT))
    interpreter.console.write_error(captured.getvalue())


def _open_editor(path: str) -> None:
    edit_file = current().state(FrontEnd).edit
    if edit_file is None:
        raise unsupported("editing away from the prompt")
    current().gateway.allow_process("editor")
    edit_file(current().gateway.writable(path))


class _Draft:
    """The file of the last edit, which `edit()` opens again after a mistake."""

    path: str | None = None


@builtin("edit", dispatch="generic")
def edit(ctx: Context, name: Value = None, file: str = "", dots: Dots = NO_DOTS) -> Value:
    """Change a copy of an object, as code, in the editor that VISUAL or EDITOR names.

    In a script a data frame or matrix is shown as `View` does, and comes back unchanged.
    """
    interpreter, draft = current(), current().state(_Draft)
    if interpreter.state(FrontEnd).edit is None and (is_data_frame(name) or is_matrix(name)):
        view(ctx, name, "the table")
        return name
    if file or name is not None or draft.path is None:
        draft.path = file or as_str(call("tempfile", fileext=".R"))
    if name is not None:
        source = name.definition.source if isinstance(name, Closure) else None
        control = DEFAULT_CONTROL | {"quoteExpressions", "digits17"}
        write_text(draft.path, (source or "\n".join(deparse(name, 70, control))) + "\n")
    _open_editor(draft.path)
    try:
        exprs = parse(read_text(draft.path), keep_source=True)
    except RError as error:
        error.hint = "Your changes are kept: x <- edit() opens them again."
        raise
    env = name.env if isinstance(name, Closure) else interpreter.global_env
    return evaluate(make_call("{", *exprs), env)


@builtin("fix", visible=False)
def fix(ctx: Context, x: Promise, dots: Dots = NO_DOTS) -> Value:
    """Edit an object, and keep the result in the workspace under the same name."""
    name = as_str(x.expr)
    value = ctx.env.find(name)
    if value is UNBOUND:
        value = evaluate(parse("function() {\n}", keep_source=True)[0], current().global_env)
    value = call("edit", value, dots)
    current().global_env.set(name, value)
    return value


@builtin("file.edit", visible=False)
def file_edit(dots: Dots = NO_DOTS) -> None:
    """Open files in the editor that VISUAL or EDITOR names."""
    for name, paths in dots.items():
        for path in () if name else as_strings(paths):
            _open_editor(path)


def _ask(prompt: str) -> str | None:
    answer = current().console.read_line(prompt)
    return None if answer is None else answer.strip()


@builtin("menu")
def menu(choices: Character, graphics: Value = False, title: Character | None = None) -> int:
    """Ask the user to pick from a numbered list, and give the number; 0 for none."""
    if not current().interactive:
        raise RError("menu() cannot be used non-interactively")
    texts = as_strings(choices)
    digits = len(str(len(texts)))
    items = [f"{number:>{digits}}: {text}" for number, text in enumerate(texts, 1)]
    across = max(int_option("width") // (widest(items) + 2), 1) if len(items) > 10 else 1
    items = pad_all(items) if across > 1 else items
    lines = ["   ".join(items[at : at + across]) for at in range(0, len(items), across)]
    write_lines(*(f"{text} " for text in as_strings(title)[:1]), "", *lines, "")
    while (answer := _ask("Selection: ")) is not None:
        if answer in texts and not answer.isdecimal():
            return texts.index(answer) + 1
        if re.fullmatch(r"[0-9]{1,9}", answer) and int(answer) <= len(texts):
            return int(answer)
        write("Enter an item from the menu, or 0 to exit\n")
    return 0


@builtin("select.list")
def select_list(
    choices: Character,
    preselect: Value = None,
    multiple: bool = False,
    title: Character | None = None,
    graphics: Value = False,
) -> Value:
    """Ask the user to pick one item, and give it; "" for none."""
    if not current().interactive:
        raise RError("select.list() cannot be used non-interactively")
    if multiple:
        raise unsupported("'multiple = TRUE'")
    return ["", *as_strings(choices)][menu(choices, False, title)]


@builtin("askYesNo")
def ask_yes_no(msg: str, default: Value = True, dots: Dots = NO_DOTS) -> Value:
    """Ask a question, and give TRUE for yes, FALSE for no and NA for cancel."""
    choices = {True: "Yes/no/cancel", False: "yes/No/cancel"}.get(default, "yes/no/Cancel")
    answer = as_str(call("readline", f"{msg} ({choices}) ")).lower()
    for word, value in (("yes", True), ("no", False), ("cancel", NA)):
        if word.startswith(answer):
            return value if answer else default
    raise RError(f"Unrecognized response “{answer}”")


def _history() -> list[str]:
    entries = current().state(FrontEnd).history
    if entries is None:
        raise RError("no history available to save")
    return [line for entry in entries() for line in entry.split("\n")]


@builtin("history", visible=False)
def history(
    max_show: float = 25,
    reverse: bool = False,
    pattern: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Show the last lines that were typed at the prompt.

    max.show: how many.
    pattern: a regular expression that they must match.
    """
    lines = _history()
    if pattern is not MISSING:
        matches = call("grep", pattern, Character(lines), dots, value=True)
        lines = list(dict.fromkeys(as_strings(matches)))
    lines = lines[max(len(lines) - math.floor(min(max_show, len(lines))), 0) :]
    write_lines(*(lines[::-1] if reverse else lines))


@builtin("savehistory", visible=False)
def save_history(file: str = ".Rhistory") -> None:
    """Write the lines that were typed at the prompt to a file."""
    write_text(file, "".join(f"{line}\n" for line in _history()))


@builtin("timestamp", visible=False)
def timestamp(
    stamp: Value = MISSING,
    prefix: str = "##------ ",
    suffix: str = " ------##",
    quiet: bool = False,
) -> Value:
    """Write the date and time as a comment line."""
    lines = call("paste0", prefix, call("date") if stamp is MISSING else stamp, suffix)
    if not quiet:
        write_lines(*as_strings(lines))
    return lines
