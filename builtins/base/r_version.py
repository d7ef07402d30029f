"""Which R minir stands in for, and on what platform."""

from __future__ import annotations

import os
import platform
import sys

from minir.runtime import builtin, call, constant
from minir.runtime.packages import ROOT
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Value,
    as_array,
    make_list,
    make_matrix,
    names_of,
    set_class,
)

from .package_sources import R_VERSION

RELEASE = f"R version {R_VERSION} (2026-03-11)"
_ARCH = platform.machine().replace("AMD64", "x86_64")
_VENDOR, _OS = {"linux": ("pc", "linux-gnu"), "win32": ("w64", "mingw32")}.get(
    sys.platform, ("apple" if sys.platform == "darwin" else "unknown", sys.platform)
)
PLATFORM = f"{_ARCH}-{_VENDOR}-{_OS}"
_VERSION = make_list(
    {
        "platform": PLATFORM,
        "arch": _ARCH,
        "os": _OS,
        "system": f"{_ARCH}, {_OS}",
        "status": "",
        "major": R_VERSION[0],
        "minor": R_VERSION[2:],
        "year": "2026",
        "month": "03",
        "day": "11",
        "svn rev": "89597",
        "language": "R",
        "version.string": RELEASE,
        "nickname": "Reassured Reassurer",
    },
    "simple.list",
)

constant("R.version", _VERSION)
constant("version", _VERSION)
constant("R.version.string", RELEASE)
constant(".Library", ROOT)
constant(
    ".Platform",
    make_list(
        {
            "OS.type": "windows" if os.name == "nt" else "unix",
            "file.sep": "/",
            "dynlib.ext": ".dll" if os.name == "nt" else ".so",
            "GUI": "unknown",
            "endian": sys.byteorder,
            "pkgType": "source",
            "path.sep": os.pathsep,
            "r_arch": "",
        }
    ),
)


@builtin("R.Version")
def r_version() -> Value:
    """The version of R whose results minir gives."""
    return set_class(_VERSION)


@builtin("R.home")
def r_home(component: str = "home") -> str:
    """The folder in which minir is installed."""
    home = os.path.dirname(ROOT)
    return {"home": home, "library": ROOT}.get(component, os.path.join(home, component))


@builtin("print.simple.list", visible=False)
def print_simple_list(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a list as one column."""
    values = call("unlist", x)
    column = make_matrix(as_array(values, Character)[:, None], names_of(values), ["_"])
    call("print", column, dots, quote=False)
    return x


@builtin("[.simple.list")
def index_simple_list(x: Value, i: Value, dots: Dots = NO_DOTS) -> Value:
    """Part of a list, still printed as one column."""
    return set_class(call("[", set_class(x), i), "simple.list")
