"""Help pages, made from docstrings and from the tables that describe the data sets."""

from __future__ import annotations

import importlib
import inspect
import os
import re
import textwrap
from functools import cache
from typing import NamedTuple

from minir.formatting.strings import backtick
from minir.runtime import Builtin
from minir.runtime.packages import package_index
from minir.syntax.deparse import DEFAULT_CONTROL, deparse_line
from minir.values import (
    MISSING,
    Function,
    Value,
    class_of,
    current,
    dim_of,
    is_data_frame,
    length_of,
    row_count,
)

from .help_data import data_notes
from .peeking import is_attached, packages_with, working_forms

_ARGUMENT = re.compile(r"([\w.]+(?:, [\w.]+)*): (.*)", re.DOTALL)
_TWO_SIDED = re.compile(r"[-+*/^<>&|:~$@=]|[<>=!]=|&&|\|\||%.*%|<<?-|:::?")
_PLAIN_NUMBERS = DEFAULT_CONTROL - {"keepInteger"}
_FORMS = {
    "[": "x[i, j, ..., drop = TRUE]",
    "[[": "x[[i]]",
    "$": "x$name",
    "!": "!x",
    "(": "(expr)",
    "{": "{ expr; expr }",
    "?": "?topic",
    "if": "if (cond) yes else no",
    "for": "for (var in seq) body",
    "while": "while (cond) body",
    "repeat": "repeat body",
    "break": "break",
    "next": "next",
    "function": "function(arguments) body",
}


