"""Calling builtins from native code, where they only compute or draw one number."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from minir.runtime.builtin import Builtin
from minir.values import (
    MISSING,
    UNBOUND,
    Call,
    Character,
    Environment,
    RError,
    Symbol,
    Value,
    current,
    is_object,
    unbox,
)

from ..analysis import OPERATORS, operands
from ..support import released
from . import state as words
from .sampling import is_one, reserve_draws
from .slots import Place, value_of
from .state import DOUBLE, INTEGER, LOGICAL, State
from .writer import Scalar, Unsupported

if TYPE_CHECKING:
    from .statements import Statements

_FAMILIES = (
    "beta",
    "binom",
    "cauchy",
    "chisq",
    "exp",
    "f",
    "gamma",
    "geom",
    "hyper",
    "lnorm",
    "logis",
    "nbinom",
    "norm",
    "pois",
    "t",
    "unif",
    "weibull",
)
_GENERATORS = {f"r{family}" for family in _FAMILIES}
_ELEMENTWISE = {prefix + family for prefix in "dpq" for family in _FAMILIES} | {
    "atan2",
    "beta",
    "bitwAnd",
    "bitwOr",
    "bitwShiftL",
    "bitwShiftR",
    "bitwXor",
    "choose",
    "factorial",
    "gamma",
    "is.finite",
    "is.nan",
    "lbeta",
    "lchoose",
    "lfactorial",
    "lgamma",
    "log",
    "pmax",
    "pmin",
    "round",
    "signif",
}
"""These give one number when each argument is one number."""
_REDUCTIONS = {
    "all",
    "any",
    "cor",
    "identical",
    "isTRUE",
    "length",
    "max",
    "mean",
    "median",
    "min",
    "nchar",
    "ncol",
    "nrow",
    "prod",
    "sd",
    "sum",
    "var",
    "which.max",
    "which.min",
}
_VECTOR_FUNCTIONS = (
    _ELEMENTWISE
    | _REDUCTIONS
    | OPERATORS
    | {
        "[",
        "[[",
        "$",
        "%in%",
        "abs",
        "c",
        "exp",
        "is.na",
        "seq_along",
        "seq_len",
        "sqrt",
        "substr",
        "substring",
    }
)
"""What the arguments of a callback may call."""
_SPARE_DRAWS = 1000
"""Far more uniform numbers than one draw takes, so that the buffer is not refilled during it."""


class Callback:
    """One such call. It runs in an environment of its own, which holds just what it reads."""

    def __init__(self, word: int) -> None:
        self.word = word
        self.code: Value = None
        self.inputs: dict[str, Scalar] = {}
        self.places: dict[str, Place] = {}
        self.functions = Environment(current().global_env)
        self.env = Environment(self.functions)
        self.stream: Any = None
        self.draws = False
        self.state: Any = None

    def load(self, state: State, roots: Sequence[Any]) -> None:
        self.state = state
        for name, place in self.places.items():
            holder = place.holder(roots)
            value = self.env.vars[name] = value_of(holder)
            if type(value) is Character:
                released(holder)  # A builtin may index the strings, trusting that they stay.
            if value is UNBOUND or value is MISSING or is_object(value):
                self.state = None

    def run(self) -> None:
        state, variables = self.state, self.env.vars
        if state is None:
            raise RError("")
        for at, name in enumerate(self.inputs, 1):
            variables[name] = state.scalar(self.word + 2 * at)
        if self.draws:
            self.stream.position = state.integers[words.DRAWN]
        value = current().evaluate(self.code, self.env)
        if self.draws:
            state.integers[words.DRAWN] = self.stream.position
        state.set_scalar(self.word, value if type(value) in words.TAGS else unbox(value))


def _rewritten(out: Statements, expr: Value, site: Callback) -> Value:
    """An argument, with what native code can compute replaced by variables."""
    if type(expr) not in (Call, Symbol):
        return expr
    name = f"input {len(site.inputs) + len(site.places)}"
    try:
        with out.tentatively():
            site.inputs[name] = out.value(expr)
        return Symbol(name)
    except Unsupported:
        pass
    if type(expr) is Symbol or out.is_syntax(expr, "$"):
        place = site.places[name] = out.place(expr)
        out.places_read.add(place)
        out.program.learn(1, "lent", place)
        return Symbol(name)
    if expr.name not in _VECTOR_FUNCTIONS:
        raise Unsupported
    return _rewritten_call(out, expr, site)


def _rewritten_call(out: Statements, call: Call, site: Callback) -> Call:
    name = call.function.name
    function = site.functions.vars[name] = out.function(name)
    if type(function) is not Builtin or function.name != name:
        raise Unsupported
    return Call(call.function, [_rewritten(out, arg, site) for arg in operands(call)], call.names)


def _draws_one(call: Call, name: str) -> bool:
    if name in _GENERATORS:
        at = call.names.index("n") if "n" in call.names else 0
    elif name in ("sample", "sample.int"):
        at = call.names.index("size") if "size" in call.names else 1
    else:
        return False
    return at < len(call.args) and call.names[at] in ("", "n", "size") and is_one(call.args[at])


def callback(out: Statements, call: Call, name: str) -> Scalar:
    draws = _draws_one(call, name)
    is_comparison = name in ("==", "!=", "%in%")
    if not (draws or is_comparison or name in _ELEMENTWISE or name in _REDUCTIONS):
        raise Unsupported
    program = out.program
    site = Callback(0)
    site.draws = draws
    site.code = _rewritten_call(out, call, site)
    if name in _ELEMENTWISE and any(type(arg) is Call or site.places for arg in site.code.args):
        raise Unsupported
    site.word = program.numbering.words((id(call), len(site.inputs)), 2 + 2 * len(site.inputs))
    if draws:
        reserve_draws(out, str(_SPARE_DRAWS))
    out.settle()
    for at, x in enumerate(site.inputs.values(), 1):
        out.store("double", x.value, site.word + 2 * at)
        out.store("i64", x.tag, site.word + 2 * at + words.SCALAR_TAG)
    program.callbacks.append(site)
    program.constants.append(run := site.run)
    outcome = out.op(f"call ptr @PyObject_CallNoArgs(ptr inttoptr (i64 {id(run)} to ptr))")
    out.doubt(out.op(f"icmp eq ptr {outcome}, null"))
    out.settle()
    out.emit(f"call void @Py_DecRef(ptr {outcome})")
    return out.checked(site.word, "%s", LOGICAL if is_comparison else LOGICAL | INTEGER | DOUBLE)
