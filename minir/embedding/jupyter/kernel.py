"""The Jupyter kernel."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from minir.runtime import option
from minir.runtime.gateway import Gateway
from minir.syntax.errors import RSyntaxError
from minir.syntax.parser import parse
from minir.teaching.completion import complete, signature_at
from minir.teaching.frontend import FrontEnd, Table
from minir.teaching.help import help_text
from minir.values import RError, as_doubles, is_numeric

from ..engine import Engine, Record, error_text
from ..threads import ask_caller, run_deeply
from .display import MAX_ROWS, CellRecord, plot_bundle, table_html

T = TypeVar("T")
Reply = dict[str, Any]
_NAME_BEFORE = re.compile(r"(?:[\w.]+::)?[\w.]*\Z")


def _plot_size() -> tuple[float, float]:
    """From the options that notebooks written for IRkernel set."""

    def side(name: str, usual: float) -> float:
        chosen = option(f"repr.plot.{name}")
        sizes = as_doubles(chosen).tolist() if is_numeric(chosen) else []
        return sizes[0] if sizes and 0 < sizes[0] <= 100 else usual

    return side("width", 7), side("height", 5)


class _KernelRecord(CellRecord):
    def __init__(self, kernel: RKernel) -> None:
        super().__init__(kernel.publish)
        self.engine = kernel.engine

    def after_expression(self) -> None:
        self.engine.plot_size = _plot_size()


class RKernel(Kernel):
    implementation = "minir"
    implementation_version = version("minir")
    banner = "minir: R for learning and teaching statistics"
    language_info = {
        "name": "R",
        "version": "4.5.3",
        "mimetype": "text/x-r-source",
        "file_extension": ".r",
        "codemirror_mode": "r",
        "pygments_lexer": "r",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.engine = Engine(Gateway(), interactive=True)
        self.engine.plot_size = (7, 5)
        self.engine.interpreter.console.read_line = self._read_line
        self.engine.interpreter.state(FrontEnd).view = self._view

    def publish(self, bundle: dict[str, str]) -> None:
        self.send_response(self.iopub_socket, "display_data", {"data": bundle, "metadata": {}})

    def _read_line(self, prompt: str) -> str | None:
        return ask_caller(lambda: self.raw_input(prompt)) if self._allow_stdin else None

    def _view(self, table: Table) -> None:
        rows = table.rows(0, min(table.row_count, MAX_ROWS))
        caption = f"{table.title}: {len(rows)} of {table.row_count} rows"
        bundle = {"text/plain": caption, "text/html": table_html(table.header, rows, caption)}
        CellRecord(self.publish).display(bundle)

    def _in_r(self, work: Callable[[], T]) -> T:
        def scoped() -> T:
            with self.engine.recording(Record()):
                return work()

        return run_deeply(scoped)

    def _run_cell(self, code: str, silent: bool) -> RError | None:
        record = Record() if silent else _KernelRecord(self)
        try:
            run_deeply(lambda: self.engine.run(code, record))
        except KeyboardInterrupt:
            record.error = RError("interrupted", None)
        finally:
            self._in_r(self.engine.close_plots)
            record.pages += self.engine.take_pages()
            sys.stdout.flush()
        for page in [] if silent else record.pages:
            self.publish(plot_bundle(page))
        return record.error

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: Any = None,
        allow_stdin: bool = False,
        **about_cell: Any,
    ) -> Reply:
        self._allow_stdin = allow_stdin
        streams: tuple[Any, ...] = (sys.stdout, sys.stderr)
        for stream in streams:
            stream.set_parent(self.get_parent("shell"))
        error = self._run_cell(code, silent)
        reply: Reply = {"execution_count": self.execution_count}
        if error is None:
            return reply | {"status": "ok", "payload": [], "user_expressions": {}}
        failure = {"ename": "Error", "evalue": error.message, "traceback": [error_text(error)]}
        self.send_response(self.iopub_socket, "error", failure)
        return reply | failure | {"status": "error"}

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        start, candidates = self._in_r(lambda: complete(code, cursor_pos))
        kinds = [{"start": start, "end": cursor_pos, "text": t, "type": k} for t, k in candidates]
        return {
            "status": "ok",
            "matches": [candidate.text for candidate in candidates],
            "cursor_start": start,
            "cursor_end": cursor_pos,
            "metadata": {"_jupyter_types_experimental": kinds},
        }

    async def do_inspect(
        self, code: str, cursor_pos: int, detail_level: int = 0, omit_sections: Any = ()
    ) -> Reply:
        def describe() -> str | None:
            line = code[:cursor_pos].rpartition("\n")[2]
            name = (
                _NAME_BEFORE.findall(line)[0]
                + re.split(r"[^\w.]", code[cursor_pos:], maxsplit=1)[0]
            )
            if name and (text := help_text(name)):
                return text
            around = signature_at(code, cursor_pos)
            usage = around and f"{around.name}({', '.join(around.parameters)})"
            return around and (help_text(around.name) or usage)

        text = self._in_r(describe)
        data = {"text/plain": text} if text else {}
        return {"status": "ok", "found": bool(text), "data": data, "metadata": {}}

    async def do_is_complete(self, code: str) -> Reply:
        try:
            self._in_r(lambda: parse(code))
        except RSyntaxError as error:
            return (
                {"status": "incomplete", "indent": ""}
                if error.incomplete
                else {"status": "invalid"}
            )
        return {"status": "complete"}

    async def do_shutdown(self, restart: bool) -> Reply:
        run_deeply(self.engine.interpreter.close)
        return {"status": "ok", "restart": restart}


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=RKernel)
