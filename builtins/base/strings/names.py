"""Making, shortening and matching names."""

from __future__ import annotations

from collections import Counter
from typing import Any, Literal

from minir.formatting.strings import is_syntactic
from minir.runtime import builtin
from minir.values import (
    NA_INT,
    Character,
    Integer,
    RError,
    Value,
    as_integers,
    as_strings,
    is_character,
    set_names,
    warn,
)

from ..paste import spelt_out, texts_of


def unique_names(names: list[Any], separator: str = ".") -> list[Any]:
    """R's `make.unique`."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    counts: dict[Any, int] = {}
    result = []
    for name in names:
        if name not in counts:
            counts[name] = 0
            result.append(name)
            continue
        new = name
        while new in taken:
            counts[name] += 1
            new = f"{'NA' if name is None else name}{separator}{counts[name]}"
        taken.add(new)
        result.append(new)
    return result


def _valid_name(name: str | None, underscores: bool) -> str:
    name = "NA" if name is None else name
    if not (name[:1].isalpha() or (name[:1] == "." and not name[1:2].isdigit())):
        name = "X" + name
    name = "".join([c if c.isalnum() or (c == "_" and underscores) else "." for c in name])
    return name if is_syntactic(name) else name + "."


def valid_names(names: list[Any], unique: bool = False, underscores: bool = True) -> list[str]:
    """R's `make.names`. Names that were valid already have the first claim to stay."""
    valid = [_valid_name(name, underscores) for name in names]
    if unique:
        order = sorted(range(len(names)), key=lambda at: valid[at] != names[at])
        for at, name in zip(order, unique_names([valid[at] for at in order]), strict=True):
            valid[at] = name
    return valid


@builtin("make.names", snake_case=True)
def make_names(names: Value, unique: bool = False, allow__: bool = True) -> Value:
    """Strings changed into names that R code can use without backticks."""
    return Character(valid_names(texts_of(names), unique, allow__))


@builtin("make.unique")
def make_unique(names: Value, sep: str = ".") -> Value:
    """Strings with a number added to each repeat."""
    if not is_character(names):
        raise RError("'names' must be a character vector")
    return Character(unique_names(as_strings(names), sep))


def _shortened(name: str, least: int, use_classes: bool) -> str:
    """Drop vowels, then small letters, then anything but initials, always from the right."""
    letters = list(name.strip())
    spaces = sum(letter.isspace() for letter in letters)
    if len(letters) <= least:
        return "".join(letters)
    is_vowel = "aeiouàáâãäåèéêëìíîïòóôõöøùúûü".__contains__
    by_class = [(is_vowel, True), (is_vowel, False), (str.islower, True), (str.islower, False)]
    passes = [*by_class * use_classes, (lambda letter: not letter.isspace(), False)]
    for droppable, at_word_end in passes:
        for at in range(len(letters) - 1, 0, -1):
            is_last = at + 1 == len(letters) or letters[at + 1].isspace()
            is_first = letters[at - 1].isspace()
            if droppable(letters[at]) and not is_first and (is_last or not at_word_end):
                del letters[at]
            if len(letters) - spaces <= least:
                break
        else:
            continue
        break
    for at in range(len(letters) - 1, 0, -1):
        if len(letters) > least and letters[at].isspace():
            del letters[at]
    return "".join(letters)


@builtin("abbreviate")
def abbreviate(
    names_arg: Value,
    minlength: int = 4,
    use_classes: bool = True,
    dot: bool = False,
    strict: bool = False,
    method: Literal["left.kept", "both.sides"] = "left.kept",
    named: bool = True,
) -> Value:
    """Strings shortened as far as they stay distinct."""
    originals = texts_of(names_arg)
    if minlength <= 0:
        return set_names(Character([""] * len(originals)), originals if named else None)
    texts = [text and text.strip(" ") for text in originals]
    pending = [text for text in dict.fromkeys(texts) if text is not None]
    for text in pending:
        if not text.isascii() and len(text) > minlength:
            warn("abbreviate used with non-ASCII chars")
            break
    short: dict[Any, Any] = {None: None}

    def clashing() -> list[str]:
        counts = Counter(short.values())
        return [text for text, new in short.items() if counts[new] > 1]

    while pending:
        short |= {text: _shortened(text, minlength, use_classes) for text in pending}
        if method == "both.sides":
            owners = {new: text for text, new in reversed(short.items())}
            later = [text for text in clashing() if owners[short[text]] != text]
            short |= {t: _shortened(t[::-1], minlength, use_classes)[::-1] for t in later}
        pending = [] if strict else clashing()
        minlength += 1
    result = [short[text] + "." if dot and short[text] != text else short[text] for text in texts]
    return set_names(Character(result), originals if named else None)


@builtin("pmatch")
def pmatch(x: Value, table: Value, nomatch: Value = NA_INT, duplicates_ok: bool = False) -> Value:
    """The position in `table` of the one entry that each string equals or starts."""
    texts, free = spelt_out(texts_of(x)), dict(enumerate(spelt_out(texts_of(table)), 1))
    found = [0] * len(texts)
    for exact in (True, False):
        for at, text in enumerate(texts):
            if found[at] or not text:
                continue
            fits = [k for k, e in free.items() if (e == text if exact else e.startswith(text))]
            if len(fits) == 1 or (fits and exact):
                found[at] = fits[0]
                if not duplicates_ok:
                    del free[fits[0]]
    return Integer([position or as_integers(nomatch)[0] for position in found])


@builtin("charmatch")
def charmatch(x: Value, table: Value, nomatch: Value = NA_INT) -> Value:
    """Like `pmatch`, but 0 marks a string that fits several entries."""
    entries, found = list(enumerate(spelt_out(texts_of(table)), 1)), []
    for text in spelt_out(texts_of(x)):
        fits = [at for at, entry in entries if entry == text]
        fits = fits or [at for at, entry in entries if entry.startswith(text)]
        found.append(fits[0] if len(fits) == 1 else 0 if fits else as_integers(nomatch)[0])
    return Integer(found)


@builtin("char.expand")
def char_expand(input: str, target: Character) -> Value:
    """The one entry of `target` that a string starts."""
    position = charmatch(input, target).data[0]
    if position < 0:
        raise RError("no match")
    return Character(target.data[position - 1 : position] if position else ())
