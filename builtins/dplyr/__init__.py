"""Verbs that filter, arrange, change, summarise and join tables."""

from ..tidyselect import HELPERS

VERSION = "1.2.1"
REEXPORTS = {
    "magrittr": ("%>%",),
    "rlang": (
        "as_label",
        "enexpr",
        "enexprs",
        "enquo",
        "enquos",
        "ensym",
        "ensyms",
        "expr",
        "quo",
        "quo_name",
        "quos",
        "sym",
        "syms",
        "vars",
    ),
    "tibble": (
        "add_row",
        "as_data_frame",
        "as_tibble",
        "data_frame",
        "glimpse",
        "is.tbl",
        "lst",
        "tbl_df",
        "tibble",
        "tribble",
    ),
    "tidyselect": HELPERS,
}
