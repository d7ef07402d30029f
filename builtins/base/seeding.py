"""Seeding the random stream and choosing its kind."""

from __future__ import annotations

import math

from minir.runtime import builtin, invisible, match_choice
from minir.values import (
    INT_MAX,
    Character,
    RError,
    Value,
    as_doubles,
    as_str,
    current,
    length_of,
    unsupported,
    warn,
)

from .normal_methods import NORMAL_METHODS
from .random_stream import SEED_NAME, RandomStream, stream
from .small_generators import GENERATORS

_MULTICARRY = "Marsaglia-Multicarry"
_KINDS = (
    *("Wichmann-Hill", _MULTICARRY, "Super-Duper", "Mersenne-Twister", "Knuth-TAOCP"),
    *("user-supplied", "Knuth-TAOCP-2002", "L'Ecuyer-CMRG", "default"),
)
_NORMAL_KINDS = (
    *("Buggy Kinderman-Ramage", "Ahrens-Dieter", "Box-Muller", "user-supplied", "Inversion"),
    *("Kinderman-Ramage", "default"),
)


def _choice(text: str, choices: tuple[str, ...], complaint: str = "a valid choice") -> str:
    chosen = match_choice(text, choices)
    if chosen is None:
        raise RError(f"'{text}' is not {complaint}")
    return chosen


def _generator_name(random: RandomStream) -> str:
    return random.generator.name if random.generator else "Mersenne-Twister"


def _set_generator(kind: str) -> None:
    """Change the generator, which is seeded from the former one."""
    kind = _choice(kind, _KINDS, "a valid abbreviation of an RNG")
    generator = next((known for known in GENERATORS if known.name == kind), None)
    if generator is None and kind not in ("Mersenne-Twister", "default"):
        raise unsupported(f"the generator '{kind}'")
    if kind == _MULTICARRY:
        warn(f"RNGkind: {kind} has poor statistical properties")
    random = stream()
    seed, random.generator = int(random.uniform() * (2**32 - 1)), generator
    random.seed(seed)


def _set_kinds(kind: str | None, normal_kind: str | None, sample_kind: str | None) -> None:
    if kind is not None:
        _set_generator(kind)
    if normal_kind is not None:
        normal_kind = _choice(normal_kind, _NORMAL_KINDS)
        method = next((known for known in NORMAL_METHODS if known.name == normal_kind), None)
        if method is None and normal_kind not in ("Inversion", "default"):
            raise unsupported(f"normal.kind = '{normal_kind}'")
        random = stream()
        random.use_normal_method(method)
        if normal_kind == "Kinderman-Ramage" and _generator_name(random) == _MULTICARRY:
            warn(f"RNGkind: severe deviations from normality for {normal_kind} + {_MULTICARRY}")
    if sample_kind is not None:
        rounding = _choice(sample_kind, ("Rounding", "Rejection", "default")) == "Rounding"
        if rounding:
            warn("non-uniform 'Rounding' sampler used")
        stream().rounding = rounding


@builtin("set.seed", visible=False)
def set_seed(
    seed: Value,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start the random numbers from a known point, so that a simulation can be repeated.

    seed: a whole number; NULL starts from an unpredictable point.
    kind: the generator, such as "Mersenne-Twister" or "L'Ecuyer-CMRG".
    normal.kind: how normal numbers are made: "Inversion", "Box-Muller" or "Kinderman-Ramage".
    sample.kind: "Rounding" makes `sample` give what it gave before R 3.6.

    Example:
        set.seed(1)
        runif(2)
    """
    number = None
    if seed is not None:
        number = as_doubles(seed).item(0) if length_of(seed) else math.nan
        if abs(number) >= INT_MAX + 1:
            warn("NAs introduced by coercion to integer range")
        if not abs(number) < INT_MAX + 1:
            raise RError("supplied seed is not a valid integer")
    _set_kinds(kind, normal_kind, sample_kind)
    interpreter = current()
    random = interpreter.state(RandomStream)
    random.seed(None if number is None else int(number))
    interpreter.global_env.vars[SEED_NAME] = random


@builtin("RNGkind", visible=None)
def rng_kind(
    kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> Value:
    """The methods by which random numbers are made; changing one gives the former three."""
    seeded = SEED_NAME in current().global_env.vars
    random = stream() if seeded else current().state(RandomStream)
    sampler = "Rounding" if random.rounding else "Rejection"

    normals = random.normal_method.name if random.normal_method else "Inversion"
    former = Character([_generator_name(random), normals, sampler])
    if kind is None and normal_kind is None and sample_kind is None:
        return former
    _set_kinds(kind, normal_kind, sample_kind)

    return invisible(former)


@builtin("RNGversion", visible=False)
def rng_version(vstr: Value) -> Value:
    """Make random numbers as an earlier version of R did."""
    parts = as_str(current().call("as.character", vstr), "vstr").split(".")
    if len(parts) < 2 or not all(part.isdecimal() for part in parts[:2]):
        raise RError("malformed version string")
    version = (int(parts[0]), int(parts[1]))
    if version < (1, 7):
        raise unsupported("the generator of R before 1.7.0")
    return rng_kind("Mersenne-Twister", "Inversion", "Rounding" if version < (3, 6) else "default")
