"""Installing packages that are made of R code and data."""

from __future__ import annotations

import os
import shutil

import numpy as np

from minir.runtime import builtin, catching_errors, message, muffling, option
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    RError,
    Value,
    as_strings,
    current,
    make_matrix,
    warn,
)

from ..base.compression import decompress
from ..base.locations import fetch, is_url, stored_bytes
from ..base.package_loading import check_runnable, entries_of, needs_compiler
from ..base.package_sources import (
    PACKAGE_NAME,
    Libraries,
    is_built_in,
    is_folder,
    library_folders,
    needed_packages,
    not_found,
    package_folder,
    parse_records,
    read_description,
)
from .archives import Member, archive_members, extract
from .package_facts import PACKAGE_FIELDS

_ARCHIVE_ENDINGS = (".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar", ".zip")
Index = dict[str, dict[str, str]]


def say_built_in(name: str) -> None:
    message(f"Package ‘{name}’ is built into minir, so there is nothing to install.")


def _repositories(repos: Value) -> list[str]:
    given = as_strings(option("repos") if repos is MISSING else repos)
    urls = [url for url in given if url and url != "@CRAN@"]
    mirror = current().gateway.environ.get("R_CRAN_SRC")
    if not urls and not mirror:
        raise RError(
            "trying to use CRAN without setting a mirror: give a mirror's address with "
            'options(repos = "...") or in the environment variable R_CRAN_SRC'
        )
    return urls or [mirror or ""]


def _listing(folder: str) -> bytes:
    try:
        with catching_errors(), muffling():
            return decompress(stored_bytes(f"{folder}/PACKAGES.gz"))
    except RError as error:
        if "Timeout" in (error.hint or ""):
            raise
    with catching_errors(), muffling():
        return stored_bytes(f"{folder}/PACKAGES")


def repository_index(repos: Value) -> Index:
    """What CRAN-style repositories offer. One that cannot be reached gives a warning."""
    index: Index = {}
    for folder in (f"{url.rstrip('/')}/src/contrib" for url in _repositories(repos)):
        try:
            records = parse_records(_listing(folder).decode(errors="replace"))
        except RError as error:
            warn(
                f"unable to access index for repository {folder}:\n  {error.hint or error.message}"
            )
            continue
        for record in records:
            if PACKAGE_NAME.fullmatch(record.get("Package", "")) and "Version" in record:
                index.setdefault(record["Package"], record | {"Repository": folder})
    return index


def _is_present(name: str, library: str) -> bool:
    return bool(package_folder(name) or package_folder(name, library))


def _plan(name: str, index: Index, library: str, planned: dict[str, bool]) -> None:
    """Add a package to `planned` after all that it needs, or raise why it cannot be used."""
    if name not in index:
        raise RError(f"package ‘{name}’ is not available for this version of R")
    if index[name].get("NeedsCompilation") == "yes":
        raise needs_compiler(name)
    planned[name] = False
    for needed in needed_packages(index[name], "Depends", "Imports"):
        if needed not in planned and not _is_present(needed, library):
            try:
                _plan(needed, index, library, planned)
            except RError as error:
                raise RError(f"‘{name}’ depends on ‘{needed}’: {error.message}") from None
    planned[name] = planned.pop(name)


def folder_members(folder: str, prefix: str = "") -> list[Member]:
    members: list[Member] = []
    for name in (name for name in entries_of(folder) if not name.startswith(".")):
        path = f"{folder}/{name}"
        if not os.path.islink(current().gateway.readable(path)):
            members += (
                folder_members(path, f"{prefix}{name}/")
                if is_folder(path)
                else [Member(prefix + name, stored_bytes(path))]
            )
    return members


