"""Loading and listing the data sets of packages."""

from __future__ import annotations

import os
import re

import numpy as np

from minir.runtime import builtin, call, evaluate, int_option, invisible, visible, write_lines
from minir.runtime.packages import package_index
from minir.teaching.help import two_columns
from minir.teaching.help_data import data_notes
from minir.values import (
    NO_DOTS,
    Character,
    Environment,
    LazyDots,
    Value,
    as_array,
    as_str,
    as_strings,
    current,
    field,
    is_call,
    make_list,
    make_matrix,
    warn,
)

from ..base.connections import read_text
from ..base.library import attached_packages
from ..base.package_loading import entries_of
from ..base.package_sources import installed_names, is_built_in, not_found, package_folder

_DATA_FILE = re.compile(r"(.+)\.(r|rdata|rda|tab|txt|csv)(\.gz|\.bz2|\.xz)?", re.IGNORECASE)
_GROUPS = {
    "BJsales": ("BJsales", "BJsales.lead"),
    "UKLungDeaths": ("fdeaths", "ldeaths", "mdeaths"),
    "beavers": ("beaver1", "beaver2"),
    "euro": ("euro", "euro.cross"),
    "freeny": ("freeny", "freeny.x", "freeny.y"),
    "penguins": ("penguins", "penguins_raw"),
    "stackloss": ("stack.loss", "stack.x", "stackloss"),
    "state": tuple(
        f"state.{part}" for part in ("abb", "area", "center", "division", "name", "region", "x77")
    ),
    "sunspot.month": ("sunspot.m2014", "sunspot.month"),
    "sunspot": ("sunspot.month", "sunspot.year"),
}
"""The names in `datasets` that stand for several objects."""


def data_files(folder: str) -> dict[str, str]:
    """The file of each data set in a folder's `data`. A script comes before a table it reads."""
    files: dict[str, str] = {}
    for entry in entries_of(os.path.join(folder, "data")):
        found = _DATA_FILE.fullmatch(entry)
        if found and (found[1] not in files or found[2].lower() == "r"):
            files[found[1]] = os.path.join(folder, "data", entry)
    return files


def load_data_file(name: str, path: str, env: Environment) -> None:
    kind = _DATA_FILE.findall(os.path.basename(path))[0][1].lower()
    if kind in ("rda", "rdata"):
        call("load", path, envir=env)
    elif kind != "r":
        sep = ";" if kind == "csv" else ""
        env.set(name, call("read.table", path, header=True, sep=sep, as_is=False))
    else:
        gateway = current().gateway
        former, gateway.cwd = gateway.cwd, os.path.dirname(path)
        try:
            for expr in call("parse", text=read_text(path), keep_source=False).data:
                evaluate(expr, env)
        finally:
            gateway.cwd = former


def _built_in_sets(package: str) -> list[str]:
    return [name for name, source in package_index()[package].items() if not source.may_be_function]


def _load(name: str, package: str, libraries: Value, env: Environment) -> bool:
    if is_built_in(package):
        members = _GROUPS.get(name, (name,)) if package == "datasets" else (name,)
        if members[0] not in _built_in_sets(package):
            return False
        for member in members:
            env.set(member, package_index()[package][member].read(None, member))
        return True
    path = data_files(package_folder(package, libraries) or ".").get(name)
    if path is not None:
        load_data_file(name, path, env)
    return path is not None


def _catalogue(packages: list[str], libraries: Value) -> Value:

    rows: list[list[str]] = []
    for package in packages:
        folder = package_folder(package, libraries) or "."
        names = _built_in_sets(package) if is_built_in(package) else data_files(folder)
        titles = {name: note.title for name, note in data_notes(package).items()}
        for name in sorted(names):
            groups = [
                group for group in _GROUPS if name in _GROUPS[group] and package == "datasets"
            ]
            item = (
                f"{name} ({groups[0]})"
                if groups and name not in ("sunspot.year", groups[0])
                else name
            )
            rows.append([package, os.path.dirname(folder), item, titles.get(name, "")])
    table = np.array(rows, object).reshape(-1, 4)
    results = make_matrix(table, None, ["Package", "LibPath", "Item", "Title"])
    parts = {"title": "Data sets", "header": None, "results": results, "footer": None}
    return make_list(parts, "packageIQR")


@builtin("data", visible=None)
def data(
    dots: LazyDots = NO_DOTS,
    list_: Character | None = None,
    package: Character | None = None,
    lib_loc: Value = None,
    verbose: bool = False,
    envir: Environment | None = None,
    overwrite: bool = True,
) -> Value:
    """Load data sets into the workspace or, with no names, list them.

    ...: the names of data sets.
    package: the package to look in; by default, those that are attached.

    Example:
        data(birthwt, package = "MASS")
        head(birthwt)
    """
    exprs = [expr.args[1] if is_call(expr, "::") else expr for expr in dots.exprs]
    names = [as_str(call("as.character", expr)) for expr in exprs] + as_strings(list_)
    packages = attached_packages() if package is None else as_strings(package)
    packages += [as_str(expr.args[0]) for expr in dots.exprs if is_call(expr, "::")]
    for name in packages:
        if package is not None and package_folder(name, lib_loc) is None:
            raise not_found(name)
    if not names:
        return visible(_catalogue(packages, lib_loc))
    target = envir or current().global_env
    for name in names:
        loaded = Environment(target)
        places = packages if package is not None else [*packages, "."]
        if not any(_load(name, place, lib_loc, loaded) for place in places):
            warn(f"data set ‘{name}’ not found")
            _point_to_package(name)
        for key in loaded.vars:
            if overwrite or key not in target.vars:
                target.set(key, loaded.get(key))
            else:
                warn(f"an object named ‘{key}’ already exists and will not be overwritten")
    return invisible(Character(names))


def _point_to_package(name: str) -> None:
    for package in filter(is_built_in, installed_names()):
        if name in _built_in_sets(package):
            current().console.write_error(f'Try data({name}, package = "{package}").\n')
            return


@builtin("print.packageIQR", visible=False)
def print_catalogue(x: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Print the list that `data()` makes."""
    rows = as_array(field(x, "results"), Character).tolist()
    for package in dict.fromkeys(row[0] for row in rows):
        write_lines(f"Data sets in package ‘{package}’:", "")
        own = tuple((row[2], row[3] or "-") for row in rows if row[0] == package)
        write_lines(two_columns(own, max(int_option("width"), 40)), "")
    if not rows:
        write_lines("no data sets found")
    return x
