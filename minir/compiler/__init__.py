"""R calls to Python code, and hot numeric loops to native code."""

from .translator import compile_code

__all__ = ["compile_code"]
