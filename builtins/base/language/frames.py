"""What a function can learn about its own call and its callers."""

from __future__ import annotations

from minir.formatting.strings import quoted_list
from minir.runtime import (
    Context,
    Frame,
    Promise,
    builtin,
    call_with,
    choose,
    evaluate,
    match_choice,
    match_function,
)
from minir.runtime.lookup import dots_element
from minir.runtime.matching import matched_call, written_arguments
from minir.runtime.promises import dots_position, is_missing
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    Expression,
    Function,
    Integer,
    LazyDots,
    Missing,
    Pairlist,
    RError,
    Symbol,
    Value,
    as_strings,
    current,
    is_character,
    make_call,
    names_of,
    set_names,
    unsupported,
    warn,
)


def frame_number(env: Environment) -> int:
    """The place on the call stack of the function whose code runs in `env`; 0 at top level."""
    stack = current().stack
    if env is current().global_env:
        return 0
    # Code that `eval` runs in a plain environment belongs to the innermost function.
    return next((at for at in range(len(stack), 0, -1) if stack[at - 1] is env), len(stack))


def frame_numbered(which: int, env: Environment) -> Environment:
    """The frame that `sys.frame(which)` means, from code in `env`."""
    number = which if which > 0 else frame_number(env) + which
    if not 0 <= number <= len(current().stack):
        raise RError("not that many frames on the stack")
    return current().stack[number - 1] if number else current().global_env


def parent_of(env: Environment, generations: int = 1) -> Environment:
    """R's `parent.frame`, from code in `env`."""
    for _ in range(generations):
        env = env.caller if isinstance(env, Frame) else frame_numbered(0, env)
    return env


@builtin("parent.frame")
def parent_frame(ctx: Context, n: int = 1) -> Value:
    """The environment from which the current function was called."""
    if n < 1:
        raise RError("invalid 'n' value")
    return parent_of(ctx.env, n)


@builtin("sys.call")
def sys_call(ctx: Context, which: int = 0) -> Value:
    """The call of the current function, or of one further up."""
    return getattr(frame_numbered(which, ctx.env), "call", None)


@builtin("sys.function")
def sys_function(ctx: Context, which: int = 0) -> Value:
    """The current function, or one further up."""
    return getattr(frame_numbered(which, ctx.env), "function", None)


@builtin("sys.frame")
def sys_frame(ctx: Context, which: int = 0) -> Value:
    """The environment of a running function, by number; 0 is the global environment."""
    return frame_numbered(which, ctx.env) if which else current().global_env


@builtin("sys.nframe")
def sys_nframe(ctx: Context) -> int:
    """How deep the current function is on the call stack."""
    return frame_number(ctx.env)


@builtin("sys.parent")
def sys_parent(ctx: Context, n: int = 1) -> int:
    """The number of the calling function's frame."""
    return frame_number(parent_of(ctx.env, n))


@builtin("sys.calls", "sys.frames", "sys.parents")
def sys_stack(ctx: Context) -> Value:
    """The calls, environments or callers' numbers of all running functions."""
    frames = current().stack[: frame_number(ctx.env)]
    if ctx.function.name == "sys.parents":
        return Integer([frame_number(frame.caller) for frame in frames])
    wants_calls = ctx.function.name == "sys.calls"
    return Pairlist([frame.call if wants_calls else frame for frame in frames]) if frames else None


@builtin("nargs", primitive=True)
def nargs(ctx: Context) -> int:
    """How many arguments the current function was given."""
    return len(ctx.env.args) if isinstance(ctx.env, Frame) else 0


@builtin("missing", primitive=True)
def missing(ctx: Context, x: Promise) -> bool:
    """Whether the caller left out an argument."""
    name = x.expr.name if type(x.expr) is Symbol else x.expr
    if type(name) is not str:
        raise RError("invalid use of 'missing'")
    if name not in ctx.env.vars and not dots_position(name):
        raise RError(f"'missing({name})' did not find an argument")
    return is_missing(ctx.env, name)


@builtin("on.exit", primitive=True, visible=False)
def on_exit(
    ctx: Context, expr: Promise | Missing = MISSING, add: bool = False, after: bool = True
) -> None:
    """Record code to run when the current function ends, however it ends."""
    if isinstance(ctx.env, Frame):
        new, old = () if expr is MISSING else (expr.expr,), ctx.env.on_exit if add else ()
        ctx.env.on_exit = old + new if after else new + old


@builtin("sys.on.exit")
def sys_on_exit(ctx: Context) -> Value:
    """The code that `on.exit` has recorded for the current function."""
    code = getattr(ctx.env, "on_exit", ())
    return Call(Symbol("{"), code) if len(code) > 1 else code[0] if code else None


