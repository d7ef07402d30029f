"""Between R objects and source text: `parse`, `deparse`, `dput` and `dump`."""

from __future__ import annotations

from minir.formatting.strings import backtick as quoted_name
from minir.runtime import Context, Promise, builtin, call, evaluate, match_choice
from minir.syntax.deparse import DEFAULT_CONTROL, deparse
from minir.syntax.parser import parse, parse_each
from minir.values import (
    MISSING,
    Character,
    Environment,
    Expression,
    Missing,
    RError,
    Value,
    as_bool,
    as_strings,
    current,
    is_character,
    length_of,
    unsupported,
    warn,
)

_ALL = frozenset({*DEFAULT_CONTROL, "quoteExpressions", "useSource", "digits17"})
_GROUPS = {"all": _ALL, "exact": _ALL - {"digits17"} | {"hexNumeric"}}
_OPTIONS = (*_GROUPS, *sorted(_ALL), "hexNumeric", "warnIncomplete", "delayPromises")


def _control(control: Value) -> frozenset[str]:
    if control is MISSING:
        return DEFAULT_CONTROL
    options: set[str] = set()
    for text in as_strings(control):
        option = match_choice(text or "", _OPTIONS)
        if option is None:
            raise RError(f"deparse option ‘{text}’ is not recognized")
        options |= _GROUPS.get(option, {option})
    return frozenset(options)


def _cutoff(width: int) -> int:
    if 20 <= width <= 500:
        return width
    warn("invalid 'cutoff' value for 'deparse', using default")
    return 60


def _lines(x: Value) -> str:
    return "".join(f"{'NA' if line is None else line}\n" for line in as_strings(x))[:-1]


def _write(file: Value, lines: list[str], append: bool = False) -> None:
    from .connections import write_text

    write_text(file, "\n".join(lines) + "\n", append)


@builtin("deparse")
def deparse_(
    expr: Value,
    width_cutoff: int = 60,
    backtick: bool | None = None,
    control: Value = MISSING,
    nlines: int = -1,
) -> Value:
    """The source text of an object, as lines.

    expr: any object, often unevaluated code.
    width.cutoff: the column after which a line may break.

    Example:
        deparse(quote(y ~ x + z))
    """
    return Character(deparse(expr, _cutoff(width_cutoff), _control(control), nlines, backtick))


@builtin("deparse1")
def deparse1(
    expr: Value,
    collapse: str = " ",
    width_cutoff: int = 500,
    backtick: bool | None = None,
    control: Value = MISSING,
    nlines: int = -1,
) -> Value:
    """The source text of an object, as one string."""
    return collapse.join(deparse(expr, _cutoff(width_cutoff), _control(control), nlines, backtick))


@builtin("dput", visible=False)
def dput(x: Value, file: Value = "", control: Value = MISSING) -> Value:
    """Write the code that makes an object again.

    x: any object.
    file: a file name or connection; by default, the console.

    Example:
        dput(factor(c("a", "b", "a")))
    """
    _write(file, deparse(x, 60, _control(control), backtick=True))
    return x


@builtin("dget")
def dget(ctx: Context, file: Value, keep_source: bool = False) -> Value:
    """Read an object that `dput` wrote."""
    result, env = None, Environment(ctx.env)
    for expr in parse_(file, keep_source=keep_source).data:
        result = evaluate(expr, env)
    return result


@builtin("dump", visible=False)
def dump(
    ctx: Context,
    list_: Value,
    file: Value = "dumpdata.R",
    append: bool = False,
    control: Value = "all",
    envir: Environment | Missing = MISSING,
    evaluate: bool = True,
) -> Value:
    """Write the assignments that make named objects again."""
    if not is_character(list_):
        raise RError("character arguments expected")
    env = ctx.env if envir is MISSING else envir
    found: list[str] = []
    lines: list[str] = []
    for name in as_strings(list_):
        if (owner := env.owner(name)) is None:
            warn(f"object '{name}' not found")
            continue
        if not evaluate and isinstance(owner.vars.get(name), Promise):
            raise unsupported("'evaluate = FALSE' for a promise")
        found.append(name)
        lines += [
            f"{quoted_name(name)} <-",
            *deparse(env.find(name), 60, _control(control), -1, True),
        ]
    if found:
        _write(file, lines, append)
    return Character(found)


@builtin("parse")
def parse_(
    file: Value = "",
    n: int | None = None,
    text: Value = None,
    prompt: Value = "?",
    keep_source: bool | Missing = MISSING,
    srcfile: Value = None,
    encoding: str = "unknown",
) -> Expression:
    """Turn source text into unevaluated expressions.

    file: a file name or connection.
    text: the code, in place of a file.

    Example:
        eval(parse(text = "1 + 2"))
    """
    if keep_source is MISSING:
        keep_source = as_bool(current().options.get("keep.source") or False)
    if text is not None:
        code, filename = _lines(call("as.character", text)), None
    else:
        from .connections import read_text

        code = read_text(file, "" if encoding == "unknown" else encoding).removesuffix("\n")
        filename = file if type(file) is str else None
    exprs: list[Value] = []
    statements = parse_each(code, keep_source, filename)
    while len(exprs) != n and (statement := next(statements, None)):
        exprs.append(statement.expr)
    return Expression(exprs)


@builtin("str2expression")
def str2expression(text: Value) -> Value:
    """The expressions that lines of text spell."""
    if not is_character(text):
        raise RError("argument must be character")
    return Expression(parse(_lines(text)))


@builtin("str2lang")
def str2lang(s: Value) -> Value:
    """The one call, name or constant that a string spells."""
    if not is_character(s):
        raise RError("argument must be character")
    if length_of(s) != 1:
        raise RError("argument must be a character string")
    exprs = parse(_lines(s))
    if len(exprs) != 1:
        raise RError(f"parsing result not of length one, but {len(exprs)}")
    return exprs[0]


def call_text(expr: Value) -> str:
    """R's `deparse`, with its lines joined by line ends."""
    return "\n".join(as_strings(call("deparse", expr)))
