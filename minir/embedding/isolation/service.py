"""What the worker of a `Sandbox` does with each request."""

from __future__ import annotations

import threading
import time
from functools import partial

import numpy as np

from minir.graphics import Page, Text
from minir.values import RError, Value

from ..engine import Engine, Record
from . import wire
from .files import ConfinedGateway
from .guard import MEGABYTE, Guard
from .worker import Post

MAX_RUN_VALUE_MB = 16
MAX_PLOTS_MB = 32
_COST_OF_AN_ITEM = 300
_STREAM_SECONDS = 0.05


class MeteredRecord(Record):
    """Output, messages and warnings count against the output limit."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self.guard = guard

    def _keep(self, texts: list[str], text: str) -> None:
        size = len(text) if text.isascii() else len(text.encode(errors="replace"))
        if size and self.guard.output_left > 0:
            texts.append(text[: int(self.guard.output_left)])
        self.guard.spend_output(size)

    def write(self, text: str) -> None:
        self._keep(self.output, text)

    def message(self, text: str) -> None:
        self._keep(self.messages, text)

    def warn(self, text: str, call: Value) -> None:
        self._keep(self.warnings, text or " ")

    def after_expression(self) -> None:
        if self.guard.breached:
            self.guard.breach(self.guard.breached)


def _size_of(part: object) -> int:
    if isinstance(part, np.ndarray):
        return part.size * 20
    if isinstance(part, Text):
        return _COST_OF_AN_ITEM + len(part.text)
    return _COST_OF_AN_ITEM + sum(map(_size_of, part)) if isinstance(part, tuple) else 0


def _fitting(pages: list[Page]) -> list[Page]:
    room = MAX_PLOTS_MB * MEGABYTE
    for count, page in enumerate(pages):
        room -= _COST_OF_AN_ITEM + sum(map(_size_of, page.items))
        if room < 0:
            return pages[:count]
    return pages


class Service:
    def __init__(self, post: Post) -> None:
        self.post, self.guard = post, post.guard
        self.gateway = ConfinedGateway(post.guard, post.scratch, post.folder, post.hidden)
        self.engine = Engine(self.gateway)
        self.record = Record()
        self._sent = 0
        self._sending = threading.Lock()
        # Another thread sends the output, so that it survives a worker that has to be ended.
        threading.Thread(target=self._stream, daemon=True).start()

    def _stream(self) -> None:
        while self.guard.busy.wait():
            time.sleep(_STREAM_SECONDS)
            with self._sending:
                self._send_output()

    def _send_output(self) -> None:
        pieces = self.record.output[self._sent :]
        if pieces:
            self._sent += len(pieces)
            self.post.tell({"output": "".join(pieces)})

    def _do(self, request: wire.Message, data: bytes, record: Record) -> None:
        engine, values = self.engine, [wire.unpack(part, data) for part in request["values"]]
        engine.plot_size = tuple(request["plot_size"])
        if request["do"] == "run":
            engine.run(request["text"], record)
        elif request["do"] == "eval":
            engine.attempt(partial(engine.value_of, request["text"]), record)
        elif request["do"] == "call":
            engine.attempt(partial(engine.call, request["text"], values, request["names"]), record)
        else:
            engine.attempt(partial(engine.assign, request["text"], values[0]), record)

    def answer(self, request: wire.Message, data: bytes) -> None:
        limits, is_run = self.guard.limits, request["do"] == "run"
        with self._sending:
            record = self.record = MeteredRecord(self.guard)
            self._sent = 0
        self.gateway.refresh()
        limit = self.guard.limited(partial(self._do, request, data, record))
        if is_run:
            with self.engine.interpreter.active():
                record.pages += self.engine.take_pages()
        pages = _fitting(record.pages)
        if limit is not None:
            record.error, record.value = limits.error(limit), None
        elif len(pages) < len(record.pages):
            record.error = limits.error("output")
            record.error.message = f"reached the limit of {MAX_PLOTS_MB} MB of plots"
        packer = wire.Packer((MAX_RUN_VALUE_MB if is_run else limits.memory_mb / 2) * MEGABYTE)
        try:
            value = packer.pack(record.value)
        except wire.TooLarge as fault:
            value, packer = {"other": "value too large for a result; use eval"}, wire.Packer()
            record.error = record.error if is_run else RError(str(fault), None)
        if record.error is not None:
            record.error.message = record.error.message[: int(limits.output_mb * MEGABYTE)]
        reply = {"done": True, "value": value, "error": wire.pack_error(record.error)}
        reply |= {"messages": "".join(record.messages), "warnings": record.warnings}
        reply["pages"] = [page.to_data() for page in pages]
        with self._sending:
            self._send_output()
            self.post.tell(reply, packer.arrays)
