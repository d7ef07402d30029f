"""knitr's options, and the values that stand for markup and images."""

from __future__ import annotations

import os

from minir.runtime import Builtin, builtin, constant
from minir.teaching.knitting.settings import CHUNK_DEFAULTS, Knitting
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    List,
    Missing,
    RError,
    Value,
    as_strings,
    current,
    fields,
    make_list,
    set_attrs,
    set_class,
)

from ..base.locations import is_url


def _option_set(which: str) -> List:
    def options() -> dict[str, Value]:
        return current().state(Knitting).options.setdefault(which, {})

    def get(name: Character | Missing = MISSING, default: bool = False, drop: bool = True) -> Value:
        known = CHUNK_DEFAULTS if default and which == "chunk" else options()
        names = list(known) if name is MISSING else as_strings(name)
        if drop and name is not MISSING and len(names) == 1:
            return known.get(names[0])
        return make_list({each: known.get(each) for each in names})

    def set_(dots: Dots = NO_DOTS) -> Value:
        is_listed = len(dots) == 1 and not dots.names[0]
        changes = fields(dots.values[0]) if is_listed else dots.named()
        former = make_list({name: options().get(name) for name in changes})
        options().update(changes)
        return former

    def restore() -> None:
        options().clear()
        options().update(CHUNK_DEFAULTS if which == "chunk" else {})

    quiet = {"set": Builtin(set_, visible=False), "restore": Builtin(restore, visible=False)}
    return make_list({"get": Builtin(get)} | quiet)


constant("opts_chunk", _option_set("chunk"))
constant("opts_current", _option_set("current"))
constant("opts_knit", _option_set("knit"))


@builtin("include_graphics")
def include_graphics(
    path: Character,
    auto_pdf: bool = False,
    dpi: Value = None,
    rel_path: bool = True,
    error: bool = True,
) -> Value:
    """Show image files in a document, as plots are shown."""
    gateway = current().gateway
    paths = [name or "NA" for name in as_strings(path)]
    absent = [p for p in paths if not is_url(p) and not os.path.exists(gateway.readable(p))]
    if error and absent:
        raise RError("Cannot find the file(s): " + "; ".join(f'"{name}"' for name in absent))
    return set_class(Character(paths), "knit_image_paths", "knit_asis")


@builtin("asis_output")
def asis_output(x: Value, meta: Value = None, cacheable: Value = NA) -> Value:
    """Mark text to go into a document as it is."""
    return set_attrs(x, {"class": "knit_asis", "knit_cacheable": cacheable})


@builtin("is_html_output")
def is_html_output(fmt: Value = None, excludes: Value = None) -> bool:
    """Whether a document is being knitted to HTML or Markdown."""
    return current().state(Knitting).output_format is not None


@builtin("is_latex_output")
def is_latex_output() -> bool:
    """Whether a document is being knitted to LaTeX, which minir never does."""
    return False


@builtin("current_input")
def current_input() -> Value:
    """The name of the document that is being knitted."""
    return current().state(Knitting).input


@builtin("knit_exit", visible=False)
def knit_exit() -> None:
    """Leave out the rest of the document."""
    current().state(Knitting).should_exit = True
