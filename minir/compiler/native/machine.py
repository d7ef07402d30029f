"""LLVM's text to a callable function."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from . import state
from .writer import LIBM

_PYTHON = ("PyObject_CallNoArgs", "Py_DecRef", "PyUnicode_Compare")


def _pause() -> None:
    """Entering Python code lets other threads run, and lets an interrupt be raised."""


_PRELUDE = (
    "".join(f"declare double @{name}(double)\n" for name in LIBM)
    + "".join(
        f"declare double @llvm.{name}.f64(double)\n"
        for name in ("sqrt", "fabs", "floor", "ceil", "trunc", "rint")
    )
    + f"""
declare double @pow(double, double)
declare double @fmod(double, double)
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare ptr @PyObject_CallNoArgs(ptr)
declare void @Py_DecRef(ptr)
declare i32 @PyUnicode_Compare(ptr, ptr)

; Gives other threads a turn, and says whether an interrupt has raised an exception.
define internal i1 @interrupted(ptr %s) noinline nounwind {{
  %work = load i64, ptr %s
  %next = add i64 %work, {state.POLL_EVERY}
  %word = getelementptr i64, ptr %s, i64 {state.NEXT_POLL}
  store i64 %next, ptr %word
  %thread = call ptr @PyEval_SaveThread()
  call void @PyEval_RestoreThread(ptr %thread)
  %none = call ptr @PyObject_CallNoArgs(ptr inttoptr (i64 {id(_pause)} to ptr))
  call void @Py_DecRef(ptr %none)
  %raised = icmp eq ptr %none, null
  ret i1 %raised
}}
"""
)
# Called with the interpreter's lock held, since the code calls back into Python.
_SIGNATURE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)
_LOCK = threading.Lock()


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    libm = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    for library, names in ((libm, (*LIBM, "pow", "fmod")), (ctypes.pythonapi, _PYTHON)):
        for name in names:
            llvm.add_symbol(name, ctypes.cast(getattr(library, name), ctypes.c_void_p).value)
    return llvm.Target.from_default_triple()


def assemble(text: str) -> Callable[[int, int], int]:
    """The function `@run(state, entry)` of a module."""
    with _LOCK:
        machine = _target().create_target_machine(
            llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=2, jit=True
        )
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_PRELUDE + text), machine)
        engine.finalize_object()
        function: Any = _SIGNATURE(engine.get_function_address("run"))
    function.engine = engine  # The code lives only as long as its engine.
    return function
