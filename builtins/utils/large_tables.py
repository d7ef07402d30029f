"""Cutting and converting a large, regular table with array operations on its bytes.

pandas takes longer to import than this takes for most files, and its fast conversion loses the
last digits of numbers such as 0.000123456789012345.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from minir.values import INT_MAX, Array, Atomic, Double, Integer

from ..base.fields import Dialect

LARGE_BYTES = 50_000
_BLOCK_BYTES, _BLOCK_ROWS = 1 << 19, 1 << 14
_MAX_NUMBER, _MAX_TEXT = 24, 64
_NEWLINE, _SPACE, _SLOT_BITS = 10, 32, 14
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


def _singly_spaced(data: bytes, start: int, quote: int | None) -> bytes | None:
    """A table with white space between fields, as one with a single space between them."""
    text = np.frombuffer(b"\n" + data[start:].replace(b"\t", b" ") + b"\n", np.uint8)
    is_gap = (text == _SPACE) | (text == _NEWLINE)
    is_extra = np.r_[True, is_gap[1:] & is_gap[:-1]]
    if quote is not None:
        quotes = np.flatnonzero(text == quote)
        are_whole_fields = is_gap[quotes[::2] - 1].all() and is_gap[quotes[1::2] + 1].all()
        if not are_whole_fields or b"\\" in data or b"\t" in data:
            return None
        is_extra &= ~np.logical_xor.accumulate(text == quote)
    # Of each run of white space one character stays: a line's end, if the run has one.
    dropped = np.flatnonzero(is_extra)
    kept = text[~is_extra]
    line_ends = np.flatnonzero(text[dropped] == _NEWLINE)
    before = dropped[line_ends] - line_ends - 1
    kept[before[before >= 0]] = _NEWLINE
    return kept.tobytes()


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
        if width < 2 or len(marks) > 1 or dialect.comment in marks:
            return None
        if not dec.isascii() or not "".join(marks).isascii() or len(data) > INT_MAX - _MAX_TEXT:
            return None
        quote = ord(marks[0]) if marks else None
        if not dialect.sep:
            data, start = _singly_spaced(data, start, quote) or b"", 0
        end = len(data) if len(data) >= _MAX_TEXT else start
        while data.endswith(b"\n", start, end):
            end -= 1
        everything = np.frombuffer(data, np.uint8)
        blocks = range(start, end, _BLOCK_BYTES)
        lines = sum(
            np.count_nonzero(everything[at : at + _BLOCK_BYTES] == _NEWLINE) for at in blocks
        )
        if (lines + 1) * width > 2 * len(data):
            return None
        edges = np.empty((width + 1, lines + 1), np.int32)
        at, row = start, 0
        while at < end:
            stop = data.find(b"\n", at + _BLOCK_BYTES, end) + 1 or end
            is_open = quote is not None and np.count_nonzero(everything[at:stop] == quote) % 2
            while quote is not None and is_open and stop < end:
                former, stop = stop, data.find(b"\n", stop, end) + 1 or end
                is_open ^= data.count(quote, former, stop) % 2
            block = everything[at:stop]
            block = np.append(block, np.uint8(_NEWLINE)) if stop == end else block
            ends = None if is_open else _field_ends(block, ord(dialect.sep or " "), quote, width)
            if ends is None:
                return None
            np.add(ends.T, at, out=edges[1:, row : row + len(ends)], casting="unsafe")
            at, row = stop, row + len(ends)
        edges[0, 0], edges[0, 1:] = start - 1, edges[-1, :-1]
        return cls(data, edges[:, :row], dec) if row else None

    def drop_empty_rows(self) -> int:
        is_empty = self.edges[-1] - self.edges[0] == len(self.edges) - 1
        if is_empty.any():
            self.edges = self.edges[:, ~is_empty]
        return int(is_empty.sum())

    def keep_rows(self, count: int) -> bytes:
        """Shorten the table, and give the bytes of the rows that are left out."""
        rest = self.data[self.edges[-1, count - 1] + 1 :] if count < self.edges.shape[1] else b""
        self.edges = self.edges[:, :count]
        return rest

    def _windows(self, starts: Array, size: int) -> Array:
        """For each start, in rising order, the bytes from there on; zeros outside the data."""
        last = len(self.data) - size
        view = np.ndarray((last + 1,), f"V{size}", self.data, strides=(1,))
        if starts[0] >= 0 and starts[-1] <= last:
            return view[starts].view(np.uint8).reshape(-1, size)
        windows = view[starts.clip(0, last)]
        for at in np.flatnonzero((starts < 0) | (starts > last)).tolist():
            inside = self.data[max(starts[at], 0) : starts[at] + size]
            windows[at] = inside.rjust(size, b"\0") if starts[at] < 0 else inside.ljust(size, b"\0")
        return windows.view(np.uint8).reshape(-1, size)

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
        is_negative = np.frombuffer(self.data, np.uint8).take(starts, mode="clip") == ord("-")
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

    def _distinct(self, starts: Array, ends: Array) -> tuple[Array, Array] | None:
        """One row for each distinct field, and which of those each row is; `None` if few repeat."""
        lengths = ends - starts
        count = max(-(-int(lengths.max()) // 8), 1)
        if count * 8 > _MAX_TEXT:
            return None
        words = np.ascontiguousarray(self._windows(starts, count * 8).view("<u8").T)
        keys = np.zeros(len(starts), np.uint64)
        for at, word in enumerate(words):
            word &= _KEEP_BYTES.take(lengths - 8 * at, mode="clip")
            keys ^= word
            keys *= _MIX
        slots = (keys >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        table = np.full(1 << _SLOT_BITS, -1)
        rows = np.arange(len(starts))
        table[slots] = rows
        twins = table.take(slots)
        # A field that shares its slot with another text stands for itself.
        for word in words:
            np.copyto(twins, rows, where=word.take(twins) != word)
        examples = np.flatnonzero(twins == rows)
        if 2 * len(examples) > len(starts):
            return None
        rows[examples] = np.arange(len(examples))
        return examples, rows.take(twins)

    def _by_text(self, blocks: Iterable[tuple[Array, Array]], convert: Convert) -> Atomic:
        """Convert the fields, and those that repeat within a block only once."""
        texts: list[str] = []
        parts: list[tuple[int, Array]] = []
        for starts, ends in blocks:
            every = np.arange(len(starts))
            examples, codes = (len(starts) and self._distinct(starts, ends)) or (every, every)
            parts.append((len(texts), codes.astype(np.uint16)))
            texts += self._texts(starts[examples], ends[examples])
        values = convert(texts)
        column = np.empty(sum(len(codes) for _, codes in parts), values.dtype)
        row = 0
        for first, codes in parts:
            values.data[first:].take(codes, out=column[row : row + len(codes)], mode="clip")
            row += len(codes)
        return type(values)(column)

    def _blocks(self, at: int) -> Iterator[tuple[Array, Array]]:
        """Where a column's fields start and end, in blocks that fit the processor's cache."""
        for first in range(0, self.edges.shape[1], _BLOCK_ROWS):
            before, ends = self.edges[at : at + 2, first : first + _BLOCK_ROWS]
            yield before + 1, ends

    def column(self, at: int, convert: Convert, may_be_numbers: bool) -> Atomic:
        numbers = self._numbers(at, convert) if may_be_numbers else None
        return self._by_text(self._blocks(at), convert) if numbers is None else numbers

    def _numbers(self, at: int, convert: Convert) -> Atomic | None:
        column: Atomic = Integer(np.empty(self.edges.shape[1], np.int32))
        others: list[tuple[Array, Array]] = []
        other_rows: list[Array] = []
        row = 0
        for starts, ends in self._blocks(at):
            numbers, is_plain, has_point = self._decimals(starts, ends)
            if not row and not is_plain.any():
                return None
            odd = np.flatnonzero(~is_plain)
            numbers[odd] = 0
            if type(column) is Integer and (has_point or np.abs(numbers).max() > INT_MAX):
                earlier, column = column.data[:row], Double(np.empty(len(column)))
                column.data[:row] = earlier
            column.data[row : row + len(starts)] = numbers
            others.append((starts[odd], ends[odd]))
            other_rows.append(odd + row)
            row += len(starts)
        # One number stands for the plain ones, so that the rest get the type of the whole column.
        typical = "1" if type(column) is Integer else f"1{self.dec}5"
        rest = self._by_text(others, lambda texts: convert([*texts, typical]))
        if type(rest) not in (Integer, Double) or not row:
            return None
        column = type(rest)(column.data)
        column.data[np.concatenate(other_rows)] = rest.data
        return column