@builtin("match.call")
def match_call(
    ctx: Context,
    definition: Value = None,
    call: Value = MISSING,
    expand_dots: bool = True,
    envir: Environment | Missing = MISSING,
) -> Value:
    """The current call, with each argument under its full name."""
    frame = frame_numbered(0, ctx.env)
    if not isinstance(frame, Frame) and (definition is None or call is MISSING):
        raise RError("match.call() was called from outside a function")
    if definition is None:
        definition = getattr(frame, "function", None)
    if call is MISSING:
        call = getattr(frame, "call", None)
    if type(call) is Expression and len(call):
        call = call.data[0]
    if type(call) is not Call:
        raise RError("invalid 'call' argument")
    if not isinstance(definition, Function) or definition.kind != "closure":
        raise RError("invalid 'definition' argument")
    formals = tuple(definition.formals())
    args, names = written_arguments(call, parent_of(frame) if envir is MISSING else envir)
    matched = matched_call(call.function, formals, args, names)
    extra = [at for at, name in enumerate(matched.names) if name not in formals]
    if expand_dots or not extra:
        return matched
    first, after = extra[0], extra[-1] + 1
    labels = matched.names[first:after]
    dots = set_names(Pairlist(list(matched.args[first:after])), labels if any(labels) else None)
    return Call(
        call.function,
        (*matched.args[:first], dots, *matched.args[after:]),
        (*matched.names[:first], "...", *matched.names[after:]),
    )


@builtin("match.arg")
def match_arg(
    ctx: Context, arg: Promise, choices: Value = MISSING, several_ok: bool = False
) -> Value:
    """Complete an argument from a set of choices, by default those in the function's signature."""
    if choices is MISSING:
        function = getattr(frame_numbered(0, ctx.env), "function", None)
        defaults = function.formals() if function and type(arg.expr) is Symbol else {}
        choices = evaluate(defaults.get(getattr(arg.expr, "name", "")), ctx.env)
    options, value = tuple(as_strings(choices)), arg.force()
    if not several_ok or not is_character(value):
        picked = [choose(value, options)]
    else:
        texts = as_strings(value)
        if not texts:
            raise RError("'arg' must be of length >= 1")
        picked = [choice for text in texts if (choice := match_choice(text or "", options))]
        picked = picked or [choose(texts[0], options)]
    labels = names_of(choices)
    return set_names(Character(picked), labels and [labels[options.index(p)] for p in picked])


@builtin("match.fun")
def match_fun(ctx: Context, FUN: Value, descend: bool = True) -> Value:
    """A function, given either itself or its name."""
    if isinstance(FUN, Function):
        return FUN
    expr = evaluate(make_call("substitute", ctx.expr("FUN")), ctx.env)
    return match_function(FUN, parent_of(ctx.env), expr)


def _dots(ctx: Context) -> Dots:
    dots = ctx.env.find("...")
    if not isinstance(dots, Dots):
        raise RError("incorrect context: the current call has no '...' to look in")
    return dots


@builtin("...length", primitive=True)
def dots_length(ctx: Context) -> int:
    """How many arguments are in `...`."""
    return len(_dots(ctx))


@builtin("...names", primitive=True)
def dots_names(ctx: Context) -> Value:
    """The names of the arguments in `...`."""
    names = _dots(ctx).names
    return Character(names) if any(names) else None


@builtin("...elt", primitive=True)
def dots_elt(ctx: Context, n: int) -> Value:
    """One argument from `...`, by position."""
    if n < 1:
        raise RError(f"indexing '...' with non-positive index {n}")
    return dots_element(ctx.env, n)


def warn_of_extras(dots: Dots, origin: Value = None) -> None:
    """Warn that the arguments in `...` are ignored. The text opens with `origin`, if given."""
    if not dots:
        return
    names = quoted_list(dots.names) if any(dots.names) else ""
    text = f"extra argument{'s' * (len(dots) > 1)} {names} will be disregarded"
    if origin is None:
        warn(text)
    else:
        warn(f"In {current().deparse_simply(origin)} :\n {text}", None)


def refuse(dots: Dots, *names: str) -> None:
    """Stop at an argument that would change the result in R, and has no effect here."""
    for name in names:
        if name in dots.names:
            raise unsupported(f"the argument '{name}'")


@builtin("chkDots", visible=False)
def check_dots(
    ctx: Context, dots: LazyDots = NO_DOTS, which_call: int = -1, allowed: Value = None
) -> None:
    """Warn that the arguments in `...` are ignored."""
    if which_call != -1:
        raise unsupported("'which.call'")
    if dots := dots.without(*as_strings(allowed)):
        warn_of_extras(dots, sys_call(ctx))


@builtin("dynGet")
def get_from_callers(
    ctx: Context,
    x: str,
    ifnotfound: Promise | Missing = MISSING,
    minframe: int = 1,
    inherits: bool = False,
) -> Value:
    """The value of a variable in the nearest running function that has one."""
    frames = [current().global_env, *current().stack[: frame_number(ctx.env)]]
    for frame in reversed(frames[minframe:]):
        if owner := frame.owner(x) if inherits else x in frame.vars and frame:
            return owner.get(x)
    if ifnotfound is MISSING:
        raise RError(f"‘{x}’ not found")
    return ifnotfound.force()


@builtin("Tailcall", primitive=True, visible=None)
def tail_call(ctx: Context, FUN: Function, dots: LazyDots = NO_DOTS) -> Value:
    """Call a function as the last act of another. It counts towards the limit on nested calls."""
    return call_with(FUN, dots.values, dots.names, ctx.env)
