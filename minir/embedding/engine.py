"""An interpreter whose output, conditions and plots are collected. Every front end runs one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from minir.graphics import Device, Devices, Page
from minir.runtime import Builtin, Promise, call_with, match_function
from minir.runtime.conditions import Quit
from minir.runtime.console import Console
from minir.runtime.gateway import Gateway
from minir.runtime.interpreter import Interpreter
from minir.runtime.promises import expression_of
from minir.runtime.toplevel import print_value, run_expression, run_source
from minir.values import (
    BOXES,
    CURRENT_CALL,
    Call,
    Environment,
    RError,
    Symbol,
    Value,
    explicit_class,
)


class Record:
    """Hears what one run does. A front end overrides the methods to show it at once."""

    def __init__(self) -> None:
        self.output: list[str] = []
        self.messages: list[str] = []
        self.warnings: list[str] = []
        self.pages: list[Page] = []
        self.error: RError | None = None
        self.value: Value = None
        self.is_visible = False

    def write(self, text: str) -> None:
        self.output.append(text)

    def message(self, text: str) -> None:
        self.messages.append(text)

    def warn(self, text: str, call: Value) -> None:
        self.warnings.append(text)

    def show(self, value: Value, env: Environment) -> None:
        """Show the visible value of a top-level expression."""
        print_value(value, env)

    def after_expression(self) -> None:
        """A top-level expression has ended."""


class _Console(Console):
    def __init__(self) -> None:
        self.record = Record()
        super().__init__(lambda t: self.record.write(t), lambda t: self.record.message(t))

    def warn_now(self, message: str, call: Value) -> None:
        self.record.warn(message, call)


class Engine:
    """Its methods recurse as deeply as R does: call them through `run_deeply`."""

    def __init__(self, gateway: Gateway, interactive: bool = False) -> None:
        self._console = _Console()
        self.interpreter = Interpreter(self._console, gateway, interactive)
        self.plot_size = (7.0, 7.0)
        """In inches, for the next device that opens."""
        self._devices: list[Device] = []
        self._shown: dict[Page, int] = {}
        self.interpreter.state(Devices).open_default = self._open_device

    def _open_device(self) -> Device:
        self._devices.append(Device(*self.plot_size))
        return self._devices[-1]

    def pages(self) -> list[Page]:
        """The pages that may still be drawn on, or have not been taken."""
        return [page for device in self._devices for page in device.pages]

    def take_pages(self) -> list[Page]:
        """Copies of the pages that have been drawn on since the last call."""
        taken: list[Page] = []
        for page in self.pages():
            if len(page.items) > self._shown.get(page, 0):
                taken.append(Page(page.width, page.height, page.background))
                taken[-1].items = page.items.copy()
        still_open = self.interpreter.state(Devices).open.values()
        self._devices = [device for device in self._devices if device in still_open]
        for device in self._devices:
            del device.pages[:-1]
        self._shown = {page: len(page.items) for page in self.pages()}
        return taken

    def close_plots(self) -> None:
        """Have the next plot start on a fresh device."""
        devices = self.interpreter.state(Devices)
        for number, device in list(devices.open.items()):
            if device in self._devices:
                devices.remove(number)

    def flush_warnings(self) -> None:
        interpreter = self.interpreter
        if interpreter.warnings:
            interpreter.last_warnings, interpreter.warnings = interpreter.warnings, []
            for text, call in interpreter.last_warnings:
                self._console.record.warn(text, call)

    @contextmanager
    def recording(self, record: Record) -> Iterator[None]:
        """A scope in which R runs, and `record` hears it."""
        interpreter, outer = self.interpreter, self._console.record
        depth = len(interpreter.stack)
        scopes = interpreter.handlers, interpreter.restarts, interpreter.scope_origin
        self._console.record = record
        interpreter.handlers = interpreter.restarts = ()
        try:
            with interpreter.active():
                try:
                    yield
                finally:
                    self.flush_warnings()
        finally:
            # An interrupt can arrive in the middle of the evaluator's own clean-up.
            self._console.record = outer
            del interpreter.stack[depth:]
            interpreter.handlers, interpreter.restarts, interpreter.scope_origin = scopes

    def attempt(self, work: Callable[[], Value], record: Record) -> Record:
        """Do some R work up to its end or its first error."""
        with self.recording(record):
            try:
                record.value = work()
                record.is_visible = self.interpreter.visible
            except RError as error:
                record.error = self.plain_error(error)
            except Quit:
                pass
        return record

    def run(self, code: str, record: Record) -> Record:
        def after_each() -> None:
            self.flush_warnings()
            record.after_expression()

        self.attempt(lambda: run_source(code, after_each=after_each, show=record.show), record)
        record.pages = self.take_pages()
        return record

    def value_of(self, code: str) -> Value:
        return run_source(code, after_each=self.flush_warnings, show=lambda value, env: None)

    def call(self, function: Value, values: list[Value], names: list[str]) -> Value:
        """Call a function, or the one that a string names, from the top level."""
        env = self.interpreter.global_env
        # Promises keep code from being evaluated, and large data out of error messages.
        args = [x if type(x) in BOXES else Promise(Symbol("x"), env, x) for x in values]
        head = Symbol(function.rpartition("::")[2] if type(function) is str else "FUN")
        shown = Call(head, [expression_of(arg) for arg in args], names)

        def apply() -> Value:
            is_built_in = type(function) is str and "::" in function
            target = function if is_built_in else match_function(function, env)
            return call_with(target, args, names, env, shown)

        return run_expression(Call(Builtin(apply)), show=lambda value, env: None)

    def assign(self, name: str, value: Value) -> None:
        self.interpreter.global_env.set(name, value)

    def plain_error(self, error: RError) -> RError:
        """An error that holds only text, and so keeps no part of the workspace alive."""
        from minir.teaching.hints import hint_for

        has_call = error.call is not None and error.call is not CURRENT_CALL
        call = self.interpreter.deparse_briefly(error.call) if has_call else None
        classes = explicit_class(error.condition) or [*error.classes, "error", "condition"]
        return RError(error.message, call, tuple(classes), hint_for(error))


def error_text(error: RError) -> str:
    """A plain error in the words of R's console."""
    lead = f"Error in {error.call} : " if error.call else "Error: "
    return lead + error.message.removesuffix("\n") + (f"\n{error.hint}" if error.hint else "")
