"""The order in which R lists the variables of a hashed environment, which scripts print."""

from __future__ import annotations

from collections.abc import Iterable

DEFAULT_BUCKETS = 29
_MAX_LOAD = 0.85
_GROWTH = 1.2


def _hash(name: str) -> int:
    """P. J. Weinberger's string hash, on signed bytes."""
    code = 0
    for byte in name.encode(errors="surrogateescape"):
        code = ((code << 4) + (byte if byte < 128 else byte - 256)) & 0xFFFFFFFF
        high = code & 0xF0000000
        code ^= high >> 24 | high
    return code


def hashed_order(names: Iterable[str], size: int) -> list[str]:
    """Names, given oldest first, as a chained table of this first size holds them."""
    chains: dict[int, list[tuple[int, str]]] = {}
    load = 0
    for name in names:
        if load > size * _MAX_LOAD:
            entries = [entry for bucket in sorted(chains) for entry in reversed(chains[bucket])]
            size, chains = 1 + int(size * _GROWTH), {}
            for entry in entries:
                chains.setdefault(entry[0] % size, []).append(entry)
            load = len(chains)
        code, load = _hash(name), load + 1
        chains.setdefault(code % size, []).append((code, name))
    return [name for bucket in sorted(chains) for _, name in reversed(chains[bucket])]
