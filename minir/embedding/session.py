"""An R session inside a Python program."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from minir.runtime import Builtin
from minir.runtime.gateway import Gateway
from minir.values import NO_DOTS, Dots, Function, RError, Value, type_of

from .engine import Engine, Record
from .results import Plot, Result
from .threads import ask_caller, run_deeply, tell_caller
from .to_python import RObject, to_python
from .to_r import to_r
from .workspace import Listener, Workspace, checked_folder

T = TypeVar("T")


class _Streaming(Record):
    def __init__(self, on_output: Listener) -> None:
        super().__init__()
        self.on_output = on_output

    def write(self, text: str) -> None:
        super().write(text)
        tell_caller(partial(self.on_output, text))


class _Handle(RObject):
    """A function, environment or piece of code, which stays in its session."""

    def __init__(self, session: Session, value: Value) -> None:
        super().__init__(type_of(value))
        self.session = session
        self.value = value

    def __call__(self, *args: Any, **named: Any) -> Any:
        if not isinstance(self.value, Function):
            return super().__call__()
        return self.session.call(self, *args, **named)


class Session(Workspace):
    """An R workspace of its own, for code that you trust.

    folder: R's working directory; by default the process's.
    on_output: called with each piece of standard output as it is printed.
    plot_size: the width and height of plots, in inches.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        on_output: Listener | None = None,
        plot_size: tuple[float, float] = (7, 7),
    ) -> None:
        gateway = Gateway(None if folder is None else checked_folder(folder))
        self._engine = Engine(gateway)
        self._engine.plot_size = plot_size
        self._on_output = on_output
        self._turn = threading.RLock()
        self._remove_files = weakref.finalize(self, gateway.close)

    def _in_r(self, work: Callable[[], T]) -> T:
        with self._turn:
            if not self._remove_files.alive:
                raise ValueError("the session is closed")
            return run_deeply(work)

    def _record(self, on_output: Listener | None = None) -> Record:
        listener = on_output or self._on_output
        return Record() if listener is None else _Streaming(listener)

    def _python(self, value: Value) -> Any:
        return to_python(value, partial(_Handle, self))

    def _r(self, data: Any) -> Value:
        return to_r(data, self._adopt)

    def _adopt(self, thing: Any) -> Value:
        if isinstance(thing, _Handle) and thing.session is self:
            return thing.value
        if isinstance(thing, RObject):
            raise TypeError(f"an R {thing.kind} cannot leave the session that made it")
        if not callable(thing):
            raise TypeError(f"cannot convert {type(thing).__name__} to an R value")

        def answer(dots: Dots) -> Value:
            try:
                args = [self._python(value) for name, value in dots.items() if not name]
                named = {name: self._python(value) for name, value in dots.named().items()}
                return self._r(thing(*args, **named))
            except Exception as fault:
                text = f"{type(fault).__name__}: {fault}"
                raise RError(text, classes=("pythonError",)) from fault

        def python_function(dots: Dots = NO_DOTS) -> Value:
            return ask_caller(partial(answer, dots))

        return Builtin(python_function)

    def _value(self, work: Callable[[], Value]) -> Any:
        record = self._in_r(lambda: self._engine.attempt(work, self._record()))
        if record.error is not None:
            raise record.error
        return self._python(record.value)

    def run(self, code: str, on_output: Listener | None = None) -> Result:
        record = self._in_r(lambda: self._engine.run(code, self._record(on_output)))
        return Result(
            "".join(record.output),
            "".join(record.messages),
            record.warnings,
            record.error,
            [Plot(page) for page in record.pages],
            partial(self._python, record.value),
        )

    def eval(self, code: str) -> Any:
        return self._value(partial(self._engine.value_of, code))

    def call(self, function: str | RObject, /, *args: Any, **named: Any) -> Any:
        values = [self._r(arg) for arg in (*args, *named.values())]
        names = [""] * len(args) + list(named)
        return self._value(partial(self._engine.call, self._r(function), values, names))

    def __setitem__(self, name: str, data: Any) -> None:
        self._value(partial(self._engine.assign, name, self._r(data)))

    def close(self) -> None:
        with self._turn:
            if self._remove_files.alive:
                try:
                    self._in_r(self._engine.interpreter.close)
                finally:
                    self._remove_files()
