"""Lists the built-in functions whose parameters differ from GNU R's, or that never read one.

GNU R is the `Rscript` that the environment variable RSCRIPT names.
"""

import dis
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from minir.runtime import Builtin
from minir.runtime.packages import DEFAULT_PACKAGES, package_index
from minir.runtime.parameters import r_name

LIST_FORMALS = """
for (package in commandArgs(TRUE)) for (name in ls(asNamespace(package))) {
  f <- get(name, asNamespace(package))
  if (typeof(f) == "closure") writeLines(paste(c(name, names(formals(f))), collapse = " "))
}"""


def unread(function: Callable[..., Any]) -> list[str]:
    """The parameters that a body neither uses nor names in a string."""
    code = function.__code__
    used: set[Any] = {*code.co_cellvars, *(c for c in code.co_consts if type(c) is str)}
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:
            used.update(step.argval if type(step.argval) is tuple else [step.argval])
    if (
        used & {"ctx"}
        and {"match_call", "next_method"} & set(code.co_names)
        or "locals" in code.co_names
    ):
        return []
    names = code.co_varnames[: code.co_argcount]
    return [r_name(n) for n in names if n not in ("ctx", "dots") and not {n, r_name(n)} & used]


command = [os.environ.get("RSCRIPT", "Rscript"), "-e", LIST_FORMALS, *DEFAULT_PACKAGES]
listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
formals = {line.split()[0]: line.split()[1:] for line in listing.splitlines()}
for package in DEFAULT_PACKAGES:
    sources = package_index()[package]
    for name, source in sorted(sources.items()):
        if name not in formals or (sys.argv[1:] and name not in sys.argv[1:]):
            continue
        function = source.read(None, name) if source.may_be_function else None
        if not isinstance(function, Builtin):
            continue
        ours, theirs = list(function.formal_names), formals[name]
        if function.dispatch == "generic" and ours == formals.get(f"{name}.default"):
            continue
        default = sources.get(f"{name}.default")
        if default and default.read(None, f"{name}.default").function is function.function:
            continue  # The default method is compared.
        findings = {
            "lacks": [n for n in theirs if n not in ours],
            "adds": [n for n in ours if n not in theirs],
            "ignores": [] if function.dispatch == "generic" else unread(function.function),
        }
        if [n for n in ours if n in theirs] != [n for n in theirs if n in ours]:
            findings["should order"] = theirs
        if report := "; ".join(f"{k} {' '.join(v)}" for k, v in findings.items() if v):
            print(f"{name}: {report}")
