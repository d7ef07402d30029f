"""Hints for a call that was given the wrong thing. Each rule has the pattern of its message."""

from __future__ import annotations

import re
from collections.abc import Callable

from minir.formatting.strings import backtick
from minir.values import (
    BOXES,
    Function,
    List,
    Symbol,
    Value,
    as_strings,
    dim_of,
    is_atomic,
    is_call,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    is_numeric,
    length_of,
    row_count,
)

from .hints_evidence import Evidence, code_of, did_you_mean, near_names
from .peeking import member_names, peek_function, subcalls, working_forms

Rule = Callable[[Evidence, re.Match[str]], str | None]
_RULES: list[tuple[str, Rule]] = []
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&", "|", "!", "%in%", "which", "order", "is.na")
_LEADING_PLUS = (
    "A line that starts with + is a new command: end the line before with the + instead."
)

_ALWAYS = {
    r"missing value where TRUE/FALSE needed": "The condition is NA: test with is.na() first.",
    r"the condition has length > 1": "if takes one TRUE or FALSE: use ifelse(), any() or all().",
    r"argument is of length zero": "The condition is empty: is a name in it misspelt, or NULL?",
    r"'length = \d+' in coercion to 'logical\(1\)'": "For vectors, write & and |, not && and ||.",
    r"argument \d+ is empty": "There is a comma too many.",
    r"plot.new has not been called yet": "This adds to a plot: draw one first, with plot().",
    r"missing values and NaN's not allowed if 'na.rm'": "Add na.rm = TRUE to leave them out.",
    r"cannot take a sample larger than the population": "Add replace = TRUE, or take fewer.",
    r"(only 0's may be mixed with|can't mix).* negative subscripts": (
        "To leave out a range, put it in brackets: x[-(1:3)]."
    ),
    r"grouping factor must have exactly 2 levels": (
        "The right side of ~ must split the data in two; for more groups, see ?aov."
    ),
    r"contrasts can be applied only to factors with 2": (
        "A predictor has only one value in the rows that are used: check each with table()."
    ),
    r"y values must be 0 <= y <= 1": "A binomial response must be 0 or 1, logical or a factor.",
    r"invalid \(do_set\) left-hand side": "The name goes on the side that the arrow points to.",
    r"evaluation nested too deeply": "A function keeps calling itself: check when it should stop.",
    r"cannot xtfrm data frames": "To sort a data frame, write df[order(df$column), ].",
    r"Cannot use `\+` with a single argument": _LEADING_PLUS,
}
_FACTOR = "A factor holds categories. If they are numbers, use as.numeric(as.character({}))."


