"""The language in which tidyverse functions choose columns."""

VERSION = "1.2.1"
HELPERS = (
    "all_of",
    "any_of",
    "contains",
    "ends_with",
    "everything",
    "last_col",
    "matches",
    "num_range",
    "one_of",
    "starts_with",
    "where",
)
