"""Capturing what code prints."""

from __future__ import annotations

from minir.runtime import Context, builtin, call, force, invisible, visible
from minir.values import NO_DOTS, LazyDots, Value, current

from ..base.connection_kinds import TextSink
from ..base.sinks import Sinks, SinkType, sink_target


@builtin("capture.output", visible=None)
def capture_output(
    ctx: Context,
    dots: LazyDots = NO_DOTS,
    file: Value = None,
    append: bool = False,
    type: SinkType = "output",
    split: bool = False,
) -> Value:
    """The lines that code prints, as strings.

    ...: the code to run.
    file: a file to write the lines to instead.
    type: "message" captures messages.

    Example:
        capture.output(summary(1:10))
    """
    interpreter = current()
    sinks = interpreter.state(Sinks)
    target = TextSink(None, ctx.env) if file is None else sink_target(file)
    depth = len(sinks.stacks[type])
    sinks.start(type, target, "a" if append else "w", split)
    try:
        for promise in dots.values:
            interpreter.visible = True
            value = force(promise)
            if interpreter.visible:
                call("print", value)
    finally:
        while len(sinks.stacks[type]) > depth:
            sinks.end(type)
    return (
        visible(target.lines())
        if file is None and isinstance(target, TextSink)
        else invisible(None)
    )


@builtin("flush.console", visible=False)
def flush_console() -> None:
    """Show any output that is still held back."""
    current().console.flush()
