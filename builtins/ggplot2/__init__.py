"""The ggplot2 package."""

VERSION = "4.0.3"
REEXPORTS = {
    "grid": ("unit", "arrow"),
    "rlang": ("vars", "sym", "syms", "enquo", "quo", "expr", "as_label"),
    "scales": ("alpha",),
}
