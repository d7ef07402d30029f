"""The list of the tidyverse's packages."""

from minir.runtime import builtin
from minir.values import Character, Value

from . import ATTACHES


@builtin("tidyverse_packages", snake_case=True)
def tidyverse_packages(include_self: bool = True) -> Value:
    """The names of the packages that `library(tidyverse)` attaches."""
    return Character(sorted(ATTACHES) + ["tidyverse"] * include_self)
