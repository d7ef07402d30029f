"""Running a document's code, and putting the results among its prose."""

from __future__ import annotations

import base64
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from minir.embedding.engine import Engine, Record
from minir.graphics import Page
from minir.runtime import call, int_option
from minir.runtime.gateway import Gateway
from minir.runtime.toplevel import run_expression
from minir.values import (
    RError,
    Value,
    as_doubles,
    as_float,
    as_strings,
    inherits,
    is_object,
    type_of,
)

from .chunks import ChunkFailure, Options, chunk_markdown, fenced, markup_of, run_chunk
from .document import Chunk, chunk_options, parameters, read_yaml, split_document, yaml_expression
from .settings import Knitting

_INLINE_CODE = re.compile(r"(?<!`)`(?:r[ #]|\{r\} )([^`]+)`")
_RMARKDOWN_DEFAULTS: dict[str, Value] = {"error": False, "fig.height": 5.0, "dpi": 96.0}
_LARGEST_SVG = 400_000
_MAX_CHILD_DEPTH = 20


def _inline_number(number: float) -> str:
    if math.isinf(number):
        return "-" * (number < 0) + "&infin;"
    power = math.floor(math.log10(abs(number))) if number and not math.isnan(number) else 0
    if abs(power) < int_option("scipen") + 4:
        return as_strings(call("round", number, int_option("digits")))[0] or "NA"
    mantissa = as_strings(call("round", number / 10.0**power, int_option("digits")))[0]
    lead = {"1": "", "-1": "-"}.get(mantissa, f"{mantissa} &times; ")
    return f"{lead}10<sup>{power}</sup>"


def _inline_text(value: Value) -> str:
    if (markup := markup_of(value)) is not None:
        return markup
    if inherits(value, "knit_image_paths"):
        return "".join(f"![](<{path}>)" for path in as_strings(value))
    if type_of(value) == "double" and not (is_object(value) and call("is.numeric", value) is False):
        return ", ".join(map(_inline_number, as_doubles(value).tolist()))
    return ", ".join("NA" if x is None else x for x in as_strings(call("as.character", value)))


def format_settings(front_matter: dict[str, Any]) -> dict[str, Any]:
    """The header's settings together with those of its HTML format, with _ for - in names."""
    formats = front_matter.get("output") or front_matter.get("format")
    named = formats if isinstance(formats, dict) else {}
    chosen = next((s for name, s in named.items() if "html" in str(name)), None)
    chosen = chosen or next(iter(named.values()), None)
    merged = front_matter | (chosen if isinstance(chosen, dict) else {})
    return {str(name).replace("-", "_"): value for name, value in merged.items()}


