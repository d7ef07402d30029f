"""The line editor: keys, completion and the signature line."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.key_binding.bindings.completion import generate_completions
from prompt_toolkit.layout.processors import HighlightMatchingBracketProcessor, TabsProcessor

from minir.teaching.scanning import code_tokens, left_open, open_brackets, place_of

from .colours import STYLE, RLexer
from .history import entries, open_history

if TYPE_CHECKING:
    from minir.teaching.completion import Signature

    from .loop import Repl

_INDENT = "  "
_LONGEST_WATCHED = 20_000
"""Longer text, such as a pasted script, gets no signature line."""


class Editor(Completer):
    def __init__(self, repl: Repl) -> None:
        self._repl = repl
        self._starts = lru_cache(1)(lambda text: repl.workspace.command_starts(text))
        self._session: PromptSession[str] = PromptSession(
            multiline=True,
            lexer=RLexer(),
            style=STYLE,
            include_default_pygments_style=False,
            completer=self,
            complete_while_typing=False,
            reserve_space_for_menu=6,
            history=open_history(),
            enable_history_search=True,
            enable_suspend=True,
            input_processors=[
                HighlightMatchingBracketProcessor("()[]{}"),
                TabsProcessor(char1=" ", char2=" "),
            ],
            key_bindings=self._keys(),
            bottom_toolbar=self._status,
        )
        self._session.app.after_render += lambda app: repl.loader.start()

    def read_code(self, prompt: str, continuation: str) -> str:
        def margin(width: int, line: int, wraps: int) -> str:
            if wraps:
                return " " * width
            starts = self._starts(self._session.default_buffer.text)
            return prompt if line + 1 in starts else continuation

        return self._session.prompt(prompt, prompt_continuation=margin)

    def read_line(self, prompt: str) -> str:
        return PromptSession[str]().prompt(prompt)

    def history(self) -> list[str]:
        return entries(self._session.history)

    def put_back(self, typed: str) -> None:
        keys: list[KeyPress] = []
        Vt100Parser(keys.append).feed_and_flush(typed)
        store_typeahead(self._session.input, keys)

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        start, candidates = self._repl.workspace.complete(document.text, document.cursor_position)
        for text, kind in candidates:
            yield Completion(text, start - document.cursor_position, display_meta=kind)

    def _status(self) -> StyleAndTextTuples:
        document = self._session.default_buffer.document
        text = document.text
        if not text or len(text) > _LONGEST_WATCHED:
            return [("", "")]
        waiting = left_open(text) if "\n" in text and document.is_cursor_at_the_end else None
        is_stuck = not document.current_line.strip() or (waiting and waiting.text[0] in "\"'`")
        if waiting and is_stuck:
            place = place_of(text, waiting.start)
            return [("", f"The {waiting.text[0]} at {place} is still open. Ctrl-C starts again.")]
        if "(" not in text or not self._repl.loader.has_interpreter.is_set():
            return [("", "")]
        signature = self._repl.workspace.signature(text, document.cursor_position)
        width = self._session.output.get_size().columns
        return _signature_line(signature, width) if signature else [("", "")]

    def _keys(self) -> KeyBindings:
        keys, editing = KeyBindings(), has_focus("DEFAULT_BUFFER")

        def new_line(event: KeyPressEvent) -> None:
            tokens = code_tokens(event.current_buffer.document.text_before_cursor)
            is_in_text = bool(tokens) and tokens[-1].kind == "UNCLOSED"
            # Lines that arrive at once were pasted, and bring their own indentation.
            is_pasted = bool(event.app.key_processor.input_queue)
            depth = 0 if is_in_text or is_pasted else len(open_brackets(tokens))
            event.current_buffer.insert_text("\n" + _INDENT * depth)

        @keys.add("enter", filter=editing)
        def run_or_continue(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if buffer.complete_state and buffer.complete_state.current_completion:
                buffer.complete_state = None
            elif self._repl.workspace.is_unfinished(buffer.text):
                if not buffer.document.text_after_cursor.count("\n"):
                    buffer.cursor_position = len(buffer.text)
                new_line(event)
            else:
                buffer.text = buffer.text.rstrip()
                buffer.validate_and_handle()

        @keys.add("tab", filter=editing)
        def indent_or_complete(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            is_pasted = any(key.data == "\r" for key in event.app.key_processor.input_queue)
            if not buffer.document.current_line_before_cursor.strip():
                buffer.insert_text(_INDENT)
            elif is_pasted:
                buffer.insert_text("\t")
            else:
                generate_completions(event)

        @keys.add("escape", "-", filter=editing)
        def arrow(event: KeyPressEvent) -> None:
            has_space = event.current_buffer.document.char_before_cursor == " "
            event.current_buffer.insert_text("<- " if has_space else " <- ")

        @keys.add("}", filter=editing)
        def close_block(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            margin = buffer.document.current_line_before_cursor
            tokens = code_tokens(buffer.document.text_before_cursor)
            if margin.isspace() and tokens and tokens[-1].kind != "UNCLOSED":
                buffer.delete_before_cursor(len(margin))
                buffer.insert_text(_INDENT * (len(open_brackets(tokens)) - 1))
            buffer.insert_text("}")

        keys.add("escape", "enter", filter=editing)(new_line)
        return keys


def _signature_line(signature: Signature, width: int) -> StyleAndTextTuples:
    """The signature on one line, without its first parameters if the active one would not fit."""
    name, parameters, active = signature
    first = 0
    while (
        first < (active or 0)
        and len(", ".join([name, *parameters[first : (active or 0) + 1]])) > width - 6
    ):
        first += 1
    line: StyleAndTextTuples = [("", f"{name}({'…, ' if first else ''}")]
    room = width - len(line[0][1]) - 2
    for at, text in enumerate(parameters[first:], first):
        line += [("", ", ")] if at > first else []
        room -= len(text) + 2
        if room < 0 and at != active:
            return [*line, ("", "…")]
        line.append(("class:active-parameter" if at == active else "", text))
    return [*line, ("", ")")]
