"""Facts about packages and the session."""

from __future__ import annotations

import os
import re

import numpy as np

from minir.runtime import Context, builtin, call, write_lines
from minir.values import (
    NA,
    NO_DOTS,
    Character,
    Dots,
    Environment,
    Value,
    as_str,
    as_strings,
    field,
    fields,
    make_list,
    make_matrix,
    warn,
)

from ..base.library import attached_packages
from ..base.namespaces import Namespace, internal_value
from ..base.package_sources import (
    BASE_PACKAGES,
    description_of,
    installed_names,
    package_folder,
)
from ..base.version_numbers import make_versions

PACKAGE_FIELDS = (
    *("Package", "Version", "Priority", "Depends", "Imports", "LinkingTo", "Suggests", "Enhances"),
    *("License", "License_is_FOSS", "License_restricts_use", "OS_type", "Archs"),
)


@builtin("installed.packages")
def installed_packages(
    lib_loc: Value = None,
    priority: Value = None,
    noCache: bool = False,
    fields: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """A table of the built-in and installed packages.

    Example:
        "MASS" %in% rownames(installed.packages())
    """
    titles = ["Package", "LibPath", *PACKAGE_FIELDS[1:-1], "MD5sum", "NeedsCompilation", "Built"]
    titles += [title for title in as_strings(fields) if title not in titles]
    wanted = {"base" if rank == "high" else rank for rank in as_strings(priority)}
    rows: dict[str, list[str | None]] = {}
    for name in installed_names(lib_loc):
        facts = description_of(name, lib_loc)
        facts["LibPath"] = os.path.dirname(package_folder(name, lib_loc) or "")
        if not wanted or facts.get("Priority", "NA") in wanted:
            rows[name] = [facts.get(title) for title in titles]
    table = np.array(list(rows.values()), object).reshape(-1, len(titles))
    return make_matrix(table, list(rows), titles)


@builtin("packageVersion")
def package_version(pkg: str, lib_loc: Value = None) -> Value:
    """A package's version. For a built-in one, it is the version that minir stands in for."""
    return make_versions(description_of(pkg, lib_loc)["Version"], "package_version")


@builtin("packageDescription")
def package_description(
    pkg: str, lib_loc: Value = None, fields: Value = None, drop: bool = True, encoding: Value = ""
) -> Value:
    """The fields of a package's DESCRIPTION file."""
    if package_folder(pkg, lib_loc) is None:
        warn(f"no package '{pkg}' was found")
        return NA
    facts = description_of(pkg, lib_loc)
    chosen = {name: facts.get(name, NA) for name in as_strings(fields) or facts}
    if drop and len(chosen) == 1:
        return next(iter(chosen.values()))
    return make_list(chosen, "packageDescription")


@builtin("print.packageDescription", visible=False)
def print_description(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a package's description."""
    write_lines(*(f"{name}: {as_strings(text)[0] or 'NA'}" for name, text in fields(x).items()))
    return x


@builtin("compareVersion")
def compare_version(a: str, b: str) -> float:
    """-1, 0 or 1 as version `a` is older than `b`, the same, or newer."""
    first, second = ([int(part) for part in re.findall(r"\d+", text)] for text in (a, b))
    return float((first > second) - (first < second))


@builtin("getFromNamespace")
def get_from_namespace(x: str, ns: Value) -> Value:
    """An object of a package, exported or not."""
    return internal_value(x, ns)


@builtin("sessionInfo")
def session_info(package: Value = None) -> Value:
    """The version of R, the platform and the attached packages."""
    from importlib import metadata

    names = attached_packages() if package is None else as_strings(package)
    others = {name: call("packageDescription", name) for name in names if name not in BASE_PACKAGES}
    version = call("R.Version")
    facts = {
        "R.version": version,
        "platform": field(version, "platform"),
        "locale": call("Sys.getlocale"),
        "running": f"minir {metadata.version('minir')}",
        "basePkgs": Character([name for name in names if name in BASE_PACKAGES]),
    }
    return make_list(facts | ({"otherPkgs": make_list(others)} if others else {}), "sessionInfo")


@builtin("print.sessionInfo", visible=False)
def print_session_info(x: Value, locale: bool = True, dots: Dots = NO_DOTS) -> Value:
    """Print what `sessionInfo` found."""
    write_lines(
        as_str(field(field(x, "R.version"), "version.string")),
        f"Platform: {as_str(field(x, 'platform'))}",
        f"Running under: {as_str(field(x, 'running'))}",
    )
    others = fields(field(x, "otherPkgs"))
    sections = {
        "locale": as_str(field(x, "locale")).split(";") if locale else [],
        "attached base packages": as_strings(field(x, "basePkgs")),
        "other attached packages": [
            f"{n}_{as_str(field(d, 'Version'))}" for n, d in others.items()
        ],
    }
    for title, items in sections.items():
        if items:
            write_lines("", f"{title}:")
            call("print", Character(items), quote=False)
    return x


@builtin("packageName")
def package_name(ctx: Context, env: Environment | None = None) -> Value:
    """The name of the package whose code is running; NULL outside any."""
    return next((each.name for each in (env or ctx.env).chain() if type(each) is Namespace), None)
