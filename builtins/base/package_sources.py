"""Where packages are: built in, or folders of R code and data in a library.

The `__init__.py` of a built-in package may set:
    VERSION    the version of the R package that it stands in for
    DEPENDS    packages attached before it
    ATTACHES   packages attached after it, without a word
    REEXPORTS  names of other packages that it offers too: {"magrittr": ("%>%",)}
    on_attach  a function to run once it is attached
"""

from __future__ import annotations

import importlib
import os
import re
from typing import Any

import numpy as np

from minir.runtime import builtin, call, invisible, visible
from minir.runtime.packages import DEFAULT_PACKAGES, ROOT, package_index
from minir.values import (
    MISSING,
    Character,
    RError,
    Value,
    as_strings,
    current,
    fields,
    make_matrix,
    warn,
)

from .connections import read_text

R_VERSION = "4.5.3"
BASE_PACKAGES = (*DEFAULT_PACKAGES, "compiler", "grid", "parallel", "splines", "stats4", "tools")
PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]*[A-Za-z0-9]")


def is_built_in(name: str) -> bool:
    return name in package_index()


def declared(name: str, setting: str, default: Any = ()) -> Any:
    """A setting in a built-in package's `__init__.py`."""
    return getattr(importlib.import_module(f"minir.builtins.{name}"), setting, default)


def not_found(name: str, call: Value = MISSING) -> RError:
    hint = f'If it is made of R code and data only, install.packages("{name}") fetches it.'
    near = [known for known in package_index() if known.lower() == name.lower()]
    hint = f"Did you mean {near[0]}?" if near else hint
    hint = f"minir does not have R's {name} package." if name in BASE_PACKAGES else hint
    error = RError(f"there is no package called ‘{name}’", classes=("packageNotFoundError",))
    error.hint = hint
    if call is not MISSING:
        error.call = call
    return error


class Libraries:
    """The folders in which a session looks for packages, besides the built-in ones."""

    def __init__(self) -> None:
        environ = current().gateway.environ
        shared = environ.get("XDG_DATA_HOME") or environ.get("LOCALAPPDATA") or "~/.local/share"
        user = environ.get("R_LIBS_USER") or os.path.join(shared, "minir", "library")
        listed = os.pathsep.join([environ.get("R_LIBS", ""), user]).split(os.pathsep)
        self.folders = [self.full(folder) for folder in listed if folder]
        self.user = self.full(user.split(os.pathsep)[0])

    @staticmethod
    def full(folder: str) -> str:
        return os.path.normpath(current().gateway.absolute(folder))


def is_folder(path: str) -> bool:
    try:
        return os.path.isdir(current().gateway.readable(path))
    except RError:
        return False


def library_folders(chosen: Value = None) -> list[str]:
    folders = current().state(Libraries).folders if chosen is None else as_strings(chosen)
    return [Libraries.full(folder) for folder in folders if folder and is_folder(folder)]


def package_folder(name: str, libraries: Value = None) -> str | None:
    """The folder of a package. A built-in one comes before any in a library."""
    if is_built_in(name):
        return os.path.join(ROOT, name)
    for library in library_folders(libraries) if PACKAGE_NAME.fullmatch(name) else ():
        if os.path.isfile(current().gateway.readable(os.path.join(library, name, "DESCRIPTION"))):
            return os.path.join(library, name)
    return None


def parse_records(text: str) -> list[dict[str, str]]:
    """The records of a DESCRIPTION or PACKAGES file."""
    records: list[dict[str, str]] = []
    for block in re.split(r"\n\s*\n", text.strip()):
        pairs = re.findall(r"^([^\s:#]+):(.*(?:\n[ \t].*)*)", block, re.MULTILINE)
        records.append({key: re.sub(r"\s*\n\s*", "\n", value.strip()) for key, value in pairs})
    return [record for record in records if record]


def read_description(folder: str) -> dict[str, str]:
    # Only the fields in ASCII matter until the file has named its own encoding.
    path = os.path.join(folder, "DESCRIPTION")
    records = parse_records(read_text(path, "latin1"))
    if records and "Encoding" in records[0]:
        records = parse_records(read_text(path, records[0]["Encoding"]))
    if not records or not PACKAGE_NAME.fullmatch(records[0].get("Package", "")):
        raise RError(f"the file '{path}' does not describe a package")
    return records[0]


def description_of(name: str, libraries: Value = None) -> dict[str, str]:
    folder = package_folder(name, libraries)
    if folder is None:
        raise not_found(name)
    if not is_built_in(name):
        return read_description(folder)
    is_base = name in BASE_PACKAGES
    version = declared(name, "VERSION", R_VERSION if is_base else "0.0.0")
    title = (declared(name, "__doc__") or name).strip().splitlines()[0].rstrip(".")
    return (
        {"Package": name, "Version": version, "Title": title, "Built": R_VERSION}
        | ({"Priority": "base"} if is_base else {})
        | ({"Depends": ", ".join(declared(name, "DEPENDS"))} if declared(name, "DEPENDS") else {})
    )


def needed_packages(description: dict[str, str], *fields: str) -> list[str]:
    listed = re.sub(r"\([^)]*\)", "", ",".join(description.get(field, "") for field in fields))
    return [name for name in PACKAGE_NAME.findall(listed) if name != "R"]


def installed_names(libraries: Value = None) -> list[str]:
    names = set(package_index()) if libraries is None or ROOT in as_strings(libraries) else set()
    for library in library_folders(libraries):
        entries = os.listdir(current().gateway.readable(library))
        names.update(name for name in entries if package_folder(name, library))
    return sorted(names, key=str.lower)


@builtin(".libPaths", visible=None)
def library_paths(new: Value = MISSING, include_site: bool = True) -> Value:
    """The folders in which packages are looked for; `new` replaces them."""
    if new is not MISSING:
        current().state(Libraries).folders = library_folders(Character(as_strings(new)))
    folders = Character(list(dict.fromkeys([*library_folders(), ROOT])))
    return visible(folders) if new is MISSING else invisible(folders)


@builtin("find.package", "path.package")
def find_package(
    package: Character, lib_loc: Value = None, quiet: bool = False, verbose: bool = False
) -> Value:
    """The folders of packages."""
    folders = {name: package_folder(name, lib_loc) for name in as_strings(package)}
    for name in [name for name, folder in folders.items() if folder is None and not quiet]:
        if not any(folders.values()):
            raise not_found(name)
        warn(not_found(name).message)
    return Character([folder for folder in folders.values() if folder])


@builtin("write.dcf", visible=False)
def write_dcf(x: Value, file: Value = "", append: bool = False) -> None:
    """Write each row of a table as a record of "Name: value" lines."""
    columns = {
        name: as_strings(column) for name, column in fields(call("as.data.frame", x)).items()
    }
    records = [
        "".join(
            f"{name}: {text}\n" for name, text in zip(columns, row, strict=True) if text is not None
        )
        for row in zip(*columns.values(), strict=True)
    ]
    call("cat", "\n".join(records), file=file, append=append)


@builtin("read.dcf")
def read_dcf(file: Value, fields: Character | None = None) -> Value:
    """Read records of "Name: value" lines, such as a DESCRIPTION file, into a matrix."""
    records = parse_records(read_text(file))
    names = as_strings(fields) or list(dict.fromkeys(name for each in records for name in each))
    table = np.array([[record.get(name) for name in names] for record in records], object)
    return make_matrix(table.reshape(len(records), len(names)), None, names)