class Weaver:
    """`figure_folder` is where Markdown keeps its plots; without one they are put in the text."""

    def __init__(
        self,
        source: Path,
        figure_folder: str | None,
        keep_going: bool,
        on_note: Callable[[str], object],
    ) -> None:
        self.source, self.figure_folder = source, figure_folder
        self.keep_going, self.on_note = keep_going, on_note
        self.engine = Engine(Gateway(os.path.abspath(source.parent)))
        self.knitting = self.engine.interpreter.state(Knitting)
        self.knitting.output_format = "markdown" if figure_folder else "html"
        self.knitting.input = source.name
        self.front_matter = ""
        self.settings: dict[str, Any] = {}
        self.figures: dict[str, bytes] = {}
        self._folder = self.engine.interpreter.gateway.cwd
        self._code: dict[str, str] = {}
        self._unnamed = self._depth = 0

    def _attempt(self, work: Callable[[], Value]) -> Any:
        record = self.engine.attempt(work, Record())
        if record.error is not None:
            raise record.error
        return record.value

    def _evaluate(self, expr: Value) -> Value:
        return self._attempt(lambda: run_expression(expr, lambda value, env: None))

    def _inline(self, code: str) -> str:
        return self._attempt(lambda: _inline_text(self.engine.value_of(code)))

    def _prose(self, text: str, path: Path, line: int) -> str:
        def replace(found: re.Match[str]) -> str:
            try:
                return self._inline(found[1])
            except RError as error:
                error.location = f"{path}:{line + text.count(chr(10), 0, found.start())}"
                if not self.keep_going:
                    raise
                self.on_note(f"{error.location}: {error.message}")
                return found[0]

        return _INLINE_CODE.sub(replace, text)

    def _configure(self) -> None:
        header = read_yaml(self.front_matter, "the header") if self.front_matter else {}
        settings, defaults = format_settings(header), self.knitting.options["chunk"]
        defaults |= _RMARKDOWN_DEFAULTS
        shared = {name: settings[name] for name in ("fig_width", "fig_height") if name in settings}
        knitr = settings.get("knitr")
        for part in (
            shared,
            settings.get("execute"),
            isinstance(knitr, dict) and knitr.get("opts_chunk"),
        ):
            for name, data in part.items() if isinstance(part, dict) else ():
                defaults[re.sub("[-_]", ".", str(name))] = self._evaluate(yaml_expression(data))
        if (declared := parameters(header)) is not None:
            self.engine.interpreter.global_env.set("params", self._evaluate(declared))
        self.settings = settings

    def weave(self) -> str:
        """The document's body as Markdown."""
        try:
            body = self._file(self.source)
            self.front_matter = self._prose(self.front_matter, self.source, 2)
            for name in ("title", "subtitle", "author", "date", "abstract"):
                if isinstance(self.settings.get(name), str):
                    self.settings[name] = self._prose(self.settings[name], self.source, 2)
            return body
        finally:
            self.engine.interpreter.close()

    def _file(self, path: Path) -> str:
        try:
            document = split_document(path.read_text(encoding="utf-8"))
        except OSError as fault:
            raise RError(f"cannot open file '{path}': {fault.strerror}", None) from None
        except UnicodeDecodeError as fault:
            line = fault.object.count(b"\n", 0, fault.start) + 1
            text = f"line {line} of '{path}' is not UTF-8 text; save the file as UTF-8"
            raise RError(text, None) from None
        if not self._depth:
            self.front_matter = document.front_matter
            self._configure()
        for block in document.blocks:
            if isinstance(block, Chunk) and block.code.strip():
                self._code.setdefault(re.split("[,=]", block.header)[0].strip(" '\""), block.code)
        parts: list[str] = []
        for block in document.blocks:
            if self.knitting.should_exit:
                break
            if not isinstance(block, Chunk):
                parts.append(self._prose(block.text, path, block.line))
                continue
            try:
                text = self._chunk(block, path)
            except ChunkFailure as failure:
                failure.error.location = f"{path}:{block.code_line + failure.offset}"
                raise failure.error from None
            except RError as error:
                error.location = error.location or f"{path}:{block.line}"
                raise
            parts.append(re.sub("(?m)^", block.indent, f"\n{text}\n") if text else "")
        return "\n".join(parts)

    def _options(self, chunk: Chunk) -> Options:
        own = {name: self._evaluate(expr) for name, expr in chunk_options(chunk).items()}
        options = Options(self.knitting.options["chunk"] | own)
        if "label" not in own:
            self._unnamed += 1
            options["label"] = f"unnamed-chunk-{self._unnamed}"
        if self.keep_going:
            options["error"] = True
        self.knitting.options["current"] = options
        return options

    def _plot_size(self, options: Options) -> tuple[float, float]:
        given = options.get("fig.dim")
        sizes = as_doubles(given).tolist() or [options["fig.width"], options["fig.height"]]
        width, height = as_float(sizes[0], "fig.width"), as_float(sizes[-1], "fig.height")
        if options.get("fig.asp") is not None:
            height = width * as_float(options["fig.asp"], "fig.asp")
        if not (0 < width <= 100 and 0 < height <= 100):
            raise RError("fig.width and fig.height are in inches, and must be from 0 to 100", None)
        return width, height

    def _children(self, names: list[str], path: Path) -> str:
        if self._depth >= _MAX_CHILD_DEPTH:
            raise RError(f"child documents are nested more than {_MAX_CHILD_DEPTH} deep", None)
        self._depth += 1
        text = "\n\n".join(self._file(path.parent / name) for name in names)
        self._depth -= 1
        return text

    def _chunk(self, chunk: Chunk, path: Path) -> str:
        options, gateway = self._options(chunk), self.engine.interpreter.gateway
        if options.texts("child"):
            return self._children(options.texts("child"), path) if options.flag("eval") else ""
        if chunk.engine != "r":
            return self._foreign_chunk(chunk, options, path)
        code = chunk.code if chunk.code.strip() else self._code.get(options.text("label"), "")
        if options.texts("ref.label"):
            code = "\n".join(self._code.get(label, "") for label in options.texts("ref.label"))
        code = "\n".join(options.texts("code")) or code
        if options.texts("file"):
            files = (self._attempt(lambda f=f: call("readLines", f)) for f in options.texts("file"))
            code = "\n".join(line for lines in files for line in as_strings(lines))
        self.engine.plot_size = self._attempt(lambda: self._plot_size(options))
        root = as_strings(self.knitting.options["knit"].get("root.dir")) or [""]
        gateway.cwd = os.path.normpath(os.path.join(self._folder, root[0] or ""))
        tables = self.settings.get("df_print") in ("kable", "paged")
        pieces = run_chunk(self.engine, code, options, tables)
        if not options.flag("include"):
            return ""

        def address_of(figure: Page | str) -> str:
            if isinstance(figure, Page):
                return self._store(figure, options)
            is_near = "://" in figure or gateway.cwd == self._folder
            return figure if is_near else gateway.absolute(figure)

        as_html = self.figure_folder is None
        return self._attempt(lambda: chunk_markdown(pieces, options, address_of, as_html))

    def _foreign_chunk(self, chunk: Chunk, options: Options, path: Path) -> str:
        if chunk.engine == "comment" or not options.flag("include"):
            return ""
        if chunk.engine == "asis":
            return chunk.code if options.flag("echo") and options.flag("eval") else ""
        shown = fenced(chunk.code, chunk.engine) if options.flag("echo") else ""
        if options.flag("eval") and chunk.engine in ("css", "js"):
            tag = "style" if chunk.engine == "css" else "script"
            return f"{shown}\n\n<{tag}>\n{chunk.code}\n</{tag}>"
        if options.flag("eval") and chunk.engine != "verbatim":
            self.on_note(f"{path}:{chunk.line}: the {chunk.engine} chunk was not run; only R is")
        return shown

    def _store(self, page: Page, options: Options) -> str:
        device = options.text("dev")
        if device != "png" and (self.figure_folder is None or device == "svg"):
            content, suffix = page.to_svg().encode(), "svg"
            if device == "svg" or len(content) <= _LARGEST_SVG:
                return self._address(content, suffix, options)
        dpi = as_float(options["dpi"], "dpi")
        return self._address(page.to_image("png", dpi), "png", options)

    def _address(self, content: bytes, suffix: str, options: Options) -> str:
        if self.figure_folder is None:
            kind = "svg+xml" if suffix == "svg" else suffix
            return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        stem, number = self.figure_folder + "/" + re.sub(r"[^\w-]", "_", options.text("label")), 1
        while (name := f"{stem}-{number}.{suffix}") in self.figures:
            number += 1
        self.figures[name] = content
        return name
