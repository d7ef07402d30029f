"""Cutting and converting a large, regular table with array operations on its bytes.

pandas takes longer to import than this takes for most files, and its fast conversion loses the
last digits of numbers such as 0.000123456789012345.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.values import INT_MAX, Array, Atomic, Double, Integer

from ..base.fields import Dialect

LARGE_BYTES = 50_000
_BLOCK_BYTES, _BLOCK_ROWS = 1 << 19, 1 << 14
_MAX_NUMBER, _MAX_TEXT = 24, 64
_NEWLINE = 10
_POWERS = 10.0 ** np.arange(_MAX_NUMBER + 1)
_KEEP_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], "<u8")
_MIX = np.uint64(0x9E3779B97F4A7C15)

Convert = Callable[[list[str]], Atomic]


def _field_ends(block: Array, sep: int, quote: int | None, width: int) -> Array | None:
    is_mark = (block == sep) | (block == _NEWLINE)
    if quote is None:
        ends = np.flatnonzero(is_mark)
    else:
        marks = np.flatnonzero(is_mark | (block == quote))
        is_quote = block.take(marks) == quote
        ends = marks.compress(~(is_quote | np.logical_xor.accumulate(is_quote)))
    is_last = block.take(ends) == _NEWLINE
    if np.count_nonzero(is_last) * width != len(ends) or not is_last[width - 1 :: width].all():
        return None
    return ends.reshape(-1, width)


class LargeTable:
    """`edges[j]` is, for each row, the position just before field j; the last is the line's end."""

    def __init__(self, data: bytes, edges: Array, dec: str) -> None:
        self.data, self.edges, self.dec = data, edges, dec

    @classmethod
    def cut(
        cls, data: bytes, start: int, dialect: Dialect, width: int, dec: str
    ) -> LargeTable | None:
        """`None` unless every line has `width` fields and at most one kind of quote is used."""
        marks = [
            mark
            for mark in dialect.quotes + dialect.comment
            if data.find(mark.encode(), start) >= 0
        ]
        if not dialect.sep or width < 2 or len(marks) > 1 or dialect.comment in marks:
            return None
        if not dec.isascii() or not "".join(marks).isascii() or len(data) > INT_MAX - _MAX_TEXT:
            return None
        quote = ord(marks[0]) if marks else None
        end = len(data)
        while data.endswith(b"\n", start, end):
            end -= 1
        padded = b"".join([bytes(_MAX_TEXT), memoryview(data)[start:end], b"\n", bytes(_MAX_TEXT)])
        everything = np.frombuffer(padded, np.uint8)
        blocks: list[Array] = []
        at, end = _MAX_TEXT, len(padded) - _MAX_TEXT
        while at < end:
            stop = padded.find(b"\n", at + _BLOCK_BYTES) + 1 or end
            is_open = quote is not None and np.count_nonzero(everything[at:stop] == quote) % 2
            while quote is not None and is_open and stop < end:
                former, stop = stop, padded.find(b"\n", stop) + 1
                is_open ^= padded.count(quote, former, stop) % 2
            ends = (
                None
                if is_open
                else _field_ends(everything[at:stop], ord(dialect.sep), quote, width)
            )
            if ends is None:
                return None
            edges = np.empty((width + 1, len(ends)), np.int32)
            np.add(ends.T, at, out=edges[1:], casting="unsafe")
            edges[0, 0], edges[0, 1:] = at - 1, edges[-1, :-1]
            blocks.append(edges)
            at = stop
        return cls(padded, np.concatenate(blocks, axis=1), dec) if blocks else None

    def drop_empty_rows(self) -> int:
        is_empty = self.edges[-1] - self.edges[0] == len(self.edges) - 1
        if is_empty.any():
            self.edges = self.edges[:, ~is_empty]
        return int(is_empty.sum())

    def _windows(self, starts: Array, size: int) -> Array:
        """For each start, the bytes from there on, as one row."""
        view = np.ndarray((len(self.data) - size + 1,), f"V{size}", self.data, strides=(1,))
        return view[starts].view(np.uint8).reshape(-1, size)

    def _decimals(self, starts: Array, ends: Array) -> tuple[Array, Array, bool]:
        """The fields as numbers, which of them are plain decimals, and whether any has a point."""
        lengths = np.minimum(ends - starts, _MAX_NUMBER + 1).astype(np.uint8)
        longest = int(lengths.max())
        size = 4 if longest <= 4 else min(-(-longest // 8) * 8, _MAX_NUMBER)
        characters = np.ascontiguousarray(self._windows(ends - size, size).T)
        places = np.arange(size - 1, -1, -1, dtype=np.uint8)[:, None]
        characters *= (places < lengths).view(np.uint8)
        is_point = (characters == ord(self.dec)).view(np.uint8)
        digits = characters - np.uint8(48)
        is_digit = (digits < 10).view(np.uint8)
        digit_count, points = is_digit.sum(0, np.uint8), is_point.sum(0, np.uint8)
        is_negative = np.frombuffer(self.data, np.uint8).take(starts) == ord("-")
        is_plain = (digit_count + points + is_negative == lengths) & (points < 2)
        is_plain &= (digit_count > 0) & (digit_count < 20)
        # Neighbouring digits join in pairs, then fours, then eights; other characters scale by 1.
        digits, scales = digits * is_digit, is_digit * np.uint8(9) + np.uint8(1)
        for dtype in (np.uint8, np.uint16, np.uint32)[: 2 if size == 4 else 3]:
            scales = scales.astype(dtype, copy=False)
            digits = digits[::2] * scales[1::2] + digits[1::2]
            scales = scales[::2] * scales[1::2]
        whole = digits[0].astype(np.uint64)
        for part, scale in zip(digits[1:], scales[1:], strict=True):
            whole = whole * scale + part
        divisors = _POWERS.take((is_point * places).sum(0, np.uint8), mode="clip")
        numbers = whole / divisors
        long = np.flatnonzero(whole > 2**53)
        numbers[long] = whole[long].astype(np.longdouble) / divisors[long]
        numbers *= 1 - 2 * is_negative.view(np.int8)
        return numbers, is_plain, bool((points * is_plain).any())

    def _texts(self, starts: Array, ends: Array) -> list[str]:
        pairs = zip(starts.tolist(), ends.tolist(), strict=True)
        return [self.data[start:end].decode() for start, end in pairs]

    def _by_text(self, starts: Array, ends: Array, convert: Convert) -> Atomic:
        """Convert each distinct field once."""
        lengths = ends - starts
        count = max(-(-int(lengths.max(initial=0)) // 8), 1)
        if count * 8 > _MAX_TEXT:
            return convert(self._texts(starts, ends))
        words = self._windows(starts, count * 8).view("<u8").T
        keys = np.zeros(len(starts), np.uint64)
        for at, word in enumerate(words):
            word &= _KEEP_BYTES.take(lengths - 8 * at, mode="clip")
            keys = (keys ^ word ^ (keys >> np.uint64(29))) * _MIX
        ordered = np.sort(keys)
        distinct = ordered[np.r_[True, ordered[1:] != ordered[:-1]][: len(keys)]]
        if 2 * len(distinct) > len(keys):
            return convert(self._texts(starts, ends))
        # The top bits of a key find its code at once, but for the few keys that share them.
        table = np.zeros(1 << 18, np.int32)
        table[distinct >> np.uint64(46)] = np.arange(len(distinct))
        codes = table.take((keys >> np.uint64(46)).view(np.int64)).astype(np.intp)
        shared = np.flatnonzero(distinct.take(codes) != keys)
        codes[shared] = np.searchsorted(distinct, keys[shared])
        examples = np.empty(len(distinct), np.intp)
        examples[codes] = np.arange(len(codes))
        if count > 1 and any((word[examples].take(codes) != word).any() for word in words):
            return convert(self._texts(starts, ends))
        values = convert(self._texts(starts[examples], ends[examples]))
        return type(values)(values.data.take(codes))

    def column(self, at: int, convert: Convert, may_be_numbers: bool) -> Atomic:
        starts, ends = self.edges[at] + 1, self.edges[at + 1]
        if may_be_numbers and len(starts) and self._decimals(starts[:200], ends[:200])[1].any():
            numbers = self._numbers(starts, ends, convert)
            if numbers is not None:
                return numbers
        return self._by_text(starts, ends, convert)

    def _numbers(self, starts: Array, ends: Array, convert: Convert) -> Atomic | None:
        numbers, is_plain = np.empty(len(starts)), np.empty(len(starts), bool)
        has_point = False
        for first in range(0, len(starts), _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            numbers[rows], is_plain[rows], pointed = self._decimals(starts[rows], ends[rows])
            has_point |= pointed
        others = np.flatnonzero(~is_plain)
        numbers[others] = 0
        is_whole = not has_point and max(numbers.max(), -numbers.min()) <= INT_MAX
        # One number stands for the plain ones, so that the rest get the type of the whole column.
        typical = "1" if is_whole else f"1{self.dec}5"

        def convert_others(texts: list[str]) -> Atomic:
            values = convert([*texts, typical])
            return type(values)(values.data[:-1])

        rest = self._by_text(starts[others], ends[others], convert_others)
        if type(rest) not in (Integer, Double):
            return None
        column = type(rest)(numbers)
        column.data[others] = rest.data
        return column
