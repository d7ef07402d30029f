"""Title case."""

from __future__ import annotations

import re

from minir.runtime import builtin
from minir.values import RError, Value, is_character

from ..base.strings.elementwise import map_texts

_SMALL = (
    "a|an|and|are|as|at|be|but|by|en|for|if|in|is|nor|not|of|on|or|per|so|the|to|v\\.?|via|vs\\.?|"
    "from|into|than|that|with"
)
"""Words that stay small, unless they come first."""
_EITHER = (
    "all|above|after|along|also|among|any|both|can|few|it|less|log|many|may|more|over|some|their|"
    "then|this|under|until|using|von|when|where|which|will|without|yet|you|your"
)
"""Words that stay as they were written."""


def _title(text: str) -> str:
    pieces = re.split(r'([ \-/()\n\t"])', text)
    for at, word in enumerate(pieces):
        before = "".join(pieces[:at])
        is_quoted = re.fullmatch("'.*'", word)
        if is_quoted or any(map(str.isupper, word[1:])) or re.fullmatch(_EITHER, word):
            continue
        opens = not before or before.endswith((": ", '"'))
        if re.fullmatch(_SMALL, word, re.IGNORECASE) and not opens:
            pieces[at] = word.lower()
        elif len(word) > 1:
            lead = int(len(word) > 2 and word[0] in "`'")
            pieces[at] = word[:lead] + word[lead:].capitalize()
    return "".join(pieces)


@builtin("toTitleCase")
def to_title_case(text: Value) -> Value:
    """English titles with a capital at the start of each important word."""
    if not is_character(text):
        raise RError("'text' must be a character vector")
    return map_texts(_title, text)
