"""Help pages, searching them, and running their examples."""

from __future__ import annotations

import numpy as np

from minir.runtime import (
    Context,
    Promise,
    builtin,
    call,
    int_option,
    invisible,
    message,
    visible,
    write,
    write_lines,
)
from minir.runtime.packages import package_index
from minir.syntax.deparse import deparse_line
from minir.teaching.help import Page, find_page, package_page, two_columns
from minir.teaching.help_search import search
from minir.teaching.hints_evidence import did_you_mean, near_names
from minir.teaching.peeking import peek
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    LazyDots,
    Missing,
    Symbol,
    Value,
    as_logicals,
    as_str,
    as_strings,
    current,
    field,
    get_attr,
    is_call,
    make_frame,
    make_list,
    warn,
)

from ..base.package_sources import not_found, package_folder
from ..base.sourcing import Echo, run_text

_MATCH_COLUMNS = ("Topic", "Package", "Title")


def _package(package: Promise | Missing) -> str | None:
    if package is MISSING:
        return None
    value = package.expr.name if type(package.expr) is Symbol else package.force()
    if value is not None and package_folder(as_str(value)) is None:
        raise not_found(as_str(value))
    return None if value is None else as_str(value)


def _topic(expr: Value, env: Environment, package: str | None) -> tuple[str, str | None]:
    """A topic as typed, and its package. A variable that is no topic may hold a topic's name."""
    if is_call(expr, "::", ":::"):
        return as_str(expr.args[1]), as_str(expr.args[0])
    if type(expr) is Call:
        return _topic(expr.function, env, package)
    if type(expr) is Symbol:
        held = peek(expr, env)
        return (held if type(held) is str and not find_page(expr.name) else expr.name), package
    return (expr if type(expr) is str else deparse_line(expr)), package


def _result(topic: str, package: str | None, page: Page | None) -> Value:
    found = [] if page is None else [page.text(int_option("width"))]
    attrs = {"topic": topic, "package": package, "class": "help_files_with_topic"}
    return Character(found, {name: value for name, value in attrs.items() if value is not None})


@builtin("help")
def help_(
    ctx: Context,
    topic: Promise | Missing = MISSING,
    package: Promise | Missing = MISSING,
    lib_loc: Value = None,
    verbose: Value = False,
    try_all_packages: Value = False,
    help__type: Value = None,
) -> Value:
    """Show the page of a function, data set or package. `?topic` does the same.

    topic: a name; put an operator or a keyword in quotes.
    package: the package to look in or, with no topic, to list.

    Example:
        help(mtcars)
        help("%in%")
    """
    home = _package(package)
    if topic is MISSING:
        return _result(home or "minir", None, package_page(home) if home else find_page("minir"))
    is_computed = type(topic.expr) is Call and topic.expr.args and not is_call(topic.expr, "::")
    name, home = _topic(topic.force() if is_computed else topic.expr, ctx.env, home)
    return _result(name, home, find_page(name, home))


@builtin("?")
def question(ctx: Context, e1: Promise, e2: Promise | Missing = MISSING) -> Value:
    """Show a help page: `?mean`. Two question marks search all pages: `??regression`.

    e1: the topic; put an operator or a keyword in quotes.

    Example:
        ?median
    """
    if e2 is not MISSING and e1.expr is Symbol("package"):
        return _result(as_str(e2.expr), None, package_page(as_str(e2.expr)))
    expr = e1.expr if e2 is MISSING else e2.expr
    if is_call(expr, "?"):
        word = expr.args[0]
        if is_call(word, "::"):
            return help_search(as_str(word.args[1]), package=Character([as_str(word.args[0])]))
        return help_search(as_str(word) if type(word) in (str, Symbol) else deparse_line(word))
    name, home = _topic(expr, ctx.env, None)
    return _result(name, home, find_page(name, home))


@builtin("print.help_files_with_topic", visible=False)
def print_help(x: Character, dots: Dots = NO_DOTS) -> Value:
    """Show a help page, or say that there is none."""
    if len(x):
        write(as_str(x))
        return x
    topic = as_str(get_attr(x, "topic"))
    write_lines(
        f"No documentation for ‘{topic}’ in specified packages and libraries:",
        f"you could try ‘??{topic}’",
    )
    known = (name for names in package_index().values() for name in names)
    if hint := did_you_mean(near_names(topic, known)):
        message(hint)
    return x


@builtin("help.start", visible=False)
def help_start(dots: LazyDots = NO_DOTS) -> None:
    """Show how to get started, and how to find help."""
    call("print", call("help"))


@builtin("help.search")
def help_search(
    pattern: str,
    fields: Value = None,
    ignore_case: bool = True,
    package: Character | None = None,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Find the help pages on a subject. `??word` does the same.

    pattern: a word or regular expression, sought in names, purposes and common terms.
    package: the packages to look in; by default, all that are built in.

    Example:
        help.search("histogram", package = "graphics")
    """

    def matching(texts: list[str]) -> list[bool]:
        found = call("grepl", pattern, Character(texts), ignore_case=ignore_case)
        return (as_logicals(found) == 1).tolist()

    entries = search(matching, None if package is None else as_strings(package))
    table = np.array(entries, object).reshape(-1, len(_MATCH_COLUMNS))
    matches = make_frame(zip(_MATCH_COLUMNS, table.T, strict=True))
    return make_list({"pattern": pattern, "matches": matches}, "hsearch")


@builtin("print.hsearch", visible=False)
def print_search(x: Value, dots: Dots = NO_DOTS) -> Value:
    """List the pages that a search found."""
    columns = (as_strings(field(field(x, "matches"), name)) for name in _MATCH_COLUMNS)
    rows = tuple((f"{home}::{name}", title) for name, home, title in zip(*columns, strict=True))
    pattern = as_str(field(x, "pattern"))
    if rows:
        table = two_columns(rows, max(int_option("width"), 40))
        write_lines(f"Help pages on ‘{pattern}’:", "", table, "", f"Open one with ?{rows[0][0]}")
    else:
        write_lines(f"No help pages match ‘{pattern}’.")
    return x


@builtin("example", visible=None)
def example(
    ctx: Context,
    topic: Promise,
    package: Promise | Missing = MISSING,
    lib_loc: Value = None,
    character_only: bool = False,
    give_lines: bool = False,
    local: bool = False,
    echo: bool = True,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Run the example on a help page, showing each command.

    topic: the page's name.
    local: whether to keep the example's variables out of the workspace.
    give.lines: whether to give the code instead of running it.

    Example:
        example(mean, local = TRUE)
    """
    name, home = _topic(topic.force() if character_only else topic.expr, ctx.env, _package(package))
    page = find_page(name, home)
    if page is None:
        warn(f"no help found for ‘{name}’")
    elif not page.example:
        warn(f"‘{name}’ has a help file but no examples")
    elif give_lines:
        return visible(Character(page.example.split("\n")))
    else:
        call("library", page.package, character_only=True)
        stem = as_str(call("abbreviate", name, 6))
        top = current().global_env
        shown = Echo(f"{stem}> ", f"{stem}+ ", as_written=True) if echo else None
        run_text(page.example, None, Environment(top) if local else top, shown, prints=echo)
    return invisible(None)


@builtin("vignette", "demo", "browseVignettes", "RSiteSearch", visible=False)
def no_manuals(ctx: Context, dots: LazyDots = NO_DOTS) -> None:
    """Say that minir has help pages and examples only."""
    message(f"minir has nothing for {ctx.generic}(): try ?topic, ??word or example(topic).")
