"""The parameters of built-in functions as R shows them, computed defaults included."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from minir.runtime import Builtin
from minir.syntax.parser import parse
from minir.values import Function, Value, fields


@cache
def _recorded() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def shown_formals(function: Function) -> dict[str, Value]:
    """What `args` and `formals` show. tools/record_signatures.py makes the table."""
    if isinstance(function, Builtin):
        package = function.function.__module__.removeprefix("minir.builtins.").split(".")[0]
        if signature := _recorded().get(f"{package}::{function.name}"):
            return dict(fields(parse(f"{signature} NULL")[0].args[0]))
    return function.formals()
