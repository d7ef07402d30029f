"""Installing from places other than a repository."""

from __future__ import annotations

import re

from minir.runtime import builtin, call, option
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    RError,
    Value,
    as_str,
    as_strings,
    unsupported,
)

from ..base.package_sources import is_built_in
from ..utils.installing import install_from, say_built_in, target_library


@builtin("install_github", visible=False)
def install_github(
    repo: Character,
    ref: str = "HEAD",
    subdir: Value = None,
    quiet: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Install packages from GitHub, each named as "user/repository". Built-in ones need nothing."""
    names: list[str] = []
    for spec in as_strings(repo):
        found = re.fullmatch(r"([\w-]+)/([\w.-]+)(?:@([\w./-]+))?", spec or "")
        if not found:
            raise RError(f"Invalid git repo specification: '{spec}'")
        names.append(found[2])
        if is_built_in(found[2]):
            say_built_in(found[2])
        elif subdir is not None:
            raise unsupported("'subdir'")
        else:
            host = as_str(option("minir.github", "https://github.com"))
            url = f"{host}/{found[1]}/{found[2]}/archive/{found[3] or ref}.tar.gz"
            install_from(url, target_library(dots.get("lib", MISSING)), quiet)
    return Character(names)


@builtin("install_local", "install_url", visible=False)
def install_local(path: str = ".", quiet: bool = False, dots: Dots = NO_DOTS) -> None:
    """Install a package from a folder, an archive, or the URL of an archive."""
    install_from(path, target_library(dots.get("lib", MISSING)), quiet)


@builtin("install_cran", visible=False)
def install_cran(pkgs: Character, dots: Dots = NO_DOTS) -> None:
    """Install packages from a CRAN-style repository."""
    call("install.packages", pkgs, dots)
