"""Reshaping tables, and dealing with their gaps."""

from ..tidyselect import HELPERS

VERSION = "1.3.2"
REEXPORTS = {
    "magrittr": ("%>%",),
    "tibble": ("as_tibble", "tibble", "tribble"),
    "tidyselect": HELPERS,
}
