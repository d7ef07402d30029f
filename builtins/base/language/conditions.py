"""Errors, warnings and messages: raising them and handling them."""

from __future__ import annotations

from typing import cast

from minir.runtime import (
    Context,
    Promise,
    builtin,
    call,
    call_with,
    force,
    invisible,
    write,
)
from minir.runtime.conditions import (
    Handler,
    Unwind,
    handling,
    make_condition,
    message_of,
    signal,
    signal_message,
    signal_warning,
)
from minir.runtime.console import describe_error, describe_warnings
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    Expression,
    LazyDots,
    List,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    box,
    current,
    explicit_class,
    field,
    inherits,
    is_call,
    make_call,
    make_list,
    names_of,
    set_attrs,
    unsupported,
)

from .restarts import try_invoke_restart

# The calls that R's own `tryCatch` shows for its code and its handler.
_CATCHING_CALL = make_call(
    "doTryCatch",
    make_call("return", Symbol("expr")),
    *map(Symbol, ("name", "parentenv", "handler")),
)
_HANDLER_CALL = Call(make_call("[[", Symbol("value"), 3), [Symbol("cond")])


def _text(dots: Dots) -> str:
    parts = (part if type(part) is str else call("as.character", part) for part in dots.values)
    return "".join("NA" if text is None else text for part in parts for text in as_strings(part))


def _given_condition(dots: Dots) -> Value:
    return dots.values[0] if len(dots) and inherits(dots.values[0], "condition") else None


def _caller(wanted: bool) -> Value:
    return current().frame_call() if wanted else None


@builtin("stop")
def stop(dots: Dots = NO_DOTS, call__: bool = True, domain: Value = None) -> None:
    """Stop with an error, made of the pasted arguments or given as a condition."""
    condition = _given_condition(dots)
    if condition is None:
        raise RError(_text(dots), _caller(call__))
    error = RError(
        "".join(as_strings(call("conditionMessage", condition))), field(condition, "call")
    )
    if inherits(condition, "error"):
        error.condition = condition
    else:
        signal(condition)
    raise error


@builtin("warning", visible=False)
def warning(
    dots: Dots = NO_DOTS,
    call__: bool = True,
    immediate__: bool = False,
    noBreaks__: bool = False,
    domain: Value = None,
) -> Value:
    """Give a warning, made of the pasted arguments or given as a condition."""
    condition = _given_condition(dots) or make_condition(
        _text(dots), _caller(call__), "simpleWarning", "warning"
    )
    signal_warning(condition, immediate__)
    return message_of(condition)


@builtin("message", "packageStartupMessage", visible=False)
def message(
    ctx: Context, dots: Dots = NO_DOTS, domain: Value = None, appendLF: bool = True
) -> None:
    """Write a note to standard error, as a condition that can be handled or suppressed."""
    classes = ("packageStartupMessage",) if ctx.function.name != "message" else ()
    signal_message(
        _given_condition(dots)
        or make_condition(
            _text(dots) + "\n" * appendLF, ctx.call, *classes, "simpleMessage", "message"
        )
    )


@builtin("signalCondition")
def signal_condition(cond: Value, call: Value = None) -> None:
    """Offer a condition to the handlers, and go on if none takes it."""
    signal(cond)


@builtin("simpleError", "simpleWarning", "simpleMessage", "simpleCondition")
def simple_condition(ctx: Context, message: Value, call: Value = None) -> Value:
    """A condition object of the plainest kind."""
    name = ctx.function.name
    kinds = dict.fromkeys((name, name.removeprefix("simple").lower(), "condition"))
    return make_list({"message": message, "call": call}, *kinds)


@builtin("errorCondition", "warningCondition")
def classed_condition(
    ctx: Context, message: Value, dots: Dots = NO_DOTS, class_: Value = None, call: Value = None
) -> Value:
    """An error or warning object with classes and fields of your own."""
    kind = ctx.function.name.removesuffix("Condition")
    parts = [("message", message), *dots.items(), ("call", call)]
    return make_list(parts, *as_strings(class_), kind, "condition")


