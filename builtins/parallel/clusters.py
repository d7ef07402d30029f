"""Clusters whose nodes are this session, and the `apply` family on them."""

from __future__ import annotations

import os

from minir.runtime import Context, Promise, builtin, call, call_with, evaluate, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Environment,
    Function,
    LazyDots,
    List,
    Missing,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    inherits,
    is_numeric,
    length_of,
    make_list,
    set_class,
)

_SERIAL = {
    "parLapply": "lapply",
    "parLapplyLB": "lapply",
    "clusterApply": "lapply",
    "clusterApplyLB": "lapply",
    "parSapply": "sapply",
    "parSapplyLB": "sapply",
    "parApply": "apply",
    "mclapply": "lapply",
    "mcmapply": "mapply",
    "mcMap": "Map",
}


@builtin("detectCores")
def detect_cores(all_tests: bool = False, logical: bool = True) -> int:
    """How many processors the computer has."""
    return os.cpu_count() or 1


@builtin("mclapply", "mcmapply", "mcMap")
def on_cores(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """`lapply`, `mapply` or `Map`. Arguments such as `mc.cores` change nothing."""
    dots = dots.without(*(name for name in dots.names if name.startswith("mc.")))
    return call(_SERIAL[ctx.function.name], dots)


@builtin("makeCluster", "makePSOCKcluster", "makeForkCluster")
def make_cluster(spec: Value = 2, type: Value = None, dots: Dots = NO_DOTS) -> Value:
    """A cluster of so many nodes, each of which is this session."""
    count = as_int(spec, "spec") if is_numeric(spec) else length_of(spec)
    if count < 1:
        raise RError("numeric 'names' must be >= 1")
    nodes = List([make_list({"host": "localhost", "rank": at + 1}) for at in range(count)])
    return set_class(nodes, "SOCKcluster", "cluster")


@builtin("print.SOCKcluster", visible=False)
def print_cluster(x: List, dots: Dots = NO_DOTS) -> Value:
    """Say how many nodes a cluster has."""
    write_lines(f"socket cluster with {len(x)} nodes on host ‘localhost’")
    return x


def _nodes(cl: Value) -> int:
    if not inherits(cl, "cluster"):
        raise RError("not a valid cluster")
    return length_of(cl)


@builtin("stopCluster", visible=False)
def stop_cluster(cl: Value = None) -> None:
    """Finish with a cluster."""
    _nodes(cl)


@builtin("clusterExport", visible=False)
def export(cl: Value, varlist: Character, envir: Environment | Missing = MISSING) -> None:
    """Make variables global, so that the nodes see them."""
    _nodes(cl)
    home = current().global_env
    for name in as_strings(varlist):
        home.set(name, call("get", name, envir=home if envir is MISSING else envir))


@builtin("clusterEvalQ")
def evaluate_on_nodes(cl: Value, expr: Promise) -> Value:
    """The value of some code, once for each node."""
    return List([evaluate(expr.expr, current().global_env) for _ in range(_nodes(cl))])


@builtin("clusterCall")
def call_on_nodes(cl: Value, fun: Function, dots: Dots = NO_DOTS) -> Value:
    """The result of a function, once for each node."""
    return List([call(fun, dots) for _ in range(_nodes(cl))])


@builtin(
    "parLapply",
    "parLapplyLB",
    "clusterApply",
    "clusterApplyLB",
    "parSapply",
    "parSapplyLB",
    "parApply",
)
def on_cluster(ctx: Context, cl: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """`lapply`, `sapply` or `apply`, after a cluster."""
    _nodes(cl)
    dots = dots.without("chunk.size")
    names = [{"fun": "FUN", "x": "X"}.get(name, name) for name in dots.names]
    return call_with(_SERIAL[ctx.function.name], dots.values, names)
