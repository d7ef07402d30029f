"""How to cite R and its packages."""

from __future__ import annotations

import re
import textwrap

from minir.runtime import builtin, write_lines
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    List,
    Value,
    as_str,
    fields,
    get_attr,
    make_list,
    set_attrs,
    set_class,
)

from ..base.package_sources import BASE_PACKAGES, description_of

_R_ENTRY = {
    "title": "R: A Language and Environment for Statistical Computing",
    "author": "R Core Team",
    "organization": "R Foundation for Statistical Computing",
    "address": "Vienna, Austria",
    "year": "2026",
    "url": "https://www.R-project.org/",
}
_R_FOOTER = (
    "We have invested a lot of time and effort in creating R, please cite it when using it for "
    'data analysis. See also ‘citation("pkgname")’ for citing R packages.'
)


@builtin("citation")
def citation(package: str = "base", lib_loc: Value = None, auto: Value = None) -> Value:
    """How to cite R or a package."""
    facts = description_of(package, lib_loc)
    entry, notes = _R_ENTRY, {"mheader": "To cite R in publications use:", "mfooter": _R_FOOTER}
    if package not in BASE_PACKAGES:
        author = re.sub(
            r"\s*(\[.*?\]|\(.*?\)|<.*?>)", "", " ".join(facts.get("Author", "").split())
        )
        entry = {
            "title": f"{package}: {' '.join(facts.get('Title', '').split())}",
            "author": author or f"The authors of {package}",
            "year": facts.get("Date/Publication", facts.get("Date", ""))[:4],
            "note": f"R package version {facts['Version']}",
        }
        notes = {"mheader": f"To cite package ‘{package}’ in publications use:"}
    listed = List([make_list({name: text for name, text in entry.items() if text})])
    return set_class(set_attrs(listed, dict(notes)), "citation", "bibentry")


def _entry(x: Value) -> dict[str, str]:
    return {name: as_str(text) for name, text in fields(x.data[0]).items()}


@builtin("toBibtex")
def to_bibtex(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A citation as a BibTeX entry."""
    entry = _entry(object)
    entry["author"] = "{" + entry["author"] + "}"
    lines = ["@Manual{,", *(f"  {name} = {{{text}}}," for name, text in entry.items()), "}"]
    return set_class(Character(lines), "Bibtex")


@builtin("print.Bibtex", visible=False)
def print_bibtex(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a BibTeX entry."""
    write_lines(*x.data)
    return x


@builtin("$.bibentry")
def citation_field(x: Value, name: Value) -> Value:
    """One field of a citation."""
    return _entry(x).get(as_str(name))


@builtin("print.citation", visible=False)
def print_citation(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a citation, as text and for BibTeX."""
    entry = _entry(x)
    source = entry.get("note") or f"{entry['organization']}, {entry['address']}. <{entry['url']}>"
    text = f"{entry['author']} ({entry.get('year', 'n.d.')}). _{entry['title']}_. {source}."
    write_lines(as_str(get_attr(x, "mheader")), "", textwrap.indent(textwrap.fill(text, 69), "  "))
    write_lines("", "A BibTeX entry for LaTeX users is", "", *(f"  {s}" for s in to_bibtex(x).data))
    if get_attr(x, "mfooter"):
        write_lines("", textwrap.fill(as_str(get_attr(x, "mfooter")), 71))
    return x
