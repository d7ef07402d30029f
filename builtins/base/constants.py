"""The constants of base R."""

from __future__ import annotations

import math
import string
import sys

from minir.runtime import constant
from minir.values import INT_MAX, Character, make_list

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

constant("pi", math.pi)
constant("T", True)
constant("F", False)
constant("letters", Character(list(string.ascii_lowercase)))
constant("LETTERS", Character(list(string.ascii_uppercase)))
constant("month.name", Character(MONTHS))
constant("month.abb", Character([month[:3] for month in MONTHS]))


def _format(prefix: str, digits: int, exponent_bits: int) -> dict[str, float]:
    """The description of a binary floating-point format."""
    top = 2 ** (exponent_bits - 1)
    limits = {"xmin": sys.float_info.min, "xmax": sys.float_info.max, "base": 2}
    facts = {
        "eps": 2.0 ** (1 - digits),
        "neg.eps": 2.0**-digits,
        **(limits if prefix == "double" else {}),
        "digits": digits,
        "rounding": 5,
        "guard": 0,
        "ulp.digits": 1 - digits,
        "neg.ulp.digits": -digits,
        "exponent": exponent_bits,
        "min.exp": 2 - top,
        "max.exp": top,
    }
    return {f"{prefix}.{name}": fact for name, fact in facts.items()}


_SIZES = {"long": 8, "longlong": 8, "longdouble": 16, "pointer": 8, "time_t": 8}
_MACHINE = {
    **_format("double", 53, 11),
    "integer.max": INT_MAX,
    **{f"sizeof.{name}": size for name, size in _SIZES.items()},
    **_format("longdouble", 64, 15),
}
constant(".Machine", make_list(_MACHINE))