@builtin("conditionMessage", dispatch="generic")
def condition_message(c: Value) -> Value:
    """The text of a condition."""
    return field(c, "message")


@builtin("conditionCall", dispatch="generic")
def condition_call(c: Value) -> Value:
    """The call in which a condition arose."""
    return field(c, "call")


def _summary(condition: Value, lead: str) -> str:
    text = as_str(call("paste0", call("conditionMessage", condition), collapse=""))
    origin = field(condition, "call")
    place = "" if origin is None else " in " + "".join(as_strings(call("deparse", origin)))
    return f"{lead}{place}: {text}"


@builtin("print.condition", visible=False)
def print_condition(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a condition's class, call and text."""
    write(f"<{_summary(x, explicit_class(x)[0])}>\n")
    return x


@builtin("as.character.condition", "as.character.error")
def condition_text(x: Value, dots: Dots = NO_DOTS) -> str:
    """A condition as one string."""
    return _summary(x, "Error" if inherits(x, "error") else explicit_class(x)[0]) + "\n"


def _handlers(dots: Dots, exiting: bool) -> list[Handler]:
    return [Handler(name, force(f), exiting) for name, f in reversed(list(dots.items())) if name]


def _unnamed(expr: Promise | Missing) -> Value:
    return None if expr is MISSING else expr.force()


@builtin("tryCatch", visible=None)
def try_catch(
    ctx: Context,
    expr: Promise | Missing = MISSING,
    dots: Dots = NO_DOTS,
    finally_: Promise | Missing = MISSING,
) -> Value:
    """Evaluate code, and if it signals an error, warning or other condition, run a handler instead.

    expr: the code.
    ...: handlers, each a function of the condition, named by the class that it takes.
    finally: code that runs at the end in any case.

    Example:
        tryCatch(log(-1), warning = function(w) conditionMessage(w))
    """
    handlers = _handlers(dots, exiting=True)
    try:
        try:
            with handling(*handlers, origin=_CATCHING_CALL if handlers else ctx.call):
                return _unnamed(expr)
        except Unwind as jump:
            if not any(jump.target is handler for handler in handlers):
                raise
            handler, condition = cast(Handler, jump.target), jump.value
        return call_with(handler.function, [condition], env=ctx.env, shown=_HANDLER_CALL)
    finally:
        if finally_ is not MISSING:
            was_visible = current().visible
            finally_.force()
            current().visible = was_visible


@builtin("withCallingHandlers", visible=None)
def with_calling_handlers(
    ctx: Context, expr: Promise | Missing = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Evaluate code with handlers that run where a condition arises, and may let it go on."""
    with handling(*_handlers(dots, exiting=False), origin=ctx.call):
        return _unnamed(expr)


@builtin("globalCallingHandlers", visible=False)
def global_calling_handlers(dots: Dots = NO_DOTS) -> None:
    """Set handlers for the rest of the session."""
    if current().stack:
        raise RError("should not be called with handlers on the stack")
    current().handlers = (*current().handlers, *_handlers(dots, exiting=False))


@builtin("try", visible=None)
def try_(ctx: Context, expr: Promise, silent: bool = False, outFile: Value = None) -> Value:
    """Evaluate code, and on an error show it and go on, with a "try-error" as the value."""
    handler = Handler("error", None, True)
    try:
        with handling(handler, origin=ctx.call):
            return expr.force()
    except Unwind as jump:
        if jump.target is not handler:
            raise
        condition = jump.value
    origin = field(condition, "call")
    text = "".join(as_strings(call("conditionMessage", condition)))
    report = f"Error : {text}\n" if origin is None else describe_error(RError(text, origin))
    current().state(_LastReport).text = report
    if not silent and current().options.get("show.error.messages") is not False:
        destination = outFile or current().options.get("try.outFile")
        if destination is None:
            current().console.write_error(report)
        else:
            call("cat", report, file=destination)
    return invisible(set_attrs(report, {"class": "try-error", "condition": condition}))


class _LastReport:
    text = ""


@builtin("geterrmessage")
def geterrmessage() -> str:
    """The text of the last error that `try` caught."""
    return current().state(_LastReport).text


@builtin(".muffleWarning", ".muffleMessage")
def muffle(ctx: Context, condition: Value) -> None:
    """The handler behind `suppressWarnings` and `suppressMessages`."""
    try_invoke_restart(ctx.function.name[1:])


@builtin("suppressWarnings", "suppressMessages", "suppressPackageStartupMessages", visible=None)
def suppress(ctx: Context, expr: Promise, classes: Value = MISSING) -> Value:
    """Evaluate code without showing its warnings, or its messages."""
    kind = ctx.function.name.removeprefix("suppress").removesuffix("s")
    muffler = current().builtin(".muffleWarning" if kind == "Warning" else ".muffleMessage")
    names = [kind[0].lower() + kind[1:]] if classes is MISSING else as_strings(classes)
    with handling(*(Handler(name, muffler, False) for name in names)):
        return expr.force()


@builtin("warnings")
def warnings(dots: Dots = NO_DOTS) -> Value:
    """The warnings of the last top-level command that had any."""
    last = current().last_warnings
    return set_attrs(make_list(last), {"dots": List([]), "class": "warnings"})


@builtin("print.warnings", visible=False)
def print_warnings(x: Value, dots: Dots = NO_DOTS) -> Value:
    """List warnings."""
    if len(x):
        listed = list(zip(names_of(x) or (), x.data, strict=True))
        current().console.write_error(describe_warnings(listed))
    return x


@builtin(".Deprecated", visible=False)
def deprecated(
    new: Value = MISSING, package: Value = None, msg: Value = MISSING, old: Value = MISSING
) -> None:
    """Warn that the calling function is deprecated."""
    origin = current().frame_call()
    if msg is MISSING:
        name = getattr(origin, "name", "") if old is MISSING else old
        advice = "" if new is MISSING else f"Use '{new}' instead.\n"
        msg = f"'{name}' is deprecated.\n{advice}See help(\"Deprecated\")"
    signal_warning(make_condition(msg, origin, "deprecatedWarning", "warning"))


def _failure(expr: Value, value: Value) -> str | None:
    """Why a value does not pass `stopifnot`."""
    vector = box(value)
    if type(vector) is Logical and (vector.data == 1).all():
        return None
    is_comparison = is_call(expr, "all.equal") and len(expr.args) >= 2
    lines = as_strings(call("deparse", expr))
    text = lines[0] + (" ..." if len(lines) > 1 else "")
    if is_comparison:
        left, right = (current().deparse_simply(arg) for arg in expr.args[:2])
        return f"{left} and {right} are not equal:\n  " + "\n  ".join(as_strings(value))
    many = type(vector) is Logical and len(vector) > 1
    return f"{text} {'are not all' if many else 'is not'} TRUE"


@builtin("stopifnot", visible=False)
def stopifnot(
    ctx: Context,
    dots: LazyDots = NO_DOTS,
    exprs: Promise | Missing = MISSING,
    exprObject: Value = MISSING,
    local: Value = True,
) -> None:
    """Stop with an error unless every argument is all TRUE; a name is used as the message."""
    if local is not True:
        raise unsupported("'local' other than TRUE")
    checks = list(dots.items())
    if exprs is not MISSING:
        parts = exprs.expr.args if is_call(exprs.expr, "{") else [exprs.expr]
        checks += [("", Promise(part, exprs.env)) for part in parts]
    if exprObject is not MISSING:
        parts = exprObject.data if type(exprObject) is Expression else [exprObject]
        checks += [("", Promise(part, ctx.env)) for part in parts]
    for name, check in checks:
        value = check.force()
        failure = None if value is True else _failure(check.expr, value)
        if failure:
            raise RError(name or failure, getattr(ctx.env, "call", None))