def _rule(pattern: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.append((pattern, rule))
        return rule

    return register


def hint_for_values(message: str, evidence: Evidence, warning: bool = False) -> str | None:
    for pattern, rule in _RULES:
        is_wanted = not warning or rule in (_factor_arithmetic, _mean_of_text, _subset_with_equals)
        found = re.match(pattern, message, re.DOTALL) if is_wanted else None
        if found and (hint := rule(evidence, found)):
            return hint
    fixed = (hint for pattern, hint in _ALWAYS.items() if re.match(pattern, message))
    return None if warning else next(fixed, None)


def _function_as_data(code: str) -> str:
    return (
        f"`{code}` is a function here, not data: create your own `{code}` first, or call {code}()."
    )


@_rule(r"object of type '(closure|builtin|special)' is not subsettable")
def _indexed_function(evidence: Evidence, found: re.Match[str]) -> str | None:
    subject: Value = evidence.args[0] if evidence.args else None
    if evidence.name in ("<-", "=") and is_call(subject, "$", "[", "[["):
        subject = subject.args[0]
    return _function_as_data(subject.name) if type(subject) is Symbol else None


@_rule(
    r"non-numeric argument to|invalid 'type' \((character|closure|builtin|list)\)|"
    r"'x' must be numeric|need numeric data|'list' object cannot be coerced to type 'double'|"
    r"'data' must be a data.frame|cannot coerce (type 'closure'|class .+function)|"
    r"'height' must be a vector|Calling var\(x\) on a factor|non-numeric-alike variable"
)
def _not_numbers(evidence: Evidence, found: re.Match[str]) -> str | None:
    is_operator = not evidence.name[:1].isalpha()
    args = list(evidence.known_args())
    for code, value in args:
        is_data = is_operator or evidence.name in ("lm", "glm") or code == code_of(evidence.args[0])
        if isinstance(value, Function) and is_data:
            return _function_as_data(code)
    if found[0].startswith("'data'"):
        return None
    for code, value in args:
        if not is_operator and code != code_of(evidence.args[0]):
            continue
        if is_character(value):
            if evidence.name == "+" and sum(is_character(other) for _, other in args) == 2:
                return "To join text, use paste() or paste0()."
            if code[0] == '"':
                return f"{code} is text because of its quotes: leave them out."
            return f"`{code}` is text, not numbers: see str({code}), and as.numeric() to convert."
        if is_factor(value):
            return _FACTOR.format(code)
        if is_data_frame(value):
            return _frame_as_numbers(code, value, evidence.name)
        if isinstance(value, List):
            return f"`{code}` is a list: take an element with [[ ]], or all of them with unlist()."
    return None


def _frame_as_numbers(code: str, frame: Value, function: str) -> str | None:
    columns = dict(zip(member_names(frame), frame.data, strict=False))
    numeric = [name for name, column in columns.items() if is_numeric(column)]
    others = [name for name in columns if name not in numeric]
    if others and re.match(r"cor|cov|col|row|prcomp|scale|Math", function):
        return f"Column `{others[0]}` is not numeric: use {code}[sapply({code}, is.numeric)]."
    if numeric:
        return (
            f"`{code}` is a whole data frame: pick a column, as in {code}${backtick(numeric[0])}."
        )
    return None


@_rule(r"‘([-+*/^]|%%|[a-z0-9]+)’ not meaningful for factors")
def _factor_arithmetic(evidence: Evidence, found: re.Match[str]) -> str | None:
    named = [code for code, value in evidence.known_args() if is_factor(value)]
    unknown = [code_of(arg) for arg in evidence.args if type(arg) not in BOXES]
    named += unknown if len(unknown) == 1 else []
    return _FACTOR.format(named[0] if named else "x")


@_rule(r"argument is not numeric or logical: returning NA")
def _mean_of_text(evidence: Evidence, found: re.Match[str]) -> str | None:
    code = code_of(evidence.args[0]) if evidence.args else "x"
    return f"mean() needs a column of numbers: see what it got with str({code})."


@_rule(r"In subset.*extra argument ‘(.+)’ will be disregarded")
def _subset_with_equals(evidence: Evidence, found: re.Match[str]) -> str | None:
    return f"No rows were left out. To compare, write {found[1]} == and not {found[1]} =."


@_rule(r"invalid argument to unary operator")
def _leading_plus(evidence: Evidence, found: re.Match[str]) -> str | None:
    if evidence.name != "+":
        return None
    code = evidence.code
    while is_call(code, "+") and len(code.args) == 2:
        code = code.args[0]
    is_first = code is None or (is_call(code, "+") and len(code.args) == 1)
    return _LEADING_PLUS if is_first else "There is a + too many; a pasted + may be R's prompt."


@_rule(r"undefined columns selected")
def _undefined_columns(evidence: Evidence, found: re.Match[str]) -> str | None:
    if len(evidence.args) < 2:
        return None
    subject, index = evidence.args[0], evidence.args[min(len(evidence.args), 3) - 1]
    frame, code = evidence.value(subject), code_of(subject)
    parts = index.args if is_call(index, "c") else (index,)
    wanted = [name for p in parts if is_character(v := evidence.value(p)) for name in as_strings(v)]
    if is_data_frame(frame) and wanted:
        absent = next((name for name in wanted if name and name not in member_names(frame)), None)
        return absent and (
            did_you_mean(near_names(absent, member_names(frame)))
            or f"`{code}` has no column {code_of(absent)}: see names({code})."
        )
    if len(evidence.args) == 2 and not wanted:
        rows = code_of(index)
        rows = "rows" if rows == "x" and index is not Symbol("x") else rows
        if is_call(index, *_COMPARISONS):
            return f"To pick rows, add a comma: {code}[{rows}, ]."
        return f"Without a comma, [ ] picks columns. For rows, write {code}[{rows}, ]."
    if is_data_frame(frame):
        return f"`{code}` has {length_of(frame)} columns."
    return None


@_rule(r"unused arguments? \(([\w.]+) = ")
def _unused_argument(evidence: Evidence, found: re.Match[str]) -> str | None:
    if evidence.name.startswith("["):
        return "To compare, write == and not =."
    function = peek_function(evidence.name, evidence.scope)
    forms = working_forms(evidence.name, function).values() if function else ()
    known = [name for form in forms for name in form.formals()]
    return did_you_mean(near_names(found[1], known))


@_rule(r"\$ operator is invalid for atomic vectors")
def _dollar_on_vector(evidence: Evidence, found: re.Match[str]) -> str | None:
    if evidence.name != "$":
        return None
    code, member = code_of(evidence.args[0]), evidence.args[1]
    value, name = evidence.value(evidence.args[0]), getattr(member, "name", member)
    if name in member_names(value):
        kind, comma = ("matrix", ", ") if is_matrix(value) else ("vector", "")
        return f'`{code}` is a {kind}: write {code}[{comma}"{name}"].'
    return f"$ needs a data frame or a list: see what `{code}` is with str({code})."


@_rule(r"incorrect number of dimensions|dim\(X\) must have|'x' must be an array of at least")
def _vector_as_table(evidence: Evidence, found: re.Match[str]) -> str | None:
    value = evidence.value(evidence.args[0]) if evidence.args else None
    if not is_atomic(value) or dim_of(value):
        return None
    return f"`{code_of(evidence.args[0])}` is a plain vector: it has no rows or columns."


@_rule(r"subscript out of bounds")
def _out_of_bounds(evidence: Evidence, found: re.Match[str]) -> str | None:
    if evidence.name not in ("[", "[["):
        return None
    code, value = code_of(evidence.args[0]), evidence.value(evidence.args[0])
    if type(name := evidence.args[-1]) is str:
        return did_you_mean(near_names(name, member_names(value)))
    if is_matrix(value):
        return f"`{code}` has {row_count(value)} rows and {(dim_of(value) or (0, 0))[1]} columns."
    if (is_atomic(value) or isinstance(value, List)) and not dim_of(value):
        return f"`{code}` has length {length_of(value)}."
    return None


@_rule(r"attempt to apply non-function")
def _implied_product(evidence: Evidence, found: re.Match[str]) -> str | None:
    for call in subcalls(evidence.code):
        head = call.function
        is_sum = is_call(head, "(") and is_call(head.args[0], "+", "-", "*", "/")
        if type(head) in (float, int) or is_sum:
            return "To multiply, write * before the bracket, as in 2 * (3 + 4)."
    return None


@_rule(r"'x' and 'y' lengths differ|incompatible dimensions|all arguments must have the same len")
def _unequal_lengths(evidence: Evidence, found: re.Match[str]) -> str | None:
    pair = [(code_of(arg), evidence.value(arg)) for arg in evidence.args[:2]]
    for arg in evidence.args[:2]:
        if is_call(arg, "$") and is_data_frame(frame := evidence.value(arg.args[0])):
            name = getattr(arg.args[1], "name", "")
            if not any(column.startswith(name) for column in member_names(frame)):
                near = did_you_mean(near_names(name, member_names(frame)))
                return f"`{code_of(arg.args[0])}` has no column `{name}`. {near or ''}".strip()
    if len(pair) == 2 and all(is_atomic(value) and not dim_of(value) for _, value in pair):
        return " and ".join(f"`{code}` has {length_of(value)} values" for code, value in pair) + "."
    return None
