"""Loading a package that is made of R code and data."""

from __future__ import annotations

import os
import shlex

from minir.runtime import call, evaluate
from minir.values import (
    Call,
    Character,
    Environment,
    Function,
    RError,
    Value,
    as_str,
    as_strings,
    current,
    is_call,
    warn,
)

from .connections import read_text
from .namespaces import Namespace, namespace
from .package_sources import is_folder, needed_packages, read_description


def entries_of(folder: str) -> list[str]:
    return sorted(os.listdir(current().gateway.readable(folder))) if is_folder(folder) else []


def needs_compiler(name: str) -> RError:
    return RError(
        f"package ‘{name}’ needs compiled code (C, C++ or Fortran), which minir cannot run; "
        "it can use packages made only of R code and data"
    )


def check_runnable(folder: str, description: dict[str, str]) -> None:
    name = description["Package"]
    has_code = entries_of(os.path.join(folder, "src")) or entries_of(os.path.join(folder, "libs"))
    if has_code or description.get("NeedsCompilation") == "yes":
        raise needs_compiler(name)
    if is_folder(os.path.join(folder, "Meta")):
        raise RError(
            f"package ‘{name}’ was installed by GNU R, in a form that minir cannot use; "
            f'install it again with install.packages("{name}")'
        )


def _code_of(path: str, encoding: str) -> list[Value]:
    return call("parse", text=read_text(path, encoding), keep_source=False).data


def _directives(exprs: list[Value], env: Environment) -> list[Call]:
    found: list[Call] = []
    for expr in exprs:
        if is_call(expr, "if"):
            branch = (
                expr.args[1:2] if call("isTRUE", evaluate(expr.args[0], env)) else expr.args[2:]
            )
            found += _directives(list(branch), env)
        elif is_call(expr, "{"):
            found += _directives(list(expr.args), env)
        elif type(expr) is Call:
            found.append(expr)
    return found


def _words(directive: Call) -> list[str]:
    """A directive's arguments without names; `pkg::generic` counts as `generic`."""
    args = [arg for name, arg in zip(directive.names, directive.args, strict=True) if not name]
    return [as_str(arg.args[-1] if type(arg) is Call else arg) for arg in args]


def _import(directives: list[Call], imports: Environment) -> None:
    for directive in directives:
        if directive.name == "import":
            for package in _words(directive):
                imports.vars.update(namespace(package).exports)
        elif directive.name == "importFrom":
            # A name that minir lacks fails only if the package really uses it.
            package, *names = _words(directive)
            exports = namespace(package).exports
            imports.vars.update({name: exports[name] for name in names if name in exports})


def _export(directives: list[Call], space: Namespace) -> None:
    for directive in directives:
        if directive.name in ("export", "exportMethods"):
            for name in _words(directive):
                owner = space.owner(name)
                if owner is None:
                    raise RError(f"undefined exports: {name}")
                space.exports[name] = owner.vars[name]
        elif directive.name == "exportPattern":
            names = Character(list(space.vars))
            matches = as_strings(call("grep", _words(directive)[0], names, value=True))
            space.exports.update({name: space.vars[name] for name in matches})
        elif directive.name == "S3method":
            generic, class_name, *given = _words(directive)
            method = space.find(given[0] if given else f"{generic}.{class_name}")
            if isinstance(method, Function):
                current().register_method(f"{generic}.{class_name}", method)
            else:
                warn(f"S3 method ‘{generic}.{class_name}’ was declared in NAMESPACE but not found")


def run_hook(space: Namespace, hook: str) -> None:
    if isinstance(function := space.get(hook), Function):
        call(function, os.path.dirname(space.folder), space.name)


def load_package(space: Namespace, folder: str) -> None:
    from ..utils.data_sets import data_files, load_data_file

    description = read_description(folder)
    check_runnable(folder, description)
    encoding = description.get("Encoding", "")
    space.folder, space.depends = folder, needed_packages(description, "Depends")
    directives = [Call(call("as.name", "exportPattern"), ["^[^.]"])]
    if "NAMESPACE" in entries_of(folder):
        directives = _directives(_code_of(os.path.join(folder, "NAMESPACE"), encoding), space)
    if any(directive.name == "useDynLib" for directive in directives):
        raise needs_compiler(space.name)
    imports = space.parent or space
    for package in space.depends:
        imports.vars.update(namespace(package).exports)
    _import(directives, imports)

    code = os.path.join(folder, "R")
    if "sysdata.rda" in entries_of(code):
        call("load", os.path.join(code, "sysdata.rda"), envir=space)
    scripts = [name for name in entries_of(code) if name.endswith((".R", ".r", ".S", ".s", ".q"))]
    for script in shlex.split(description.get("Collate", "")) or scripts:
        for expr in _code_of(os.path.join(code, script), encoding):
            evaluate(expr, space)
    run_hook(space, ".onLoad")
    _export(directives, space)
    if description.get("LazyData", "").lower() in ("yes", "true"):
        sets = Environment(current().global_env)
        for name, path in data_files(folder).items():
            load_data_file(name, path, sets)
        space.exports = sets.vars | space.exports
    variables = space.guard()
    variables.locked.update(variables)
    variables.sealed = True
