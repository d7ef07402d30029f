"""Every function and data set has a help page, and every example runs."""

import re

import pytest

from minir import Session
from minir.runtime.console import Console
from minir.runtime.interpreter import Interpreter
from minir.runtime.packages import package_index
from minir.teaching.help import guides, page_of
from minir.values import Function, List, names_of

with open(__file__.replace("test_help.py", "data/most_used_functions.txt")) as listing:
    MOST_USED = listing.read().split()


@pytest.fixture(scope="module")
def documented():
    """Each exported object with its page."""
    with Interpreter(Console(print, print)).active():
        return [
            (source.read(None, name), page_of(name, package))
            for package, sources in package_index().items()
            for name, source in sources.items()
            if not name.startswith(".")
        ]


def test_every_function_has_a_purpose_and_a_usage(documented):
    pages = [page for value, page in documented if isinstance(value, Function)]
    assert len(pages) > 1000
    assert [page.name for page in pages if len(page.purpose) < 8 or not page.usage] == []


def test_the_most_used_functions_explain_their_arguments_and_have_examples(documented):
    lacking = [
        f"{page.package}::{page.name}"
        for value, page in documented
        if f"{page.package}::{page.name}" in MOST_USED
        if not page.example or (value.formals() and not page.arguments)
    ]
    assert lacking == []


def described_names(page):
    for key, _ in page.variables:
        if span := re.fullmatch(r"(.+?)(\d+) to \1(\d+)", key):
            yield from (f"{span[1]}{n}" for n in range(int(span[2]), int(span[3]) + 1))
        else:
            yield from key.split(", ")


def test_every_data_set_has_its_source_and_variables(documented):
    wrong = [
        page.name
        for value, page in documented
        if not package_index()[page.package][page.name].may_be_function
        if not page.source
        or (isinstance(value, List) and sorted(described_names(page)) != sorted(names_of(value)))
    ]
    assert wrong == []


def test_every_example_runs(documented, tmp_path):
    pages = [page for _, page in documented] + list(guides().values())
    examples = {page.example: page for page in pages if page.example}
    failures = {}
    for code, page in examples.items():
        with Session(folder=tmp_path) as session:
            result = session.run(f"library({page.package})\n{code}")
        if result.error:
            failures[f"{page.package}::{page.name}"] = result.error.message
    assert len(examples) > 150
    assert failures == {}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("?lm", "lm(formula, data, subset"),
        ("?stats::sd", "sd {stats}"),
        ("topic <- 'median'; help(topic)", "median {stats}"),
        ("help(mtcars)", "miles per US gallon"),
        ("help(birthwt)", "library(MASS)"),
        ("help(melanoma, package = lattice)", "Connecticut"),
        ("help(package = 'MASS')", "birthwt"),
        ("?'if'", "if (cond) yes else no"),
        ("?NA", "A missing value"),
        ("?nothing.like.it", "No documentation for ‘nothing.like.it’"),
        ("??regression", "stats::glm"),
        ("help.search('geyser')", "datasets::faithful"),
        ("example(t.test)", "t.test> t.test("),
        ("data()", "Old Faithful"),
        ("methods(summary)", "summary.lm"),
        ("View(iris); cat('went on')", "went on"),
    ],
)
def test_help_in_a_script(code, expected):
    with Session() as session:
        result = session.run(code)
    assert result.error is None
    assert expected in result.output