def install_members(members: list[Member], library: str, expected: str | None = None) -> None:
    """Put a package in a library. An earlier version stays until the new one is complete."""
    gateway = current().gateway
    staging = f"{library}/.installing-{os.urandom(4).hex()}"
    try:
        extract(members, staging)
        places = [staging, *(f"{staging}/{entry}" for entry in entries_of(staging))]
        source = next((place for place in places if "DESCRIPTION" in entries_of(place)), None)
        if source is None:
            raise RError("this is not an R package: it has no DESCRIPTION file")
        description = read_description(source)
        name = description["Package"]
        if expected not in (None, name):
            raise RError(f"the archive for ‘{expected}’ holds the package ‘{name}’")
        if is_built_in(name):
            return say_built_in(name)
        check_runnable(source, description)
        for needed in needed_packages(description, "Depends", "Imports"):
            if not _is_present(needed, library):
                raise RError(f"dependency ‘{needed}’ is not available for package ‘{name}’")
        target = gateway.writable(f"{library}/{name}")
        if os.path.exists(target):
            os.replace(target, gateway.writable(f"{staging}-former"))
        os.replace(gateway.writable(source), target)
        message(f"* DONE ({name})")
    except OSError as fault:
        raise RError(f"cannot write to the library '{library}': {fault.strerror}") from None
    finally:
        for leftover in (staging, f"{staging}-former"):
            shutil.rmtree(gateway.writable(leftover), ignore_errors=True)


def target_library(lib: Value = MISSING) -> str:
    libraries = current().state(Libraries)
    if lib is not MISSING and lib is not None:
        return Libraries.full(as_strings(lib)[0])
    if not libraries.folders:
        libraries.folders.append(libraries.user)
    return libraries.folders[0]


def install_from(place: str, library: str, quiet: bool, expected: str | None = None) -> None:
    """Install from a folder, an archive, or an archive's URL."""
    if not is_url(place) and is_folder(place):
        return install_members(folder_members(place, "package/"), library)
    data = fetch(place, progress=not quiet) if is_url(place) else stored_bytes(place)
    install_members(archive_members(data, place), library, expected)


@builtin("install.packages", visible=False)
def install_packages(
    pkgs: Character,
    lib: Value = MISSING,
    repos: Value = MISSING,
    dependencies: Value = None,
    type: Value = "source",
    quiet: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Install packages that are made only of R code and data. Built-in ones need no installing.

    pkgs: names of packages or, with `repos = NULL`, archives or folders.
    lib: the library to install into.
    repos: the address of a CRAN-style repository.

    Example:
        install.packages("gmodels")
    """
    library, index = target_library(lib), None
    for name in filter(None, as_strings(pkgs)):
        if is_built_in(name):
            say_built_in(name)
            continue
        try:
            with catching_errors():
                if repos is None or name.endswith(_ARCHIVE_ENDINGS) or "/" in name:
                    install_from(name, library, quiet)
                    continue
                index = repository_index(repos) if index is None else index
                planned: dict[str, bool] = {}
                _plan(name, index, library, planned)
                for each in planned:
                    url = f"{index[each]['Repository']}/{each}_{index[each]['Version']}.tar.gz"
                    install_from(url, library, quiet, each)
        except RError as error:
            is_absent = error.message.startswith(f"package ‘{name}’ is not available")
            warn(error.message if is_absent else f"‘{name}’ was not installed: {error.message}")


@builtin("remove.packages", visible=False)
def remove_packages(pkgs: Character, lib: Value = None) -> None:
    """Remove installed packages."""
    for name in as_strings(pkgs):
        folder = package_folder(name, lib)
        if folder is None:
            raise not_found(name)
        if is_built_in(name):
            message(f"Package ‘{name}’ is built into minir, and stays.")
        else:
            shutil.rmtree(current().gateway.writable(folder))


@builtin("update.packages", visible=False)
def update_packages(lib_loc: Value = None, repos: Value = MISSING, dots: Dots = NO_DOTS) -> None:
    """Install newer versions of the packages that are not built in."""
    for library in library_folders(lib_loc):
        names = [
            n for n in entries_of(library) if not is_built_in(n) and package_folder(n, library)
        ]
        index = repository_index(repos) if names else {}
        for name in (name for name in names if name in index):
            installed = read_description(f"{library}/{name}").get("Version", "0")
            if current().call("compareVersion", index[name]["Version"], installed) > 0:
                install_packages(Character([name]), library, repos)


@builtin("available.packages")
def available_packages(repos: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A table of the packages that a repository offers."""
    index = repository_index(repos)
    titles = [*PACKAGE_FIELDS, "MD5sum", "NeedsCompilation", "File", "Repository"]
    rows = [[record.get(title) for title in titles] for record in index.values()]
    return make_matrix(np.array(rows, object).reshape(-1, len(titles)), list(index), titles)
