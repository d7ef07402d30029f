"""How tightly R's operators bind, and so where written-out code needs parentheses."""

from __future__ import annotations

from typing import NamedTuple

from minir.values import Call, Complex, Symbol, Value


class Operator(NamedTuple):
    precedence: int
    spacing: str = " "
    breaks: bool = True
    """Whether a long line may break after it."""
    binds_right: bool = False


_COMPARISON, _SUM = 9, 10
SPECIAL = Operator(12)
POSTFIX = Operator(17, "", False)
MEMBER = Operator(18, "", False)

BINARY: dict[str, Operator] = {
    "=": Operator(1, " ", False, True),
    **dict.fromkeys(("<-", "<<-"), Operator(2, " ", False, True)),
    "~": Operator(5),
    **dict.fromkeys(("|", "||"), Operator(6)),
    **dict.fromkeys(("&", "&&"), Operator(7)),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), Operator(_COMPARISON)),
    **dict.fromkeys(("+", "-"), Operator(_SUM)),
    "*": Operator(11),
    "/": Operator(11, "", False),
    **dict.fromkeys(("%%", "%/%"), Operator(12, "", False)),
    ":": Operator(13, "", False),
    "^": Operator(15, "", False, True),
    **dict.fromkeys(("$", "@"), MEMBER),
    **dict.fromkeys(("::", ":::"), Operator(19, "", False)),
}
UNARY = {"~": Operator(5), "!": Operator(8), "+": Operator(14), "-": Operator(14)}
_OPEN_ENDED = frozenset({"if", "for", "while", "repeat", "function"})


def binary_operator(call: Value) -> Operator | None:
    """The operator of a call that is written between its two arguments."""
    if type(call) is not Call or len(call.args) != 2 or (name := call.name) is None:
        return None
    if name in BINARY:
        is_word = type(call.args[1]) in (str, Symbol)
        return BINARY[name] if is_word or BINARY[name].precedence < MEMBER.precedence else None
    is_special = len(name) > 1 and name[0] == name[-1] == "%" and not any(call.names)
    return SPECIAL if is_special else None


def needs_parentheses(outer: Operator, operand: Value, is_left: bool, following: int = 0) -> bool:
    """`following` is the precedence of the operator after a right operand, if there is one."""
    following = outer.precedence if is_left else following
    if type(operand) is Complex and len(operand) == 1:
        inner = BINARY["+"]
    elif type(operand) is not Call:
        return False
    elif operand.name in _OPEN_ENDED:
        return following > 0
    elif len(operand.args) == 1 and operand.name in UNARY:
        return following > UNARY[operand.name].precedence
    elif (inner := binary_operator(operand)) is None:
        return False
    if outer.precedence == inner.precedence:
        return is_left == outer.binds_right or outer.precedence == _COMPARISON
    return outer.precedence > inner.precedence
