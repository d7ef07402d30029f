"""The parser and the deparser, against each other and at their limits."""

import random

import pytest

from minir.syntax import tables
from minir.syntax.deparse import deparse
from minir.syntax.errors import RSyntaxError
from minir.syntax.parser import parse, parse_each
from minir.values import MISSING, Call, Character, Pairlist, Symbol, is_call, make_call

OPERATORS = ["+", "-", "*", "/", "^", ":", "%%", "%in%", "<", "==", "&", "||", "~", "<-"]
LEAVES = [Symbol("x"), Symbol("a b"), Symbol("if"), 1.5, 1e-20, 3, True, None, 'a"\\\n', "é"]


def random_expression(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    a, b, c = (random_expression(rng, rng.randrange(depth)) for _ in range(3))
    formals = Pairlist([MISSING, a], {"names": Character(["p", "q"])})
    return rng.choice(
        [
            *(make_call(operator, a, b) for operator in rng.sample(OPERATORS, 8)),
            make_call(rng.choice("-+!~"), a),
            make_call("f", a, name=b),
            make_call("[", a, MISSING, b),
            make_call("[[", a, b),
            make_call("$", a, Symbol("field")),
            make_call("{", a, b),
            make_call("if", a, make_call("{", b), c),
            make_call("for", Symbol("i"), a, b),
            make_call("function", formals, b),
        ]
    )


def outline(expr):
    """An expression as nested tuples, without its parentheses."""
    if is_call(expr, "("):
        return outline(expr.args[0])
    if type(expr) is Call:
        return outline(expr.function), tuple(map(outline, expr.args)), expr.names
    return tuple(map(outline, expr.data)) if type(expr) is Pairlist else (type(expr), expr)


@pytest.mark.parametrize("cutoff", [20, 500])
def test_parsing_undoes_deparsing(cutoff):
    rng = random.Random(cutoff)
    for _ in range(500):
        expr = random_expression(rng, 5)
        text = "\n".join(deparse(expr, cutoff))
        assert list(map(outline, parse(text))) == [outline(expr)], text


def test_statements_come_before_a_later_error():
    statements = parse_each("\ufeffa <- 1 # one\r\n\r\nf(2,\r\n 3); b c")
    assert next(statements)[1:] == (1, "a <- 1")
    assert next(statements)[1:] == (3, "f(2,\n 3)")
    with pytest.raises(RSyntaxError) as caught:
        next(statements)
    assert (caught.value.line, caught.value.column, caught.value.incomplete) == (4, 8, False)


@pytest.mark.parametrize("text", ["f(1,", "a +\n", "{", "'abc", "function(x)", "r'(a", "if (a)"])
def test_unfinished_input_is_incomplete(text):
    with pytest.raises(RSyntaxError) as caught:
        parse(text)
    assert caught.value.incomplete


def test_a_function_keeps_its_source():
    (assignment,) = parse("f <- function(x)   x + # why\n 1 # after", keep_source=True)
    assert assignment.args[1].source == "function(x)   x + # why\n 1"


@pytest.mark.parametrize("text", ["(" * 100_000, "-" * 100_000 + "1"], ids=["brackets", "signs"])
def test_absurd_nesting_is_refused(text):
    with pytest.raises(RSyntaxError, match="contextstack overflow|nested too deeply"):
        parse(text)


def test_a_long_formula_survives():
    text = "y ~ " + " + ".join(f"x{at}" for at in range(5000))
    assert " ".join(deparse(parse(text)[0])).split() == text.split()


def test_the_tables_need_no_writable_cache(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tables, "_CACHE", str(tmp_path / "file" / "tables"))
    assert tables.tables.__wrapped__().spellings == tables.tables().spellings