class Page(NamedTuple):
    name: str
    package: str
    purpose: str
    details: tuple[str, ...] = ()
    """Paragraphs. One that is indented keeps its lines."""
    usage: tuple[str, ...] = ()
    arguments: tuple[tuple[str, str], ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    source: str = ""
    example: str = ""

    def text(self, width: int = 80) -> str:
        width = max(min(width, 100), 40)
        parts = [f"{self.name} {{{self.package}}}", _filled(self.purpose, width)]
        parts += [text if text[0] == " " else _filled(text, width) for text in self.details]
        sections = {
            "Usage": "\n".join(_usage_lines(usage, width) for usage in self.usage),
            "Arguments": two_columns(self.arguments, width),
            "Variables": two_columns(self.variables, width),
            "Source": _filled(self.source, width, "  "),
            "Example": textwrap.indent(self.example, "  "),
        }
        parts += [f"{title}:\n{body}" for title, body in sections.items() if body]
        return "\n\n".join(parts) + "\n"


def _filled(text: str, width: int, first: str = "", later: str | None = None) -> str:
    later = first if later is None else later
    return textwrap.fill(
        text, width, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )


def _usage_lines(usage: str, width: int) -> str:
    return _filled(usage.replace(" = ", "\0=\0"), width, "  ", "      ").replace("\0", " ")


def two_columns(rows: tuple[tuple[str, str], ...], width: int) -> str:
    indent = max((len(name) for name, _ in rows if len(name) < width // 3), default=0) + 4
    return "\n".join(
        _filled(meaning, width, f"  {name}  ".ljust(indent), " " * indent) for name, meaning in rows
    )


def parameters_of(function: Function) -> list[str]:
    """A function's parameters with their defaults, as code."""
    return [
        name if default is MISSING else f"{name} = {deparse_line(default, _PLAIN_NUMBERS)}"
        for name, default in function.formals().items()
    ]


def _usage(name: str, function: Function) -> str:
    if name in _FORMS:
        return _FORMS[name]
    if _TWO_SIDED.fullmatch(name):
        return f"x {name} y"
    parameters = parameters_of(function)
    if name.endswith("<-"):
        kept = ", ".join(text for text in parameters if text.split()[0] != "value")
        return _FORMS.get(name[:-2], f"{backtick(name[:-2])}({kept})") + " <- value"
    return f"{backtick(name)}({', '.join(parameters)})"


def parse_docstring(name: str, package: str, docstring: str) -> Page:
    prose, _, example = inspect.cleandoc(docstring).partition("\nExample:\n")
    purpose, *paragraphs = prose.strip().split("\n\n")
    details: list[str] = []
    arguments: list[tuple[str, str]] = []
    for paragraph in paragraphs:
        entries = [_ARGUMENT.fullmatch(entry) for entry in re.split(r"\n(?! )", paragraph)]
        if all(entries):
            arguments += [(entry[1], " ".join(entry[2].split())) for entry in entries if entry]
        else:
            details.append(paragraph)
    purpose, example = " ".join(purpose.split()), textwrap.dedent(example).strip()
    return Page(name, package, purpose, tuple(details), (), tuple(arguments), example=example)


def _function_page(name: str, package: str, function: Function) -> Page:
    forms = working_forms(name, function)
    own, *others = (
        parse_docstring(name, package, form.function.__doc__ or "")
        if isinstance(form, Builtin)
        else Page(name, package, "A function whose package has no help pages in minir.")
        for form in (function, *forms.values())
    )
    arguments: dict[str, str] = {}
    for page in (own, *others):
        arguments |= {key: text for key, text in page.arguments if key not in arguments}
    return own._replace(
        usage=tuple(_usage(name, form) for form in forms.values()),
        arguments=tuple(arguments.items()),
        example=next((page.example for page in (own, *others) if page.example), ""),
    )


def _shape(value: Value) -> str:
    if is_data_frame(value):
        return f"A data frame of {row_count(value)} rows and {length_of(value)} columns."
    size = " x ".join(map(str, dim_of(value) or (length_of(value),)))
    return f'An object of class "{class_of(value)[0]}" and size {size}.'


@cache
def guides() -> dict[str, Page]:
    """The pages on the language itself, under each of their names."""
    with open(os.path.join(os.path.dirname(__file__), "help_guides.md"), encoding="utf-8") as file:
        sections = [text.partition("\n\n") for text in file.read().split("\n## ")[1:]]
    return {
        name: parse_docstring(name, "base", body)
        for names, _, body in sections
        for name in names.split(", ")
    }


def page_of(name: str, package: str) -> Page:
    """The page of a name that a built-in package declares."""
    source = package_index()[package][name]
    value = source.read(None, name)
    if isinstance(value, Function):
        return _function_page(name, package, value)
    note = data_notes(package).get(name)
    if note is None:
        return guides().get(name) or Page(name, package, _shape(value), usage=(name,))
    return Page(
        name, package, f"{note.title}.", (_shape(value),), (name,), (), note.variables, note.source
    )


def package_page(package: str) -> Page | None:
    """A built-in package's purpose, and what it holds."""
    if package not in package_index():
        return None
    sources = package_index()[package]
    names = sorted((name for name in sources if name[0] != "."), key=str.lower)
    lists = {
        "Functions": [name for name in names if sources[name].may_be_function],
        "Data sets": [name for name in names if not sources[name].may_be_function],
    }
    details = tuple(f"{title}: {', '.join(found)}" for title, found in lists.items() if found)
    purpose = importlib.import_module(f"minir.builtins.{package}").__doc__ or package
    return Page(package, package, purpose.partition("\n\n")[0], details, (f"library({package})",))


def find_page(topic: str, package: str | None = None) -> Page | None:
    """The page for a topic, from the nearest attached package or else from any other."""
    path = current().search_path()[1:]
    order = [(env.label or "").removeprefix("package:") for env in path]
    homes = [home for home in packages_with(topic) if package in (None, home)]
    if homes:
        home = min(homes, key=lambda home: order.index(home) if home in order else len(order))
        page = page_of(topic, home)
        needs = () if is_attached(home) else (f"library({home})",)
        return page._replace(usage=(*needs, *page.usage))
    for home, env in zip(order, path, strict=True):
        if home and package in (None, home) and topic in env.vars:
            value = env.get(topic)
            if isinstance(value, Function):
                return _function_page(topic, home, value)
            return Page(topic, home, _shape(value), usage=(topic,))
    return guides().get(topic) or package_page(topic.removesuffix("-package"))


def help_text(topic: str, width: int = 80) -> str | None:
    """The page for a name such as "lm" or "MASS::birthwt", as plain text."""
    package, _, name = topic.rpartition("::")
    page = find_page(name, package or None) if name else find_page(topic)
    return None if page is None else page.text(width)
