"""The LALR tables and token pattern that Lark makes of the grammar.

They are cached, since importing Lark and analysing the grammar take longer than most scripts.
"""

from __future__ import annotations

import importlib
import os
import re
import zlib
from functools import cache
from typing import Any, NamedTuple

from minir.caching import read_cache, write_cache

END = "$END"
_FOLDER: str = importlib.import_module("minir.grammar").__path__[0]
_CACHE = os.path.join(_FOLDER, "__pycache__", "tables.marshal")


class Tables(NamedTuple):
    actions: list[dict[str, int]]
    """By state and symbol: the state to shift to, or the complement of a rule to reduce by."""
    rules: list[tuple[str, int, str | None]]
    """Each rule's name, length and alias."""
    start: int
    patterns: list[tuple[str, str]]
    """The terminals that are regular expressions, in order of priority."""
    spellings: dict[str, str]
    """The terminal of each keyword and punctuation mark."""


def _analyse(grammar: str) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark: Any = Lark(grammar, parser="lalr", lexer="basic")
    table = lark.parser.parser.parser.parse_table
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {
            str(symbol): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (str(rule.origin.name), len(rule.expansion), rule.alias and str(rule.alias))
        for rule in lark.rules
    ]
    patterns: list[tuple[str, str]] = []
    spellings: dict[str, str] = {}
    for terminal in sorted(lark.terminals, key=lambda terminal: -terminal.priority):
        name, pattern = str(terminal.name), terminal.pattern.to_regexp()
        if terminal.priority:
            patterns.append((name, pattern))
            continue
        choices = pattern[3:-1] if pattern.startswith("(?:") else pattern
        for choice in re.findall(r"(?:\\.|[^|])+", choices):
            spellings[re.sub(r"\\(.)", r"\1", choice)] = name
    return Tables(actions, rules, table.start_states["start"], patterns, spellings)


@cache
def tables() -> Tables:
    with open(os.path.join(_FOLDER, "r.lark"), "rb") as file:
        grammar = file.read()
    checksum = zlib.crc32(grammar)
    cached = read_cache(_CACHE)
    if cached and cached[0] == checksum:
        return Tables(*cached[1:])
    analysed = _analyse(grammar.decode())
    write_cache(_CACHE, (checksum, *analysed))
    return analysed
