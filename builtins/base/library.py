"""Attaching packages."""

from __future__ import annotations

import os

from minir.runtime import Promise, builtin, catching_errors, invisible, visible, write_lines
from minir.runtime.packages import ROOT
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    Missing,
    RError,
    Value,
    as_str,
    as_strings,
    current,
    length_of,
    warn,
)

from .namespaces import namespace
from .package_sources import (
    declared,
    description_of,
    installed_names,
    is_built_in,
    not_found,
    package_folder,
)
from .search_path import attach_at, report_masking, search_names, startup_message


def attached_packages() -> list[str]:
    return [name[8:] for name in search_names() if name.startswith("package:")]


def attach_package(
    name: str,
    position: int = 2,
    libraries: Value = None,
    report: bool = True,
    quietly: bool = False,
    exclude: Value = None,
    include_only: Value = None,
) -> None:
    """Attach a package, after those that it depends on, unless it is attached."""
    if name in attached_packages():
        return
    if package_folder(name, libraries) is None:
        raise not_found(name)
    space = namespace(name, libraries)
    for needed in space.depends:
        if needed not in attached_packages():
            if not quietly:
                startup_message(f"Loading required package: {needed}")
            attach_package(needed, report=report, quietly=quietly)
    env = Environment(None)
    env.label = f"package:{name}"
    env.attrs = {"name": env.label}
    left_out = as_strings(exclude)
    for key in space.exports if include_only is None else as_strings(include_only):
        if key not in space.exports:
            raise RError(f"object ‘{key}’ is not exported by 'namespace:{name}'")
        if key not in left_out:
            env.vars[key] = space.exports[key]
    attach_at(env, position)
    if is_built_in(name):
        for companion in declared(name, "ATTACHES"):
            attach_package(companion, report=False, quietly=True)
        declared(name, "on_attach", lambda: None)()
    else:
        from .package_loading import run_hook

        for key, value in list(env.vars.items()):
            env.set(key, value)
        run_hook(space, ".onAttach")
    if report:
        report_masking(env, name)


def _package_name(package: Promise, character_only: bool) -> str:
    given = package.force() if character_only else package.expr
    if type(given) is Call or length_of(given) != 1:
        raise RError("'package' must be of length 1")
    return as_str(given, "package")


def _list_packages(libraries: Value) -> None:
    titles = {name: description_of(name).get("Title", "") for name in installed_names(libraries)}
    write_lines("Packages available:", "")
    write_lines(*(f"{name:<24}{' '.join(title.split())}" for name, title in titles.items()))


@builtin("library", visible=None)
def library(
    package: Promise | Missing = MISSING,
    help: Promise | Missing = MISSING,
    pos: Value = 2,
    lib_loc: Value = None,
    character_only: bool = False,
    logical_return: bool = False,
    warn_conflicts: bool = True,
    quietly: bool = False,
    verbose: bool = False,
    mask_ok: Value = None,
    exclude: Value = None,
    include_only: Value = None,
    attach_required: bool = True,
) -> Value:
    """Attach a package, so that its functions and data sets can be used by name.

    package: the package's name, with or without quotes. Without one, the packages are listed.
    character.only: whether `package` is a variable that holds the name.
    warn.conflicts: whether to report names that are masked.

    Example:
        library(MASS)
        head(birthwt)
    """
    if package is MISSING:
        if help is MISSING:
            _list_packages(lib_loc)
        else:
            name = _package_name(help, character_only)
            write_lines(*(f"{key}: {text}" for key, text in description_of(name).items()), "")
            write_lines(*sorted(key for key in namespace(name).exports if key[0] != "."))
        return invisible(None)
    name = _package_name(package, character_only)
    if logical_return and package_folder(name, lib_loc) is None:
        warn(not_found(name).message)
        return visible(False)
    position = search_names().index(pos) + 1 if pos in search_names() else int(as_str(pos))
    attach_package(name, position, lib_loc, warn_conflicts, quietly, exclude, include_only)
    return invisible(True if logical_return else Character(attached_packages()))


@builtin("require", visible=False)
def require(
    package: Promise,
    lib_loc: Value = None,
    quietly: bool = False,
    warn_conflicts: bool = True,
    character_only: bool = False,
    mask_ok: Value = None,
    exclude: Value = None,
    include_only: Value = None,
    attach_required: bool = True,
) -> bool:
    """Attach a package as `library` does, but give FALSE where that would stop.

    package: the package's name, with or without quotes.

    Example:
        if (require(MASS)) nrow(birthwt)
    """
    name = _package_name(package, character_only)
    if name in attached_packages():
        return True
    if not quietly:
        startup_message(f"Loading required package: {name}")
    if package_folder(name, lib_loc) is None:
        if not quietly:
            warn(not_found(name).message)
        return False
    try:
        with catching_errors():
            attach_package(name, 2, lib_loc, warn_conflicts, quietly, exclude, include_only)
    except RError as error:
        if not quietly:
            current().console.write_error(f"Failed with error:  ‘{error.message}’\n")
        return False
    return True


@builtin("attachNamespace", visible=False)
def attach_namespace(ns: Value, pos: int = 2) -> Value:
    """Attach a package that may already be loaded."""
    name = getattr(ns, "name", None) or as_str(ns)
    if name in attached_packages():
        raise RError("namespace is already attached")
    attach_package(name, pos, report=False, quietly=True)
    return current().search_path()[search_names().index(f"package:{name}")]


@builtin(".packages", visible=None)
def packages(all_available: bool = False, lib_loc: Value = None) -> Value:
    """The names of the attached packages, or of all that are available."""
    if all_available:
        return visible(Character(installed_names(lib_loc)))
    return invisible(Character(attached_packages()))


@builtin("system.file")
def system_file(
    dots: Dots = NO_DOTS, package: str = "base", lib_loc: Value = None, mustWork: bool = False
) -> Value:
    """The path of a file that comes with a package; empty if there is none."""
    folder = package_folder(package, lib_loc)
    found: list[str] = []
    if folder is not None:
        parts = as_strings(current().call("file.path", dots)) if len(dots) else [""]
        extras = "files" if folder.startswith(ROOT) else "inst"
        for place in (folder, os.path.join(folder, extras)):
            paths = [os.path.normpath(os.path.join(place, part)) for part in parts]
            found = found or [p for p in paths if os.path.exists(current().gateway.readable(p))]
    if mustWork and not found:
        raise RError("no file found")
    return Character(found or [""])
