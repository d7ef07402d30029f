"""The interface that `Session` and `Sandbox` share."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

from minir.values import RError

from .results import Result

Listener = Callable[[str], object]


def checked_folder(folder: str | os.PathLike[str]) -> str:
    if not os.path.isdir(folder):
        raise NotADirectoryError(f"there is no folder '{os.fspath(folder)}'")
    return os.path.abspath(folder)


class Workspace(ABC):
    """R variables, and ways to run R code among them."""

    @abstractmethod
    def run(self, code: str, on_output: Listener | None = None) -> Result:
        """Run R code up to its end or its first error, which is not raised."""

    @abstractmethod
    def eval(self, code: str) -> Any:
        """The value of R code, in Python. An R error is raised as `RError`."""

    @abstractmethod
    def call(self, function: str, /, *args: Any, **named: Any) -> Any:
        """Call an R function on Python values. An R error is raised as `RError`."""

    @abstractmethod
    def __setitem__(self, name: str, data: Any) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Finish plot files, close connections and remove temporary files."""

    def __getitem__(self, name: str) -> Any:
        try:
            return self.call("base::get", name)
        except RError as error:
            if error.message == f"object '{name}' not found":
                raise KeyError(name) from None
            raise

    def __contains__(self, name: str) -> bool:
        """Whether the global environment has a variable."""
        return self.call("base::exists", name, inherits=False) is True

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self.call("base::rm", list=name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
